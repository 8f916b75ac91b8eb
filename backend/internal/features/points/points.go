// Package points is the feature that thins point clouds. A cloud is cut into pages, whose points are
// shuffled so that any number from a page's start are an even sample of it. Each view then shares its
// budget of points among the pages that it sees, and only those points go to the GPU.
package points

import (
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

// cloud marks a mesh that may be thinned.
type cloud struct {
	// sorted says that points have moved between pages, so that an edit cannot find them.
	sorted bool
	// stock is nil if every page is on the GPU, at its own First.
	stock *stock
}

func (*cloud) Release(*frame.Builder) {}

// New returns the feature.
func New(tree *rendertree.Tree, gpu *frame.Builder) feature.Feature {
	// Views are thinned in parallel, so each has its own memory.
	var thinners []thinner
	supplier := supplier{gpu: gpu, pool: tree.Pool}
	return feature.Feature{
		Meshes: resources.MeshHooks{
			Load: func(l *resources.MeshLoad) { load(l, gpu.Limits) },
			Edit: func(e *resources.MeshEdit) bool { return edit(e, gpu) },
		},
		Prepare: func() {
			for i := range thinners {
				thinners[i].pages = arrays.Emptied(thinners[i].pages)
			}
			supplier.done = false
		},
		Views: views.Hooks{
			Setup:  func(v *views.RenderView) { arrays.At(&thinners, uint32(v.Index)).tree = tree },
			Sorted: func(v *views.RenderView) { thinners[v.Index].thin(v) },
			// When the first view is bound, all have been thinned, and none has emitted a command.
			Bind: func(*views.RenderView, *shader.Bindings) { supplier.supply(thinners) },
		},
	}
}

func isThinned(m *resources.Mesh) bool { return resources.PartOf[*cloud](m) != nil }

// isCloud is true of points that are worth thinning, and that no pose can take out of their pages' boxes.
func isCloud(g *asset.Geometry) bool {
	return g.Topology == asset.Points && len(g.Positions) > resources.PageSize && len(g.Joints)+len(g.Targets) == 0
}

func load(l *resources.MeshLoad, limits frame.Limits) {
	g := &l.Upload
	if g.Topology == asset.Points && len(g.Indices) > 0 {
		*g = resources.Gather(g, g.Indices, l.Pool)
	}
	// One that is too large is left to be refused.
	if !isCloud(g) || new(resources.Pack(*g, false)).Fits(limits) != nil {
		return
	}
	c := &cloud{sorted: !l.Edited}
	if l.Parts = append(l.Parts, c); l.Edited {
		l.Pages = resources.PagesOf(g.Positions)
		*g = resources.Gather(g, shuffle(g.Positions, l.Pages), l.Pool)
		return
	}
	s := &stock{source: *g}
	s.order, l.Pages = sortCloud(g.Positions, l.Pool)
	if l.Lazy { // No copy of it may be kept.
		*g = s.gather(l.Pages, wholeOf(l.Pages), l.Pool)
	} else {
		c.stock, s.shelves, *g = s, make([]shelf, len(l.Pages)), asset.Geometry{Topology: asset.Points}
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
	upload := func(pages []int, from *asset.Geometry) {
		for _, n := range pages {
			m.Vertices.Overwrite(&asset.MeshPatch{FirstVertex: n * resources.PageSize, Geometry: resources.Gather(from, shuffle(m.Geometry.Positions, m.Pages[n:][:1]), nil)}, gpu)
		}
	}
	upload(e.Pages, &m.Geometry)
	upload(pagesOfScalars(e), &asset.Geometry{Scalars: m.Geometry.Scalars})
	e.Uploaded = true
	return true
}

// pagesOfScalars returns those of which an edit changed only the scalars.
func pagesOfScalars(e *resources.MeshEdit) (pages []int) {
	for _, p := range e.Patches {
		for n := p.FirstVertex / resources.PageSize; p.OnlyScalars() && n*resources.PageSize < p.FirstVertex+len(p.Scalars); n++ {
			if _, moved := slices.BinarySearch(e.Pages, n); !moved {
				pages = append(pages, n)
			}
		}
	}
	slices.Sort(pages)
	return slices.Compact(pages)
}

// shuffle returns the places of each page's finite points, in the order in which they are drawn.
// Zeros follow for its other points, so that every page stays where it is.
func shuffle(positions []mgl32.Vec3, pages []resources.Page) (places []uint32) {
	for _, p := range pages {
		first, own := len(places), positions[p.First:min(int(p.First)+resources.PageSize, len(positions))]
		places = arrays.Resized(places, first+len(own))
		drawn := places[first:][:p.Count]
		if sample(drawn, p); len(drawn) < len(own) {
			finite := finiteAmong(own, p.Count)
			for i, place := range drawn {
				drawn[i] = p.First + finite[place-p.First]
			}
		}
	}
	return places
}

// sample sets the places of the first points of a page to be drawn. However many they are, each
// lies at random in its own stretch of the page. An even step would resonate with the rows of a scan.
func sample(places []uint32, p resources.Page) {
	const goldenRatio = 0x9e3779b9
	unused := bits.LeadingZeros32(p.Count - 1)
	for i, n := uint32(0), 0; n < len(places); i++ {
		// Each bit depends only on those below it, so the lowest bits still take every value in turn.
		x := i + p.First*goldenRatio>>16
		x ^= x * 0x6c50b47c
		x ^= x * 0xb82f1e52
		x ^= x * 0xc7afe638
		x ^= x * 0x8d22f6e6
		if at := bits.Reverse32(x << unused); at < p.Count {
			places[n], n = p.First+at, n+1
		}
	}
}
