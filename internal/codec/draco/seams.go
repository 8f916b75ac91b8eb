package draco

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// seamEdges returns the numbers of the inner edges across which an attribute jumps. The stream
// has a flag for each, and shows where it ends, so this need not wait for the surface.
func seamEdges(s *flagStream, limit int) (edges []int32) {
	for edge := int32(0); int(edge) < limit && !s.spent(); edge++ {
		if s.next() == 1 {
			edges = append(edges, edge)
		}
	}
	return edges
}

// cut returns a table in which some inner edges are open, and each fan of triangles around a
// vertex has a vertex of its own. Edges are numbered by their lower corner, or by both.
func (s *surface) cut(edges []int32, byBoth bool) *table {
	t := &table{slices.Clone(s.vertex), slices.Clone(s.opposite), slices.Clone(s.open)}
	sides := make([]int32, 0, 2*len(edges))
	seen, mask := int32(0), -oneIf(byBoth)
	for corner := int32(0); len(edges) > 0 && int(corner) < len(s.opposite); corner++ {
		across := s.opposite[corner]
		if seen += oneIf(across > corner|mask); seen <= edges[0] {
			continue
		}
		if edges = edges[1:]; t.opposite[corner] != none {
			t.opposite[corner], t.opposite[across] = none, none
			sides = append(sides, corner, across)
		}
	}
	// Each side of a seam starts a fan. The first at an inner vertex keeps that vertex.
	for _, side := range sides {
		corner := previous(side)
		if v := s.vertex[corner]; !t.open[v] {
			t.open[v] = true
			continue
		}
		for ; corner != none; corner = t.turnRight(corner) {
			t.vertex[corner] = int32(len(t.open))
		}
		t.open = append(t.open, true)
	}
	return t
}

// points gives each vertex a point for each stretch around it in which no attribute jumps.
func (s *surface) points(ctx context.Context, cuts []*table) (shape, error) {
	if len(cuts) == 0 {
		return shape{points: len(s.open), indices: arrays.Cast[uint32](s.vertex)}, nil
	}
	indices := make([]uint32, len(s.vertex))
	corners := make([]int32, 0, len(cuts[0].open))
	// only has the point of each vertex that is on no seam, and none for the rest.
	only := make([]int32, len(s.first))
	for v, first := range s.first {
		if only[v] = int32(len(corners)); !isOpen(cuts, v) {
			corners = append(corners, first)
			continue
		}
		if only[v] = none; !s.open[v] {
			first = s.afterSeam(first, cuts)
		}
		for corner, last := first, int32(none); corner != none && (corner != first || last == none); corner, last = s.turnRight(corner), corner {
			if last == none || jumps(cuts, last, corner) {
				corners = append(corners, corner)
			}
			indices[corner] = uint32(len(corners) - 1)
		}
	}
	return shape{len(corners), indices, corners}, inAnyOrder(ctx, len(indices), func(lo, hi int) {
		for i, v := range s.vertex[lo:hi] {
			if point := only[v]; point != none {
				indices[lo+i] = uint32(point)
			}
		}
	})
}

func isOpen(cuts []*table, vertex int) bool {
	for _, t := range cuts {
		if t.open[vertex] {
			return true
		}
	}
	return false
}

// jumps reports whether any attribute differs between two corners of a vertex.
func jumps(cuts []*table, a, b int32) bool {
	for _, t := range cuts {
		if t.vertex[a] != t.vertex[b] {
			return true
		}
	}
	return false
}

// afterSeam turns around an inner vertex to the first jump of the first attribute that has one.
func (s *surface) afterSeam(first int32, cuts []*table) int32 {
	for _, t := range cuts {
		for corner := s.turnRight(first); corner != first; corner = s.turnRight(corner) {
			if t.vertex[corner] != t.vertex[first] {
				return corner
			}
		}
	}
	return first
}
