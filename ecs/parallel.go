package ecs

import "github.com/diorama3d/diorama/internal/arrays"

// Splitter runs a loop on several goroutines. For must call body on ranges that
// cover 0 to n exactly once, preferably of grain or more, and return only when
// all calls have. If one panics, For must then panic in its caller.
type Splitter interface {
	For(n, grain int, body func(lo, hi int))
}

// shareRows is the most rows in a piece, and about how many make a share. It is
// a multiple of wordBits, so that no two pieces write the same word of marks.
const shareRows = 32 * wordBits

// share is one worker's job: a piece of a large table, or several small tables.
type share struct {
	pieces   []span
	deferred []func()
}

// Defer queues fn until every share is done.
func (s *share) Defer(fn func()) { s.deferred = append(s.deferred, fn) }

// divide appends the shares of the tables' rows, which are the same for any worker count.
func divide(shares []*share, tables []*table) []*share {
	var current *share
	room := 0
	for _, t := range tables {
		for lo := 0; lo < len(t.entities); lo += shareRows {
			if room <= 0 {
				current, room = arrays.Next(&shares), shareRows
			}
			hi := min(lo+shareRows, len(t.entities))
			current.pieces = append(current.pieces, span{table: t, lo: lo, hi: hi, queue: current})
			room -= hi - lo
		}
	}
	return shares
}

func (q *query) parallel(splitter Splitter, body func(span)) {
	w := q.world
	w.mustBeSerial("call Parallel")
	q.visit(func(tables []*table) {
		if w.shares = divide(w.shares[:0], tables); len(w.shares) > 0 {
			w.runShares(splitter, body)
		}
	})
}

func (w *World) runShares(splitter Splitter, body func(span)) {
	w.parallel = true
	defer func() {
		w.parallel = false
		for _, s := range w.shares {
			s.pieces, s.deferred = s.pieces[:0], arrays.Emptied(s.deferred)
		}
	}()
	splitter.For(len(w.shares), 1, func(lo, hi int) {
		for _, s := range w.shares[lo:hi] {
			for _, piece := range s.pieces {
				body(piece)
			}
		}
	})
	for _, s := range w.shares {
		w.deferred = append(w.deferred, s.deferred...)
	}
}
