package raster

import (
	"image"
	"image/color"
	"math"
)

// Pixel is a height or a colour. Sharing 32 bits lets one pyramid store either.
type Pixel uint32

// Void is the pixel that has no height, a NaN.
const Void Pixel = 0x7fc00000

// FromHeight returns the pixel of a height in metres.
func FromHeight(metres float32) Pixel { return Pixel(math.Float32bits(metres)) }

// Height returns metres.
func (p Pixel) Height() float32 { return math.Float32frombits(uint32(p)) }

// FromColor returns the pixel of a colour. A transparent one is zero.
func FromColor(c color.NRGBA) Pixel {
	if c.A == 0 {
		return 0
	}
	return Pixel(c.R) | Pixel(c.G)<<8 | Pixel(c.B)<<16 | Pixel(c.A)<<24
}

// Color returns sRGB.
func (p Pixel) Color() color.NRGBA {
	return color.NRGBA{R: uint8(p), G: uint8(p >> 8), B: uint8(p >> 16), A: uint8(p >> 24)}
}

// ColorAt returns the colour of a decoded picture's pixel.
func ColorAt(picture image.Image, x, y int) Pixel {
	// The usual types are named so that no colour is allocated.
	switch p := picture.(type) {
	case *image.NRGBA:
		return FromColor(p.NRGBAAt(x, y))
	case *image.YCbCr:
		c := p.YCbCrAt(x, y)
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return FromColor(color.NRGBA{r, g, b, 255})
	case *image.RGBA:
		if c := p.RGBAAt(x, y); c.A == 255 {
			return FromColor(color.NRGBA(c))
		}
	}
	return FromColor(color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA))
}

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
