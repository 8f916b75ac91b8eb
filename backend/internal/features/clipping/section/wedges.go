package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
)

// spoke is a triangle, seen along one of its edges.
type spoke struct {
	angle    float64
	triangle uint32
	// step is 1 if its inside is at greater angles, and otherwise -1.
	step int
}

// wedges keeps apart the solids that share an edge, as the cells of a grid do.
type wedges struct {
	spokes []spoke
	open   []uint32
}

// join joins each two triangles around an edge that have the inside of a solid between them. It does
// nothing, and returns false, unless as many run each way. Each of corners has one in its low half.
func (w *wedges) join(t *Triangles, corners []uint64, joined sets) bool {
	if len(corners)%2 != 0 {
		return false
	}
	// Each leans inwards by this angle, which parts two faces that touch.
	const lean = 1e-3
	first := int(uint32(corners[0]))
	from, excess := t.corner(first), 0
	x, y := new(spatial.Ray{Direction: affine.Widen(t.corner(following(first))).Sub(affine.Widen(from)).Normalize()}).Across()
	w.spokes = w.spokes[:0]
	for _, edge := range corners {
		corner, step := int(uint32(edge)), 1
		if t.corner(corner) == from {
			step = -1
		}
		tip := affine.Widen(t.corner(following(following(corner)))).Sub(affine.Widen(from))
		angle := math.Atan2(tip.Dot(y), tip.Dot(x)) + lean*float64(step)
		w.spokes, excess = append(w.spokes, spoke{angle - 2*math.Pi*math.Floor(angle/(2*math.Pi)), uint32(corner / 3), step}), excess+step
	}
	if excess != 0 {
		return false
	}
	slices.SortFunc(w.spokes, func(a, b spoke) int { return cmp.Compare(a.angle, b.angle) })
	w.pair(joined)
	return true
}

// pair matches the spokes as brackets are matched, starting where the fewest solids are.
func (w *wedges) pair(joined sets) {
	start, depth, least := 0, 0, 0
	for i, s := range w.spokes {
		if depth += s.step; depth < least {
			start, least = i+1, depth
		}
	}
	for i := range w.spokes {
		if s, last := w.spokes[(start+i)%len(w.spokes)], len(w.open)-1; s.step > 0 {
			w.open = append(w.open, s.triangle)
		} else {
			joined.join(w.open[last], s.triangle)
			w.open = w.open[:last]
		}
	}
}
