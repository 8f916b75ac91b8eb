package particles_test

import (
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestParticlesAreWhereTheEmitterSaysAndNeverOverwriteInstances(t *testing.T) {
	scene, _ := backendtest.Boxes(0)
	if err := scene.SetFrameGraph(framegraph.FrustumCulling(false, framegraph.Sort([]framegraph.SortKey{framegraph.ByEntity}, framegraph.Opaque()))); err != nil {
		t.Fatal(err)
	}
	many := components.Instances{Positions: make([]mgl64.Vec3, 100)}
	e := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, many)
	s := backendtest.NewSender(t, scene, 2)
	r, first := rig.New(t, s.Pool, backendtest.Roomy), s.Commit()
	sent := arbiter.Instances.In(first).Values[0].Positions
	r.Run(first)

	emitter := components.Emitter{Rate: 10, Life: 1, Velocity: mgl64.Vec3{0, 0, -1}}.WithDefaults()
	ecs.Remove[components.Instances](scene.World(), e)
	ecs.Set(scene.World(), e, emitter)
	for step := range 4 {
		scene.Update(time.Second / 2)
		now := float64(step+1) / 2
		var got, want []mgl32.Vec3
		for _, d := range r.Run(s.Commit()) {
			got = append(got, d.Record.High)
		}
		for n, end := emitter.Alive(now); n < end; n++ {
			if at, size, _ := emitter.Particle(n, now); size > 0 {
				want = append(want, affine.Narrow(at))
			}
		}
		if len(want) < 4 || !slices.Equal(got, want) {
			t.Errorf("at %g s, they are at %v, want %v", now, got, want)
		}
	}
	if !slices.Equal(sent, many.Positions) {
		t.Error("the batch's instances, which a recorder may share, were written to")
	}
}
