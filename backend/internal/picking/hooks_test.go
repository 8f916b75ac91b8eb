package picking

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func TestHooksTurnHitsDownAndAddOthers(t *testing.T) {
	below := func(_ *Target, point mgl64.Vec3) bool { return point.Y() < 0.25 }
	lid := func(t *Target) { t.Offer(4.75, mgl64.Vec3{0, 1, 0}) }
	for _, c := range []struct {
		name     string
		hooks    Hooks
		distance float64
	}{{"none", Hooks{}, 4}, {"cut", Hooks{Keep: below}, 6}, {"capped", Hooks{Keep: below, Add: lid}, 4.75}} {
		scene := frontend.NewScene()
		scene.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 2), Material: asset.NewMaterial(asset.MaterialOptions{DoubleSided: true})})
		p, _ := newPicker(t, scene, 1)
		p.scene.Join(c.hooks)
		hit, _ := p.Raycast(arbiter.Ray{Origin: mgl64.Vec3{0.1, 5, 0.3}, Direction: mgl64.Vec3{0, -1, 0}, MaxDistance: math.Inf(1)}, arbiter.PickRules{})
		if math.Abs(hit.Distance-c.distance) > 1e-9 || (hit.Triangle < 0) != (c.hooks.Add != nil) {
			t.Errorf("%s: hit %+v, want one at %v", c.name, hit, c.distance)
		}
	}
}
