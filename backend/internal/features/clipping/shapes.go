package clipping

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/features/clipping/section"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// shape is the part of a mesh that knows its shells, as they were in one frame.
type shape struct {
	changed uint64
	shells  *section.Shells
	open    bool
	// body has the solids that it makes alone, and is nil if there are none.
	body *body
}

func (*shape) Release(*frame.Builder) {}

// bulge is the part of a mesh that knows whether it goes around a space, as it was in one frame.
type bulge struct {
	changed uint64
	bulges  bool
}

func (*bulge) Release(*frame.Builder) {}

// bulges takes a lazy mesh to go around a space unless it is flat.
func bulges(m *resources.Mesh) bool {
	if half := m.Bounds.Half; !hasTriangles(m) {
		return float64(min(half[0], half[1], half[2])) > views.Flatness*m.Bounds.Radius
	}
	b := resources.PartOf[*bulge](m)
	if b == nil {
		b = &bulge{}
		m.Parts = append(m.Parts, b)
	}
	if b.changed != m.Changed {
		*b = bulge{m.Changed, section.Bulges(trianglesOf(m))}
	}
	return b.bulges
}

func trianglesOf(m *resources.Mesh) section.Triangles {
	return section.Triangles{Positions: m.Geometry.Positions, Indices: m.Geometry.Indices}
}

// hasTriangles is false for a lazy mesh too, which a scene sends as an ordinary one if it may have caps.
func hasTriangles(m *resources.Mesh) bool {
	return m.Topology == asset.Triangles && m.Changed != 0 && len(m.Geometry.Positions) > 0
}

func shapeOf(m *resources.Mesh) *shape { return resources.PartOf[*shape](m) }

// study gives meshes their shapes, in parallel, unless they have them.
func study(meshes []*resources.Mesh, pool *jobs.Pool) {
	meshes = slices.DeleteFunc(meshes, func(m *resources.Mesh) bool {
		old := shapeOf(m)
		if old != nil && old.changed == m.Changed {
			return true
		}
		m.Parts = append(slices.DeleteFunc(m.Parts, func(p resources.Part) bool { return p == old }), &shape{changed: m.Changed})
		return false
	})
	pool.For(len(meshes), 1, func(lo, hi int) {
		for _, m := range meshes[lo:hi] {
			own := shapeOf(m)
			own.shells = section.FindShells(trianglesOf(m))
			own.open = own.shells.Open()
			if alone := own.shells.Solids(); alone != nil {
				own.body = &body{shares: []share{{0, own, alone}}}
			}
		}
	})
}
