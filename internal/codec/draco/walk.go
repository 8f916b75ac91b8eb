package draco

import (
	"context"

	"github.com/diorama3d/diorama/internal/arrays"
)

// The ways to walk.
const (
	depthFirst = iota
	bestPredictedFirst
)

// walk is the order in which an attribute's values are stored: that in which a walk from
// triangle to triangle meets the vertices of its table.
type walk struct {
	*table
	// corners has the one at which each value was met.
	corners []int32
	// values has the number of each vertex's value.
	values []int32
}

func (w *walk) valueAt(corner int32) int32 { return w.values[w.vertex[corner]] }

// ofPoints returns the number of each point's value.
func (w *walk) ofPoints(whole task[shape]) ([]int32, error) {
	s, err := whole()
	if s.corners == nil {
		return w.values, err
	}
	values := arrays.Resized[int32](nil, s.points)
	for point, corner := range s.corners {
		values[point] = w.valueAt(corner)
	}
	return values, err
}

// walker enters each triangle by an edge, and knows it by the corner that faces that edge.
type walker struct {
	walk
	entered []bool
	// stacks has the triangles to come back to, by rank. Walking depth first needs only one.
	stacks [3][]int32
	// approached says of each vertex whether a triangle that has been entered can predict it.
	approached []bool
}

func (t *table) walk(ctx context.Context, way int) (*walk, error) {
	w := &walker{walk: walk{t, arrays.Resized[int32](nil, len(t.open))[:0], arrays.Resized[int32](nil, len(t.open))}}
	for v := range w.values {
		w.values[v] = none
	}
	w.entered = make([]bool, len(t.vertex)/3)
	spread := w.depthFirst
	if way == bestPredictedFirst {
		spread, w.approached = w.bestPredictedFirst, make([]bool, len(t.open))
	}
	return &w.walk, inOrder(ctx, len(w.entered), func(lo, hi int) error {
		for triangle := lo; triangle < hi; triangle++ {
			if corner := int32(3 * triangle); !w.entered[triangle] {
				w.meet(corner + 1)
				w.meet(corner + 2)
				spread(corner)
			}
		}
		return nil
	})
}

// meet reports whether a corner's vertex is new.
func (w *walker) meet(corner int32) bool {
	value := &w.values[w.vertex[corner]]
	if *value != none {
		return false
	}
	*value, w.corners = int32(len(w.corners)), append(w.corners, corner)
	return true
}

func (w *walker) canEnter(corner int32) bool { return corner != none && !w.entered[uint32(corner)/3] }

// depthFirst goes right where it can, and comes back for what it passed on the left.
func (w *walker) depthFirst(corner int32) {
	stack := &w.stacks[0]
	for {
		w.entered[uint32(corner)/3] = true
		after, before := others(corner)
		right := w.opposite[after]
		// Going right around a new inner vertex will lead to the triangle on the left.
		if w.meet(corner) && !w.open[w.vertex[corner]] {
			corner = right
			continue
		}
		corner = w.opposite[before]
		if w.canEnter(right) {
			if w.canEnter(corner) {
				*stack = append(*stack, corner)
			}
			corner = right
			continue
		}
		for !w.canEnter(corner) {
			if len(*stack) == 0 {
				return
			}
			corner = pop(stack)
		}
	}
}

// bestPredictedFirst prefers a triangle with no new vertex, and then one whose new vertex has two predictions.
func (w *walker) bestPredictedFirst(corner int32) {
	for best := 0; corner != none; {
		w.entered[uint32(corner)/3] = true
		w.meet(corner)
		after, before := others(corner)
		for _, side := range [2]int32{w.opposite[before], w.opposite[after]} {
			if w.canEnter(side) {
				rank := w.rank(w.vertex[side])
				w.stacks[rank], best = append(w.stacks[rank], side), min(best, rank)
			}
		}
		for corner = none; corner == none && best < len(w.stacks); {
			if len(w.stacks[best]) == 0 {
				best++
			} else if top := pop(&w.stacks[best]); w.canEnter(top) {
				corner = top
			}
		}
	}
}

func (w *walker) rank(vertex int32) int {
	switch {
	case w.values[vertex] != none:
		return 0
	case w.approached[vertex]:
		return 1
	}
	w.approached[vertex] = true
	return 2
}
