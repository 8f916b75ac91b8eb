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
	"github.com/go-gl/mathgl/mgl64"
)

func TestParticlesAreWhereTheEmitterSaysAndNeverOverwriteInstances(t *testing.T) {
	scene, _ := backendtest.Boxes(0)
	if err := scene.SetFrameGraph(framegraph.FrustumCulling(false, framegraph.Opaque())); err != nil {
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
		all := r.Run(s.Commit())
		born, end := emitter.Alive(now)
		if len(all) != end-born || len(all) == 0 {
			t.Fatalf("at %g s, %d are drawn, want %d", now, len(all), end-born)
		}
		for n, d := range all {
			if want, _, _ := emitter.Particle(born+n, now); d.Record.High != affine.Narrow(want) {
				t.Errorf("at %g s, particle %d is at %v, want %v", now, born+n, d.Record.High, want)
			}
		}
	}
	if !slices.Equal(sent, many.Positions) {
		t.Error("the batch's instances, which a recorder may share, were written to")
	}
}
