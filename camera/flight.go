package camera

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// FlyTo is a component that flies a camera to a place. It starts and stops gently, draws back to
// cross a long way, and zooms at an even rate over any change of scale. On a planet it goes round.
type FlyTo struct {
	// Eye is where it arrives, and Target what it then looks at. They must differ.
	Eye, Target, Up mgl64.Vec3
	// Seconds is how long it takes. Zero means from 0.6 to 6, by how much the view changes.
	Seconds float64
	// Done, if not nil, is called once, on the scene's goroutine: with nil if the camera arrived.
	Done func(error)
}

// OnFirstUse readies the world's scene. The world calls it.
func (FlyTo) OnFirstUse(w *ecs.World) { direct(w) }

type flyer struct {
	FlyTo
	flight *flight
}

func (f *flyer) step(m *move, _ float64) (progress, error) {
	if f.flight == nil {
		if !finite(f.Eye, f.Target, f.Up) || f.Eye == f.Target || !isLength(f.Seconds) {
			return resting, fmt.Errorf("camera: a FlyTo needs finite numbers, an Eye apart from its Target, and no negative Seconds: %v, %v, %v, %v", f.Eye, f.Target, f.Up, f.Seconds)
		}
		m.findUp(f.Up)
		f.flight = newFlight(&m.rig, m.shot(f.Target), shotFrom(f.Eye, f.Target, m.upAt(f.Target)), f.Seconds)
	}
	return f.flight.fly(m, mgl64.Vec3{})
}

// flight is the way from one shot to another.
type flight struct {
	from, to shot
	seconds  float64
	zoom     zoom
	// around is the planet that both targets are on, or nil.
	around *planet
	// The camera is turned by tilt, then by yaw about the first up, and then as up itself turns. So
	// one that is level at both ends never rolls.
	tilt mgl64.Quat
	yaw  float64
}

func newFlight(r *rig, from, to shot, seconds float64) *flight {
	to.height = cmp.Or(to.height, from.height)
	f, way := &flight{from: from, to: to}, to.target.Sub(from.target).Len()
	if p := r.planetAt(from.target); p != nil && p == r.planetAt(to.target) {
		f.around, way = p, max(way, p.radius*math.Atan2(from.up.Cross(to.up).Len(), from.up.Dot(to.up)))
	}
	if spread := 2 * math.Tan(r.lens().FOV/2); from.height == 0 {
		f.zoom = newZoom(from.distance*spread, to.distance*spread, way)
	} else {
		f.zoom = newZoom(from.height, to.height, way)
	}
	last := arc(from.up, to.up, 1).Conjugate().Mul(to.turn)
	f.yaw = bearing(from.turn.Rotate(xAxis), last.Rotate(xAxis), from.up)
	f.tilt = mgl64.QuatRotate(-f.yaw, from.up).Mul(last).Mul(from.turn.Conjugate())
	_, turned := partOf(to.turn.Mul(from.turn.Conjugate()), 1)
	f.seconds = cmp.Or(seconds, min(0.6+0.3*f.zoom.length+0.3*turned, 6))
	return f
}

// fly places the camera, for a destination that has drifted since the flight began.
func (f *flight) fly(m *move, drift mgl64.Vec3) (progress, error) {
	if m.steered {
		return resting, ErrInterrupted
	}
	t, s, gone := m.elapsed/f.seconds, f.to, 1.0
	got := m.until(f.seconds)
	if got == moving {
		s, gone = f.at(t * t * (3 - 2*t))
	}
	s.target = s.target.Add(drift.Mul(gone))
	return got, m.put(s)
}

// at returns the shot a share of the way along, and the share of its way that the target has gone.
func (f *flight) at(share float64) (s shot, gone float64) {
	a, b := &f.from, &f.to
	gone, growth := f.zoom.at(share)
	s = shot{target: a.target.Add(b.target.Sub(a.target).Mul(gone)), distance: a.distance * growth}
	if a.height > 0 {
		// Drawing back as well keeps the wider view from cutting into the ground.
		s.height = a.height * growth
		s.distance *= math.Pow(b.distance/b.height*a.height/a.distance, share)
	}
	carried := arc(a.up, b.up, share)
	if p := f.around; p != nil {
		low, high := a.target.Sub(p.center).Len(), b.target.Sub(p.center).Len()
		carried = arc(a.up, b.up, gone)
		s.target = p.center.Add(carried.Rotate(a.up).Mul(low + (high-low)*gone))
	}
	tilt, _ := partOf(f.tilt, share)
	s.turn = carried.Mul(mgl64.QuatRotate(f.yaw*share, a.up)).Mul(tilt).Mul(a.turn)
	return s, gone
}

// zoom pans and zooms so that the picture seems to move evenly, and as little as it can. It is van Wijk
// and Nuij's path, with ρ² = 2.
type zoom struct {
	// from and to are the widths seen, and way is how far the middle moves.
	from, to, way float64
	// The path runs from start for length, in steps that each change the picture as much.
	start, length float64
}

func newZoom(from, to, way float64) zoom {
	if way < 1e-6*min(from, to) {
		return zoom{from: from, to: to, length: math.Abs(math.Log(to / from))}
	}
	start := -math.Asinh((to*to - from*from + 4*way*way) / (4 * from * way))
	end := -math.Asinh((to*to - from*from - 4*way*way) / (4 * to * way))
	return zoom{from, to, way, start, end - start}
}

// at returns the share of the way that has been gone, and how many times wider the view has become.
func (z *zoom) at(share float64) (gone, growth float64) {
	if z.way == 0 {
		return share, math.Pow(z.to/z.from, share)
	}
	along := share * z.length
	narrowing := math.Cosh(z.start + along)
	return z.from / (2 * z.way) * math.Sinh(along) / narrowing, math.Cosh(z.start) / narrowing
}
