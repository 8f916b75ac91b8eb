package wire_test

import (
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/go-gl/mathgl/mgl32"
)

func TestARangeScalarsAndARemovedParameterTravelAlone(t *testing.T) {
	const count = 10_000
	scene, mesh := frontend.NewScene(), &asset.Mesh{}
	check(t, mesh.SetGeometry(asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, count), Scalars: make([]float32, count)}))
	material := asset.NewMaterial(asset.MaterialOptions{ColorScale: &asset.ColorScale{}, Params: asset.Params{"roughness": asset.Float(1)}})
	scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
	s, d := newSender(t, scene), wire.NewDecoder()
	merger := wire.NewMerger(d)
	follow := func() int {
		encoded := s.next()
		f, err := decode(d, encoded)
		check(t, err)
		merger.Add(f)
		return len(encoded.Data)
	}
	follow()
	idle := follow()
	material.SetRange(4, 6)
	if size := follow() - idle; size > 32 {
		t.Errorf("a range took %d bytes", size)
	}
	values := make([]float32, count)
	values[7] = 5
	check(t, mesh.Edit(0, asset.Geometry{Scalars: values}))
	if size := follow() - idle; size > 4*count+32 {
		t.Errorf("%d scalars took %d bytes", count, size)
	}
	material.DeleteParam("roughness")
	follow()
	all := merger.Merged().Assets
	params := all.Materials[len(all.Materials)-1].Params
	equal(t, "the scalars", all.Meshes[0].Geometry.Scalars, values)
	equal(t, "the range", params.Find("engine_scale_axis").Floats, []float32{4, 0.5, 0})
	equal(t, "the removed parameter", params.Find("roughness"), nil)
}
