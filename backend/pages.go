package backend

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// pageSize is the most vertices in a page.
const pageSize = 1 << 14

// page is a run of a mesh's vertices. In a cloud they are scattered, so that any
// number from its start are an even sample of it.
type page struct {
	box
	first, count uint32
}

type box struct{ min, max mgl32.Vec3 }

func emptyBox() box {
	const far = math.MaxFloat32
	return box{mgl32.Vec3{far, far, far}, mgl32.Vec3{-far, -far, -far}}
}

func (b *box) extend(p *mgl32.Vec3) {
	for axis, value := range p {
		if value < b.min[axis] {
			b.min[axis] = value
		}
		if value > b.max[axis] {
			b.max[axis] = value
		}
	}
}

func (b box) bounds() asset.Bounds {
	return asset.Bounds{Min: affine.Widen(b.min), Max: affine.Widen(b.max)}
}

func boxOf(positions []mgl32.Vec3) box {
	b := emptyBox()
	for i := range positions {
		b.extend(&positions[i])
	}
	return b
}

func pageAt(positions []mgl32.Vec3, first int) page {
	own := positions[first:min(first+pageSize, len(positions))]
	return page{boxOf(own), uint32(first), uint32(len(own))}
}

func pagesOf(positions []mgl32.Vec3) (pages []page) {
	for first := 0; first < len(positions); first += pageSize {
		pages = append(pages, pageAt(positions, first))
	}
	return pages
}

func enclosePages(pages []page) shape {
	whole := emptyBox()
	for i := range pages {
		whole.extend(&pages[i].min)
		whole.extend(&pages[i].max)
	}
	bounds := whole.bounds()
	return shapeWithin(bounds, bounds.Size().Len()/2)
}

// isCloud is true of points that are worth thinning, and stay in their pages.
func isCloud(g *asset.Geometry) bool {
	return g.Topology == asset.Points && len(g.Positions) > pageSize && len(g.Joints)+len(g.Targets) == 0
}

// scatterPages appends each page's vertices, in steps of about the golden ratio of it.
func scatterPages(order []uint32, pages []page) []uint32 {
	for _, p := range pages {
		step := uint32(float64(p.count)/math.Phi) | 1
		for gcd(step, p.count) != 1 {
			step++
		}
		for i := range p.count {
			order = append(order, p.first+i*step%p.count)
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

// placed is a point, and where it was in its mesh.
type placed struct {
	at    mgl32.Vec3
	index uint32
}

// sortCloud returns the points in pages that each take little space.
func sortCloud(g *asset.Geometry, pool *jobs.Pool) (asset.Geometry, []page) {
	points := make([]placed, len(g.Positions))
	for i, p := range g.Positions {
		points[i] = placed{p, uint32(i)}
	}
	pages := divide(points, 0, boxOf(g.Positions), pool)
	order := make([]uint32, len(points))
	pool.For(len(pages), 16, func(lo, hi int) {
		first := pages[lo].first
		own := scatterPages(order[first:first], pages[lo:hi])
		for i, place := range own {
			own[i] = points[place].index
		}
	})
	return gathered(g, order, pool), pages
}

// divide halves a cell, which holds points that start at first, until each part is a page.
func divide(points []placed, first int, cell box, pool *jobs.Pool) []page {
	tight := func() box {
		b := emptyBox()
		for i := range points {
			b.extend(&points[i].at)
		}
		return b
	}
	if len(points) <= pageSize {
		return []page{{tight(), uint32(first), uint32(len(points))}}
	}
	cells, below := halve(points, cell)
	if below == 0 || below == len(points) {
		cell = tight()
		if cells, below = halve(points, cell); below == 0 || below == len(points) {
			cells, below = [2]box{cell, cell}, len(points)/2
		}
	}
	var halves [2][]page
	pool.For(2, 1, func(lo, hi int) {
		for side := lo; side < hi; side++ {
			halves[side] = divide([2][]placed{points[:below], points[below:]}[side], first+side*below, cells[side], pool)
		}
	})
	return slices.Concat(halves[:]...)
}

// halve puts first the points below the middle of the cell's longest axis.
func halve(points []placed, cell box) (cells [2]box, below int) {
	size := cell.bounds().Size()
	axis := slices.Index(size[:], max(size[0], size[1], size[2]))
	middle := cell.min[axis]/2 + cell.max[axis]/2
	cells = [2]box{cell, cell}
	cells[0].max[axis], cells[1].min[axis] = middle, middle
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
