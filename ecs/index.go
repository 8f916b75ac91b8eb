package ecs

import (
	"container/heap"

	"github.com/diorama3d/diorama/internal/arrays"
)

const (
	// indexPatience is the number of searches through every value that cost about as much as indexing them.
	indexPatience = 32
	// mostRemovals is how many an Index lets its tracker keep.
	mostRemovals = 4096
)

// Index finds entities by a component that is a string, however that is added, changed or removed.
// It costs nothing until it has been asked a few dozen times, and then lasts as long as the world.
type Index[T ~string] struct {
	component *component
	asked     int
	// tracker is nil until the index is built.
	tracker *Tracker[T]
	holders map[T][]Entity
	// entries is indexed by entity.
	entries []indexEntry[T]
	// lent may have been written since it was read.
	lent Entity
	heap holderHeap[T]
}

// indexEntry has no entity for one that is not listed.
type indexEntry[T ~string] struct {
	entity Entity
	value  T
	// at is its place among the value's holders.
	at int
}

// NewIndex returns an Index of T.
func NewIndex[T ~string](w *World) *Index[T] { return &Index[T]{component: register[T](w)} }

// Holders returns the entities whose T has a value, with the lowest [Entity.Index] first and the rest
// in no order. The slice must not be written, and is valid until the world next changes.
//
// It reports false if it cannot tell, and then the caller must search. That is so for the first
// calls, inside [Query.Parallel], and inside a query or a fill that writes a whole column of T.
func (x *Index[T]) Holders(value T) (holders []Entity, ok bool) {
	c, w := x.component, x.component.world
	if w.parallel || w.locks > 0 && c.lentIn == w.lockings {
		return nil, false
	}
	if x.tracker == nil {
		if x.asked++; x.asked <= indexPatience {
			return nil, false
		}
		x.start()
	}
	x.forgetRemoved()
	if x.tracker.Pending() {
		x.entries = arrays.Lengthened(x.entries, w.IndexLimit())
		// Not through Changed, whose end would run deferred functions.
		for _, m := range x.tracker.cursor.marks {
			if m.pending() {
				m.sweep(x.readRun)
			}
		}
	}
	if col, row := c.locate(x.lent); col != nil {
		x.readRun(col, int(row), int(row)+1)
	}
	x.lent = c.lent
	return x.holders[value], true
}

func (x *Index[T]) start() {
	w := x.component.world
	x.tracker, x.heap.index = NewTracker[T](w), x
	x.holders = map[T][]Entity{}
	OnRemove(w, func(Entity, *T) {
		if len(x.tracker.cursor.removed) >= mostRemovals {
			x.forgetRemoved()
		}
	})
}

func (x *Index[T]) forgetRemoved() {
	for _, e := range x.tracker.Removed() {
		if int(e.Index()) < len(x.entries) {
			x.forget(&x.entries[e.Index()])
		}
	}
}

func (x *Index[T]) readRun(col *column, lo, hi int) bool {
	for i, value := range valuesOf[T](col, lo, hi) {
		e := col.table.entities[lo+i]
		entry := &x.entries[e.Index()]
		if entry.entity == e && entry.value == value {
			continue
		}
		x.forget(entry)
		holders := x.holders[value]
		holders = append(holders, e)
		*entry, x.holders[value] = indexEntry[T]{e, value, len(holders) - 1}, holders
		x.heap.fix(holders, entry.at)
	}
	return true
}

func (x *Index[T]) forget(entry *indexEntry[T]) {
	if entry.entity == 0 {
		return
	}
	holders := x.holders[entry.value]
	if last := len(holders) - 1; last == 0 {
		delete(x.holders, entry.value)
	} else if x.holders[entry.value] = holders[:last]; entry.at < last {
		holders[entry.at] = holders[last]
		x.entries[holders[last].Index()].at = entry.at
		x.heap.fix(holders[:last], entry.at)
	}
	*entry = indexEntry[T]{}
}

// holderHeap keeps the lowest index first among one value's holders.
type holderHeap[T ~string] struct {
	// Interface is nil, for Push and Pop, which heap.Fix does not call.
	heap.Interface
	index   *Index[T]
	holders []Entity
}

func (h *holderHeap[T]) fix(holders []Entity, at int) {
	h.holders = holders
	heap.Fix(h, at)
}

func (h *holderHeap[T]) Len() int           { return len(h.holders) }
func (h *holderHeap[T]) Less(i, j int) bool { return h.holders[i].Index() < h.holders[j].Index() }

func (h *holderHeap[T]) Swap(i, j int) {
	a, b := h.holders[i], h.holders[j]
	h.holders[i], h.holders[j] = b, a
	h.index.entries[a.Index()].at, h.index.entries[b.Index()].at = j, i
}
