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
// cover it. elevation.wgsl is its twin.
func (l *Layout) Refine(parent *Patch, r Region) *Patch {
	p, side := NewPatch(r), r.Side()
	left, top := r.X-Border, r.Y-Border
	// The parent's rows are widened first, and the rows between them follow.
	firstRow, rows := top>>1-1, r.Cells/2+2*Border+1
	wide := make([]float32, rows*side)
	for row := range rows {
		y := firstRow + row
		low, high := l.tapLimits(parent.Level, y)
		line := parent.index(0, y)
		for column := range side {
			wide[row*side+column] = upsample(parent.Heights, line, 1, left+column, low, high)
		}
	}
	for column := range side {
		low, high := l.tapLimits(r.Level, left+column)
		for row := range side {
			p.Heights[row*side+column] = upsample(wide, column-firstRow*side, side, top+row, low>>1, high>>1)
		}
	}
	if l.Noise[r.Level] > 0 {
		l.roughen(p, parent)
	}
	return p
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

// upsample returns sample i of a line with twice the samples of one whose kth is
// from[origin+k×stride]. The filter reproduces cubics, and reads the same both ways.
func upsample(from []float32, origin, stride, i, low, high int) float32 {
	k := i >> 1
	if i&1 == 0 {
		return from[origin+k*stride]
	}
	inner := from[origin+k*stride] + from[origin+(k+1)*stride]
	outer := from[origin+max(k-1, low)*stride] + from[origin+min(k+2, high)*stride]
	return (float32(9*inner) - outer) / 16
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
