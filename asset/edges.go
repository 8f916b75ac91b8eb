package asset

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

// Edge is a side of one or more triangles.
type Edge struct {
	// From and To are vertices.
	From, To uint32
	// Normals are those of the triangles on either side. A border has the same one twice.
	Normals [2]mgl32.Vec3
}

// Edges returns each edge of g's triangles once. With a crease above zero it keeps only the borders,
// the edges of more than two triangles, and those where the surface turns by more than that many radians.
//
// Triangles meet wherever their corners do, whether or not they share vertices or wind the same way.
// Lines, points, and geometry whose counts or indices are not valid have no edges.
func (g Geometry) Edges(crease float64) []Edge {
	if g.Topology != Triangles || g.Primitives() == 0 || !g.countsAgree() {
		return nil
	}
	s := measureSurface(&g)
	runs := make([][]Edge, (s.points()+runLength-1)/runLength)
	inRuns(s.points(), func(lo, hi int) {
		var found []Edge
		var sides []side
		for point := lo; point < hi; point++ {
			sides = s.appendSides(sides[:0], point)
			found = s.appendEdges(found, sides, crease)
		}
		runs[lo/runLength] = found
	})
	return slices.Concat(runs...)
}

// side is an edge of one triangle, which leads from a corner to a later point in one step round the triangle or in two.
type side struct{ to, corner, steps uint32 }

// appendSides appends those that start at a point, with the sides of each edge together.
func (s *surface) appendSides(sides []side, point int) []side {
	for _, corner := range s.cornersAt(point) {
		// A triangle with two corners at one point is no more than its neighbours' edge.
		ends := [2]uint32{s.pointAfter(corner, 1), s.pointAfter(corner, 2)}
		if ends[0] == ends[1] || int(ends[0]) == point || int(ends[1]) == point {
			continue
		}
		for i, to := range ends {
			if int(to) > point {
				sides = append(sides, side{to, corner, uint32(i + 1)})
			}
		}
	}
	slices.SortFunc(sides, func(a, b side) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.corner, b.corner)) })
	return sides
}

func (s *surface) appendEdges(edges []Edge, sides []side, crease float64) []Edge {
	for len(sides) > 0 {
		first, count := sides[0], 1
		for count < len(sides) && sides[count].to == first.to {
			count++
		}
		last := sides[count-1]
		a, b := s.faces[first.corner/3].normal, s.faces[last.corner/3].normal
		if sides = sides[count:]; count != 2 || !(crease > 0) || turn(a, b, first.steps == last.steps) > crease {
			to := first.corner - first.corner%3 + (first.corner+first.steps)%3
			edges = append(edges, Edge{s.vertexOf(first.corner), s.vertexOf(to), [2]mgl32.Vec3{cmp.Or(a, b), cmp.Or(b, a)}})
		}
	}
	return edges
}

// turn returns the angle between two triangles, which is zero if either has no area.
func turn(a, b mgl32.Vec3, woundApart bool) float64 {
	if a == (mgl32.Vec3{}) || b == (mgl32.Vec3{}) {
		return 0
	}
	if woundApart {
		b = b.Mul(-1)
	}
	return 2 * math.Asin(min(affine.Widen(a.Sub(b)).Len()/2, 1))
}
