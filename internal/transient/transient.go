// Package transient keeps what systems ask to have shown for as long as it should be: for one
// update or, from a system with a fixed step, until its next step.
package transient

import "slices"

// Stepping is a scene's resource.
type Stepping struct {
	// System is the fixed one that is running, or nil.
	System *System
}

// System holds what a fixed system asked for in its last step.
type System struct {
	steps   uint64
	repeats []func()
}

// Forget ends the last step.
func (s *System) Forget() {
	clear(s.repeats)
	s.steps, s.repeats = s.steps+1, s.repeats[:0]
}

// Repeat asks for it all. A scene calls it once in each update, in the system's turn.
func (s *System) Repeat() {
	for _, repeat := range s.repeats {
		repeat()
	}
}

// Step names one step of a fixed system. The zero Step is none.
type Step struct {
	system *System
	number uint64
}

// Now returns the step that is running.
func (s *Stepping) Now() Step {
	if s.System == nil {
		return Step{}
	}
	return Step{s.System, s.System.steps}
}

// Lasts reports whether it is its system's latest.
func (s Step) Lasts() bool { return s.system != nil && s.system.steps == s.number }

// List gathers items, in the order of the systems that ask for them.
type List[T any] struct {
	// The first updated of shown are the last update's, and the rest were asked for after it.
	asked, shown []T
	updated      int
	// held is what step has asked for.
	step Step
	held *[]T
}

// Add asks for an item.
func (l *List[T]) Add(step Step, item T) {
	if step == (Step{}) {
		l.asked = append(l.asked, item)
		return
	}
	if step != l.step {
		held := new([]T)
		l.step, l.held = step, held
		step.system.repeats = append(step.system.repeats, func() { l.asked = append(l.asked, *held...) })
	}
	*l.held = append(*l.held, item)
}

// Asked returns the items of this update so far.
func (l *List[T]) Asked() []T { return slices.Clip(l.asked) }

// EndUpdate returns the items to show, which are good until the list is next used.
func (l *List[T]) EndUpdate() []T {
	clear(l.shown)
	l.shown, l.asked, l.updated = l.asked, l.shown[:0], len(l.asked)
	return l.shown
}

// Refresh is EndUpdate for a picture that is taken between updates. It has the last update's
// items, and the latest that were asked for since.
func (l *List[T]) Refresh() []T {
	if len(l.asked) > 0 {
		l.shown = append(l.shown[:l.updated], l.asked...)
		clear(l.asked)
		l.asked = l.asked[:0]
	}
	return l.shown
}
