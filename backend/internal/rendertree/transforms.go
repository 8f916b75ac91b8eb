package rendertree

import (
	"math/bits"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
)

// applyGrain is the number of rows that one job applies.
const applyGrain = 4096

func identity() components.Transform { return components.Transform{}.WithDefaults() }

func (t *Tree) local(i uint32) *components.Transform { return &t.locals[t.rows[i].local] }

// fillBlank completes a transform that has only a position, as one written through a pointer may.
// It is called where transforms are read anyway, since a pass of its own would slow a million that move.
func (t *Tree) fillBlank(i uint32) {
	local := t.local(i)
	affine.FillBlank(&local.Rotation, &local.Scale)
}

// applyTransforms must come first in a frame, while nothing is stale.
func (t *Tree) applyTransforms(c *arbiter.Column[components.Transform]) {
	for _, e := range c.Removed {
		if int(e.Index()) < len(t.locals) {
			*t.local(e.Index()) = identity()
		}
	}
	if len(c.Entities) > len(t.rows)*3/4 {
		t.adopt(c)
	} else {
		known := len(t.locals)
		t.locals = arrays.Resized(t.locals, len(t.rows))
		for i := known; i < len(t.rows); i++ {
			t.rows[i].local, t.locals[i] = uint32(i), identity()
		}
		t.Pool.For(len(c.Entities), applyGrain, t.loops.copyTransforms)
	}
	for _, e := range c.Removed {
		t.stale.Add(e.Index())
	}
}

// adopt takes a column that holds most of the scene as the new locals, since copying it is what
// such a frame would spend its time on. It adds the transforms that the column lacks.
func (t *Tree) adopt(c *arbiter.Column[components.Transform]) {
	t.Pool.For(len(c.Entities), applyGrain, t.loops.adoptTransforms)
	old, next := t.locals, uint32(len(c.Values))
	t.locals, c.Values = arrays.Resized(c.Values, len(t.rows)), old[:0]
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

func (t *Tree) adoptTransforms(lo, hi int) {
	entities, first := arbiter.Transforms.In(t.batch).Entities[lo:hi], uint32(lo)
	t.markStale(entities)
	rows, generations := t.rows, t.generations
	for n, e := range entities {
		rows[e.Index()].local, generations[e.Index()] = first+uint32(n), uint32(e>>32)
	}
}

func (t *Tree) copyTransforms(lo, hi int) {
	c := arbiter.Transforms.In(t.batch)
	entities, values := c.Entities[lo:hi], c.Values[lo:hi]
	t.markStale(entities)
	for n, e := range entities {
		*t.local(t.admit(e)) = values[n]
	}
}

// markStale may run in parallel, so it writes each word of the set atomically. It is a loop of its
// own because an atomic write waits for all the writes before it.
func (t *Tree) markStale(entities []ecs.Entity) {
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
