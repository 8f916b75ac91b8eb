package ecs

import "github.com/diorama3d/diorama/internal/arrays"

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
	w.locks++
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
