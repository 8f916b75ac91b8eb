package clipping

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// fate goes by the object's bounds.
func (r *region) fate(t *rendertree.Tree, o rendertree.Object) views.Fate {
	if len(r.planes) == 0 {
		return views.Whole
	}
	if t.Drawable(o.Entity).Material.LeavesBounds {
		return views.Crossed
	}
	s := t.RoughSphere(o)
	if rough := r.fateOf(mgl64.Vec3{float64(s.X), float64(s.Y), float64(s.Z)}, float64(s.Radius)); rough != views.Crossed {
		return rough
	}
	return r.fateIn(new(boundsOf(t, o)))
}

func (r *region) fateIn(b *bounds) (worst views.Fate) {
	for i := range r.planes {
		worst = max(worst, b.fate(&r.planes[i]))
	}
	return worst
}

func (s *regions) fate(o rendertree.Object) views.Fate { return s.of(o.Entity).fate(s.tree, o) }

func (s *regions) fateOf(entity uint32, center mgl64.Vec3, radius float64) views.Fate {
	return s.of(entity).fateOf(center, radius)
}

// fateOfBox counts a box that a plane only touches as crossed, since what lies on the plane is kept.
func (s *regions) fateOfBox(entity uint32, world *affine.Matrix, center, half mgl64.Vec3) views.Fate {
	margin := 4 * rounding * (center.Len() + half.Len())
	b := bounds{world: *world, radius: math.Inf(1), boxed: true, half: half.Add(mgl64.Vec3{margin, margin, margin})}
	b.center[0], b.center[1], b.center[2] = world.Apply(center.Elem())
	return s.of(entity).fateIn(&b)
}

func (r *region) fateOf(center mgl64.Vec3, radius float64) (worst views.Fate) {
	for i := range r.planes {
		if height := r.planes[i].height(center); height > radius {
			return views.Gone
		} else if height > -radius {
			worst = views.Crossed
		}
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

func (b *bounds) fate(p *plane) views.Fate {
	reach := b.radius
	if b.boxed {
		along := func(axis int) float64 { return math.Abs(p.normal.Dot(b.world.Column(axis))) * b.half[axis] }
		reach = min(reach, along(0)+along(1)+along(2))
	}
	switch height := p.height(b.center); {
	case height+reach <= b.slack:
		return views.Whole
	case height-reach >= -b.slack:
		return views.Gone
	}
	return views.Crossed
}
