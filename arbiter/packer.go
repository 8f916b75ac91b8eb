package arbiter

import (
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
)

// A job copies at least pieceRows, and otherwise enough that each worker gets jobsEach. Large
// pieces are faster, since a copy of megabytes bypasses the cache.
const pieceRows, jobsEach = 8192, 4

// tracker is what a Source needs of every component's tracker.
type tracker interface {
	Pending() bool
	Close()
}

// packer copies one component's changes into columns.
type packer[T any] struct {
	*ecs.Tracker[T]
	into    *Column[T]
	pieces  []piece[T]
	singles []single[T]
	copy    func(lo, hi int)
}

// piece is a run of rows in the world, and where it goes in the column.
type piece[T any] struct {
	entities []ecs.Entity
	values   []T
	at       int
}

// single is a piece of one row. Such rows are mostly far apart in memory, and copying
// them in a tight loop of their own lets their cache misses overlap.
type single[T any] struct {
	entity *ecs.Entity
	value  *T
	at     int
}

func newPacker[T any](w *ecs.World) *packer[T] {
	p := &packer[T]{Tracker: ecs.NewTracker[T](w)}
	p.copy = func(lo, hi int) {
		for _, piece := range p.pieces[lo:hi] {
			copy(p.into.Entities[piece.at:], piece.entities)
			copy(p.into.Values[piece.at:], piece.values)
		}
	}
	return p
}

func (p *packer[T]) pack(into *Column[T], pool *jobs.Pool) {
	if !p.Pending() {
		into.reset(nil, 0)
		return
	}
	into.reset(p.Removed(), p.Count())
	at, share := 0, max(pieceRows, len(into.Entities)/(jobsEach*pool.Workers()))
	for entities, values := range p.Changed() {
		if len(entities) == 1 {
			p.singles = append(p.singles, single[T]{&entities[0], &values[0], at})
		} else {
			p.divide(entities, values, at, share)
		}
		at += len(entities)
	}
	for _, s := range p.singles {
		into.Entities[s.at], into.Values[s.at] = *s.entity, *s.value
	}
	clear(p.singles)
	p.into, p.singles = into, p.singles[:0]
	pool.For(len(p.pieces), max(1, len(p.pieces)*share/max(at, 1)), p.copy)
	clear(p.pieces)
	p.into, p.pieces = nil, p.pieces[:0]
}

func (p *packer[T]) divide(entities []ecs.Entity, values []T, at, share int) {
	for lo := 0; lo < len(entities); lo += share {
		hi := min(lo+share, len(entities))
		p.pieces = append(p.pieces, piece[T]{entities[lo:hi], values[lo:hi], at + lo})
	}
}

func packConverted[From, T any](t *ecs.Tracker[From], into *Column[T], convert func(From) T) {
	clear(into.Values)
	if into.reset(t.Removed(), 0); !t.Pending() {
		return
	}
	for entities, values := range t.Changed() {
		into.Entities = append(into.Entities, entities...)
		for _, value := range values {
			into.Values = append(into.Values, convert(value))
		}
	}
}
