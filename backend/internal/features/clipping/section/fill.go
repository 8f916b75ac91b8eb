package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// A line sweeps up through the segments, and stops wherever one starts, ends or crosses another. Between
// stops the inside is a row of trapezoids, each of which grows until one of its sides changes. Heights are
// whole numbers, so the line always moves on, whatever rounding does to a crossing.

const (
	// units is the size of the grid, and hair is a gap that is only rounding.
	units, hair = 1 << 30, 1 << 8
	// mostWork takes some seconds.
	mostWork = 1 << 30
)

// edge is a segment on the grid, from its bottom to its top.
type edge struct {
	x0, y0, x1, y1, slope float64
	// winding is what crossing it from the left adds.
	winding int
	// If it is the left side of a trapezoid, right is the other. That stands on floor.
	right *edge
	floor chain
}

func (e *edge) at(y float64) float64 {
	if y >= e.y1 {
		return e.x1
	}
	return e.x0 + float64((y-e.y0)*e.slope)
}

// chain is a row of vertices from left to right, with both ends.
type chain struct{ first, last uint32 }

// span is a stretch of the line that is inside.
type span struct{ left, right *edge }

// crossing is where an edge meets the line.
type crossing struct {
	x float64
	*edge
}

type filling struct {
	vertices []mgl64.Vec2
	indices  []uint32

	twoSided bool
	y        float64
	edges    []edge
	// waiting are the edges above the line, and met those on it, from left to right.
	waiting []edge
	met     []crossing
	// spans are those above the line, and last those below it. Opened and closed are the ones that differ.
	spans, last, opened, closed []span
}

// fill triangulates where closed loops wind to the left or, if they are two-sided, either way. It gives up
// once the line has met so many edges, summed over its stops. What it returns lasts until the next call.
func (f *filling) fill(segments []segment, twoSided bool, patience int) (vertices []mgl64.Vec2, indices []uint32, ok bool) {
	low, high := boxOf(segments)
	unit := max(high[0]-low[0], high[1]-low[1]) / units
	if !(unit > 0 && unit < math.MaxFloat64) {
		return nil, nil, true
	}
	f.edges, f.twoSided, f.y = appendEdges(f.edges[:0], segments, low, unit), twoSided, 0
	f.waiting, f.vertices, f.indices, f.met, f.spans = f.edges, f.vertices[:0], f.indices[:0], f.met[:0], f.spans[:0]
	for work := 0; len(f.waiting)+len(f.met) > 0; work += len(f.met) {
		if work > patience {
			return nil, nil, false
		}
		f.meet()
		next := f.nextStop()
		f.findSpans(next)
		f.turnOver()
		f.y = next
	}
	for i := range f.vertices {
		f.vertices[i] = low.Add(f.vertices[i].Mul(unit))
	}
	return f.vertices, f.indices, true
}

// appendEdges leaves out the level ones, which no sweep crosses, and sorts the rest by their bottoms.
func appendEdges(edges []edge, segments []segment, low mgl64.Vec2, unit float64) []edge {
	for _, s := range segments {
		from, to := s.from.Sub(low).Mul(1/unit), s.to.Sub(low).Mul(1/unit)
		e := edge{x0: from[0], y0: math.Round(from[1]), x1: to[0], y1: math.Round(to[1]), winding: -1}
		if e.y0 > e.y1 {
			e.x0, e.y0, e.x1, e.y1, e.winding = e.x1, e.y1, e.x0, e.y0, 1
		}
		if e.y0 < e.y1 {
			e.slope = (e.x1 - e.x0) / (e.y1 - e.y0)
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.y0, b.y0) })
	return edges
}

