package draco

import "context"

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
	// bases has the triangle that the walk came to each value from.
	bases []parallelogram
}

// parallelogram is the values at the ends of an edge, and across it. Any that has yet to be met is negative.
type parallelogram struct{ a, b, far int32 }

func (p parallelogram) precedes(value int32) bool {
	return max(uint32(p.a), uint32(p.b), uint32(p.far)) < uint32(value)
}

// facing returns the parallelogram on the edge that a corner faces.
func (w *walk) facing(corner int32) parallelogram {
	after, before := others(corner)
	p := parallelogram{w.valueAt(after), w.valueAt(before), none}
	if across := w.opposite[corner]; across != none {
		p.far = w.valueAt(across)
	}
	return p
}

func (w *walk) valueAt(corner int32) int32 { return w.values[w.vertex[corner]] }

// ofPoints returns the number of each point's value.
func (w *walk) ofPoints(whole task[shape]) ([]int32, error) {
	s, err := whole()
	if s.corners == nil {
		return w.values, err
	}
	values := make([]int32, s.points)
	for point, corner := range s.corners {
		values[point] = w.valueAt(corner)
	}
	return values, err
}

// These stand for the value of a vertex until it is met.
const unmetInner, unmetOpen = -1, -2

// walker enters each triangle by an edge, and knows it by the corner that faces that edge.
type walker struct {
	walk
	ctx     context.Context
	entered []bool
	// stacks has the triangles to come back to, by rank. Walking depth first needs only one.
	stacks [3][]int32
	// approached says of each vertex whether a triangle that has been entered can predict it.
	approached []bool
}

func (t *table) walk(ctx context.Context, way int) (*walk, error) {
	count := len(t.open)
	w := &walker{ctx: ctx, walk: walk{t, make([]int32, 0, count), make([]int32, count), make([]parallelogram, count)}}
	for v, open := range t.open {
		w.values[v] = unmetInner - oneIf(open)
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

// meet gives a corner's vertex the next value, unless it has one, and returns what it had.
func (w *walker) meet(corner int32) int32 {
	had := w.valueAt(corner)
	if had < 0 {
		w.add(corner)
	}
	return had
}

func (w *walker) add(corner int32) {
	w.bases[len(w.corners)] = w.facing(corner)
	w.values[w.vertex[corner]], w.corners = int32(len(w.corners)), append(w.corners, corner)
}

func (w *walker) goesOn(steps int) bool { return steps%grain != 0 || w.ctx.Err() == nil }

func (w *walker) canEnter(corner int32) bool { return corner != none && !w.entered[uint32(corner)/3] }

// depthFirst goes right where it can, and comes back for what it passed on the left.
func (w *walker) depthFirst(corner int32) {
	stack := &w.stacks[0]
	for steps := 1; w.goesOn(steps); steps++ {
		w.entered[uint32(corner)/3] = true
		after, before := others(corner)
		right := w.opposite[after]
		// Going right around a new inner vertex will lead to the triangle on the left.
		if w.meet(corner) == unmetInner {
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
	for best, steps := 0, 1; w.goesOn(steps); steps++ {
		w.entered[uint32(corner)/3] = true
		w.meet(corner)
		after, before := others(corner)
		left, right := w.opposite[before], w.opposite[after]
		if !w.canEnter(right) {
			left, right = none, left
		}
		if w.canEnter(left) {
			best = min(best, w.postpone(left, w.rank(left)))
		}
		if corner = right; w.canEnter(corner) {
			rank := w.rank(corner)
			if rank <= best {
				continue
			}
			w.postpone(corner, rank)
		}
		for corner = none; !w.canEnter(corner); corner = pop(&w.stacks[best]) {
			for len(w.stacks[best]) == 0 {
				if best++; best == len(w.stacks) {
					return
				}
			}
		}
	}
}

func (w *walker) postpone(corner int32, rank int) int {
	w.stacks[rank] = append(w.stacks[rank], corner)
	return rank
}

func (w *walker) rank(corner int32) int {
	vertex := w.vertex[corner]
	switch {
	case w.values[vertex] >= 0:
		return 0
	case w.approached[vertex]:
		return 1
	}
	w.approached[vertex] = true
	return 2
}
