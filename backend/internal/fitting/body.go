package fitting

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// body is the sphere around something that is drawn: an object, or the work of an extension.
type body struct {
	rendertree.Object
	center mgl64.Vec3
	radius float64
	// extent is nil for a mesh. Guess is the memory for one that is not stated.
	extent *components.Extent
	guess  components.Extent
}

func centerOf(s *spatial.Sphere) mgl64.Vec3 {
	return mgl64.Vec3{float64(s.X), float64(s.Y), float64(s.Z)}
}

// shrinkInto keeps a body within a sphere by which a search may skip it, so that the answer is the
// same whether the search does or not.
func (b *body) shrinkInto(s *spatial.Sphere) {
	b.radius = min(b.radius, float64(s.Radius)-b.center.Sub(centerOf(s)).Len())
}

// isSurface is false for lines and points, which neither cast shadows nor take them.
func (b *body) isSurface(t *rendertree.Tree) bool {
	return b.extent != nil || t.Drawable(b.Entity).Mesh.Topology == asset.Triangles
}

// isPosed says that only its sphere is known, and not its box.
func (b *body) isPosed(t *rendertree.Tree) bool { return b.extent == nil && t.Pose(b.Entity) != nil }

// localBox returns its box in its own space.
func (b *body) localBox(t *rendertree.Tree) (center, half mgl64.Vec3) {
	if b.extent != nil {
		return b.extent.Bounds.Center(), b.extent.Bounds.Size().Mul(0.5)
	}
	own := &t.Drawable(b.Entity).Bounds
	return own.Center, affine.Widen(own.Half)
}

// box is an oriented box in the world, which fits a body more closely than its sphere.
type box struct {
	center mgl64.Vec3
	// axes are unit vectors, and half is the size along each.
	axes [3]mgl64.Vec3
	half mgl64.Vec3
	// core is not zero for a planet: it is the inner radius, and half[0] the outer.
	core float64
}

func (b *body) box(t *rendertree.Tree) (o box) {
	if b.isPosed(t) {
		radius := t.Modified(b.Entity).Radius
		if b.Instance != rendertree.None {
			radius = float64(t.Instances(b.Entity).Index.Spheres[b.Instance].Radius)
		}
		o.center[0], o.center[1], o.center[2] = t.Center(b.Object)
		o.axes, o.half = [3]mgl64.Vec3{{0: 1}, {1: 1}, {2: 1}}, mgl64.Vec3{1, 1, 1}.Mul(radius/math.Sqrt(3))
		return o
	}
	var world affine.Matrix
	t.Matrix(b.Object, &world)
	center, half := b.localBox(t)
	o.center[0], o.center[1], o.center[2] = world.Apply(center.Elem())
	for axis := range o.axes {
		if length := world.Column(axis).Len(); length > 0 {
			o.axes[axis], o.half[axis] = world.Column(axis).Mul(1/length), length*half[axis]
		}
	}
	if b.extent != nil {
		o.core = b.extent.Core * world.Column(0).Len()
	}
	return o
}

// thickness is its least side, or the height of a planet's relief.
func (o *box) thickness() float64 {
	if o.core > 0 {
		return max(o.half[0]-o.core, 0)
	}
	return 2 * min(o.half[0], o.half[1], o.half[2])
}

// distanceFrom is zero for a point inside.
func (o *box) distanceFrom(point mgl64.Vec3) float64 {
	offset := point.Sub(o.center)
	if o.core > 0 {
		return max(offset.Len()-o.half[0], 0)
	}
	var outside mgl64.Vec3
	for axis := range outside {
		outside[axis] = max(math.Abs(offset.Dot(o.axes[axis]))-o.half[axis], 0)
	}
	return outside.Len()
}
