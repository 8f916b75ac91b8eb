package shadows_test

import (
	"maps"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestOnlyCastersThatCanShadeTheViewAreDrawnIntoMaps(t *testing.T) {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	scene.Spawn(components.Camera{}, components.At(0, 1, 5))
	sun := scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, 0}, Shadows: true})
	scene.Spawn(box)
	scene.Spawn(box, components.At(0, 20, 0)) // It is out of view, and its shadow is in view.
	scene.Spawn(box, components.At(0, 0, 9))  // Both are behind the camera.
	scene.Spawn(components.Drawable{Mesh: box.Mesh, Material: asset.NewMaterial(asset.MaterialOptions{NoShadow: true})}, components.At(1, 0, 0))
	r, build := rig.Of(t, scene)
	casters := func() map[mgl32.Vec3]bool {
		found := map[mgl32.Vec3]bool{}
		for _, d := range build() {
			if d.DepthOnly {
				found[d.Record.High] = true
			}
		}
		return found
	}
	if got := casters(); !maps.Equal(got, map[mgl32.Vec3]bool{{}: true, {0, 20, 0}: true}) {
		t.Errorf("the casters are %v", got)
	}
	withMaps := r.Out.Counts.TargetBytes
	ecs.Mut[components.DirectionalLight](scene.World(), sun).Shadows = false
	if got := casters(); len(got) > 0 || r.Out.Counts.TargetBytes > withMaps/2 {
		t.Errorf("with no shadows, the casters are %v and the targets take %d bytes, from %d", got, r.Out.Counts.TargetBytes, withMaps)
	}
}
