package bc

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"strings"
	"testing"
)

var names = [...]string{"BC1", "BC1Opaque", "BC2", "BC3", "BC4", "BC4Signed", "BC5", "BC5Signed", "BC7"}

// noise returns the SHA-256 of "0", of "1" and so on, which any language can make again.
// For BC7 the blocks take each mode in turn.
func noise(f Format, width, height int) []byte {
	var data []byte
	for i := 0; len(data) < f.Size(width, height); i++ {
		sum := sha256.Sum256(fmt.Append(nil, i))
		data = append(data, sum[:]...)
	}
	for i := 0; f == BC7 && i < len(data); i += 16 {
		data[i] = (data[i] | 1) << (i / 16 % 8)
	}
	return data[:f.Size(width, height)]
}

func decode(t *testing.T, f Format, data []byte, width, height int) *image.NRGBA {
	t.Helper()
	img, err := f.Decode(data, width, height)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// The sums are of what Pillow 9.4's "bcn" decoder makes of the same noise, which has
// every partition of every mode of BC7.
func TestNoiseDecodesAsInPillow(t *testing.T) {
	const width, height = 509, 254
	for f, want := range map[Format]uint32{BC1: 0x33b26fb1, BC2: 0xbef5f7b4, BC3: 0xd5912365, BC4: 0xd8ad6e85, BC5: 0x3b10a2ec, BC7: 0xb74d09ba} {
		if got := crc32.ChecksumIEEE(decode(t, f, noise(f, width, height), width, height).Pix); got != want {
			t.Errorf("%s: the sum is %#x, want %#x", names[f], got, want)
		}
	}
}

func TestTexelsWithNoColour(t *testing.T) {
	last := []byte{0, 0, 0xff, 0xff, 3, 0, 0, 0}
	for _, c := range []struct {
		f    Format
		data []byte
		want color.NRGBA
	}{
		{BC1, last, color.NRGBA{}},
		{BC1Opaque, last, color.NRGBA{A: 255}},
		{BC2, append([]byte{15, 7: 0}, last...), color.NRGBA{170, 170, 170, 255}},
		{BC7, []byte{0, 0xff, 0xff, 15: 0xff}, color.NRGBA{}},
	} {
		if got := decode(t, c.f, c.data, 1, 1).NRGBAAt(0, 0); got != c.want {
			t.Errorf("%s: the texel is %v, want %v", names[c.f], got, c.want)
		}
	}
}

func TestSignedValuesFollowTheFormula(t *testing.T) {
	for ends := range 1 << 16 {
		a, b := int8(ends), int8(ends>>8)
		block := []byte{byte(a), byte(b), 0b10_001_000, 0b1_100_011_0, 0b111_110_10, 0, 0, 0}
		img := decode(t, BC5Signed, append(block, block...), 4, 2)
		from, to := max(float64(a)/127, -1), max(float64(b)/127, -1)
		want := []float64{from, to}
		steps := map[bool]float64{true: 7, false: 5}[a > b]
		for i := 1.0; i < steps; i++ {
			want = append(want, from+(to-from)*i/steps)
		}
		for i, v := range append(want, -1, 1)[:8] {
			got := img.NRGBAAt(i%4, i/4)
			if off := float64(got.R) - (v+1)*127.5; off < -1.4 || off > 0.51 || got.G != got.R {
				t.Fatalf("index %d between %d and %d is %v, want %.1f", i, a, b, got, (v+1)*127.5)
			}
		}
	}
}

func TestBadSizesAreErrors(t *testing.T) {
	for _, c := range []struct {
		width, height int
		want          string
	}{
		{9, 4, "block 2 of 3"}, {0, 4, "outside the limit"}, {-4, -4, "outside the limit"},
		{MaxSide + 1, 1, "outside the limit"}, {MaxSide, MaxSide, "truncated"},
	} {
		if _, err := BC7.Decode(make([]byte, 47), c.width, c.height); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d×%d: the error is %v, want %q", c.width, c.height, err, c.want)
		}
	}
}

// FuzzDecode checks that an image of any size is a corner of the one of whole blocks.
func FuzzDecode(f *testing.F) {
	for format := range BC7 + 1 {
		f.Add(uint8(format), noise(format, 7, 5), uint8(7), uint8(5))
	}
	f.Fuzz(func(t *testing.T, number uint8, data []byte, width, height uint8) {
		format, w, h := Format(number)%(BC7+1), int(width), int(height)
		img, err := format.Decode(data, w, h)
		if err != nil {
			return
		}
		whole := decode(t, format, data, (w+3)&^3, (h+3)&^3)
		for i := range w * h {
			if got, want := img.NRGBAAt(i%w, i/w), whole.NRGBAAt(i%w, i/w); got != want {
				t.Fatalf("texel %d is %v, want %v", i, got, want)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	const size = 1024
	for f := range BC7 + 1 {
		b.Run(names[f], func(b *testing.B) {
			data := noise(f, size, size)
			b.SetBytes(4 * size * size)
			for b.Loop() {
				if _, err := f.Decode(data, size, size); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
