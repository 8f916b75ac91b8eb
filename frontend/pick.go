package frontend

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

// Ray is a half-line in the world.
type Ray struct {
	// Direction may have any length but zero.
	Origin, Direction mgl64.Vec3
	// MaxDistance is how far it reaches, in metres. Zero means without end.
	MaxDistance float64
	// Layers picks the entities that it can hit. Zero means all.
	Layers framegraph.LayerFilter
}

// Hit is where a ray meets an entity.
type Hit struct {
	// Entity was alive when the hit was returned.
	Entity ecs.Entity
	// Instance is the index among the entity's Instances, or of its emitter's particle,
	// and otherwise 0.
	Instance int
	// Triangle counts the mesh's triangles from 0. It is -1 for a line, a point, and whatever
	// else is no triangle of a mesh, such as what an extension draws.
	Triangle int
	// Point and Normal are in the world. Normal is the flat triangle's, has unit length, and
	// points out of the side that was hit. That of a line or a point faces the camera.
	Point, Normal mgl64.Vec3
	// Distance is in metres from the ray's origin.
	Distance float64
	// Topology says what was hit. Index counts the mesh's lines or points from 0, and is 0 for a surface.
	Topology asset.Topology
	Index    int
}

// Unpickable is a component that lets picks, rays and the pointer pass through an entity
// and its descendants. It counts at once, without waiting for a frame.
type Unpickable struct{}

// These are in pixels.
const defaultPickRadius, maxPickRadius = 3, 256

// picks is what a scene says of each pick.
type picks struct {
	radius      float64
	unpickables int
	all         func(e ecs.Entity, surface bool) bool
	// pointed and dragged are for the two kinds of handler.
	pointed, dragged seeker
	// wake has a sleeping engine update the scene.
	wake func()
}

// seeker is a pick's interest in the entities that have a kind of handler.
type seeker struct {
	// handlerOf returns zero for none.
	handlerOf func(*Scene, ecs.Entity) ecs.Entity
	handled   func(ecs.Entity) bool
	// wants leaves out the lines and points that are not handled.
	wants func(e ecs.Entity, surface bool) bool
}

func (p *picks) init(s *Scene) {
	countOf[Unpickable](s.world, &p.unpickables)
	p.all = func(e ecs.Entity, _ bool) bool { return p.unpickables == 0 || nearestWith[Unpickable](s, e) == 0 }
	seek := func(handlerOf func(*Scene, ecs.Entity) ecs.Entity) seeker {
		handled := func(e ecs.Entity) bool { return handlerOf(s, e) != 0 }
		return seeker{handlerOf, handled, func(e ecs.Entity, surface bool) bool { return p.all(e, surface) && (surface || handled(e)) }}
	}
	p.pointed, p.dragged = seek(nearestWith[pointerHandler]), seek(nearestWith[dragHandler])
	p.wake = func() {
		s.waker.Outdate()
		s.waker.Wake()
	}
}

func (k *seeker) rules(s *Scene) arbiter.PickRules {
	rules := s.pickRules(k.wants)
	rules.Sought = k.handled
	return rules
}

// unwaiting is for the rays that the engine casts by itself. While it runs in real time, they do not wait for a lazy mesh.
func (s *Scene) unwaiting(rules arbiter.PickRules) arbiter.PickRules {
	if s.engine.Live && rules.Context != nil {
		rules.Loaded = s.gestures.wake
	}
	return rules
}

// SetPickRadius says how many pixels beyond their thickness lines and points are hit by
// [Scene.Pick] and the pointer, up to 256, times [Scene.Density]. Zero or NaN means 3, and with
// a negative radius picks pass through them.
func (s *Scene) SetPickRadius(pixels float64) {
	if s.gestures.radius = min(pixels, maxPickRadius); math.IsNaN(pixels) {
		s.gestures.radius = 0
	}
}

func (s *Scene) pickRules(wants func(ecs.Entity, bool) bool) arbiter.PickRules {
	return arbiter.PickRules{Radius: cmp.Or(s.gestures.radius, defaultPickRadius) * s.Density(), Wants: wants, Context: s.engine.Context}
}

// Pick returns what the picture shows at x, y, in pixels from its top left; the
// first pixel's middle is 0.5, 0.5. It follows the frame graph's viewports,
// cameras, layers and clears, and looks through the views under
// [framegraph.NoPicking]. The hit's Distance is from the camera's near plane.
//
// A line or a point that shows within a few pixels comes before the surface at x, y: see
// [Scene.SetPickRadius]. The hit's Point is then the nearest place on it. The rest of what
// [Scene.Raycast] says holds here too.
func (s *Scene) Pick(x, y float64) (Hit, bool) {
	return s.PickIn("", x, y)
}

// PickIn is like [Scene.Pick], in the frame graph's Window of this name.
func (s *Scene) PickIn(window string, x, y float64) (Hit, bool) {
	hit, _, ok := s.pick(window, mgl64.Vec2{x, y}, s.pickRules(s.gestures.all))
	return hit, ok
}

func (s *Scene) pick(window string, at mgl64.Vec2, rules arbiter.PickRules) (_ Hit, view int, ok bool) {
	if s.engine.Backend == nil {
		return Hit{}, 0, false
	}
	hit, view, ok := s.engine.Backend.Picker().Pick(window, at.X(), at.Y(), rules)
	return Hit(hit), view, ok
}

// Raycast returns the nearest triangle that a ray meets. It passes through hidden, dead and
// [Unpickable] entities, the backs of one-sided materials and the holes in masks, but not through
// what blends. Having no pixels, it passes through points and lines too. It loads a lazy mesh
// again if it must, and waits for that.
//
// The answer is for the last frame that the engine was given, and waits until that
// is built, though not drawn. Later edits do not show, and there is no hit without
// an engine or before its first frame. It panics if the ray has no direction, is
// not finite, or has a negative MaxDistance.
func (s *Scene) Raycast(ray Ray) (Hit, bool) {
	d := ray.Direction
	length := math.Hypot(math.Hypot(d[0], d[1]), d[2])
	if !(length > 0 && length+ray.Origin.Len() < math.Inf(1) && ray.MaxDistance >= 0) {
		panic(fmt.Sprintf("frontend: cannot cast %+v; give it a finite origin and direction, and no negative MaxDistance", ray))
	}
	if s.engine.Backend == nil {
		return Hit{}, false
	}
	ray.Direction = mgl64.Vec3{d[0] / length, d[1] / length, d[2] / length}
	ray.MaxDistance = cmp.Or(ray.MaxDistance, math.Inf(1))
	hit, ok := s.engine.Backend.Picker().Raycast(arbiter.Ray(ray), s.pickRules(s.gestures.all))
	return Hit(hit), ok
}

// RayAt returns the ray through x, y of the topmost view there in the last frame.
// It has a unit direction, runs from the camera's near plane to its far one, and
// has no layer filter. There is none outside every view, without an engine, or
// before its first frame.
func (s *Scene) RayAt(x, y float64) (Ray, bool) {
	if s.engine.Backend == nil {
		return Ray{}, false
	}
	view, ok := s.engine.Backend.Picker().ViewAt("", x, y)
	if !ok {
		return Ray{}, false
	}
	return s.rayThrough(view, mgl64.Vec2{x, y})
}

func (s *Scene) rayThrough(view int, at mgl64.Vec2) (Ray, bool) {
	if s.engine.Backend == nil {
		return Ray{}, false
	}
	ray, ok := s.engine.Backend.Picker().RayThrough(view, at.X(), at.Y())
	return Ray(ray), ok
}
