package backend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl32"
)

// hull is the triangles of a mesh that rays can hit. Points and lines have none.
type hull struct {
	// positions and indices are the asset's own, unless boxed.
	positions []mgl32.Vec3
	indices   []uint32
	// boxed says that they are the bounding box of a lazy mesh, of which no copy
	// may be kept.
	boxed bool
	// tree is nil until a ray comes near.
	tree *bvh.Tree
	// scans is how many more rays are to try every triangle, before a hierarchy is built.
	scans int
}

// fleetingScans is for a hull that may change again before a hierarchy has repaid its building.
const fleetingScans = 16

// newHull also widens the mesh's shape to hold the hull, since a box's corners may
// lie outside the sphere around the vertices.
func newHull(m *arbiter.Mesh, s *shape) hull {
	g := &m.Geometry
	if g.Topology != asset.Triangles || len(g.Positions) == 0 {
		return hull{}
	}
	if !m.Lazy {
		return hull{positions: g.Positions, indices: g.Indices}
	}
	b := boxOf(g.Positions)
	s.radius = affine.Widen(b.max).Sub(s.center).Len()
	return boxHull(b)
}

func boxHull(b box) hull {
	ends := [2]mgl32.Vec3{b.min, b.max}
	h := hull{boxed: true, positions: make([]mgl32.Vec3, 8), indices: []uint32{
		0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
		0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
		0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
	}}
	for i := range h.positions {
		h.positions[i] = mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}
	}
	return h
}

// cast hits a box from inside too, since the mesh in it may face the ray.
func (h *hull) cast(ray bvh.Ray) (bvh.Hit, bool) {
	if h.scans > 0 {
		h.scans--
		return bvh.Scan(h.positions, h.indices, &ray)
	}
	if h.tree == nil {
		h.tree = bvh.New(h.positions, h.indices)
	}
	if !h.boxed {
		return h.tree.Cast(&ray)
	}
	ray.Side = bvh.Both
	hit, ok := h.tree.Cast(&ray)
	hit.Triangle = -1
	return hit, ok
}
