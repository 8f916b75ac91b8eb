package picking

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func TestLazyMeshesAreLoadedForRaysWithinABudget(t *testing.T) {
	scene := frontend.NewScene()
	ball, _ := asset.Sphere(1, 16).Geometry()
	var loads [4]atomic.Int32
	root := scene.Spawn()
	for i := range loads {
		mesh := asset.LazyMesh("ball", func(context.Context) (asset.Geometry, error) { loads[i].Add(1); return ball, nil })
		scene.SpawnChild(root, components.Drawable{Mesh: mesh}, components.At(5*float64(i), 0, 0))
	}
	p, m := newPicker(t, scene, 1)
	_, bytes := forPicking(ball)
	p.lazy.budget = 2 * bytes
	for _, i := range []float64{0, 1, 0, 2, 0, 1} {
		m.Assets.FrameNumber++
		hit, _ := p.Raycast(arbiter.Ray{Origin: mgl64.Vec3{5*i + 0.6, 0, 5}, Direction: mgl64.Vec3{0, 0, -1}, MaxDistance: math.Inf(1)}, arbiter.PickRules{})
		if hit.Triangle < 0 || math.Abs(hit.Point.Z()-0.8) > 0.05 || p.lazy.bytes > p.lazy.budget {
			t.Errorf("ball %v: hit %+v, and %d bytes are kept", i, hit, p.lazy.bytes)
		}
	}
	if got, want := []int32{loads[0].Load(), loads[1].Load(), loads[2].Load(), loads[3].Load()}, []int32{2, 3, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("they were loaded %v times, want %v", got, want)
	}
	// This ray goes through the corner of each one's box, in every frame.
	for range 5 {
		m.Assets.FrameNumber++
		if hit, ok := p.Raycast(arbiter.Ray{Origin: mgl64.Vec3{-5, 0.9, 0.9}, Direction: mgl64.Vec3{1, 0, 0}, MaxDistance: math.Inf(1)}, arbiter.PickRules{}); ok {
			t.Errorf("it hit %+v", hit)
		}
	}
	if got, want := []int32{loads[0].Load(), loads[1].Load(), loads[2].Load(), loads[3].Load()}, []int32{2, 3, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("with more on a ray than the budget holds, they were loaded %v times, want %v", got, want)
	}
	for range 5 {
		m.Assets.FrameNumber++
		p.Raycast(arbiter.Ray{Origin: mgl64.Vec3{0, 9, 0}, Direction: mgl64.Vec3{0, 1, 0}}, arbiter.PickRules{})
	}
	if p.lazy.bytes != p.lazy.budget {
		t.Errorf("%d bytes are kept once the rays have moved on, want %d", p.lazy.bytes, p.lazy.budget)
	}
	var before int32
	for n := range 80 {
		if m.Assets.FrameNumber++; n == 40 {
			before = loads[0].Load()
		}
		p.Raycast(arbiter.Ray{Origin: mgl64.Vec3{5 * float64(n%4), 0, 5}, Direction: mgl64.Vec3{0, 0, -1}, MaxDistance: math.Inf(1)}, arbiter.PickRules{})
	}
	if more := loads[0].Load() - before; more != 0 {
		t.Errorf("rays that take turns keep loading them: %d more times", more)
	}
	scene.Destroy(root)
	if m.Sync(); p.lazy.bytes != 0 || p.lazy.recent.Len() != 0 {
		t.Errorf("%d bytes are kept of meshes that are gone", p.lazy.bytes)
	}
}
