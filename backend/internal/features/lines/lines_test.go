package lines_test

import (
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl32"
)

func TestThickLinesAreAQuadEachAndAreKeptJustOutsideTheView(t *testing.T) {
	mesh, err := asset.NewMesh(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{}, {0, 0.01, 0}, {0, 0.02, 0}, {0, 0.03, 0}}, Indices: []uint32{0, 1, 1, 2, 2, 3}})
	if err != nil {
		t.Fatal(err)
	}
	scene, _ := backendtest.Boxes(0)
	material := asset.NewMaterial(asset.MaterialOptions{})
	scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
	scene.Spawn(components.Drawable{Mesh: mesh, Material: material}, components.At(4.5, 0, 0)) // The view ends at 4.14.
	r, build := rig.Of(t, scene)
	for _, c := range []struct {
		thickness               float32
		draws, instances, count int
	}{{1, 1, 1, 6}, {3, 1, 1, 18}, {40, 1, 2, 18}, {1, 1, 1, 6}} {
		material.SetOptions(asset.MaterialOptions{Thickness: c.thickness})
		if all := build(); r.Out.Counts.DrawCalls != c.draws || len(all) != c.instances || int(all[0].Count) != c.count {
			t.Errorf("%+v: %d draws of %+v", c, r.Out.Counts.DrawCalls, all)
		}
	}
}
