package raster

import "math"

// Scale turns a stored number into a height.
type Scale struct{ Factor, Offset float64 }

// Unscaled is the scale of numbers that are heights.
var Unscaled = Scale{Factor: 1}

// tallest is past any ground, in metres. Files often mark voids with ±3.4e38 and do not say so.
const tallest = 1e8

// Height returns the pixel of a stored number, or Void if that gives no possible height.
func (s Scale) Height(stored float64) Pixel {
	// The conversion forbids a fused multiply-add, whose result would differ between processors.
	metres := float64(stored*s.Factor) + s.Offset
	if !(math.Abs(metres) < tallest) {
		return Void
	}
	return FromHeight(float32(metres))
}
