package frontend_test

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
)

func painted(name string) components.Drawable {
	return components.Drawable{Mesh: &asset.Mesh{}, Material: asset.NewMaterial(asset.MaterialOptions{Name: name})}
}

// shoe has a node of one drawable, one of two, and one with two instances.
func shoe() *model.Model {
	white, sole := painted("white"), painted("sole")
	m := &model.Model{Variants: []string{"red", "blue"}, Roots: []*model.Node{
		{Name: "tongue", Drawables: []components.Drawable{white}},
		{Name: "body", Drawables: []components.Drawable{sole, white}},
		{Drawables: []components.Drawable{white}, Instances: make([]components.Transform, 2)},
	}}
	m.LoadVariant = func(i int) model.Variant {
		paint := painted(m.Variants[i])
		return model.Variant{Drawables: map[*model.Node][]components.Drawable{m.Roots[0]: {paint}, m.Roots[1]: {sole, paint}, m.Roots[2]: {paint}}}
	}
	return m
}

func wantPaints(t *testing.T, s *frontend.Scene, root ecs.Entity, want ...string) {
	t.Helper()
	var got []string
	for _, d := range all[components.Drawable](s, root) {
		got = append(got, d.Material.Options().Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("materials %q, want %q", got, want)
	}
}

func TestEachCopyHasItsOwnVariant(t *testing.T) {
	s, m := frontend.NewScene(), shoe()
	left, right := s.Instantiate(m), s.InstantiateWith(frontend.InstanceOptions{Variant: "blue"}, m)
	s.SetParent(right, left)
	equal(t, "error", s.SetVariant(left, "red"), nil)
	wantPaints(t, s, left, "red", "sole", "red", "red", "red", "blue", "sole", "blue", "blue", "blue")
	equal(t, "error", s.SetVariant(right, ""), nil)
	wantPaints(t, s, right, "white", "sole", "white", "white", "white")
}

func TestAVariantLeavesTheProgramsChanges(t *testing.T) {
	s := frontend.NewScene()
	root := s.Instantiate(shoe())
	tongue, _ := s.FindIn(root, "tongue")
	body, _ := s.FindIn(root, "body")
	s.Destroy(tongue)
	ecs.Set(s.World(), s.NextChild(body, 0), painted("gold"))
	equal(t, "error", s.SetVariant(root, "1"), nil)
	wantPaints(t, s, root, "gold", "blue", "blue", "blue")
}

func TestUnknownVariants(t *testing.T) {
	const message = `there is no variant "green": the model has 0 "red", 1 "blue"`
	s := frontend.NewScene()
	root := s.InstantiateWith(frontend.InstanceOptions{Variant: "red"}, shoe())
	testkit.ExpectError(t, s.SetVariant(root, "green"), message)
	wantPaints(t, s, root, "red", "sole", "red", "red", "red")
	testkit.ExpectError(t, s.SetVariant(s.Instantiate(&model.Model{}), "red"), "the model has none")
	testkit.ExpectError(t, s.SetVariant(s.Spawn(), "red"), "not the root of a model")
	mustPanic(t, message, func() { s.InstantiateWith(frontend.InstanceOptions{Variant: "green"}, shoe()) })
}
