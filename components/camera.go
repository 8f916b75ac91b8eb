package components

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Camera makes an entity a point of view, looking along its -Z axis with Y up.
// Its scale never stretches or mirrors the picture, and the aspect ratio is the viewport's.
type Camera struct {
	// FOV is the vertical angle of a perspective view, in radians. Zero means 45°.
	FOV float64
	// Near is the distance at which the view starts, in metres. In perspective, zero means
	// 0.01, or less while something is that close. Depth is reversed, so a small value
	// costs no precision.
	Near float64
	// Far is the distance at which it ends. Zero or infinity means never in perspective.
	// An orthographic view tells apart depths of a ten-millionth of Far, so there they mean
	// 1,000 times Height and up to 100 metres, or more while something in view is beyond that.
	Far float64

	// Orthographic turns perspective off.
	Orthographic bool
	// Height is the vertical extent of an orthographic view, in metres. Zero means 10.
	Height float64

	// Exposure is in stops: 1 doubles the light that it sees, and -1 halves it. A real sun's 100,000
	// lux needs about -15. Unlit, fog and clear colours are not light, and stay as they are.
	Exposure float32

	// Shift moves the view to the right and up without turning it, as a shift lens does, by
	// these shares of its width and height. [Camera.WithIntrinsics] sets it from a calibration.
	Shift mgl64.Vec2
	// PixelAspect is how many times wider than high a pixel sees. Zero means 1.
	PixelAspect float64
}

// WithDefaults returns c with its zero fields filled in. Near and Far get their usual
// values, which a camera that is given them then keeps, whatever it sees.
func (c Camera) WithDefaults() Camera {
	c.FOV = cmp.Or(c.FOV, math.Pi/4)
	c.Height = cmp.Or(c.Height, 10)
	if c.Orthographic {
		c.Far = cmp.Or(c.Far, max(c.Near, 0)+1000*c.Height+min(100, 10_000*c.Height))
	} else {
		c.Near = cmp.Or(c.Near, 0.01)
		c.Far = cmp.Or(c.Far, math.Inf(1))
	}
	return c
}
