// Package points is the feature that thins point clouds. A cloud is cut into pages, whose points are
// shuffled so that any number from a page's start are an even sample of it. Each view then shares its
// budget of points among the pages that it sees.
package points

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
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
