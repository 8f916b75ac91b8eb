package fitting

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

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
	if math.Abs(offset.Dot(c.Right)) > c.HalfWidth+b.radius || math.Abs(offset.Dot(c.Up)) > c.HalfHeight+b.radius {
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
		half := box.half[axis] + c.HalfWidth*math.Abs(normal.Dot(c.Right)) + c.HalfHeight*math.Abs(normal.Dot(c.Up))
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
