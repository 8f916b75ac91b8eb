package ecs

import (
	"iter"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Tracker tells one reader which components of type T were added, changed or
// removed since it last looked. Trackers are independent of each other. Each
// costs a bit per row, and keeps removals until they are read: [Tracker.Close]
// one that is no longer needed.
//
// To keep a mirror, apply [Tracker.Removed] first and [Tracker.Changed] second:
// an entity that lost its T and gained another is in both.
type Tracker[T any] struct {
	cursor cursor
}

// cursor is the untyped core of a Tracker.
type cursor struct {
	component *component // nil once closed
	marks     []*marks   // one per column of the component, in table order
	removed   []Entity
	lent      []Entity // what Removed last returned
}

// follow starts tracking a column, with all its rows marked.
func (c *cursor) follow(col *column) {
	m := col.addMarks()
	m.setRange(0, len(col.table.entities))
	c.marks, col.table.cursors = append(c.marks, m), append(col.table.cursors, c)
}

// NewTracker returns a tracker to which every existing T counts as changed.
func NewTracker[T any](w *World) *Tracker[T] {
	c := register[T](w)
	t := &Tracker[T]{cursor{component: c}}
	c.cursors = append(c.cursors, &t.cursor)
	for _, col := range c.byTable {
		if col != nil {
			t.cursor.follow(col)
		}
	}
	return t
}

// Close stops the tracking. Closing again does nothing; any other use panics.
func (t *Tracker[T]) Close() {
	c := t.cursor.component
	if c == nil {
		return
	}
	for _, m := range t.open().marks {
		m.column.dropMarks(m)
		m.column.table.cursors = arrays.Without(m.column.table.cursors, &t.cursor)
	}
	c.cursors = arrays.Without(c.cursors, &t.cursor)
	t.cursor = cursor{}
}

func (t *Tracker[T]) open() *cursor {
	if t.cursor.component == nil {
		panic("ecs: the Tracker is closed; make another with NewTracker")
	}
	t.cursor.component.world.mustBeSerial("use a Tracker")
	return &t.cursor
}

// Pending reports whether Changed or Removed may have anything to give, at the
// cost of one test per table. It is never wrongly false. It can be wrongly true,
// until a loop over Changed finishes, if the only changed rows have since been
// removed or the last loop was cut short.
func (t *Tracker[T]) Pending() bool {
	c := t.open()
	return len(c.removed) > 0 || slices.ContainsFunc(c.marks, (*marks).pending)
}

// Count returns the number of rows that Changed would yield.
func (t *Tracker[T]) Count() int {
	n := 0
	for _, m := range t.open().marks {
		if m.pending() {
			n += m.used().Count()
		}
	}
	return n
}

// Removed returns the entities that lost a T, or died with one, since the last
// call: one entry per loss, in order, even if Changed never yielded that T.
// The slice is valid until the next call.
func (t *Tracker[T]) Removed() []Entity {
	c := t.open()
	c.lent, c.removed = c.removed, c.lent[:0]
	return c.lent
}

// Changed yields each maximal run of adjacent rows whose T was added or marked,
// and forgets those marks. After a break, the remaining runs stay pending. The
// world is locked during the loop.
//
// The slices point into the tables and must not be written. They stay valid
// until the next structural change, and any goroutine may read them.
func (t *Tracker[T]) Changed() iter.Seq2[[]Entity, []T] {
	return func(yield func([]Entity, []T) bool) {
		t.open().eachRun(func(col *column, lo, hi int) bool {
			return yield(col.table.entities[lo:hi:hi], valuesOf[T](col, lo, hi))
		})
	}
}

func (c *cursor) eachRun(yield func(col *column, lo, hi int) bool) {
	c.component.world.locked(func() {
		for _, m := range c.marks {
			if m.pending() && !m.sweep(yield) {
				return
			}
		}
	})
}
