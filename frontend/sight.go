package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Sync has picks and rays answer for the scene as it is now, and not as it was in the last frame,
// but for its frame graph and its particles' ages. If anything has changed, that costs part of a
// frame. Call it from a system or [Scene.OnShow], outside any query; elsewhere it does nothing.
func (s *Scene) Sync() {
	if s.engine.Sync != nil {
		s.engine.Sync()
	}
}

// Covers reports whether something that counts lies between the view's camera and a point of the
// world that it has in sight. A surface within two pixels' width of the point does not. It goes
// by [Scene.Raycast], and gives up after 64 surfaces.
func (v *View) Covers(point mgl64.Vec3, counts func(Hit) bool) bool {
	const mostPassed, slack = 64, 2
	c := &v.camera
	if _, _, seen := v.Project(point); !seen {
		return false
	}
	depth, pixel := -c.ToLocal(point)[2], 1/c.PixelsPerMetre(v.pixels.Dy())
	ray, start := Ray{Origin: point.Add(c.Back.Mul(depth)), Direction: c.Back.Mul(-1)}, c.Near
	if !c.Orthographic {
		ray.Origin, ray.Direction = c.Position, point.Sub(c.Position).Normalize()
		depth = point.Sub(c.Position).Len()
		pixel *= depth
	}
	ray.Origin, ray.MaxDistance = ray.Origin.Add(ray.Direction.Mul(start)), depth-start-slack*pixel
	if !(ray.MaxDistance > 0) {
		return false
	}
	_, ok := v.scene.castPast(ray, mostPassed, counts)
	return ok
}

// castPast is Raycast for the nearest hit that counts, among the first few.
func (s *Scene) castPast(ray Ray, most int, counts func(Hit) bool) (Hit, bool) {
	from, along, reach := ray.Origin, ray.Direction.Normalize(), cmp.Or(ray.MaxDistance, math.Inf(1))
	for passed := 0.0; most > 0 && passed < reach; most-- {
		ray.Origin, ray.MaxDistance = from.Add(along.Mul(passed)), reach-passed
		hit, ok := s.Raycast(ray)
		if hit.Distance += passed; !ok || counts(hit) {
			return hit, ok
		}
		passed = hit.Distance*(1+1e-6) + 1e-15*from.Len()
	}
	return Hit{}, false
}

// Focus returns the point of the world that an entity's front looks at, as an [Orbit] would find
// it: that Orbit's Target while it is faced, or else what is drawn there. It reports false if
// there is nothing ahead.
func (s *Scene) Focus(e ecs.Entity) (mgl64.Vec3, bool) {
	t := s.placeOf(e)
	line := s.lineOfSight(e, t.Position, t.Front())
	if o, _ := ecs.Lookup[Orbit](s.world, e); o.Target != (mgl64.Vec3{}) {
		target := mgl64.TransformCoordinate(o.Target, line.parent)
		if _, faced := line.meets(target); faced {
			return target, true
		}
	}
	depth, ok := line.focus()
	return line.eye.Add(line.along.Mul(depth)), ok
}

// Upright returns the direction in the world about which an [Orbit] or a [Fly] would turn an
// entity: its parent's Y or Z, or away from the origin, if it is level by one of those, or else its own top.
func (s *Scene) Upright(e ecs.Entity) mgl64.Vec3 {
	t, state := s.placeOf(e), *cmp.Or(ecs.Resource[controls](s.world).states[e], &controlState{})
	return s.lineOfSight(e, t.Position, state.upFor(&t)).along.Normalize()
}

// placeOf returns an entity's Transform with a unit rotation, even if it has none.
func (s *Scene) placeOf(e ecs.Entity) components.Transform {
	t, _ := s.transforms.Lookup(e)
	fillBlank(&t)
	t.Rotation = t.Rotation.Normalize()
	return t
}
