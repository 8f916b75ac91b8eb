package testkit

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"testing"
)

// ReadPNG reads a picture.
func ReadPNG(t testing.TB, path string) *image.NRGBA {
	t.Helper()
	encoded, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if picture, ok := decoded.(*image.NRGBA); ok {
		return picture
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// Extent returns the smallest rectangle that holds every pixel that matches.
func Extent(picture *image.NRGBA, matches func(color.NRGBA) bool) image.Rectangle {
	var extent image.Rectangle
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if matches(picture.NRGBAAt(x, y)) {
				extent = extent.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return extent
}

// Is matches one colour exactly.
func Is(want color.NRGBA) func(color.NRGBA) bool {
	return func(got color.NRGBA) bool { return got == want }
}

// Distance returns the largest difference between the channels of two colours.
func Distance(a, b color.NRGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}
