package frontend_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

// snapshot makes a model of a subtree as it is now.
func snapshot(s *frontend.Scene, root ecs.Entity) *model.Model {
	nodes, w := map[ecs.Entity]*model.Node{0: {}}, s.World()
	for e := range s.Subtree(root) {
		drawable, _ := ecs.Lookup[components.Drawable](w, e)
		morph, _ := ecs.Lookup[components.Morph](w, e)
		nodes[e] = &model.Node{Drawables: []components.Drawable{drawable}, Weights: morph.Weights}
		if transform, ok := ecs.Lookup[components.Transform](w, e); ok {
			nodes[e].Transform = &transform
		}
		nodes[s.Parent(e)].Children = append(nodes[s.Parent(e)].Children, nodes[e])
	}
	for e := range s.Subtree(root) {
		if skin, ok := ecs.Lookup[components.Skin](w, e); ok {
			nodes[e].Skin = &model.Skin{InverseBinds: skin.InverseBinds}
			for _, joint := range skin.Joints {
				nodes[e].Skin.Joints = append(nodes[e].Skin.Joints, nodes[joint])
			}
		}
	}
	return &model.Model{Roots: nodes[0].Children}
}

func TestPlayedClipsMatchTheReference(t *testing.T) {
	for _, c := range slices.DeleteFunc(testkit.ReferenceCases(t), func(c testkit.ReferenceCase) bool { return c.Animation == nil }) {
		m, err := gltf.Load(t.Context(), c.File, nil)
		equal(t, "error", err, nil)
		s := frontend.NewScene()
		root := s.Instantiate(m)
		s.Play(root, m.Clips[c.Animation.Index])
		s.Update(time.Duration(c.Animation.Time * 1e9))
		got := snapshot(s, root).Summarize().Bounds
		if off := got.Min.Sub(c.Bounds.Min).Len() + got.Max.Sub(c.Bounds.Max).Len(); !(off <= 0.0001*c.Bounds.Size().Len()) {
			t.Errorf("%s: bounds %v, want %v", c.Name, got, c.Bounds)
		}
	}
}

// BenchmarkFoxes updates a thousand foxes, each at its own time.
func BenchmarkFoxes(b *testing.B) {
	fox, err := gltf.Load(b.Context(), filepath.Join(testkit.Corpus(b), "models/gltf/Fox/Fox.glb"), nil)
	if err != nil {
		b.Fatal(err)
	}
	for mixed, name := range []string{"one clip", "two clips"} {
		b.Run(name, func(b *testing.B) {
			s, pool := frontend.NewScene(), jobs.NewPool(0)
			defer pool.Close()
			arbiter.Inside(s).Engine.Jobs = pool
			defer ecs.NewTracker[components.Transform](s.World()).Close() // as an engine has one
			for i := range 1000 {
				root := s.Instantiate(fox)
				for k := range 1 + mixed {
					s.PlayWith(frontend.PlayOptions{Loop: true, Mix: true, Start: float64(i) / 77}, root, fox.Clips[(i+k)%len(fox.Clips)])
				}
			}
			b.ReportAllocs()
			for b.Loop() {
				s.Update(time.Second / 60)
			}
		})
	}
}
