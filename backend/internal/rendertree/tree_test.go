package rendertree_test

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/go-gl/mathgl/mgl32"
)

func TestFirstUsersAndWorldMatricesFollowAnyEdits(t *testing.T) {
	for seed, size := range []struct{ entities, edits, frames int }{{0, 5, 150}, {20, 30, 80}, {200, 20, 40}, {200, 400, 15}, {5000, 6, 12}} {
		c := churn.New(uint64(seed), size.entities)
		m := backendtest.NewMirror(t, c.Scene)
		for frame := range size.frames {
			c.Edit(size.edits)
			m.Sync()
			checkFirstUsers(t, m.Tree)
			for _, e := range c.Alive() {
				world, want := m.Tree.World(e), c.Scene.WorldPosition(e)
				if off := world.Column(3).Sub(want).Len(); !m.Tree.Hidden(e.Index()) && off > 1e-9*(1+want.Len()) {
					t.Fatalf("seed %d, frame %d: %v is %g from %v", seed, frame, e, off, want)
				}
			}
		}
	}
}

func TestModifiersSeeWhatHasOrInheritsAComponentOnlyWhenItChanges(t *testing.T) {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	w, group := scene.World(), scene.Spawn(components.Morph{})
	member, own := scene.SpawnChild(scene.SpawnChild(group), box), scene.Spawn(box, components.Morph{})
	scene.SpawnChild(own, box) // A parent that draws keeps its component to itself.
	m := backendtest.NewMirror(t, scene)
	morphs, seen := rendertree.NewModifying[components.Morph](m.Tree, rendertree.FromGroups), []ecs.Entity(nil)
	hooks := backendtest.Hooks{
		Apply: func(b *arbiter.Batch) { morphs.Apply(arbiter.Morphs.In(b)) },
		Bounds: rendertree.Modifier{Modify: func(i uint32, m2 *rendertree.Modified) error {
			seen, m2.Radius = append(seen, m.Tree.Entity(i)), 10
			return nil
		}},
	}
	for _, step := range []struct {
		name   string
		edit   func()
		want   []ecs.Entity
		radius float32
	}{
		{"at first", func() {}, []ecs.Entity{member, own}, 10},
		{"with no change", func() {}, nil, 10},
		{"when the group moves", func() { ecs.Set(w, group, components.At(1, 0, 0)) }, []ecs.Entity{member}, 10},
		{"when many are added and tinted", func() {
			for range 200 {
				scene.Spawn(box, components.Tint{R: 1})
			}
		}, nil, 10},
		{"when the group loses it", func() { ecs.Remove[components.Morph](w, group) }, nil, 0.87},
	} {
		step.edit()
		seen = nil
		m.Sync(hooks)
		if radius := m.Tree.Index.Spheres[member.Index()].Radius; !slices.Equal(seen, step.want) || mgl32.Abs(radius-step.radius) > 0.01 {
			t.Errorf("%s, it modified %v and the radius is %v; want %v and %v", step.name, seen, radius, step.want, step.radius)
		}
	}
}

func checkFirstUsers(t *testing.T, tree *rendertree.Tree) {
	drawables, materials := map[*rendertree.Drawable]uint32{}, map[*resources.Material]uint32{}
	for i := uint32(tree.Len()) - 1; i > 0; i-- {
		if d := tree.Drawable(i); tree.DrawableID(i) != 0 {
			drawables[d], materials[d.Material] = i, i
		}
	}
	for d, first := range drawables {
		if d.FirstUser != first || d.Material.FirstUser != materials[d.Material] {
			t.Fatalf("the first users are %d and %d, want %d and %d", d.FirstUser, d.Material.FirstUser, first, materials[d.Material])
		}
	}
}
