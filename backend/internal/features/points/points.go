// Package points is the feature that thins point clouds. A cloud is cut into pages, whose points are
// shuffled so that any number from a page's start are an even sample of it. Each view then shares its
// budget of points among the pages that it sees.
package points

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// cloud marks a mesh that may be thinned.
type cloud struct {
	// sorted says that points have moved between pages, so that an edit cannot find them.
	sorted bool
}

func (*cloud) Release(*frame.Builder) {}

// New returns the feature.
func New(tree *rendertree.Tree, gpu *frame.Builder) feature.Feature {
	// Views are thinned in parallel, so each has its own memory.
	var thinners []thinner
	return feature.Feature{
		Meshes: resources.MeshHooks{Load: load, Edit: func(e *resources.MeshEdit) bool { return edit(e, gpu) }},
		Views: views.Hooks{
			Setup:  func(v *views.RenderView) { arrays.At(&thinners, uint32(v.Index)).tree = tree },
			Sorted: func(v *views.RenderView) { thinners[v.Index].thin(v) },
		},
	}
}

func isThinned(m *resources.Mesh) bool { return resources.PartOf[*cloud](m) != nil }

// isCloud is true of points that are worth thinning, and that no pose can take out of their pages' boxes.
func isCloud(g *asset.Geometry) bool {
	return g.Topology == asset.Points && len(g.Positions) > resources.PageSize && len(g.Joints)+len(g.Targets) == 0
}

func load(l *resources.MeshLoad) {
	g := &l.Upload
	if g.Topology == asset.Points && len(g.Indices) > 0 {
		*g = resources.Gather(g, g.Indices, l.Pool)
	}
	if !isCloud(g) {
		return
	}
	if l.Parts = append(l.Parts, &cloud{sorted: !l.Edited}); l.Edited {
		l.Pages = resources.PagesOf(g.Positions)
		*g = resources.Gather(g, shuffle(nil, l.Pages), l.Pool)
	} else {
		*g, l.Pages = sortCloud(g, l.Pool)
	}
}

// edit uploads the pages of a cloud that have changed, shuffled again.
func edit(e *resources.MeshEdit, gpu *frame.Builder) bool {
	m, c := e.Mesh, resources.PartOf[*cloud](e.Mesh)
	if c == nil {
		return !isCloud(&m.Geometry)
	} else if c.sorted || !isCloud(&m.Geometry) {
		return false
	}
	for _, n := range e.Pages {
		m.Vertices.Overwrite(&asset.MeshPatch{FirstVertex: n * resources.PageSize, Geometry: resources.Gather(&m.Geometry, shuffle(nil, m.Pages[n:][:1]), nil)}, gpu)
	}
	e.Uploaded = true
	return true
}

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
	axis := cell.LongestAxis()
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
