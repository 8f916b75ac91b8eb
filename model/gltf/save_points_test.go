package gltf_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

func TestPointsThatAreNotFiniteAreNotSaved(t *testing.T) {
	m, path := &model.Model{Roots: []*model.Node{{}}}, filepath.Join(t.TempDir(), "cloud.glb")
	for _, missing := range []float64{0.4, 1} {
		mesh := testkit.Must(asset.AdoptMesh(shapes.DepthFrame(rand.New(rand.NewPCG(1, 2)), 9, missing)))
		m.Roots[0].Drawables = append(m.Roots[0].Drawables, components.Drawable{Mesh: mesh})
	}
	testkit.Must(gltf.Save(t.Context(), path, m))
	back := testkit.Must(gltf.Load(t.Context(), path, nil))
	if got, want := slices.Collect(back.Corners()), slices.Collect(m.Corners()); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
