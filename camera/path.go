package camera

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// mostPoints is how many a path may have.
const mostPoints = 1 << 20

// Path is a component that takes a camera along a smooth curve, from the first of its points. Its slices
// are read in the next update.
type Path struct {
	// Points are those that the camera goes through, from 2 to 1,048,576. With Times, one that is
	// given twice in a row is a pause.
	Points []mgl64.Vec3
	// Seconds is how long it takes, at an even speed. Zero means 10.
	Seconds float64
	// Times, unless it is empty, takes the place of that: the seconds after the start at which it is at
	// each point, rising from 0 or later. A Loop needs one more, for its return to the first.
	Times []float64
	// Loop closes the curve, and goes round until it is interrupted.
	Loop bool

	// Targets is what it looks at: one point, or one for each of Points. With none it looks ahead.
	Targets []mgl64.Vec3
	// Entity, if not zero, is looked at instead. Once it is destroyed, the place where it was is.
	Entity ecs.Entity
	Up     mgl64.Vec3

	// Done, if not nil, is called once, on the scene's goroutine: with nil if the camera arrived.
	Done func(error)
}

// OnFirstUse readies the world's scene. The world calls it.
func (Path) OnFirstUse(w *ecs.World) { direct(w) }

func (p *Path) check(w *ecs.World) error {
	stops := len(p.Points)
	if p.Loop {
		stops++
	}
	switch {
	case len(p.Points) < 2 || len(p.Points) > mostPoints:
		return fmt.Errorf("from 2 to %d Points, not %d", mostPoints, len(p.Points))
	case len(p.Times) != 0 && len(p.Times) != stops:
		return fmt.Errorf("%d Times or none, not %d", stops, len(p.Times))
	case len(p.Targets) > 1 && len(p.Targets) != len(p.Points):
		return fmt.Errorf("%d Targets, one or none, not %d", len(p.Points), len(p.Targets))
	case !finite(p.Points...) || !finite(p.Targets...) || !finite(p.Up) || !isLength(p.Seconds):
		return errors.New("finite numbers, and no negative Seconds")
	case p.Entity != 0 && !w.Alive(p.Entity):
		return fmt.Errorf("an Entity that is alive, unlike %v", p.Entity)
	}
	for i, time := range p.Times {
		if !isLength(time) || i > 0 && time <= p.Times[i-1] {
			return fmt.Errorf("its Times to rise from 0 or later, unlike %v at %d", time, i)
		}
	}
	return nil
}

type traveller struct {
	Path
	eyes, targets *track
	// last is the shot of the last step, and target what a path with no track of them looks at.
	last   shot
	target mgl64.Vec3
}

func (t *traveller) begin(r *rig) error {
	if err := t.check(r.scene.World()); err != nil {
		return fmt.Errorf("camera: a Path needs %w", err)
	}
	r.findUp(t.Up)
	way, times := newCurve(t.Points, t.Loop), slices.Clone(t.Times)
	if len(times) == 0 {
		for i, along := range way.stops {
			share := along / way.length()
			if way.length() == 0 {
				share = float64(i) / float64(len(way.stops)-1)
			}
			times = append(times, share*cmp.Or(t.Seconds, 10))
		}
	}
	if t.eyes = (&track{way, times}); len(t.Targets) > 1 {
		t.targets = &track{newCurve(t.Targets, t.Loop), times}
	} else if len(t.Targets) == 1 {
		t.target = t.Targets[0]
	}
	_, t.last.turn = r.pose()
	return nil
}

func (t *traveller) step(m *move, _ float64) (got progress, err error) {
	if m.steered {
		return resting, ErrInterrupted
	}
	if t.eyes == nil {
		if err := t.begin(&m.rig); err != nil {
			return resting, err
		}
	}
	first, end := t.eyes.times[0], t.eyes.times[len(t.eyes.times)-1]
	time := m.elapsed
	if got = moving; t.Loop && time > first {
		time = first + math.Mod(time-first, end-first)
	} else if got = m.until(end); got == arrived {
		time = end
	}
	along := t.eyes.along(time)
	eye := t.eyes.at(along)
	if target := t.aim(&m.rig, eye, time, along); target != eye && finite(target) {
		t.last = shotFrom(eye, target, t.upAt(&m.rig, eye, target))
	} else {
		// With nothing to look at, it keeps facing the same way.
		t.last.distance = cmp.Or(t.last.distance, 1)
		t.last.target = eye.Sub(t.last.turn.Rotate(zAxis).Mul(t.last.distance))
	}
	return got, m.put(t.last)
}

// upAt keeps the camera's top while it looks straight up or down, where it has no horizon to go by.
func (t *traveller) upAt(r *rig, eye, target mgl64.Vec3) mgl64.Vec3 {
	up := r.upAt(eye)
	if t.last.distance > 0 && target.Sub(eye).Normalize().Cross(up).Len() < 1e-6 {
		return t.last.turn.Rotate(yAxis)
	}
	return up
}

// aim returns what the camera looks at.
func (t *traveller) aim(r *rig, eye mgl64.Vec3, time, along float64) mgl64.Vec3 {
	switch {
	case r.scene.World().Alive(t.Entity):
		t.target = r.scene.WorldPosition(t.Entity)
	case t.Entity != 0 || len(t.Targets) == 1:
	case t.targets != nil:
		return t.targets.at(t.targets.along(time))
	default:
		// A chord turns more gently than the tangent, whose rate jumps at each point.
		reach := t.eyes.length() / float64(4*len(t.Points))
		return eye.Add(t.eyes.at(along + reach).Sub(t.eyes.at(along - reach)).Mul(2))
	}
	return t.target
}
