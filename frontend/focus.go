package frontend

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// sightLine is a line from a steered entity, for finding what it looks at, which its Transform does
// not keep. Depths are in the units of the entity's parent.
type sightLine struct {
	scene  *Scene
	entity ecs.Entity
	// parent takes the parent's space to the world. Eye and along are in the world, where along is
	// as long as one of those units.
	parent     mgl64.Mat4
	eye, along mgl64.Vec3
}

func (s *Scene) lineOfSight(e ecs.Entity, from, direction mgl64.Vec3) sightLine {
	parent := mgl64.Ident4()
	if p := s.Parent(e); p != 0 {
		parent = s.WorldMatrix(p)
	}
	return sightLine{s, e, parent, mgl64.TransformCoordinate(from, parent), mgl64.TransformNormal(direction, parent)}
}

// locate returns how far along the line a point of the world is, and the tangent of its angle from
// the line, which is infinite for a point that is not ahead.
func (l *sightLine) locate(point mgl64.Vec3) (depth, slope float64) {
	to := point.Sub(l.eye)
	if depth = to.Dot(l.along) / l.along.LenSqr(); !(depth > 0) {
		return depth, math.Inf(1)
	}
	rounding := 1e-15 * l.eye.Len()
	return depth, max(to.Sub(l.along.Mul(depth)).Len()-rounding, 0) / (depth * l.along.Len())
}

// meets reports whether a point is on the line, to well within a pixel.
func (l *sightLine) meets(point mgl64.Vec3) (depth float64, ok bool) {
	depth, slope := l.locate(point)
	return depth, slope < 1e-4
}

// focus returns the depth of what is looked at, if there is anything ahead.
func (l *sightLine) focus() (depth float64, ok bool) {
	// An origin much deeper than the surface, as a planet's is, is not what was aimed at.
	const deepest = 10
	origin := l.parent.Col(3).Vec3()
	hit, surface, found := l.cast()
	toOrigin, atOrigin := l.meets(origin)
	for e := hit; found && e != 0; e = l.scene.Parent(e) {
		if depth, ok := l.meets(l.scene.WorldPosition(e)); ok && depth < deepest*surface {
			return depth, true
		}
	}
	switch {
	case atOrigin && !(found && toOrigin > deepest*surface && l.isBackdrop(hit, surface) && l.isOpaque(hit)):
		return toOrigin, true
	case !found:
		depth, slope := l.nearestToLine(0, math.Inf(1))
		return depth, slope < math.Inf(1)
	case l.isBackdrop(hit, surface):
		// The line may have passed just beside or through its subject, on its way to the ground.
		const closeBy, inFront = 0.15, 0.6
		if depth, slope := l.nearestToLine(hit, inFront*surface); slope < closeBy {
			return depth, true
		}
	}
	return surface, true
}

// isBackdrop reports whether an entity at this depth is larger than a view, as a ground or a wall is.
func (l *sightLine) isBackdrop(e ecs.Entity, depth float64) bool {
	d, _ := ecs.Lookup[components.Drawable](l.scene.world, e)
	bounds := asset.EmptyBounds()
	l.scene.samplePoints(e, d, 1024, bounds.Extend)
	return d.Mesh == nil || bounds.Size().Len()*mgl64.ExtractMaxScale(l.scene.WorldMatrix(e)) > depth*l.along.Len()
}

func (l *sightLine) isOpaque(e ecs.Entity) bool {
	d, _ := ecs.Lookup[components.Drawable](l.scene.world, e)
	return d.Material == nil || d.Material.Options().AlphaMode == asset.Opaque
}

// cast finds the first surface on the line that the entity's views show, and that it does not carry.
func (l *sightLine) cast() (hit ecs.Entity, depth float64, ok bool) {
	s := l.scene
	views := slices.DeleteFunc(s.Views(), func(v View) bool { return !v.Pickable || !s.tree.within(v.Camera, l.entity) })
	met, ok := s.castAmong(l.eye, l.along.Normalize(), math.Inf(1), func(e ecs.Entity, _ bool) bool {
		return !s.tree.within(e, l.entity) && (len(views) == 0 || slices.ContainsFunc(views, func(v View) bool { return v.Admits(e) }))
	})
	if depth, _ = l.locate(met.Point); !ok || !(depth > 0) {
		return 0, 0, false
	}
	return met.Entity, depth, true
}

// nearestToLine is for where a ray meets nothing: points, lines, a gap, or a scene with no frame yet.
// Of a sample of what is drawn, but for one entity and up to a depth, it returns the depth and the
// slope of whichever is nearest the line.
func (l *sightLine) nearestToLine(but ecs.Entity, deepest float64) (depth, least float64) {
	const mostEntities, mostPoints = 1 << 13, 1 << 16
	s, least := l.scene, math.Inf(1)
	drawn := ecs.NewQuery[components.Drawable](s.world)
	stride := drawn.Count()/mostEntities + 1
	share := mostPoints * stride / max(drawn.Count(), 1)
	for rows := range drawn.All() {
		for i := 0; i < rows.Len(); i += stride {
			e := rows.Entities[i]
			if e == but || s.Hidden(e) || s.tree.within(e, l.entity) {
				continue
			}
			world := s.WorldMatrix(e)
			s.samplePoints(e, rows.A.Read()[i], share, func(point mgl64.Vec3) {
				if at, slope := l.locate(mgl64.TransformCoordinate(point, world)); slope < least && at < deepest {
					depth, least = at, slope
				}
			})
		}
	}
	return depth, least
}

// samplePoints visits an entity's origin, and up to so many of its instances or else of its vertices.
func (s *Scene) samplePoints(e ecs.Entity, d components.Drawable, most int, visit func(mgl64.Vec3)) {
	visit(mgl64.Vec3{})
	if in, ok := ecs.Lookup[components.Instances](s.world, e); ok {
		for i := 0; i < len(in.Positions); i += len(in.Positions)/most + 1 {
			visit(in.Positions[i])
		}
	} else if d.Mesh != nil {
		g, _ := d.Mesh.Geometry()
		for i := 0; i < len(g.Positions); i += len(g.Positions)/most + 1 {
			if affine.Finite(&g.Positions[i]) {
				visit(affine.Widen(g.Positions[i]))
			}
		}
	}
}
