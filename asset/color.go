package asset

import (
	"slices"

	"github.com/diorama3d/diorama/internal/srgb"
)

// Color is a colour in linear light with straight (not premultiplied) alpha.
type Color struct{ R, G, B, A float32 }

// RGB returns the opaque colour with these linear values, where 1 is full.
func RGB(r, g, b float32) Color { return Color{r, g, b, 1} }

// SRGB returns the opaque colour that a colour picker shows as r, g, b.
func SRGB(r, g, b uint8) Color { return Color{decodeSRGB(r), decodeSRGB(g), decodeSRGB(b), 1} }

// White returns opaque white, which leaves whatever it multiplies unchanged.
func White() Color { return Color{1, 1, 1, 1} }

// WithAlpha returns c with its opacity set to alpha, from 0 to 1.
func (c Color) WithAlpha(alpha float32) Color {
	c.A = alpha
	return c
}

// SRGB returns c as it is stored in an image: clamped, sRGB encoded, and with
// straight alpha.
func (c Color) SRGB() (r, g, b, a uint8) {
	return encodeSRGB(c.R), encodeSRGB(c.G), encodeSRGB(c.B), toByte(float64(c.A))
}

func decodeSRGB(encoded uint8) float32 { return float32(srgb.Decode(float64(encoded) / 255)) }

// srgbSteps holds the least light that encodes above each byte, and srgbNear the byte
// at the start of each of 4,096 equal ranges, in none of which are there two steps.
var srgbSteps, srgbNear = func() (steps [256]float64, near [4096]uint8) {
	for i := range steps {
		steps[i] = srgb.Decode((float64(i) + 0.5) / 255)
	}
	for i := range near {
		above, _ := slices.BinarySearch(steps[:], float64(i)/4096)
		near[i] = uint8(above)
	}
	return steps, near
}()

func encodeSRGB(linear float32) uint8 {
	if !(linear > 0) {
		return 0
	}
	if linear >= 1 {
		return 255
	}
	encoded := srgbNear[int(linear*4096)]
	if float64(linear) >= srgbSteps[encoded] {
		encoded++
	}
	return encoded
}

func toByte(v float64) uint8 {
	if !(v > 0) { // NaN too, whose conversion differs between processors
		return 0
	}
	return uint8(min(v, 1)*255 + 0.5)
}

// Mix returns the colour that is a share of the way from c, at 0, to another, at 1, in linear light.
func (c Color) Mix(other Color, share float32) Color {
	mix := func(a, b float32) float32 { return a*(1-share) + b*share }
	return Color{mix(c.R, other.R), mix(c.G, other.G), mix(c.B, other.B), mix(c.A, other.A)}
}
