package model_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// speck is a model of one point at 1,2,3, which each variant gives a material of its name.
func speck(variants ...string) *model.Model {
	mesh := testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{1, 2, 3}}}))
	node := &model.Node{Drawables: []components.Drawable{{Mesh: mesh}}}
	return &model.Model{Roots: []*model.Node{node}, Variants: variants, LoadVariant: func(i int) model.Variant {
		look := components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Name: variants[i]})}
		return model.Variant{Drawables: map[*model.Node][]components.Drawable{node: {look}}}
	}}
}

func wantStanding(t *testing.T, m *model.Model, want ...mgl64.Vec3) {
	t.Helper()
	got := slices.Collect(m.Corners())
	if !slices.EqualFunc(got, want, func(a, b mgl64.Vec3) bool {
		return mgl64.TransformCoordinate(a, m.Upright().Matrix()).Sub(b).Len() < 1e-9
	}) {
		t.Errorf("corners %v, want %v once they stand", got, want)
	}
}

func TestJoinedModelsStandAsEachWouldAlone(t *testing.T) {
	scan, turned := speck(), speck()
	scan.ZUp, scan.Survey, turned.ZUp = true, &model.Survey{EPSG: 2227, MapUnit: 0.5, HeightUnit: 1}, true
	wantStanding(t, model.Join(speck(), turned), mgl64.Vec3{1, 2, 3}, mgl64.Vec3{1, 3, -2})
	joined := model.Join(speck(), scan, turned)
	wantStanding(t, joined, mgl64.Vec3{1, 2, 3}, mgl64.Vec3{1, 6, -2}, mgl64.Vec3{1, 3, -2})
	if s := joined.Survey; s.EPSG != 2227 || s.MapUnit != 0.5 {
		t.Errorf("survey %+v", s)
	}
}

func TestJoinedVariantsGoByName(t *testing.T) {
	a, b := speck("red", "blue"), speck("green", "red")
	joined := model.Join(a, b)
	red, blue := testkit.Must(joined.Variant("red")), testkit.Must(joined.Variant("blue"))
	got := slices.Clone(joined.Variants)
	for _, d := range []components.Drawable{red.Drawable(a.Roots[0], 0), red.Drawable(b.Roots[0], 0), blue.Drawable(a.Roots[0], 0), blue.Drawable(b.Roots[0], 0)} {
		got = append(got, d.MaterialOptions().Name)
	}
	if want := []string{"red", "blue", "green", "red", "red", "blue", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFrozenModelRestsInItsPose(t *testing.T) {
	m := speck()
	m.Roots[0].Name = "dot"
	m.Clips = []*model.Clip{testkit.Must(model.NewClip("",
		model.PositionTrack("dot", []float64{0, 1}, mgl64.Vec3{}, mgl64.Vec3{4}), model.ScaleTrack("", []float64{0}, mgl64.Vec3{2, 2, 2})))}
	if m.Freeze(m.Clips[0], 0.5); m.Clips != nil {
		t.Error("it still has clips")
	}
	wantStanding(t, m, mgl64.Vec3{6, 4, 6})
}

func TestJoinedModelsKeepEachNoticeOnce(t *testing.T) {
	by := func(name, holder string) *model.Model {
		return &model.Model{Name: name, Notices: []model.Notice{{Copyright: holder}}}
	}
	got := model.Join(model.Join(by("a", "Ann"), speck()), by("b", "Bo"), by("c", "Ann")).Notices
	if want := []model.Notice{{Name: "a", Copyright: "Ann"}, {Name: "b", Copyright: "Bo"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
