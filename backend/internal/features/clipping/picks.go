package clipping

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/picking"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// holds reports whether a point is kept, by all the planes but one.
func (r *region) holds(point mgl64.Vec3, slack float64, but int) bool {
	for i := range r.planes {
		if i != but && r.planes[i].height(point) > slack {
			return false
		}
	}
	return true
}

// keeps lets a ray pass through what is cut away.
func (c *clipping) keeps(t *picking.Target, point mgl64.Vec3) bool {
	r := c.regions.of(t.Entity)
	if r.holds(point, 0, -1) {
		return r.keepsAny(c.tree, t.Object)
	}
	if !c.tree.Drawable(t.Entity).Bounds.Solid {
		return r.holds(point, rounding*point.Sub(t.Ray.Origin).Len(), -1)
	}
	return r.holds(point, boundsOf(c.tree, t.Object).slack, -1) && r.keepsAny(c.tree, t.Object)
}

// keepsAny is true for what an extension draws, which has no bounds.
func (r *region) keepsAny(t *rendertree.Tree, o rendertree.Object) bool {
	return len(r.planes) == 0 || !t.Drawable(o.Entity).Bounds.Solid || r.fate(t, o) != views.Gone
}

// cutOf returns the region of a target that a plane goes through, or nil. It then studies the mesh if that may have caps.
func (c *clipping) cutOf(t *picking.Target) (r *region, capped bool) {
	if r = c.regions.of(t.Entity); r.fate(c.tree, t.Object) != views.Crossed {
		return nil, false
	}
	if capped = c.caps.mayCap(t.Entity, r); capped {
		study([]*resources.Mesh{c.tree.Drawable(t.Entity).Mesh}, c.tree.Pool)
	}
	return r, capped
}

func (c *clipping) showsBacks(t *picking.Target) bool {
	r, _ := c.cutOf(t)
	return r != nil && c.caps.opened(t.Entity, r)
}

// offerCaps has a ray hit an object's caps, even if no view has drawn them.
func (c *clipping) offerCaps(t *picking.Target) {
	r, capped := c.cutOf(t)
	if !capped {
		return
	}
	b, all := boundsOf(c.tree, t.Object), c.caps.slicesOf(t.Object, r)
	c.caps.finish()
	for _, s := range all {
		p := &r.planes[s.plane]
		slope := p.normal.Dot(t.Ray.Direction)
		distance := -p.height(t.Ray.Origin) / slope
		point := t.Ray.Origin.Add(t.Ray.Direction.Mul(distance))
		if !(slope < 0 || slope > 0 && s.key.TwoSided) || !r.holds(point, b.slack, s.plane) {
			continue
		}
		for i := range s.faces {
			// Of caps that overlap, the smallest is the nearest by a hair, as it is in the picture.
			const hair = 1e-11
			if f := &s.faces[i]; f.covers(point, p.normal, &b) {
				t.Offer(distance*(1+hair*max(math.Log2(s.areaOf(f, &b.world)), -200)), p.normal.Mul(-math.Copysign(1, slope)))
			}
		}
	}
}

// covers reports whether a point of the face's plane, in the world, is on the face.
func (f *face) covers(point, normal mgl64.Vec3, b *bounds) bool {
	x, y := new(spatial.Ray{Direction: normal}).Across()
	from := point.Sub(normal.Mul(b.radius))
	_, ok := f.mesh.Collider.Cast(bvh.Ray{X: b.world.Along(x, from), Y: b.world.Along(y, from), Z: b.world.Along(normal, from), Reach: math.Inf(1)})
	return ok
}

// whyNot names the Clip that left a view nothing of an entity.
func (c *clipping) whyNot(v *views.RenderView, i uint32) string {
	r, found := c.regions.of(i), rendertree.EntityObject(rendertree.None)
	if len(r.planes) == 0 {
		return ""
	}
	for o := range v.Visible.Objects(c.tree) {
		if o.Entity != i {
			continue
		}
		if found = o; r.fate(c.tree, o) != views.Gone {
			return ""
		}
	}
	if found.Entity != i {
		return ""
	}
	b := boundsOf(c.tree, found)
	by := max(slices.IndexFunc(r.planes, func(p plane) bool { return b.fate(&p) == views.Gone }), 0)
	return "it is clipped away by the Clip of " + c.tree.Describe(r.planes[by].by)
}
