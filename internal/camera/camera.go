// Package camera is the maths of a camera placed in the world, for both a scene and its backend.
package camera

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// HalfHeightAt45 is the HalfHeight of a camera with a 45° lens.
const HalfHeightAt45 = math.Sqrt2 - 1

// Camera is placed in the world and fitted to a viewport.
type Camera struct {
	Position, Right, Up, Back mgl64.Vec3
	// HalfWidth and HalfHeight are the view's extent: in metres if it is orthographic, and
	// otherwise at a distance of one metre. ShiftX and ShiftY move its middle off the axis.
	HalfWidth, HalfHeight, ShiftX, ShiftY float64
	Near, Far                             float64
	Orthographic                          bool
	// Surround says that it is the viewer in a [Room], who sees in every direction.
	Surround bool
}

// New places a lens. The error reads on from "the camera".
func New(lens components.Camera, world *affine.Matrix, aspect float64) (Camera, error) {
	c := Camera{Position: world.Column(3), Near: lens.Near, Far: lens.Far, Orthographic: lens.Orthographic}
	c.Back = world.Column(2).Normalize()
	c.Right = world.Column(1).Cross(c.Back).Normalize()
	c.Up = c.Back.Cross(c.Right)
	c.HalfHeight = math.Tan(lens.FOV / 2)
	if c.Orthographic {
		c.HalfHeight = lens.Height / 2
	}
	c.HalfWidth = c.HalfHeight * aspect * cmp.Or(lens.PixelAspect, 1)
	if lens.Shift != (mgl64.Vec2{}) {
		c.ShiftX, c.ShiftY = 2*c.HalfWidth*lens.Shift.X(), 2*c.HalfHeight*lens.Shift.Y()
	}

	switch {
	case !world.Finite() || !(c.Up.Len() > 0.5):
		return c, errors.New("has a transform that is not finite or has no extent")
	case !(lens.PixelAspect >= 0 && lens.PixelAspect+lens.Shift.Len() < math.Inf(1)):
		return c, fmt.Errorf("needs a finite Shift and PixelAspect, not %g and %g: intrinsics must be finite, with a size and focal lengths above 0", lens.Shift, lens.PixelAspect)
	case c.Orthographic && !(lens.Height > 0 && c.Near < c.Far && !math.IsInf(lens.Height-c.Near, 0)):
		return c, fmt.Errorf("needs a finite Height above 0 and a finite Near below Far, not %g, %g and %g", lens.Height, c.Near, c.Far)
	case !c.Orthographic && !(lens.FOV > 0 && lens.FOV < math.Pi):
		return c, fmt.Errorf("needs a FOV between 0 and π radians, not %g", lens.FOV)
	case !c.Orthographic && !(c.Near >= 0 && c.Near < c.Far):
		return c, fmt.Errorf("needs a Near from 0 up to Far, not %g and %g", c.Near, c.Far)
	}
	return c, nil
}

// Facing returns the axes of a camera that looks away from back. Its roll depends on nothing else.
func Facing(back mgl64.Vec3) Camera {
	up := mgl64.Vec3{0, 1, 0}
	if math.Abs(back.Y()) > 0.999 {
		up = mgl64.Vec3{0, 0, -1}
	}
	right := up.Cross(back).Normalize()
	return Camera{Right: right, Up: back.Cross(right), Back: back}
}

// Reach returns how far the view's farther side, and its top or bottom, are from the axis.
func (c *Camera) Reach() (across, up float64) {
	return c.HalfWidth + math.Abs(c.ShiftX), c.HalfHeight + math.Abs(c.ShiftY)
}

// HalfDiagonal returns how far the view's farthest corner is from the axis.
func (c *Camera) HalfDiagonal() float64 { return math.Hypot(c.Reach()) }

// Intrinsics returns c's in a viewport of this size.
func (c *Camera) Intrinsics(size image.Point) components.Intrinsics {
	fx, fy := float64(size.X)/(2*c.HalfWidth), c.PixelsPerMetre(size.Y)
	return components.Intrinsics{Width: size.X, Height: size.Y, FX: fx, FY: fy, CX: fx*(c.HalfWidth-c.ShiftX) - 0.5, CY: fy*(c.HalfHeight+c.ShiftY) - 0.5}
}

