package arbiter

import (
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

// Picker answers questions about the last frame committed. Points are in pixels
// from a window's top left, and a view is named by its place in the plan.
type Picker interface {
	// Raycast returns the nearest hit.
	Raycast(Ray) (Hit, bool)
	// Pick returns what the picture shows at a point, and the view that drew it.
	Pick(window string, x, y float64) (hit Hit, view int, ok bool)
	// ViewAt returns the topmost view at a point.
	ViewAt(window string, x, y float64) (view int, ok bool)
	// CameraOf returns the camera of a view that ViewAt gave.
	CameraOf(view int) ecs.Entity
	// RayThrough returns a view's ray through a point, which may lie outside it.
	RayThrough(view int, x, y float64) (Ray, bool)
}

// Ray is the scene's Ray, with a unit direction and its MaxDistance filled in.
type Ray struct {
	Origin, Direction mgl64.Vec3
	MaxDistance       float64
	Layers            framegraph.LayerFilter
}

// Hit is the scene's Hit.
type Hit struct {
	Entity        ecs.Entity
	Instance      int
	Triangle      int
	Point, Normal mgl64.Vec3
	Distance      float64
}
