package backend

import (
	"math/bits"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
)

// Every index has one place in the tree's locals, which its row names. That lets a
// column of most of the scene become the locals as it is, without being copied.

func identity() components.Transform { return components.Transform{}.WithDefaults() }

func (t *tree) local(i uint32) *components.Transform { return &t.locals[t.rows[i].local] }

// isBlank reports whether a transform has only a position, as one written through a pointer may.
// It is filled in where it is read anyway, since a pass of its own would slow a million that move.
func isBlank(t *components.Transform) bool { return affine.IsBlank(&t.Rotation, &t.Scale) }

func (t *tree) fillBlank(i uint32) {
	local := t.local(i)
	affine.FillBlank(&local.Rotation, &local.Scale)
}

// applyTransforms must come first in a frame, while nothing is stale.
func (t *tree) applyTransforms(c *arbiter.Column[components.Transform]) {
	for _, e := range c.Removed {
		if int(e.Index()) < len(t.locals) {
			*t.local(e.Index()) = identity()
		}
	}
	if len(c.Entities) > len(t.rows)*3/4 {
		t.adopt(c)
	} else {
		known := len(t.locals)
		t.locals = resized(t.locals, len(t.rows))
		for i := known; i < len(t.rows); i++ {
			t.rows[i].local, t.locals[i] = uint32(i), identity()
		}
		t.pool.For(len(c.Entities), applyGrain, t.applier.copyTransforms)
	}
	for _, e := range c.Removed {
		t.stale.Add(e.Index())
	}
}

// adopt swaps the locals for the column's values, to which it adds those of the
// entities that the column lacks.
func (t *tree) adopt(c *arbiter.Column[components.Transform]) {
	t.pool.For(len(c.Entities), applyGrain, t.applier.adoptTransforms)
	old, next := t.locals, uint32(len(c.Values))
	t.locals, c.Values = resized(c.Values, len(t.rows)), old[:0]
	for w, changed := range t.stale {
		for rest := ^changed; rest != 0; rest &= rest - 1 {
			i := w*64 + bits.TrailingZeros64(rest)
			if t.locals[next] = identity(); i < len(old) {
				t.locals[next] = old[t.rows[i].local]
			}
			t.rows[i].local = next
			next++
		}
	}
}

// pointAtColumn gives entities the places from first on. It may run beside other calls.
func (t *tree) pointAtColumn(entities []ecs.Entity, first uint32) {
	t.markStale(entities)
	rows, generations := t.rows, t.generations
	for n, e := range entities {
		rows[e.Index()].local, generations[e.Index()] = first+uint32(n), uint32(e>>32)
	}
}

// copyTransforms may run beside other calls.
func (t *tree) copyTransforms(entities []ecs.Entity, values []components.Transform) {
	t.markStale(entities)
	for n, e := range entities {
		*t.local(t.admit(e)) = values[n]
	}
}

// markStale shares the words of the set with other calls, so neighbours in a word
// share one atomic write. It is a loop of its own, because such a write waits for
// all the writes before it.
func (t *tree) markStale(entities []ecs.Entity) {
	word, stale := entities[0].Index()/64, t.stale
	var marks uint64
	for _, e := range entities {
		i := e.Index()
		if i/64 != word {
			atomic.OrUint64(&stale[word], marks)
			word, marks = i/64, 0
		}
		marks |= 1 << (i % 64)
	}
	atomic.OrUint64(&stale[word], marks)
}
