package clipping

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// fate is what planes do to an object.
type fate uint8

const (
	whole fate = iota
	crossed
	gone
)

// fate goes by the object's bounds, so one that is crossed may yet lose nothing, or everything.
func (r *region) fate(t *rendertree.Tree, o rendertree.Object) fate {
	if len(r.planes) == 0 {
		return whole
	}
	if t.Drawable(o.Entity).Material.LeavesBounds {
		return crossed
	}
	s, near := t.RoughSphere(o), false
	center, radius := mgl64.Vec3{float64(s.X), float64(s.Y), float64(s.Z)}, float64(s.Radius)
	for i := range r.planes {
		height := r.planes[i].height(center)
		if height > radius {
			return gone
		}
		near = near || height > -radius
	}
	if !near {
		return whole
	}
	b, worst := boundsOf(t, o), whole
	for i := range r.planes {
		worst = max(worst, b.fate(&r.planes[i]))
	}
	return worst
}

// bounds are a sphere around an object and, unless it bends or turns to the viewer, a box.
type bounds struct {
	world  affine.Matrix
	center mgl64.Vec3
	radius float64
	boxed  bool
	half   mgl64.Vec3
	// slack is how far above a plane a vertex still counts as on it, and is kept.
	slack float64
}

func boundsOf(t *rendertree.Tree, o rendertree.Object) (b bounds) {
	d := t.Drawable(o.Entity)
	b.center, b.radius = t.Sphere(o, &b.world)
	b.boxed, b.half = t.Pose(o.Entity) == nil && d.Material.Billboard == 0, affine.Widen(d.Bounds.Half)
	b.slack = rounding * (b.radius + b.center.Sub(b.world.Column(3)).Len())
	return b
}

func (b *bounds) fate(p *plane) fate {
	reach := b.radius
	if b.boxed {
		along := func(axis int) float64 { return math.Abs(p.normal.Dot(b.world.Column(axis))) * b.half[axis] }
		reach = min(reach, along(0)+along(1)+along(2))
	}
	switch height := p.height(b.center); {
	case height+reach <= b.slack:
		return whole
	case height-reach >= -b.slack:
		return gone
	}
	return crossed
}
