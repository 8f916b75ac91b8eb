package arbiter

import (
	"image"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

// Feedback is what the backend says about one finished frame.
type Feedback struct {
	// Problems are all that is wrong with the frame, new or not.
	Problems []Problem
	// Captures answer the batch's, in order.
	Captures []Capture
	Replies  []Reply
}

// Problem is something that the scene asks for and the picture lacks.
type Problem struct {
	// Entity is at fault, or zero.
	Entity  ecs.Entity
	Message string
}

// Capture is a picture or a buffer that was asked for, or why there is none.
type Capture struct {
	Image   *image.NRGBA
	Bytes   []byte
	Failure string
	// On a wall, Image is the piece at Corner of a picture whose size is Whole.
	Corner, Whole image.Point
}

// Reply is a message from an extension's backend system.
type Reply struct {
	Extension string
	Data      []byte
}

// Verdict is what one view did with an entity.
type Verdict struct {
	View             string
	Drawn            bool
	Reason           string
	Level, Triangles int
}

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
