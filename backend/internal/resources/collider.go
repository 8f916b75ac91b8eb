package resources

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl32"
)

// Collider is the triangles of a mesh that rays can hit. Points and lines have none.
type Collider struct {
	Positions []mgl32.Vec3
	Indices   []uint32
	// Boxed says that they are only the bounding box of a lazy mesh, of which no copy may be kept.
	Boxed bool

	// tree is nil until a ray comes near. Scans is how many more rays are to try every triangle first.
	tree  *bvh.Tree
	scans int
}

// newCollider widens the bounds of a lazy mesh, whose box's corners may lie outside its sphere.
func newCollider(g *asset.Geometry, lazy bool, bounds *Bounds) Collider {
	if g.Topology != asset.Triangles || len(g.Positions) == 0 {
		return Collider{}
	}
	if !lazy {
		return Collider{Positions: g.Positions, Indices: g.Indices}
	}
	box := affine.BoxOf(g.Positions)
	bounds.Radius = affine.Widen(box.Max).Sub(bounds.Center).Len()
	return BoxCollider(box)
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

// Cast returns the nearest hit. It hits a box from inside too, since the mesh in it may face the ray.
func (c *Collider) Cast(ray bvh.Ray) (bvh.Hit, bool) {
	if c.scans > 0 {
		c.scans--
		return bvh.Scan(c.Positions, c.Indices, &ray)
	}
	if c.tree == nil {
		c.tree = bvh.New(c.Positions, c.Indices)
	}
	if !c.Boxed {
		return c.tree.Cast(&ray)
	}
	ray.Side = bvh.Both
	hit, ok := c.tree.Cast(&ray)
	hit.Triangle = -1
	return hit, ok
}
