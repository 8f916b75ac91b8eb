package outfile

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func noise(width, height int, opaque bool) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; opaque && i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func TestASavedPNGDecodesToTheSamePixels(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.png")
	for name, img := range map[string]image.Image{
		"one pixel": noise(1, 1, true), "opaque": noise(201, 130, true), "clear": noise(201, 130, false),
		"a part": noise(20, 20, false).SubImage(image.Rect(3, 5, 11, 9)), "grey": image.NewGray(image.Rect(0, 0, 3, 2)),
	} {
		if err := SavePNG(t.Context(), path, img); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		got, err := png.Decode(bytes.NewReader(data))
		bounds := img.Bounds()
		if err != nil || got.Bounds().Size() != bounds.Size() {
			t.Fatalf("%s has another size, or does not decode: %v", name, err)
		}
		for i := range bounds.Dx() * bounds.Dy() {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			if got, want := color.NRGBAModel.Convert(got.At(x, y)), color.NRGBAModel.Convert(img.At(bounds.Min.X+x, bounds.Min.Y+y)); got != want {
				t.Fatalf("%s: pixel %d, %d is %v, want %v", name, x, y, got, want)
			}
		}
	}
	if SavePNG(t.Context(), path, &image.NRGBA{}) == nil {
		t.Error("an empty image was saved")
	}
}

func BenchmarkPNG(b *testing.B) {
	img := noise(800, 600, true)
	for i := range img.Pix {
		if i%4 != 3 {
			img.Pix[i] = uint8(i%img.Stride/20+i/img.Stride/9) + img.Pix[i]/250
		}
	}
	for name, encode := range map[string]func() error{
		"ours": func() error { return EncodePNG(io.Discard, img) }, "standard": func() error { return png.Encode(io.Discard, img) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := encode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
