package camera

import (
	"errors"
	"log/slog"
	"math"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

// ErrInterrupted is what Done is given when the camera is steered or destroyed, or its component is
// replaced or removed, before it has arrived.
var ErrInterrupted = errors.New("camera: interrupted")

// progress is how far a mover has got.
type progress uint8

const (
	// resting needs no more updates until something else changes.
	resting progress = iota
	moving
	arrived
)

// mover is the work of one component.
type mover interface {
	// step places the camera, some seconds after the last step.
	step(m *move, seconds float64) (progress, error)
}

// move is one camera's component, while it is at work.
type move struct {
	rig
	mover
	kind reflect.Type
	// remove takes the component away, and done is its Done.
	remove func()
	done   func(error)
	// elapsed is the seconds since it began. Once it has arrived, it is those since then.
	elapsed float64
	// settled is the camera as it was last shown. Steered says that something else has changed it since.
	settled                 setting
	started, steered, ended bool
	err                     error
}

// director runs a scene's moves.
type director struct {
	scene *frontend.Scene
	// moves are in order of age, and current has those that have not ended.
	moves   []*move
	current map[ecs.Entity]*move
	// awake is a system that does nothing but keep the engine from sleeping, or nil.
	awake *frontend.System
	// stepped says that this update's step has been made.
	stepped bool
	// spare is the time that was left over when the move whose Done is running arrived.
	spare float64
}

// direct gives a world's scene a director, if it has none.
func direct(w *ecs.World) {
	scene := ecs.Resource[frontend.Scene](w)
	if scene == nil || ecs.Resource[director](w) != nil {
		return
	}
	d := &director{scene: scene, current: map[ecs.Entity]*move{}}
	// This comes first, since watching each component calls direct again.
	ecs.SetResource(w, d)
	watch(d, func(f Frame) (mover, func(error)) { return &framer{Frame: f}, f.Done })
	watch(d, func(f FlyTo) (mover, func(error)) { return &flyer{FlyTo: f}, f.Done })
	watch(d, func(p Path) (mover, func(error)) { return &traveller{Path: p}, p.Done })
	watch(d, func(f Follow) (mover, func(error)) { return &follower{}, f.Done })

	// A terrain's Clearance comes after each of these two, so being lifted is not being steered.
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Order: math.MaxInt - 1}, func(frontend.Tick) { d.noticeSteering() })
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Late: true, Order: -2}, func(t frontend.Tick) {
		d.step(t.Seconds)
		d.stepped = true
	})
	scene.BeforeShow(d.settle)
}

// watch starts a move whenever a T is set, and ends it when that is removed.
func watch[T any](d *director, begin func(T) (mover, func(error))) {
	w, kind := d.scene.World(), reflect.TypeFor[T]()
	start := func(e ecs.Entity, component *T) {
		m := &move{rig: rig{scene: d.scene, entity: e}, kind: kind, remove: func() { ecs.Remove[T](w, e) }, elapsed: d.spare}
		m.mover, m.done = begin(*component)
		if old := d.current[e]; old != nil {
			// A Follow that is set again carries on, so that it keeps its lag.
			if old.kind == kind && kind == reflect.TypeFor[Follow]() {
				old.done = m.done
				return
			}
			d.end(old, ErrInterrupted)
		}
		d.moves, d.current[e] = append(d.moves, m), m
	}
	ecs.OnAdd(w, start)
	ecs.OnReplace(w, start)
	ecs.OnRemove(w, func(e ecs.Entity, _ *T) {
		if m := d.current[e]; m != nil && m.kind == kind {
			d.end(m, ErrInterrupted)
		}
	})
}

func (d *director) end(m *move, err error) {
	m.ended, m.err = true, err
	delete(d.current, m.entity)
}

func (d *director) noticeSteering() {
	for _, m := range d.moves {
		m.steered = m.started && !m.ended && m.setting() != m.settled
	}
}

// settle catches up with what Late systems have changed, or the program since the last update.
func (d *director) settle() {
	if !d.stepped {
		d.noticeSteering()
	}
	d.step(0)
	d.stepped = false
	for _, m := range d.moves {
		m.settled = m.setting()
	}
}

func (d *director) step(seconds float64) {
	busy := false
	for _, m := range d.moves {
		if m.ended {
			continue
		}
		m.elapsed += seconds
		got, err := m.step(m, seconds)
		if m.started, m.steered, busy = true, false, busy || got == moving; err != nil || got == arrived {
			d.end(m, err)
		}
	}
	busy = d.retire() || busy
	switch {
	case busy && d.awake == nil:
		d.awake = d.scene.AddSystem(func(frontend.Tick) {})
	case !busy && d.awake != nil:
		d.awake.Remove()
		d.awake = nil
	}
}

// retire removes the components of the moves that have ended, and calls their Done. It reports whether
// those began any others.
func (d *director) retire() bool {
	var ended []*move
	d.moves = slices.DeleteFunc(d.moves, func(m *move) bool {
		if m.ended {
			ended = append(ended, m)
		}
		return m.ended
	})
	before := len(d.moves)
	for _, m := range ended {
		if next := d.current[m.entity]; next == nil || next.kind != m.kind {
			m.remove()
		}
		if m.err == nil {
			d.spare = m.elapsed
		}
		if m.done != nil {
			m.done(m.err)
		} else if m.err != nil && !errors.Is(m.err, ErrInterrupted) {
			slog.Warn(m.err.Error(), "camera", m.entity)
		}
		d.spare = 0
	}
	return len(d.moves) > before
}

// until is the progress of a move that lasts some seconds. Sums of steps may fall just short of them.
func (m *move) until(seconds float64) progress {
	if m.elapsed < seconds*(1-1e-7) {
		return moving
	}
	m.elapsed = max(m.elapsed-seconds, 0)
	return arrived
}
