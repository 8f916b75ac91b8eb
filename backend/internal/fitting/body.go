package fitting

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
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

// Span is a range of depths.
type Span struct{ From, To float64 }

func noSpan() Span { return Span{math.Inf(1), math.Inf(-1)} }

// Empty reports whether From is above To.
func (s Span) Empty() bool { return !(s.From <= s.To) }

// Intersect returns the depths that are in both.
func (s Span) Intersect(other Span) Span { return Span{max(s.From, other.From), min(s.To, other.To)} }

func (s Span) union(other Span) Span { return Span{min(s.From, other.From), max(s.To, other.To)} }

// SeesBetween reports whether a perspective camera may see a surface within some depths. No surface
// is taken to be nearer than the share inside of its body's thickness.
func (f *Fitter) SeesBetween(c *camera.Camera, depths Span, inside float64) bool {
	f.camera, f.inside = *c, inside
	f.camera.Near, f.camera.Far = depths.From, depths.To
	f.inView(func(f *Fitter, b *body) {
		if b.isSurface(f.tree) && !b.depths(f.tree, &f.camera).Empty() {
			box := b.box(f.tree)
			f.done = f.done || box.thickness()*f.inside <= f.camera.Far
		}
	})
	return f.done
}

// depths returns those at which a camera may see a body.
func (b *body) depths(t *rendertree.Tree, c *camera.Camera) Span {
	if !c.Orthographic {
		return b.depthsInPerspective(t, c)
	}
	offset, corner := b.center.Sub(c.Position), c.HalfDiagonal()
	depth := -offset.Dot(c.Back)
	across, up := c.Reach()
	if math.Abs(offset.Dot(c.Right)) > across+b.radius || math.Abs(offset.Dot(c.Up)) > up+b.radius {
		return noSpan()
	}
	depths := Span{depth - b.radius, depth + b.radius}.Intersect(Span{c.Near, c.Far})
	if b.radius <= corner {
		return depths
	}
	box := b.box(t)
	if box.core > 0 {
		aside := offset.Cross(c.Back).Len()
		into := func(radius, aside float64) float64 { return math.Sqrt(max(radius*radius-aside*aside, 0)) }
		return depths.Intersect(Span{depth - into(box.half[0], max(aside-corner, 0)), depth - into(box.core, aside+corner)})
	}
	// The view's axis is clipped by each pair of faces, moved apart by the view's width.
	for axis, normal := range box.axes {
		half := box.half[axis] + across*math.Abs(normal.Dot(c.Right)) + up*math.Abs(normal.Dot(c.Up))
		if middle, slope := offset.Dot(normal), -normal.Dot(c.Back); math.Abs(slope) > 1e-9 {
			depths = depths.Intersect(Span{middle/slope - half/math.Abs(slope), middle/slope + half/math.Abs(slope)})
		} else if math.Abs(middle) > half {
			return noSpan()
		}
	}
	return depths
}

// depthsInPerspective uses the body's box, since a view may hold little of a vast ground.
func (b *body) depthsInPerspective(t *rendertree.Tree, c *camera.Camera) Span {
	depth := c.Position.Sub(b.center).Dot(c.Back)
	// The body's sphere may have been shrunk a little.
	depths := Span{depth - 2*b.radius, depth + 2*b.radius}.Intersect(Span{c.Near, c.Far})
	if b.isPosed(t) || t.Drawable(b.Entity).Material.Billboard != 0 {
		return depths
	}
	var world affine.Matrix
	t.Matrix(b.Object, &world)
	local, edges := world.Inverse(), c.Edges()
	if !local.Finite() {
		return depths
	}
	center, half := b.localBox(t)
	var from mgl64.Vec3
	from[0], from[1], from[2] = local.Apply(c.Position.Elem())
	for axis := range from {
		slopes := noSpan()
		for _, edge := range edges {
			slope := mgl64.Vec3(local[4*axis:]).Dot(edge)
			slopes = slopes.union(Span{slope, slope})
		}
		// Some edge of the view must be above the lower face, and some edge below the upper.
		offset := center[axis] - from[axis]
		depths = depths.Intersect(reaching(slopes.To, offset-half[axis])).Intersect(reaching(-slopes.From, -offset-half[axis]))
	}
	return depths
}

// reaching returns the depths at which depth times slope is at least height.
func reaching(slope, height float64) Span {
	switch {
	case slope > 0:
		return Span{height / slope, math.Inf(1)}
	case slope < 0:
		return Span{0, height / slope}
	case height > 0:
		return noSpan()
	}
	return Span{0, math.Inf(1)}
}
