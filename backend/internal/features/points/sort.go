package points

import (
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// A grid has about 1<<spareBits cells for each page, so that few overflow, and up to 1<<mostBits.
	spareBits, mostBits = 5, 17
	// The points are counted in up to mostPieces jobs, of at least leastPiece.
	mostPieces, leastPiece = 16, 1 << 18
)

// sortCloud returns the finite points' indices, in pages that each have a small box.
func sortCloud(positions []mgl32.Vec3, pool *jobs.Pool) (order []uint32, pages []resources.Page) {
	whole := resources.Page{Box: affine.EmptyBox()}
	grain, pieces := piecesOf(len(positions))
	boxes, counts := make([]affine.Box, pieces), make([]int, pieces)
	pool.For(len(positions), grain, func(lo, hi int) { boxes[lo/grain], counts[lo/grain] = affine.FiniteBoxOf(positions[lo:hi]) })
	for i := range boxes {
		whole.Union(&boxes[i])
		whole.Count += uint32(counts[i])
	}
	var from []uint32
	switch int(whole.Count) {
	case 0:
		return nil, nil
	case len(positions):
	default:
		from = finiteAmong(positions, whole.Count)
	}
	s := sorter{positions: positions, order: arrays.Resized(order, int(whole.Count)), pool: pool}
	return s.order, s.divide(whole, from)
}

// finiteAmong returns the indices of the finite points, of which there are this many.
func finiteAmong(positions []mgl32.Vec3, count uint32) []uint32 {
	indices, n := make([]uint32, count+1), 0
	for i := range positions {
		// Always storing it spares a branch, which scattered gaps would mispredict.
		if indices[n] = uint32(i); affine.Finite(&positions[i]) {
			n++
		}
	}
	return indices[:n]
}

func piecesOf(points int) (grain, pieces int) {
	grain = max(leastPiece, (points+mostPieces-1)/mostPieces)
	return grain, (points + grain - 1) / grain
}

type sorter struct {
	positions []mgl32.Vec3
	order     []uint32
	pool      *jobs.Pool
}

// divide cuts a run of the order into pages. From is a copy of the run, or nil for all the points.
// It is a counting sort, which reads each position twice and moves none.
func (s *sorter) divide(run resources.Page, from []uint32) []resources.Page {
	index := func(i int) uint32 {
		if from == nil {
			return uint32(i)
		}
		return from[i]
	}
	g := newGrid(run.Box, min(bits.Len32(run.Count/resources.PageSize)+spareBits, mostBits))
	grain, pieces := piecesOf(int(run.Count))
	counts := make([][]uint32, pieces)
	s.pool.For(int(run.Count), grain, func(lo, hi int) {
		own := make([]uint32, g.cells)
		for i := lo; i < hi; i++ {
			own[g.cellOf(&s.positions[index(i)])]++
		}
		counts[lo/grain] = own
	})

	parts, partOf, starts := plan(run.First, counts)
	boxes := make([][]affine.Box, pieces)
	s.pool.For(int(run.Count), grain, func(lo, hi int) {
		next, own := starts[lo/grain], slices.Repeat([]affine.Box{affine.EmptyBox()}, len(parts))
		for i := lo; i < hi; i++ {
			at := index(i)
			part := partOf[g.cellOf(&s.positions[at])]
			s.order[next[part]] = at
			next[part]++
			own[part].Extend(&s.positions[at])
		}
		boxes[lo/grain] = own
	})

	pages := make([][]resources.Page, len(parts))
	s.pool.For(len(parts), 1, func(n, _ int) {
		part := parts[n]
		for _, own := range boxes {
			part.Union(&own[n])
		}
		if part.Count > resources.PageSize && part.Count < run.Count {
			pages[n] = s.divide(part, slices.Clone(s.order[part.First:][:part.Count]))
			return
		}
		// Points that no grid parts are as good as coincident.
		for end := part.First + part.Count; part.First < end; part.First += resources.PageSize {
			part.Count = min(end-part.First, resources.PageSize)
			pages[n] = append(pages[n], part)
		}
	})
	return slices.Concat(pages...)
}

// plan groups a grid's cells into parts, given how many points each piece has in each cell. A part
// is a page, or one cell that holds more. Starts says where each piece's points go in each part.
func plan(first uint32, counts [][]uint32) (parts []resources.Page, partOf []uint32, starts [][]uint32) {
	cells := len(counts[0])
	before := make([]uint32, cells+1)
	for cell := range cells {
		before[cell+1] = before[cell]
		for _, own := range counts {
			before[cell+1] += own[cell]
		}
	}
	partOf, starts = make([]uint32, cells), make([][]uint32, len(counts))
	for lo, hi := 0, 0; lo < cells; lo = hi {
		// Halving the grid again and again gives runs whose lengths are powers of two that divide their starts.
		size := (lo | cells) & -(lo | cells)
		for size > 1 && before[lo+size]-before[lo] > resources.PageSize {
			size /= 2
		}
		if hi = lo + size; before[hi] == before[lo] {
			continue
		}
		at := first + before[lo]
		for piece, own := range counts {
			starts[piece] = append(starts[piece], at)
			for cell := lo; cell < hi; cell++ {
				at, partOf[cell] = at+own[cell], uint32(len(parts))
			}
		}
		parts = append(parts, resources.Page{Box: affine.EmptyBox(), First: first + before[lo], Count: before[hi] - before[lo]})
	}
	return parts, partOf, starts
}

// grid is a box that has been halved along its longest axis, again and again. A cell's number has a
// bit for each halving, the first one highest.
type grid struct {
	cells int
	axes  [3]gridAxis
}

type gridAxis struct {
	low, scale float64
	// numbers holds this axis's bits of the cells along it, and the last's again, for the far face.
	numbers []uint32
}

func newGrid(box affine.Box, halvings int) *grid {
	g, bounds := &grid{cells: 1 << halvings}, resources.Widen(box)
	size := bounds.Size()
	for axis := range g.axes {
		g.axes[axis] = gridAxis{low: bounds.Min[axis], numbers: []uint32{0}}
	}
	for bit := halvings - 1; bit >= 0; bit-- {
		axis := slices.Index(size[:], slices.Max(size[:]))
		finer := make([]uint32, 0, 2*len(g.axes[axis].numbers)+1)
		for _, n := range g.axes[axis].numbers {
			finer = append(finer, n, n|1<<bit)
		}
		size[axis], g.axes[axis].numbers = size[axis]/2, finer
	}
	for axis := range g.axes {
		a := &g.axes[axis]
		if a.numbers = append(a.numbers, a.numbers[len(a.numbers)-1]); size[axis] > 0 {
			a.scale = 1 / size[axis]
		}
	}
	return g
}

func (g *grid) cellOf(p *mgl32.Vec3) uint32 {
	return g.axes[0].numberOf(p[0]) | g.axes[1].numberOf(p[1]) | g.axes[2].numberOf(p[2])
}

func (a *gridAxis) numberOf(v float32) uint32 { return a.numbers[int((float64(v)-a.low)*a.scale)] }
