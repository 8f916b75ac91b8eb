package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Sync has picks and rays answer for the scene as it is now, and not as it was in the last frame,
// but for its frame graph and its particles' ages. If anything has changed, that costs part of a frame.
//
// It works in a system or [Scene.OnShow], and elsewhere does nothing. Like the end of an update, it
// must be outside any query, and what [ecs.Mut] gave before it must be taken again.
func (s *Scene) Sync() {
	if s.engine.Sync != nil {
		s.engine.Sync()
	}
}

// Covers reports whether something lies between the view's camera and a point of the world that it has
// in sight, by over two pixels' width. It meets what [Scene.Raycast] does, and what is Unpickable too.
// Counts is asked first of an entity, with the instance -1, and then of each instance of it that is met.
func (v *View) Covers(point mgl64.Vec3, counts func(e ecs.Entity, instance int) bool) bool {
	const mostPassed, slack = 64, 2
	c := &v.camera
	if _, _, seen := v.Project(point); !seen {
		return false
	}
	depth, pixel := -c.ToLocal(point)[2], 1/c.PixelsPerMetre(v.pixels.Dy())
	eye, along := point.Add(c.Back.Mul(depth)), c.Back.Mul(-1)
	if !c.Orthographic {
		eye, along, depth = c.Position, point.Sub(c.Position).Normalize(), point.Sub(c.Position).Len()
		pixel *= depth
	}
	wants := func(e ecs.Entity, _ bool) bool { return counts(e, -1) }
	for passed, from, to := 0, c.Near, depth-slack*pixel; passed < mostPassed && from < to; passed++ {
		hit, ok := v.scene.castAmong(eye.Add(along.Mul(from)), along, to-from, wants)
		if !ok || counts(hit.Entity, hit.Instance) {
			return ok
		}
		from += hit.Distance + pixel/100
	}
	return false
}

// castAmong is Raycast for the entities that are wanted, along a unit direction.
func (s *Scene) castAmong(from, along mgl64.Vec3, reach float64, wants func(ecs.Entity, bool) bool) (arbiter.Hit, bool) {
	if s.engine.Backend == nil || !(from.Len()+along.Len() < math.Inf(1)) {
		return arbiter.Hit{}, false
	}
	return s.engine.Backend.Picker().Raycast(arbiter.Ray{Origin: from, Direction: along, MaxDistance: reach}, s.unwaiting(s.pickRules(wants)))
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
