package ecs

import (
	"bytes"
	"fmt"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Defer runs fn when structural changes are allowed: at once if they are now,
// and otherwise when the outermost query, hook or operation ends.
//
// Deferred functions run one at a time, first in, first out. Whatever one of
// them defers joins the end of the queue, so a cascade of any depth needs no
// stack. A panic that escapes a query or a hook discards what that deferred,
// and one that escapes a deferred function discards the queue.
func (w *World) Defer(fn func()) {
	if w.parallel {
		panic("ecs: World.Defer is not safe inside Parallel; call Defer on the rows given to the body")
	}
	w.deferred = append(w.deferred, fn)
	w.drain()
}

// locked runs body with structural changes forbidden, then what it deferred.
func (w *World) locked(body func()) {
	w.hold(body)
	w.drain()
}

// hold is locked without the drain, for operations that have more to do first.
func (w *World) hold(body func()) {
	earlier, returned := len(w.deferred), false
	if w.locks++; w.locks == 1 {
		w.lockings++
	}
	defer func() {
		w.locks--
		if !returned {
			clear(w.deferred[earlier:])
			w.deferred = w.deferred[:earlier]
		}
	}()
	body()
	returned = true
}

// drain runs the deferred functions, unless a caller further out will.
func (w *World) drain() {
	if len(w.deferred) > 0 && w.locks == 0 && !w.draining {
		w.runDeferred()
	}
}

func (w *World) runDeferred() {
	w.draining = true
	defer func() {
		w.draining = false
		w.deferred, w.spareDeferred = arrays.Emptied(w.deferred), arrays.Emptied(w.spareDeferred)
	}()
	for len(w.deferred) > 0 {
		w.deferred, w.spareDeferred = arrays.Emptied(w.spareDeferred), w.deferred
		for _, fn := range w.spareDeferred {
			fn()
		}
	}
}

func (w *World) mustBeUnlocked(action string) {
	if w.locks > 0 {
		panic("ecs: cannot " + action + " inside a query, hook, fill or Changed loop; wrap the change in Defer")
	}
}

func (w *World) mustBeSerial(action string) {
	if w.parallel {
		panic("ecs: cannot " + action + " inside Parallel; do it before or after")
	}
}

// CheckReads turns a debugging aid on or off. While it is on, a query copies
// its columns when it starts, and panics when it ends if a row's bytes changed
// without being marked in between. That catches writes through [Column.Read],
// and through a pointer that [Mut] gave before the query began.
func (w *World) CheckReads(on bool) { w.checkReads = on }

// watch is a column's bytes when a query began, and the rows marked since.
type watch struct {
	before []byte
	marked *marks
}

// checkWrites runs body, and panics if it changed a row of the columns unmarked.
func checkWrites(tables []*table, columns *bundle, body func([]*table)) {
	var watches []watch
	for _, t := range tables {
		for _, c := range columns.components {
			// An outer query's watch is the better judge: it saw the earlier marks.
			if col := c.column(t.id); !col.watched {
				col.watched = true
				watches = append(watches, watch{before: bytes.Clone(col.bytes(0, len(t.entities))), marked: col.addMarks()})
			}
		}
	}
	defer func() {
		for _, w := range watches {
			w.marked.column.watched = false
			w.marked.column.dropMarks(w.marked)
		}
	}()
	body(tables)
	for _, w := range watches {
		w.verify()
	}
}

func (w watch) verify() {
	col := w.marked.column
	size := int(col.size)
	for row, e := range col.table.entities {
		if !w.marked.words.Has(uint32(row)) && !bytes.Equal(w.before[row*size:][:size], col.bytes(row, row+1)) {
			panic(fmt.Sprintf("ecs: the %v of %v changed without being marked; call Write or Mut inside the query, and do not write through Read",
				col.component.typ, e))
		}
	}
}
