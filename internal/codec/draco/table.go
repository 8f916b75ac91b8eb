package draco

import (
	"context"
	"slices"
)

// none stands for a corner or a vertex that there is not.
const none = -1

// table is a corner table. Triangle t has the corners 3t, 3t+1 and 3t+2.
type table struct {
	// vertex has that of each corner. Opposite has the corner across the edge that it faces, or none.
	vertex, opposite []int32
	// open says of each vertex whether it is on an edge with nothing across it.
	open []bool
}

// tableBytes is what a table holds for each triangle.
const tableBytes = 24

// others returns the next and the previous corner, without a branch.
func others(corner int32) (after, before int32) {
	place := uint32(corner) % 3
	return corner + 1 - 3*int32(place>>1), corner - 1 + 3*int32((place-1)>>31)
}

func previous(corner int32) int32 {
	_, before := others(corner)
	return before
}

// turnRight returns the corner of the same vertex in the next triangle clockwise, or none.
func (t *table) turnRight(corner int32) int32 {
	if across := t.opposite[previous(corner)]; across != none {
		return previous(across)
	}
	return none
}

// surface is the table of a mesh's positions.
type surface struct {
	table
	// first has a corner of each vertex, from which turning right meets all the others.
	first []int32
}

// surface numbers the vertices that were not merged away.
func (b *builder) surface(ctx context.Context) (*surface, error) {
	s := &surface{table{b.vertex, b.opposite, make([]bool, b.vertices)}, make([]int32, b.vertices)}
	numbers := make([]int32, len(b.rim))
	for number, v := range b.survivors() {
		edge := b.rim[v].edge
		s.first[number] = previous(edge)
		numbers[v], s.open[number] = int32(number), s.opposite[edge] == none
	}
	if len(b.merged) == 0 {
		return s, nil
	}
	for _, v := range b.merged {
		numbers[v] = numbers[b.survivor(v)]
	}
	return s, inAnyOrder(ctx, len(s.vertex), func(lo, hi int) {
		corners := s.vertex[lo:hi]
		for i, v := range corners {
			corners[i] = numbers[v]
		}
	})
}

// survivors lists them in the order of the makers' decoder. If the stream has any seams, even
// empty ones, they close ranks. Otherwise the last one moves into each gap in turn.
func (b *builder) survivors() []int32 {
	list := make([]int32, len(b.rim))
	for v := range list {
		list[v] = int32(v)
	}
	isGap := func(v int32) bool { return b.rim[v].edge == none }
	if len(b.seams) > 0 {
		return slices.DeleteFunc(list, isGap)
	}
	for _, gap := range b.merged {
		for isGap(list[len(list)-1]) {
			pop(&list)
		}
		if int(gap) < len(list) {
			last := pop(&list)
			list[gap] = last
		}
	}
	return list
}
