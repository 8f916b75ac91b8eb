package stage

import (
	"image"
	"image/color"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
)

// Linear colours. The engine draws a broken material in Magenta.
var (
	Red     = asset.RGB(1, 0, 0)
	Green   = asset.RGB(0, 1, 0)
	Blue    = asset.RGB(0, 0, 1)
	Black   = asset.RGB(0, 0, 0)
	Magenta = asset.RGB(1, 0, 1)
)

// Grey returns the colour with this linear value in each channel.
func Grey(v float64) asset.Color { return asset.RGB(float32(v), float32(v), float32(v)) }

func encoded(c asset.Color) color.NRGBA {
	r, g, b, a := c.SRGB()
	return color.NRGBA{R: r, G: g, B: b, A: a}
}

// Light returns a pixel's linear colour.
func Light(img *image.NRGBA, x, y int) asset.Color {
	c := img.NRGBAAt(x, y)
	return asset.SRGB(c.R, c.G, c.B).WithAlpha(float32(c.A) / 255)
}

// ExpectNear checks one pixel against a linear colour, within some levels of 255.
func ExpectNear(t testing.TB, img *image.NRGBA, x, y int, want asset.Color, levels int) {
	t.Helper()
	if got, want := img.NRGBAAt(x, y), encoded(want); testkit.Distance(got, want) > levels {
		t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// ExpectPixel checks one pixel against a linear colour, within 1/255.
func ExpectPixel(t testing.TB, img *image.NRGBA, x, y int, want asset.Color) {
	t.Helper()
	ExpectNear(t, img, x, y, want, 1)
}

// Extent returns the bounds of the pixels that are exactly this colour.
func Extent(img *image.NRGBA, c asset.Color) image.Rectangle {
	return testkit.Extent(img, testkit.Is(encoded(c)))
}

// ExpectExtent checks the bounds of the pixels that are exactly this colour.
func ExpectExtent(t testing.TB, img *image.NRGBA, c asset.Color, want image.Rectangle) {
	t.Helper()
	if got := Extent(img, c); got != want {
		t.Errorf("the colour %v covers %v, want %v", c, got, want)
	}
}
