package scenes_test

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
)

func TestWhatThePictureLacksIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*frontend.Scene, ecs.Entity){
		"the scene has no camera": func(s *frontend.Scene, camera ecs.Entity) { s.Destroy(camera) },
		"every camera is hidden":  func(s *frontend.Scene, camera ecs.Entity) { s.SetHidden(camera, true) },
		"radians, not 60": func(s *frontend.Scene, camera ecs.Entity) {
			ecs.Set(s.World(), camera, components.Camera{FOV: 60}.WithDefaults())
		},
		"Near below Far": func(s *frontend.Scene, camera ecs.Entity) { ecs.Mut[components.Camera](s.World(), camera).Far = -1 },
		"has no extent": func(s *frontend.Scene, camera ecs.Entity) {
			ecs.Mut[components.Transform](s.World(), camera).Scale = mgl64.Vec3{}
		},
		`Camera("chase")/Forward/Opaque draws nothing`: func(s *frontend.Scene, _ ecs.Entity) {
			stage.SetGraph(t, s, fg.Camera(s.Spawn(), fg.Forward()).Named("chase"))
		},
		"not finite": func(s *frontend.Scene, _ ecs.Entity) { s.Spawn(components.DirectionalLight{Lux: float32(math.NaN())}) },
		`material "rust": roughness has a NaN`: func(s *frontend.Scene, _ ecs.Entity) {
			s.Spawn(stage.Card(1, asset.NewMaterial(asset.MaterialOptions{Name: "rust", Roughness: float32(math.NaN())})))
		},
		"nowhere.glb": func(s *frontend.Scene, _ ecs.Entity) { s.Spawn(components.Drawable{Mesh: gltf.Mesh("nowhere.glb")}) },
	} {
		scene, camera := stage.New(t)
		spoil(scene, camera)
		e := stage.NewEngine(t, scene, diorama.Options{})
		_, err := e.Image(t.Context())
		if testkit.ExpectError(t, err, want); len(e.Problems()) != 1 {
			t.Errorf("want one problem, got %v", e.Problems())
		}
	}
}
