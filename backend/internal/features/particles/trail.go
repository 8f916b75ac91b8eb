package particles

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// trail is an emitter's poses in order of time. Two with the same time are a jump.
type trail []arbiter.TrailPose

// trails mirrors the Trail components, by entity index.
type trails map[uint32]trail

func (all trails) apply(changes *arbiter.Column[arbiter.Trail]) {
	for _, e := range changes.Removed {
		delete(all, e.Index())
	}
	for n, e := range changes.Entities {
		all[e.Index()] = changes.Values[n].AppendTo(all[e.Index()][:0])
	}
}

// reader reads a trail at times that never go back.
type reader struct {
	trail
	// next is the first pose after the last time read.
	next int
}

func (t trail) from(time float64) reader {
	next, _ := slices.BinarySearchFunc(t, time, func(p arbiter.TrailPose, time float64) int {
		if p.Time <= time {
			return -1
		}
		return 1
	})
	return reader{t, next}
}

// at sets place to the emitter's at a time, and returns its velocity. Beyond either end of the trail it stays there.
func (r *reader) at(time float64, place *components.Transform) (velocity mgl64.Vec3) {
	for r.next < len(r.trail) && r.trail[r.next].Time <= time {
		r.next++
	}
	before, after, share := max(r.next-1, 0), min(r.next, len(r.trail)-1), 0.0
	a, b := &r.trail[before], &r.trail[after]
	if before != after {
		share = (time - a.Time) / (b.Time - a.Time)
	}
	place.Rotation = a.Rotation
	if p, q := &a.Rotation, &b.Rotation; *p != *q {
		var turn [4]float64
		affine.Slerp(&turn, &[4]float64{p.V[0], p.V[1], p.V[2], p.W}, &[4]float64{q.V[0], q.V[1], q.V[2], q.W}, share)
		place.Rotation = mgl64.Quat{V: mgl64.Vec3{turn[0], turn[1], turn[2]}, W: turn[3]}
	}
	// Blending the velocities too keeps a curving trail from breaking into a strand for each update.
	from, to := r.velocity(before), r.velocity(after)
	for axis := range 3 {
		place.Position[axis] = a.Position[axis] + share*(b.Position[axis]-a.Position[axis])
		place.Scale[axis] = a.Scale[axis] + share*(b.Scale[axis]-a.Scale[axis])
		velocity[axis] = from[axis] + share*(to[axis]-from[axis])
	}
	if r.next == 0 {
		return mgl64.Vec3{}
	}
	return velocity
}

// velocity returns that with which the emitter came to a pose, or else with which it left. A jump has none.
func (t trail) velocity(i int) mgl64.Vec3 {
	if i == 0 || t[i-1].Time == t[i].Time {
		i++
	}
	if i == len(t) || t[i-1].Time == t[i].Time {
		return mgl64.Vec3{}
	}
	a, b := &t[i-1], &t[i]
	rate := 1 / (b.Time - a.Time)
	return mgl64.Vec3{(b.Position[0] - a.Position[0]) * rate, (b.Position[1] - a.Position[1]) * rate, (b.Position[2] - a.Position[2]) * rate}
}
