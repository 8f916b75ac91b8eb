package frontend

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/arbiter"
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
	// Triangle counts the mesh's triangles from 0. It is -1 for what an extension draws,
	// and for a lazy mesh, which is hit where the ray meets its bounding box.
	Triangle int
	// Point and Normal are in the world. Normal is the flat triangle's, has unit
	// length, and points out of the side that was hit.
	Point, Normal mgl64.Vec3
	// Distance is in metres from the ray's origin.
	Distance float64
}

// Pick returns what the picture shows at x, y, in pixels from its top left; the
// first pixel's middle is 0.5, 0.5. It follows the frame graph's viewports,
// cameras, layers and clears, and looks through the views under
// [framegraph.NoPicking]. The hit's Distance is from the camera's near plane.
//
// What [Scene.Raycast] says of frames, and of what can be hit, holds here too.
func (s *Scene) Pick(x, y float64) (Hit, bool) {
	return s.PickIn("", x, y)
}

// PickIn is like [Scene.Pick], in the frame graph's Window of this name.
func (s *Scene) PickIn(window string, x, y float64) (Hit, bool) {
	hit, _, ok := s.pick(window, mgl64.Vec2{x, y})
	return hit, ok
}

func (s *Scene) pick(window string, at mgl64.Vec2) (_ Hit, view int, ok bool) {
	if s.engine.Backend == nil {
		return Hit{}, 0, false
	}
	hit, view, ok := s.engine.Backend.Picker().Pick(window, at.X(), at.Y())
	return Hit(hit), view, ok
}

// Raycast returns the nearest triangle that a ray meets. It passes through hidden
// and dead entities, points and lines, and the backs of one-sided materials, but
// takes no account of alpha.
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
	hit, ok := s.engine.Backend.Picker().Raycast(arbiter.Ray(ray))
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
