package model_test

import (
	"maps"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
)

// halves returns a sphere as two meshes, with a target that doubles its size.
func halves() (drawables []components.Drawable) {
	g, _ := asset.Sphere(1, 64).Geometry()
	g.Targets = []asset.MorphTarget{{Name: "swell", Positions: g.Positions}}
	for _, indices := range [][]uint32{g.Indices[:len(g.Indices)/6*3], g.Indices[len(g.Indices)/6*3:]} {
		g.Indices = indices
		drawables = append(drawables, components.Drawable{Mesh: testkit.Must(asset.NewMesh(g))})
	}
	return drawables
}

func sharedCorners(drawables []components.Drawable) map[mgl32.Vec3]bool {
	first, shared := map[mgl32.Vec3]bool{}, map[mgl32.Vec3]bool{}
	a, _ := drawables[0].Mesh.Geometry()
	b, _ := drawables[1].Mesh.Geometry()
	for corner := range a.Corners() {
		first[corner] = true
	}
	for corner := range b.Corners() {
		if first[corner] {
			shared[corner] = true
		}
	}
	return shared
}

func TestSimplifyKeepsWhatMeshesShare(t *testing.T) {
	own := halves()
	node, twin := &model.Node{Drawables: own, Weights: []float32{1}}, &model.Node{Drawables: own}
	m := &model.Model{Roots: []*model.Node{node, twin}, Variants: []string{"same"}}
	m.LoadVariant = func(int) model.Variant {
		return model.Variant{Drawables: map[*model.Node][]components.Drawable{node: own}}
	}
	before := m.Summarize()
	testkit.OK(t, m.Simplify(t.Context(), model.SimplifyOptions{Keep: 0.25}))

	after := m.Summarize()
	if 100*after.Triangles/before.Triangles != 25 || after.Meshes != 2 || after.Bounds.Size().Sub(before.Bounds.Size()).Len() > 0.1 {
		t.Errorf("%+v became %+v", before, after)
	}
	if seam := sharedCorners(own); len(seam) < 64 || !maps.Equal(sharedCorners(node.Drawables), seam) {
		t.Errorf("the halves meet at %d corners, and did at %d", len(sharedCorners(node.Drawables)), len(seam))
	}
	if g, _ := testkit.Must(m.Variant("same")).Drawable(node, 0).Mesh.Geometry(); g.Primitives() > before.Triangles/12 || g.Targets[0].Name != "swell" {
		t.Errorf("the variant has %d triangles, and the target %q", g.Primitives(), g.Targets[0].Name)
	}
	testkit.ExpectError(t, m.Simplify(t.Context(), model.SimplifyOptions{}), "Keep is 0")
}
