package backend

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// body is the sphere around something that is drawn: an entity, one of its copies, or the
// work of an extension. Cameras and shadows are fitted to bodies.
type body struct {
	item
	middle mgl64.Vec3
	radius float64
	// extent is zero for a mesh.
	extent components.Extent
}

// solid is a box that is a closer fit to a body than its sphere.
type solid struct {
	middle mgl64.Vec3
	// axes are unit vectors, and half is the size along each.
	axes [3]mgl64.Vec3
	half mgl64.Vec3
	// core is not zero for a planet, whose outer radius is half[0].
	core float64
}

// boxOf returns a body's box in its own space. One that is posed has only a sphere.
func (t *tree) boxOf(of *body) (center, half mgl64.Vec3, posed bool) {
	if of.extent != (components.Extent{}) {
		return of.extent.Bounds.Center(), of.extent.Bounds.Size().Mul(0.5), false
	}
	own, e := &t.assets.looks[t.rows[of.entity].look].shape, t.extraOf(of.entity)
	return own.center, affine.Widen(own.half), e != nil && e.pose.kind != 0
}

func (t *tree) solidOf(of *body) (s solid) {
	center, half, posed := t.boxOf(of)
	if posed {
		e := t.extraOf(of.entity)
		radius := e.radius
		if e.copies != nil {
			radius = float64(e.copies.index.Spheres[of.instance].Radius)
		}
		s.middle[0], s.middle[1], s.middle[2] = t.centerOf(of.item)
		s.axes, s.half = [3]mgl64.Vec3{{0: 1}, {1: 1}, {2: 1}}, mgl64.Vec3{1, 1, 1}.Mul(radius/math.Sqrt(3))
		return s
	}
	var world affine.Matrix
	t.matrixOf(of.item, &world)
	s.middle[0], s.middle[1], s.middle[2] = world.Apply(center.Elem())
	for axis := range s.axes {
		if length := world.Column(axis).Len(); length > 0 {
			s.axes[axis], s.half[axis] = world.Column(axis).Mul(1/length), length*half[axis]
		}
	}
	s.core = of.extent.Core * world.Column(0).Len()
	return s
}

// thickness is about the most that anything can stand out from the rest of it.
func (s *solid) thickness() float64 {
	if s.core > 0 {
		return max(s.half[0]-s.core, 0)
	}
	return 2 * min(s.half[0], s.half[1], s.half[2])
}

// distanceFrom is zero for a point inside.
func (s *solid) distanceFrom(point mgl64.Vec3) float64 {
	offset := point.Sub(s.middle)
	if s.core > 0 {
		return max(offset.Len()-s.half[0], 0)
	}
	var outside mgl64.Vec3
	for axis := range outside {
		outside[axis] = max(math.Abs(offset.Dot(s.axes[axis]))-s.half[axis], 0)
	}
	return outside.Len()
}

// isSurface is false for lines and points, which have nothing to do with shadows.
func (t *tree) isSurface(one *body) bool {
	return one.extent != (components.Extent{}) || t.assets.meshOf(t.rows[one.entity].look).topology == asset.Triangles
}
