package frontend

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// mostPoses is how many a trail may have for one Life: 18 minutes of updates at 60 a second.
const mostPoses = 1 << 16

// trailer adds to the trail of one emitter that leaves its particles behind.
type trailer struct {
	// newest is the last pose added, with the last time at which the emitter was seen there.
	newest arbiter.TrailPose
	// resting says that the last two poses are alike, so that no more are needed until it moves.
	// Jumped says that they have the same time.
	resting, jumped bool
}

// extendTrail notes where an emitter is now. A transform that is broken leaves no mark.
func (m *emitters) extendTrail(s *Scene, entity ecs.Entity, e *components.Emitter) {
	now, world := s.elapsed.Seconds(), s.worldMatrix(entity)
	if !world.Finite() {
		return
	}
	pose, t := poseOf(now, &world), m.trailers[entity]
	if t == nil {
		m.trailers[entity] = &trailer{newest: pose}
		s.world.Defer(func() { ecs.Set(s.world, entity, arbiter.Trail{Recent: [8]arbiter.TrailPose{pose}, Count: 1}) })
		return
	}
	last, waited := t.newest, now-t.newest.Time
	still := pose.Position == last.Position && pose.Rotation == last.Rotation && pose.Scale == last.Scale
	switch {
	case still && (t.resting || waited == 0):
		t.newest.Time = now
		return
	case waited > 0 && waited < e.Life/mostPoses:
		return
	}
	trail := ecs.Mut[arbiter.Trail](s.world, entity)
	if waited == 0 && t.jumped {
		trail.Count--
	} else if t.resting {
		trail.Add(last, now-e.Life)
	}
	trail.Add(pose, now-e.Life)
	*t = trailer{newest: pose, resting: still, jumped: waited == 0}
}

// dropTrail forgets where an emitter has been, if that is known.
func (m *emitters) dropTrail(w *ecs.World, entity ecs.Entity) {
	if m.trailers[entity] != nil {
		delete(m.trailers, entity)
		w.Defer(func() { ecs.Remove[arbiter.Trail](w, entity) })
	}
}

// poseOf takes a matrix apart. It loses any shear.
func poseOf(time float64, world *affine.Matrix) arbiter.TrailPose {
	x, y, z := world.Column(0), world.Column(1), world.Column(2)
	pose := arbiter.TrailPose{Time: time, Position: world.Column(3), Rotation: mgl64.QuatIdent()}
	pose.Scale = mgl64.Vec3{math.Copysign(x.Len(), world.Determinant()), y.Len(), z.Len()}
	right := y.Cross(z).Normalize()
	if z = z.Normalize(); right.Len() > 0.5 {
		pose.Rotation = mgl64.Mat4ToQuat(mgl64.Mat3FromCols(right, z.Cross(right), z).Mat4())
	}
	return pose
}
