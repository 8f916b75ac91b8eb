package points

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// shuffle appends the indices of each page's points, taken in steps of about the golden ratio of its length.
func shuffle(order []uint32, pages []resources.Page) []uint32 {
	for _, p := range pages {
		step := uint32(float64(p.Count)/math.Phi) | 1
		for gcd(step, p.Count) != 1 {
			step++
		}
		for i := range p.Count {
			order = append(order, p.First+i*step%p.Count)
		}
	}
	return order
}

func gcd(a, b uint32) uint32 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// point is a position, with its index in the mesh.
type point struct {
	at    mgl32.Vec3
	index uint32
}

// sortCloud returns the points in pages that each have a small box.
func sortCloud(g *asset.Geometry, pool *jobs.Pool) (asset.Geometry, []resources.Page) {
	points := make([]point, len(g.Positions))
	for i, p := range g.Positions {
		points[i] = point{p, uint32(i)}
	}
	pages := divide(points, 0, affine.BoxOf(g.Positions), pool)
	order := make([]uint32, len(points))
	pool.For(len(pages), 16, func(lo, hi int) {
		first := pages[lo].First
		own := shuffle(order[first:first], pages[lo:hi])
		for i, place := range own {
			own[i] = points[place].index
		}
	})
	return resources.Gather(g, order, pool), pages
}

// divide halves a cell, which holds points that start at first, until each part is a page.
func divide(points []point, first int, cell affine.Box, pool *jobs.Pool) []resources.Page {
	tight := func() affine.Box {
		b := affine.EmptyBox()
		for i := range points {
			b.Extend(&points[i].at)
		}
		return b
	}
	if len(points) <= resources.PageSize {
		return []resources.Page{{Box: tight(), First: uint32(first), Count: uint32(len(points))}}
	}
	cells, below := halve(points, cell)
	if below == 0 || below == len(points) {
		cell = tight()
		if cells, below = halve(points, cell); below == 0 || below == len(points) {
			cells, below = [2]affine.Box{cell, cell}, len(points)/2
		}
	}
	var halves [2][]resources.Page
	pool.For(2, 1, func(lo, hi int) {
		for side := lo; side < hi; side++ {
			halves[side] = divide([2][]point{points[:below], points[below:]}[side], first+side*below, cells[side], pool)
		}
	})
	return slices.Concat(halves[:]...)
}

// halve puts first the points below the middle of the cell's longest axis.
func halve(points []point, cell affine.Box) (cells [2]affine.Box, below int) {
	size := resources.Widen(cell).Size()
	axis := slices.Index(size[:], max(size[0], size[1], size[2]))
	middle := cell.Min[axis]/2 + cell.Max[axis]/2
	cells = [2]affine.Box{cell, cell}
	cells[0].Max[axis], cells[1].Min[axis] = middle, middle
	// Swapping every point leaves no branch to mispredict.
	for i := range points {
		low := 0
		if points[i].at[axis%3] < middle {
			low = 1
		}
		points[i], points[below] = points[below], points[i]
		below += low
	}
	return cells, below
}
