package clipping_test

import (
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/go-gl/mathgl/mgl64"
)

func TestRealModelsHaveCapsAtTheirMiddlesIfTheyAreClosed(t *testing.T) {
	for name, closed := range map[string]bool{
		"gltf/CesiumMilkTruck/CesiumMilkTruck.glb": true, "gltf/Fox/Fox.glb": true, "stl/20mm-xyz-cube.stl": true,
		"gltf/WaterBottle/WaterBottle.gltf": true, "ply/suzanne.ply": true, "obj/building_A/building_A.obj": false,
	} {
		m := testkit.Must(formats.Load(t.Context(), filepath.Join(testkit.Corpus(t), "models", name), nil))
		scene, _ := stage.New(t)
		bounds := m.Summarize().Bounds
		point := bounds.Center().Add(mgl64.Vec3{0.01, 0.05 * bounds.Size().Y()})
		scene.Instantiate(m, components.ClipPlane(point, mgl64.Vec3{1, 0, 0}))
		stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
		hit, ok := scene.Raycast(frontend.Ray{Origin: point.Add(mgl64.Vec3{99}), Direction: mgl64.Vec3{-1}})
		if onCap := hit.Triangle < 0 && hit.Point.Sub(point).Len() < 1e-6; !ok || onCap != closed {
			t.Errorf("%s: the ray gave %+v", name, hit)
		}
	}
}