// Telephoto reports whether c has a long lens: one that sees within about 14° of its axis.
func (c *Camera) Telephoto() bool { return !c.Orthographic && !c.Surround && c.HalfDiagonal() < 0.25 }

// PixelsPerMetre is how large things are in a viewport of this height: in perspective, those a metre away.
func (c *Camera) PixelsPerMetre(height int) float64 { return float64(height) / (2 * c.HalfHeight) }

// ToLocal returns a point of the world along the camera's right, up and back.
func (c *Camera) ToLocal(point mgl64.Vec3) mgl64.Vec3 {
	// This is written out because mathgl's copies would slow a label on every entity.
	x, y, z := point[0]-c.Position[0], point[1]-c.Position[1], point[2]-c.Position[2]
	return mgl64.Vec3{x*c.Right[0] + y*c.Right[1] + z*c.Right[2], x*c.Up[0] + y*c.Up[1] + z*c.Up[2], x*c.Back[0] + y*c.Back[1] + z*c.Back[2]}
}

// toWorld turns a direction in the camera's own space into one in the world.
func (c *Camera) toWorld(v mgl64.Vec3) mgl64.Vec3 {
	return c.Right.Mul(v[0]).Add(c.Up.Mul(v[1])).Add(c.Back.Mul(v[2]))
}

// Distance is how far a point is: in an orthographic view, along the axis.
func (c *Camera) Distance(x, y, z float64) float64 {
	x, y, z = x-c.Position[0], y-c.Position[1], z-c.Position[2]
	if c.Orthographic {
		return -(x*c.Back[0] + y*c.Back[1] + z*c.Back[2])
	}
	return math.Sqrt(x*x + y*y + z*z)
}

// Planes returns the inward normals of the six planes, each with its distance from the camera.
func (c *Camera) Planes() [6]mgl64.Vec4 {
	front := c.Back.Mul(-1)
	side := func(inward mgl64.Vec3, half float64) mgl64.Vec4 {
		if c.Orthographic {
			return inward.Vec4(-half)
		}
		return inward.Add(front.Mul(half)).Normalize().Vec4(0)
	}
	return [...]mgl64.Vec4{
		side(c.Right, c.HalfWidth-c.ShiftX), side(c.Right.Mul(-1), c.HalfWidth+c.ShiftX),
		side(c.Up, c.HalfHeight-c.ShiftY), side(c.Up.Mul(-1), c.HalfHeight+c.ShiftY),
		front.Vec4(c.Near), c.Back.Vec4(-c.Far),
	}
}

// Frustum returns what c sees. The zero frustum holds everything.
func (c *Camera) Frustum() (f spatial.Frustum) {
	if c.Surround {
		return f
	}
	for i, plane := range c.Planes() {
		f[i] = spatial.NewPlane(plane.Vec3(), c.Position, plane.W())
	}
	return f
}

// Edges returns the four edges of a perspective view, each to a depth of 1.
func (c *Camera) Edges() (edges [4]mgl64.Vec3) {
	for i := range edges {
		edges[i] = c.offset(float64(i%2*2-1), float64(i/2*2-1)).Sub(c.Back)
	}
	return edges
}

// offset returns how far off the axis a point of the view is, whose edges are at ±1.
func (c *Camera) offset(x, y float64) mgl64.Vec3 {
	return c.Right.Mul(x*c.HalfWidth + c.ShiftX).Add(c.Up.Mul(y*c.HalfHeight + c.ShiftY))
}

// RayThrough returns the ray from the near plane to the far one, at a pixel of c's viewport.
func (c *Camera) RayThrough(viewport image.Rectangle, x, y float64) spatial.Ray {
	offset := c.offset(2*(x-float64(viewport.Min.X))/float64(viewport.Dx())-1, 1-2*(y-float64(viewport.Min.Y))/float64(viewport.Dy()))
	from, step := c.Position, offset.Sub(c.Back)
	if c.Orthographic {
		from, step = from.Add(offset), c.Back.Mul(-1)
	}
	return spatial.Ray{Origin: from.Add(step.Mul(c.Near)), Direction: step.Normalize(), Reach: (c.Far - c.Near) * step.Len()}
}

