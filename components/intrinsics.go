package components

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Intrinsics are a pinhole camera's, in OpenCV's convention: X is to the right, Y down and Z ahead,
// and the first pixel's middle is at 0, 0. A point is seen at FX·X/Z + CX, FY·Y/Z + CY. The rest of
// the engine has that middle at 0.5, 0.5.
//
// An orthographic camera sees it at FX·X + CX, FY·Y + CY, so there FX and FY are in pixels a metre.
type Intrinsics struct {
	// Width and Height are those of the picture that the others are for.
	Width, Height int
	// FX and FY are the focal length, and CX and CY the principal point, in pixels.
	FX, FY, CX, CY float64
}

// Intrinsics returns c's in a viewport of this size.
func (c Camera) Intrinsics(width, height int) Intrinsics {
	c, w, h := c.WithDefaults(), float64(width), float64(height)
	fy := h / (2 * math.Tan(c.FOV/2))
	if c.Orthographic {
		fy = h / c.Height
	}
	return Intrinsics{
		Width: width, Height: height, FX: fy / cmp.Or(c.PixelAspect, 1), FY: fy,
		CX: w*(0.5-c.Shift.X()) - 0.5, CY: h*(0.5+c.Shift.Y()) - 0.5,
	}
}

// WithIntrinsics returns c with the lens that has these intrinsics in a viewport of their size, and
// shows the same in any other of that shape. It sets FOV or Height, Shift and PixelAspect.
//
// The size and both focal lengths must be above zero, and all must be finite. Otherwise the camera
// draws nothing, and is reported as a problem.
func (c Camera) WithIntrinsics(k Intrinsics) Camera {
	w, h := float64(k.Width), float64(k.Height)
	if !(min(w, h, k.FX, k.FY) > 0) || math.IsInf(k.FX+k.FY, 0) {
		c.PixelAspect = math.NaN()
		return c
	}
	if c.Orthographic {
		c.Height = h / k.FY
	} else {
		c.FOV = 2 * math.Atan(h/(2*k.FY))
	}
	c.PixelAspect, c.Shift = k.FY/k.FX, mgl64.Vec2{0.5 - (k.CX+0.5)/w, (k.CY+0.5)/h - 0.5}
	return c
}
