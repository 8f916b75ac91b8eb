package frontend

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/jobs"
)

// Tick is what a system is told on each run.
type Tick struct {
	// Frame counts the scene's updates from 1.
	Frame uint64
	// Time is the seconds from the scene's start to the end of this tick, and
	// Seconds is the tick's length. In real time an update is at most a quarter of a
	// second, so that a stall slows the scene and does not make it jump.
	Time, Seconds float64
	// Input holds what happened since this system last ran.
	Input *Input
	// Jobs is the engine's pool, for parallel queries. Without an engine it is
	// nil, which runs them serially.
	Jobs *jobs.Pool
	// Live says that the engine runs in real time, so that a system should not wait for
	// what is loading. When it is stepped, waiting makes every run the same.
	Live bool
	// Drawn is the Frame of the last update that was drawn, which picks and rays answer for, or zero.
	// A running engine draws only those that change something.
	Drawn uint64
}

// SystemOptions say when a system runs. The zero value is once in each update,
// after the systems added before it.
type SystemOptions struct {
	// Order sorts the systems, lowest first. The camera controls run first among
	// those at zero.
	Order int
	// Step, if not zero, is the length of every tick: the system runs as often as
	// the time passed allows, which may be never in one update and many times in
	// the next. Neighbours with the same step take turns.
	Step time.Duration
	// Passive systems only react to input and edits, so they do not keep an
	// engine from sleeping.
	Passive bool
	// Late systems run after all others, and after smoothing, so they see each entity where
	// it will be drawn. They cannot have a Step.
	Late bool
}

// System is a function that a scene runs.
type System struct {
	scene   *Scene
	options SystemOptions
	run     func(Tick)
	// input gathers events for the next tick, and shown is the current tick's, so
	// that an event handled during a tick is not lost.
	input, shown Input
	// until is the end of a fixed system's last tick.
	until time.Duration
	// steps counts those ticks, and repeats ask again for what the last gave to a Transient.
	steps   uint64
	repeats []func()
	removed bool
}

// AddSystem has run called once in each update, after the systems added before.
func (s *Scene) AddSystem(run func(Tick)) *System { return s.AddSystemWith(SystemOptions{}, run) }

// AddSystemWith is like AddSystem, with options. A system added during an update
// first runs in the next, unless it is Late and the Late ones have yet to run. It panics
// if Step is negative.
func (s *Scene) AddSystemWith(options SystemOptions, run func(Tick)) *System {
	if options.Step < 0 {
		panic(fmt.Sprintf("frontend: a system's step is %v; make it positive, or zero for a variable one", options.Step))
	}
	if options.Step > 0 && options.Late {
		panic("frontend: a Late system runs once in each update; give it no Step")
	}
	system := &System{scene: s, options: options, run: run, input: s.held}
	if options.Step > 0 {
		system.until = s.elapsed.Truncate(options.Step)
	}
	at := len(s.systems)
	for at > 0 && s.systems[at-1].options.follows(&options) {
		at--
	}
	s.setSystems(slices.Insert(s.editableSystems(), at, system))
	return system
}

func (o *SystemOptions) follows(other *SystemOptions) bool {
	if o.Late != other.Late {
		return o.Late
	}
	return o.Order > other.Order
}

// Remove stops the system, at once. Calling it again does nothing.
func (y *System) Remove() {
	y.removed = true
	y.scene.setSystems(slices.DeleteFunc(y.scene.editableSystems(), func(other *System) bool { return other == y }))
}

// editableSystems returns a copy while an update may be walking them.
func (s *Scene) editableSystems() []*System {
	if s.updating {
		return slices.Clone(s.systems)
	}
	return s.systems
}

func (s *Scene) setSystems(systems []*System) {
	s.systems = systems
	s.checkActive()
}

// checkActive tells the engine whether time alone can change the scene.
func (s *Scene) checkActive() {
	s.port.Active = len(s.animator.awake) > 0 || s.smoother.gliding || s.emitters.emitting ||
		slices.ContainsFunc(s.systems, func(y *System) bool { return !y.options.Passive })
}

// Update runs what was posted, the pointer's handlers, the clips and then the systems,
// moving time on by elapsed. An engine does this for each frame; call it yourself to run
// a scene without one.
func (s *Scene) Update(elapsed time.Duration) {
	if elapsed < 0 || s.updating {
		panic("frontend: Update needs a time that is not negative, and cannot be called from a system")
	}
	s.updating = true
	defer func() { s.updating, s.stepping = false, nil }()

	s.smoother.restore()
	s.runPosted()
	s.gestures.update()
	s.elapsed += elapsed
	s.port.Clock = arbiter.Clock{Frame: s.port.Clock.Frame + 1, Time: s.elapsed.Seconds(), Seconds: elapsed.Seconds()}
	s.smoother.replay(elapsed.Seconds())
	s.animator.update(elapsed.Seconds())
	for systems := s.systems; len(systems) > 0 && !systems[0].options.Late; {
		step, alike := systems[0].options.Step, 1
		if step == 0 {
			systems[0].tick(s.elapsed, elapsed)
		} else {
			for alike < len(systems) && systems[alike].options.Step == step {
				alike++
			}
			s.catchUp(systems[:alike], step)
		}
		systems = systems[alike:]
	}
	s.smoother.show()
	for _, system := range s.systems {
		if system.options.Late {
			system.tick(s.elapsed, elapsed)
		}
	}
	s.show()
	s.emitters.update(s)
	s.checkActive()
}

// Context is for systems and handlers that wait. During an update it is the one that the
// engine was called with, and otherwise it never ends.
func (s *Scene) Context() context.Context { return cmp.Or(s.engine.Context, context.Background()) }

func (s *Scene) catchUp(systems []*System, step time.Duration) {
	for systems[0].until+step <= s.elapsed {
		s.smoother.beforeStep()
		for _, system := range systems {
			system.until += step
			s.stepping, system.steps, system.repeats = system, system.steps+1, nil
			system.tick(system.until, step)
			s.stepping = nil
		}
		s.smoother.afterStep(systems[0].until, step)
	}
	for _, system := range systems {
		for i := 0; i < len(system.repeats) && !system.removed; i++ {
			system.repeats[i]()
		}
	}
}

func (y *System) tick(end, length time.Duration) {
	if y.removed {
		return
	}
	engine := y.scene.engine
	y.shown = y.input
	y.input.forgetChanges()
	y.run(Tick{Frame: y.scene.port.Clock.Frame, Time: end.Seconds(), Seconds: length.Seconds(), Input: &y.shown, Jobs: engine.Jobs, Live: engine.Live, Drawn: engine.Drawn})
}

// maxPosted is the number of posted functions that can wait for an update.
const maxPosted = 4096

// Post has edit called on the scene's goroutine before the next update, and
// wakes a sleeping engine. Any goroutine may call it, and each one's edits run in
// order. While 4,096 are waiting it blocks, so the scene's own goroutine should
// make its edits directly.
func (s *Scene) Post(edit func()) {
	s.posted <- edit
	s.waker.Wake()
}

// PostContext is like Post, but gives up, with the context's error, if it must
// wait and ctx ends.
func (s *Scene) PostContext(ctx context.Context, edit func()) error {
	select {
	case s.posted <- edit:
	default:
		select {
		case s.posted <- edit:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.waker.Wake()
	return nil
}

// runPosted leaves what arrives meanwhile, so that a fast poster cannot hold up
// a frame.
func (s *Scene) runPosted() {
	for range len(s.posted) {
		(<-s.posted)()
	}
}