// Footprint returns the corners of a rectangle that holds the picture of a sphere in the camera's
// space, in fractions of the view from its bottom left. One that reaches behind the camera lacks some ends.
func (c *Camera) Footprint(center mgl64.Vec3, radius float64) (low, high mgl64.Vec2) {
	depth := -center[2]
	span := func(at, shift, half float64) (low, high float64) {
		switch ahead := depth*depth - radius*radius; {
		case c.Orthographic:
			low, high = at-radius, at+radius
		case depth > radius:
			middle, reach := at*depth/ahead, radius*math.Sqrt(at*at+ahead)/ahead
			low, high = middle-reach, middle+reach
		case at*at+ahead > 0:
			middle, reach := math.Atan2(at, depth), math.Asin(min(radius/math.Hypot(at, depth), 1))
			slope := func(angle float64) float64 { return math.Tan(min(max(angle, -math.Pi/2), math.Pi/2)) }
			low, high = slope(middle-reach), slope(middle+reach)
		default:
			low, high = math.Inf(-1), math.Inf(1)
		}
		return (low-shift)/(2*half) + 0.5, (high-shift)/(2*half) + 0.5
	}
	low[0], high[0] = span(center[0], c.ShiftX, c.HalfWidth)
	low[1], high[1] = span(center[1], c.ShiftY, c.HalfHeight)
	return low, high
}

// Cropped returns the camera that sees part of a viewport, as c sees the whole.
func (c Camera) Cropped(whole, part image.Rectangle) Camera {
	if part == whole {
		return c
	}
	across, down := c.HalfWidth/float64(whole.Dx()), c.HalfHeight/float64(whole.Dy())
	moved := part.Min.Add(part.Max).Sub(whole.Min.Add(whole.Max))
	c.ShiftX, c.ShiftY = c.ShiftX+across*float64(moved.X), c.ShiftY-down*float64(moved.Y)
	c.HalfWidth, c.HalfHeight = across*float64(part.Dx()), down*float64(part.Dy())
	return c
}

// ClipFromEye projects a position relative to the camera, to a depth of 1 at Near and 0 at Far.
func (c *Camera) ClipFromEye() mgl64.Mat4 {
	depth, w := c.Back.Vec4(c.Far).Mul(1/(c.Far-c.Near)), mgl64.Vec4{3: 1}
	if !c.Orthographic {
		// This form also holds for an infinite Far.
		ratio := c.Near / (c.Far - c.Near)
		depth, w = c.Back.Mul(ratio).Vec4(c.Near*(1+ratio)), c.Back.Mul(-1).Vec4(0)
	}
	x, y := c.Right.Vec4(0).Sub(w.Mul(c.ShiftX)), c.Up.Vec4(0).Sub(w.Mul(c.ShiftY))
	return mgl64.Mat4FromRows(x.Mul(1/c.HalfWidth), y.Mul(1/c.HalfHeight), depth, w)
}

// EyeFromClip is the inverse of ClipFromEye. Mat4.Inv would take a very wide or very narrow
// view for singular, and return zero.
func (c *Camera) EyeFromClip() mgl64.Mat4 {
	x, y, aside := c.Right.Mul(c.HalfWidth).Vec4(0), c.Up.Mul(c.HalfHeight).Vec4(0), c.offset(0, 0)
	if c.Orthographic {
		return mgl64.Mat4FromCols(x, y, c.Back.Mul(c.Far-c.Near).Vec4(0), aside.Sub(c.Back.Mul(c.Far)).Vec4(1))
	}
	return mgl64.Mat4FromCols(x, y, mgl64.Vec4{3: 1/c.Near - 1/c.Far}, aside.Sub(c.Back).Vec4(1/c.Far))
}

// DepthAt returns what the depth buffer holds for a point this far beyond the near plane.
func (c *Camera) DepthAt(beyond float64) float64 {
	depth := math.Max(0, 1-beyond/(c.Far-c.Near))
	if c.Orthographic {
		return depth
	}
	return depth * c.Near / (c.Near + beyond)
}
