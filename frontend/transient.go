package frontend

import "slices"

// OnShow has show called at the end of each update, after every system, and again before a
// picture that is taken between updates. It is for what is drawn afresh each time, as an overlay is.
func (s *Scene) OnShow(show func()) { s.shows = append(s.shows, show) }

// BeforeShow is like [Scene.OnShow], but place is called ahead of all that show. It is for what
// moves things that those depend on, such as a camera.
func (s *Scene) BeforeShow(place func()) { s.shows = slices.Concat([]func(){place}, s.shows) }

func (s *Scene) show() {
	for _, show := range s.shows {
		show()
	}
}

// Transient gathers what one scene's systems ask to have shown, in the systems' order. An item
// lasts for one update or, from a system with a Step, until its next step. The zero value is empty.
type Transient[T any] struct {
	// The first updated of shown are the last update's, and the rest were asked for after it.
	asked, shown []T
	updated      int
	held         []*stepItems[T]
}

// stepItems are those of one step of a fixed system.
type stepItems[T any] struct {
	system *System
	step   uint64
	items  []T
}

func (h *stepItems[T]) ended() bool { return h.system.removed || h.system.steps != h.step }

// Add asks for an item.
func (l *Transient[T]) Add(s *Scene, item T) {
	system := s.stepping
	if system == nil {
		l.asked = append(l.asked, item)
		return
	}
	if last := len(l.held) - 1; last < 0 || l.held[last].system != system || l.held[last].step != system.steps {
		h := &stepItems[T]{system: system, step: system.steps}
		l.held = append(slices.DeleteFunc(l.held, (*stepItems[T]).ended), h)
		system.repeats = append(system.repeats, func() { l.asked = append(l.asked, h.items...) })
	}
	h := l.held[len(l.held)-1]
	h.items = append(h.items, item)
}

// Has reports whether any of the items that the next Take would give so far is a match.
func (l *Transient[T]) Has(match func(T) bool) bool {
	return slices.ContainsFunc(l.asked, match) ||
		slices.ContainsFunc(l.held, func(h *stepItems[T]) bool { return !h.ended() && slices.ContainsFunc(h.items, match) })
}

// Take returns the items to show, which are good until the next call. Call it from [Scene.OnShow].
// Between updates they are the last update's, and the latest that were asked for since.
func (l *Transient[T]) Take(s *Scene) []T {
	switch l.held = slices.DeleteFunc(l.held, (*stepItems[T]).ended); {
	case s.updating:
		clear(l.shown)
		l.shown, l.asked, l.updated = l.asked, l.shown[:0], len(l.asked)
	case len(l.asked) > 0:
		l.shown, l.asked = append(l.shown[:l.updated], l.asked...), nil
	}
	return l.shown
}
