package resources

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl32"
)

// Collider is what picks can hit of a mesh.
type Collider struct {
	Topology  asset.Topology
	Positions []mgl32.Vec3
	Indices   []uint32
	// Boxed says that they are only the triangles of a lazy mesh's bounding box. Loader can give the mesh's own.
	Boxed  bool
	Loader arbiter.Loader

	// tree is nil until a ray comes near. Scans is how many more rays are to try every triangle first.
	tree  *bvh.Tree
	scans int
	// pages are for lines and points, and nil until a pick comes near.
	pages *bvh.Pages
}

// ColliderOf returns one that keeps a geometry's slices.
func ColliderOf(g *asset.Geometry) Collider {
	return Collider{Topology: g.Topology, Positions: g.Positions, Indices: g.Indices}
}

// newCollider widens the bounds of a lazy mesh, whose box's corners may lie outside its sphere.
func newCollider(m *arbiter.Mesh, bounds *Bounds) Collider {
	g := &m.Geometry
	if !m.Lazy || len(g.Positions) == 0 {
		return ColliderOf(g)
	}
	box, _ := affine.FiniteBoxOf(g.Positions)
	if g.Topology == asset.Triangles {
		bounds.Radius = affine.Widen(box.Max).Sub(bounds.Center).Len()
	}
	c := BoxCollider(box)
	c.Loader = m.Loader()
	return c
}

// edit keeps what it knows of the lines or points that the patches left alone.
func (c *Collider) edit(g *asset.Geometry, patches []asset.MeshPatch) {
	pages, corners := c.pages, c.Corners()
	if *c = ColliderOf(g).ShortLived(); pages == nil {
		return
	}
	for i := range patches {
		p := &patches[i]
		if len(g.Indices) > 0 && len(p.Positions) > 0 {
			return // Any of them may use those vertices.
		}
		first := p.FirstVertex + p.FirstIndex
		pages.Forget(first/corners, (first+len(p.Positions)+len(p.Indices)+corners-1)/corners)
	}
	c.pages = pages
}

// Corners returns how many each primitive has.
func (c *Collider) Corners() int { return 3 - int(c.Topology) }

// Vertex returns the number of one of a primitive's corners.
func (c *Collider) Vertex(primitive, corner int) int {
	at := primitive*c.Corners() + corner
	if len(c.Indices) > 0 {
		return int(c.Indices[at])
	}
	return at
}

// Search gives a finder the lines or points near a pixel.
func (c *Collider) Search(lens *bvh.Lens, finder bvh.Finder) {
	if c.pages == nil {
		c.pages = new(bvh.Pages)
	}
	c.pages.Search(bvh.Marks{Positions: c.Positions, Indices: c.Indices, Corners: c.Corners()}, lens, finder)
}

// BoxCollider returns the faces of a box.
func BoxCollider(box affine.Box) Collider {
	ends := [2]mgl32.Vec3{box.Min, box.Max}
	c := Collider{Boxed: true, Positions: make([]mgl32.Vec3, 8), Indices: []uint32{
		0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
		0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
		0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
	}}
	for i := range c.Positions {
		c.Positions[i] = mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}
	}
	return c
}

// ShortLived puts off building a tree, for triangles that may change again before that has paid.
func (c Collider) ShortLived() Collider {
	c.scans = 16
	return c
}

// Prepare builds the tree of its triangles, which the first ray would otherwise wait for.
func (c *Collider) Prepare() {
	if c.tree == nil && c.Topology == asset.Triangles {
		c.tree = bvh.New(c.Positions, c.Indices)
	}
}

// Cast returns the nearest hit on triangles. It hits a box from inside too, since the mesh in it may face the ray.
func (c *Collider) Cast(ray bvh.Ray) (bvh.Hit, bool) {
	if c.scans > 0 {
		c.scans--
		return bvh.Scan(c.Positions, c.Indices, &ray)
	}
	if c.Prepare(); !c.Boxed {
		return c.tree.Cast(&ray)
	}
	ray.Side = bvh.Both
	hit, ok := c.tree.Cast(&ray)
	hit.Triangle = -1
	return hit, ok
}
