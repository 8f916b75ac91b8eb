package heightfield

import "github.com/go-gl/mathgl/mgl64"

// Patch is the heights of a region and its border, by rows. It does not change once made.
type Patch struct {
	Region
	Heights []float32
	// Reach holds, for each quadrant of a patch above the Sampled level, every height
	// that the finer sampled levels have there.
	Reach [4]Range
}

// NewPatch returns a patch of zeros.
func NewPatch(r Region) *Patch { return &Patch{Region: r, Heights: make([]float32, r.Side()*r.Side())} }

func (p *Patch) index(x, y int) int { return (y-p.Y+Border)*p.Side() + x - p.X + Border }

// At returns the height at a point of the face's grid.
func (p *Patch) At(x, y int) float32 { return p.Heights[p.index(x, y)] }

// Refine returns the heights of a region from those of the level before, which must
// cover it. The region starts at even coordinates. elevation.wgsl is its twin.
func (l *Layout) Refine(parent *Patch, r Region) *Patch {
	p := NewPatch(r)
	l.refine(p, parent, make([]float32, wideRows(r.Cells)*r.Side()))
	return p
}

// wideRows counts the rows of its parent that a patch depends on.
func wideRows(cells int) int { return cells/2 + 2*Border + 1 }

// refine fills in p. The parent's rows are first widened, into wide, and the rows between them follow.
func (l *Layout) refine(p, parent *Patch, wide []float32) {
	side, left, top := p.Side(), p.X-Border, p.Y-Border
	firstRow := top>>1 - 1
	for row := range wideRows(p.Cells) {
		y := firstRow + row
		low, high := l.tapLimits(parent.Level, y)
		line := parent.index(0, y)
		upsample(wide[row*side:], 1, parent.Heights, line, 1, left>>1, p.Cells/2+Border, low, high)
	}
	for column := range side {
		low, high := l.tapLimits(p.Level, left+column)
		upsample(p.Heights[column:], side, wide, column-firstRow*side, side, top>>1, p.Cells/2+Border, low>>1, high>>1)
	}
	if l.Noise[p.Level] > 0 {
		l.roughen(p, parent)
	}
}

// tapLimits bounds the samples that the filter may read along a line. Past a cube's
// corner, the two faces that share an edge would read different ones.
func (l *Layout) tapLimits(level, line int) (low, high int) {
	if l.onEdge(level, line) {
		return 0, l.FaceCells(level)
	}
	return -2 * Border, MostCells + 2*Border
}

func (l *Layout) onEdge(level, line int) bool {
	return l.Planet() && (line == 0 || line == l.FaceCells(level))
}

// upsample doubles the samples of some cells, from the first on, of a line whose kth sample is
// from[origin+k×stride]. It writes them a step apart. The filter reproduces cubics, and reads the
// same both ways.
func upsample(to []float32, step int, from []float32, origin, stride, first, cells, low, high int) {
	at, here := 0, from[origin+first*stride]
	for k := first; k < first+cells; k++ {
		next := from[origin+(k+1)*stride]
		outer := from[origin+max(k-1, low)*stride] + from[origin+min(k+2, high)*stride]
		to[at], to[at+step] = here, (float32(9*(here+next))-outer)/16
		at, here = at+2*step, next
	}
	to[at] = here
}

// Surface returns the drawn height at grid coordinates within the patch, on the
// triangles of its mesh.
func (l *Layout) Surface(p *Patch, x, y float64) float64 {
	left, top := int(x)/Stride*Stride, int(y)/Stride*Stride
	at := func(dx, dy int) float64 { return float64(max(p.At(left+dx, top+dy), l.Sea)) }
	// The cells along a flat terrain's far edges are cut short.
	end := l.Last(p.Level)
	u, v := (x-float64(left))/min(Stride, end.X()-float64(left)), (y-float64(top))/min(Stride, end.Y()-float64(top))
	first, last := at(0, 0), at(Stride, Stride)
	if u > v {
		return first + (at(Stride, 0)-first)*u + (last-at(Stride, 0))*v
	}
	return first + (at(0, Stride)-first)*v + (last-at(0, Stride))*u
}

// Crop returns a copy of a part of the patch.
func (p *Patch) Crop(r Region) *Patch {
	part, side := NewPatch(r), r.Side()
	for row := range side {
		copy(part.Heights[row*side:][:side], p.Heights[p.index(r.X-Border, r.Y-Border+row):])
	}
	return part
}

// Triangles are those of a mesh's cell, as indices of its corners: first the one below
// the diagonal, where y is the greater.
var Triangles = [2][3]int{{0, 2, 3}, {0, 3, 1}}

// Corners returns where the corners of a part of the patch are drawn, by rows.
func (l *Layout) Corners(p *Patch, r Region) (corners [4]mgl64.Vec3) {
	last := l.Last(r.Level)
	for i := range corners {
		x, y := r.X+i&1*r.Cells, r.Y+i>>1*r.Cells
		corners[i] = l.Position(r.Face, r.Level, min(float64(x), last.X()), min(float64(y), last.Y()), float64(max(p.At(x, y), l.Sea)))
	}
	return corners
}
