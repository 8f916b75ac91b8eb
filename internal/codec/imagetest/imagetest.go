// Package imagetest holds what the tests of image decoders share.
package imagetest

import (
	"image"
	"os"
	"path/filepath"
	"testing"
)

// Fuzz starts from the files that match a pattern. It expects whatever decodes to have the size
// that its header gives, and no more pixels for each of its bytes than the decoder promises.
func Fuzz(f *testing.F, pattern string, decode func([]byte) (image.Image, error), config func([]byte) (image.Config, error), pixelsPerByte int) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := decode(data)
		if err != nil {
			return
		}
		c, err := config(data)
		if err != nil {
			t.Fatal(err)
		}
		if img.Bounds().Size() != image.Pt(c.Width, c.Height) || c.Width*c.Height > pixelsPerByte*len(data) {
			t.Errorf("%d bytes that say %d×%d give %v", len(data), c.Width, c.Height, img.Bounds())
		}
	})
}