// meet lists the edges that are just above the line, in order.
func (f *filling) meet() {
	met := f.met[:0]
	for _, c := range f.met {
		if c.y1 > f.y {
			met = append(met, crossing{c.at(f.y + 0.5), c.edge})
		}
	}
	old := len(met)
	for ; len(f.waiting) > 0 && f.waiting[0].y0 <= f.y; f.waiting = f.waiting[1:] {
		met = append(met, crossing{f.waiting[0].at(f.y + 0.5), &f.waiting[0]})
	}
	// They are mostly in order already.
	const few = 8
	if len(met) > old+few {
		slices.SortStableFunc(met, func(a, b crossing) int { return cmp.Compare(a.x, b.x) })
	}
	for i := range met {
		for j := i; j > 0 && met[j].x < met[j-1].x; j-- {
			met[j], met[j-1] = met[j-1], met[j]
		}
	}
	f.met = met
}

func (f *filling) nextStop() float64 {
	next := float64(2 * units)
	if len(f.waiting) > 0 {
		next = f.waiting[0].y0
	}
	for _, c := range f.met {
		if c.y1 < next {
			next = c.y1
		}
	}
	for i := 1; i < len(f.met); i++ {
		if a, b := f.met[i-1], f.met[i]; a.slope > b.slope && a.at(next) > b.at(next)+1 {
			next = max(min(math.Floor(f.y+0.5+(b.x-a.x)/(a.slope-b.slope)), next), f.y+1)
		}
	}
	return next
}

// findSpans joins those that only a hair parts, as where two solids touch.
func (f *filling) findSpans(next float64) {
	f.spans, f.last = f.last[:0], f.spans
	winding, inside := 0, false
	for _, c := range f.met {
		winding += c.winding
		was, last := inside, len(f.spans)-1
		switch inside = winding > 0 || winding < 0 && f.twoSided; {
		case was:
			f.spans[last].right = c.edge
		case !inside:
		case last < 0 || c.at(f.y)-f.spans[last].right.at(f.y) > hair || c.at(next)-f.spans[last].right.at(next) > hair:
			f.spans = append(f.spans, span{c.edge, c.edge})
		}
	}
}

// turnOver ends the trapezoids whose sides have changed, and starts the new ones.
func (f *filling) turnOver() {
	f.opened, f.closed = f.opened[:0], f.closed[:0]
	for _, s := range f.spans {
		if s.left.right != s.right {
			f.opened = append(f.opened, s)
		} else {
			s.left.right = nil // which marks it as going on
		}
	}
	for _, s := range f.last {
		if s.left.right != nil {
			f.closed = append(f.closed, s)
		}
		s.left.right = nil
	}
	for _, s := range f.spans {
		s.left.right = s.right
	}
	f.addRow()
}

// addRow gives all that end or start on the line one row of vertices, so that none has a corner in the middle of another's side.
func (f *filling) addRow() {
	first := len(f.vertices)
	for _, changed := range [...][]span{f.closed, f.opened} {
		for _, s := range changed {
			f.vertices = append(f.vertices, f.corner(s.left), f.corner(s.right))
		}
	}
	slices.SortFunc(f.vertices[first:], leftToRight)
	f.vertices = f.vertices[:first+len(slices.Compact(f.vertices[first:]))]
	for _, s := range f.closed {
		f.zip(s.left.floor, f.chainOf(s, first))
	}
	for _, s := range f.opened {
		s.left.floor = f.chainOf(s, first)
	}
}

func (f *filling) corner(e *edge) mgl64.Vec2 { return mgl64.Vec2{e.at(f.y), f.y} }

// chainOf returns a span's vertices, among those of the row that starts at first.
func (f *filling) chainOf(s span, first int) chain {
	left, _ := slices.BinarySearchFunc(f.vertices[first:], f.corner(s.left), leftToRight)
	right, _ := slices.BinarySearchFunc(f.vertices[first:], f.corner(s.right), leftToRight)
	return chain{uint32(first + left), uint32(first + max(left, right))}
}

// zip fills between two rows.
func (f *filling) zip(bottom, top chain) {
	for i := bottom.first; i < bottom.last; i++ {
		f.indices = append(f.indices, i, i+1, top.first)
	}
	for i := top.first; i < top.last; i++ {
		f.indices = append(f.indices, bottom.last, i+1, i)
	}
}
