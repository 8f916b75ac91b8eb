package webp

import (
	"bytes"
	"hash/crc32"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// The files in testdata are gradients, written by libwebp through Pillow. Each sum is the CRC-32 of
// the RGBA that libwebp reads from them.
var fixtures = map[string]struct {
	size  image.Point
	lossy bool
	sum   uint32
}{
	"lossy.webp":    {image.Pt(18, 12), true, 0x100a5b92},
	"odd.webp":      {image.Pt(17, 9), true, 0x247d4b9c},
	"dot.webp":      {image.Pt(1, 1), true, 0xc6e46e91},
	"alpha.webp":    {image.Pt(17, 9), true, 0xe4601d13},
	"lossless.webp": {image.Pt(17, 9), false, 0xa1ecd3c7},
}

func fixture(name string) []byte { return testkit.Must(os.ReadFile(filepath.Join("testdata", name))) }

func TestPicturesReadAsInLibwebp(t *testing.T) {
	for name, want := range fixtures {
		data := fixture(name)
		img := testkit.Must(Decode(bytes.NewReader(data))).(*image.NRGBA)
		if sum := crc32.ChecksumIEEE(img.Pix); img.Rect.Size() != want.size || sum != want.sum {
			t.Errorf("%s has %v pixels and the sum %#x", name, img.Rect.Size(), sum)
		}
		if Lossy(bytes.NewReader(data)) != want.lossy {
			t.Errorf("%s: lossy is not %v", name, want.lossy)
		}
	}
}

func TestACutPictureIsAnError(t *testing.T) {
	for name := range fixtures {
		data := fixture(name)
		for length := range len(data) - 1 { // The last byte may be padding.
			if _, err := Decode(bytes.NewReader(data[:length])); err == nil {
				t.Errorf("%d of %s's %d bytes are read", length, name, len(data))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for name := range fixtures {
		f.Add(fixture(name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		Lossy(bytes.NewReader(data))
		// Callers check the size first, since a few bytes can stand for any.
		c, err := DecodeConfig(bytes.NewReader(data))
		if err != nil || c.Width*c.Height > 1<<16 {
			return
		}
		img, err := Decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		if _, ok := img.(*image.NRGBA); !ok || img.Bounds() != image.Rect(0, 0, c.Width, c.Height) {
			t.Errorf("a header of %d×%d pixels gives a %T of %v", c.Width, c.Height, img, img.Bounds())
		}
	})
}
