package dds

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/codec/imagetest"
	"github.com/diorama3d/diorama/internal/testkit"
)

func pixelsOf(data []byte) []byte { return testkit.Must(Decode(data)).(*image.NRGBA).Pix }

// ImageMagick 6.9, NVIDIA's nvcompress 2.0 and Pillow 12 wrote these from one 13×7 pattern. The sums are
// of the RGBA that Pillow or ImageMagick reads. Pillow 9 cannot read its own, so theirs are the pattern's.
func TestOtherProgramsFiles(t *testing.T) {
	for name, want := range map[string]uint32{
		"magick-dxt5":        0xf194a57f,
		"magick-rgb":         0xcc841d40,
		"nvidia-dxt1-alpha":  0x39d23e1c,
		"nvidia-dxt3":        0x37dde117,
		"nvidia-ati1":        0xac1b37f9,
		"nvidia-rgba":        0xfc614bf7,
		"pillow-dx10-bc3":    0xef67f08d,
		"pillow-grey-alpha":  0x50c588a8,
		"pillow-grey":        0x6020de1f,
		"pillow9-grey":       0x6020de1f,
		"pillow9-grey-alpha": 0x50c588a8,
	} {
		if got := crc32.ChecksumIEEE(pixelsOf(testkit.Must(os.ReadFile("testdata/" + name + ".dds")))); got != want {
			t.Errorf("%s: the sum is %#x, want %#x", name, got, want)
		}
	}
}

func file(h header, data ...byte) []byte {
	h.Magic, h.Size = [4]byte([]byte(Magic)), 124
	return append(testkit.Must(binary.Append(nil, binary.LittleEndian, h)), data...)
}

// These return a file of one pixel.

func coded(code string, flags uint32, data ...byte) []byte {
	return file(header{Width: 1, Height: 1, Pixel: pixelFormat{Flags: hasCode | flags, FourCC: [4]byte([]byte(code))}}, data...)
}

func extended(format, alphaMode uint32, data ...byte) []byte {
	return append(testkit.Must(binary.Append(coded("DX10", 0), binary.LittleEndian, extension{Format: format, AlphaMode: alphaMode})), data...)
}

func masked(flags, bits, r, g, b, a uint32, data ...byte) []byte {
	return file(header{Width: 1, Height: 1, Pixel: pixelFormat{Flags: flags, Bits: bits, R: r, G: g, B: b, A: a}}, data...)
}

func TestEachFormatsPixel(t *testing.T) {
	// The colour is (66, 32, 16), and as a normal's X and Y the channels are 0.6 and 0.
	colors, fourBits, eightBits := []byte{0x02, 0x41, 7: 0}, []byte{5, 7: 0}, []byte{85, 7: 0}
	channels, signedChannels := []byte{204, 8: 128, 15: 0}, []byte{76, 15: 0}
	normal := [4]uint8{204, 128, 229, 255}
	for name, c := range map[string]struct {
		data []byte
		want [4]uint8
	}{
		"DXT1":            {coded("DXT1", 0, colors...), [4]uint8{66, 32, 16, 255}},
		"DXT2":            {coded("DXT2", 0, slices.Concat(fourBits, colors)...), [4]uint8{198, 96, 48, 85}},
		"DXT4":            {coded("DXT4", 0, slices.Concat(eightBits, colors)...), [4]uint8{198, 96, 48, 85}},
		"RXGB":            {coded("RXGB", 0, slices.Concat(eightBits, colors)...), [4]uint8{85, 32, 16, 255}},
		"DXT5 of normals": {coded("DXT5", normalMap, []byte{204, 9: 4, 15: 0}...), [4]uint8{204, 130, 229, 255}},
		"BC4S":            {coded("BC4S", 0, signedChannels[:8]...), [4]uint8{204, 204, 204, 255}},
		"ATI2":            {coded("ATI2", 0, channels...), normal},
		"BC5S":            {coded("BC5S", 0, signedChannels...), normal},
		"64 bits":         {coded("\x24\x00\x00\x00", 0, 1, 1, 2, 2, 3, 3, 4, 4), [4]uint8{1, 2, 3, 4}},
		"BC7":             {extended(99, 0, []byte{0xc0, 0x3f, 6: 0xfe, 7: 0x80, 15: 0}...), [4]uint8{255, 1, 1, 255}},
		"RGBA":            {extended(29, 1, 1, 2, 3, 4), [4]uint8{1, 2, 3, 4}},
		"BGRA":            {extended(87, 0, 1, 2, 3, 4), [4]uint8{3, 2, 1, 4}},
		"BGRX":            {extended(88, 0, 1, 2, 3, 4), [4]uint8{3, 2, 1, 255}},
		"premultiplied":   {extended(28, 2, 1, 2, 3, 85), [4]uint8{3, 6, 9, 85}},
		"opaque":          {extended(28, 3, 1, 2, 3, 4), [4]uint8{1, 2, 3, 255}},
		"10 bits":         {extended(24, 0, 0xff, 0x03, 0, 0x40), [4]uint8{255, 0, 0, 85}},
		"565":             {extended(85, 0, 0xe0, 0xff), [4]uint8{255, 255, 0, 255}},
		"5551":            {extended(86, 0, 0x1f, 0x7c), [4]uint8{255, 0, 255, 0}},
		"4444":            {extended(115, 0, 0x21, 0x43), [4]uint8{51, 34, 17, 68}},
		"red":             {extended(61, 0, 9), [4]uint8{9, 9, 9, 255}},
		"red and green":   {extended(49, 0, 204, 128), normal},
		"unflagged alpha": {masked(rgb, 32, 0xff, 0xff00, 0xff0000, 0xff000000, 1, 2, 3, 4), [4]uint8{1, 2, 3, 255}},
		"332":             {masked(rgb, 8, 0xe0, 0x1c, 3, 0, 0xe1), [4]uint8{255, 0, 85, 255}},
		"G16R16":          {masked(rgb, 32, 0xffff, 0xffff0000, 0, 0, 204, 204, 128, 128), normal},
		"V8U8":            {masked(signed, 16, 0xff, 0xff00, 0, 0, 76, 0), normal},
		"V16U16":          {masked(signed, 32, 0xffff, 0xffff0000, 0, 0, 0, 76, 0, 0), normal},
		"L16":             {masked(luminance, 16, 0xffff, 0, 0, 0, 9, 9), [4]uint8{9, 9, 9, 255}},
		"A4L4":            {masked(luminance|hasAlpha, 8, 0xf, 0, 0, 0xf0, 0x21), [4]uint8{17, 17, 17, 34}},
		"A8":              {masked(onlyAlpha, 8, 0, 0, 0, 0xff, 9), [4]uint8{0, 0, 0, 9}},
	} {
		if got := [4]uint8(pixelsOf(c.data)); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		for n := range len(c.data) {
			if _, err := Decode(c.data[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%s: the first %d bytes give the error %v", name, n, err)
			}
		}
	}
}

func TestRowsArePaddedOnlyIfTheLengthSaysSo(t *testing.T) {
	h := header{Width: 1, Height: 2, Pitch: 4, Mips: 2, Pixel: pixelFormat{Flags: luminance, Bits: 8, R: 0xff}}
	for _, data := range [][]byte{{1, 2, 3}, {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0}} {
		if got := pixelsOf(file(h, data...)); got[0] != 1 || got[4] != 2 {
			t.Errorf("%v gives %v", data, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string][]byte{
		"BC6H":              extended(95, 0),
		"floating-point":    coded("\x71\x00\x00\x00", 0),
		"DXGI format is 66": extended(66, 0),
		`"UYVY"`:            coded("UYVY", 0),
		"flags 0x20":        masked(0x20, 8, 0, 0, 0, 0),
		"mask 0x5 ":         masked(rgb, 8, 5, 2, 8, 0),
		"12 bits a pixel":   masked(rgb, 12, 1, 2, 4, 0),
		"takes 0 bytes":     masked(rgb, 0, 1, 2, 4, 0),
		"0×1 pixels":        file(header{Height: 1}),
		"4294967295×1":      file(header{Width: 1<<32 - 1, Height: 1}),
		"header starts":     make([]byte, 200),
		"row 0 of 32768":    file(header{Width: 1 << 15, Height: 1 << 15, Pixel: pixelFormat{Flags: luminance, Bits: 8, R: 0xff}}),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	imagetest.Fuzz(f, "testdata/*.dds", Decode, DecodeConfig, PixelsPerByte)
}

func BenchmarkDecode(b *testing.B) {
	const size = 1024
	for name, pixel := range map[string]pixelFormat{
		"normals": {Flags: hasCode, FourCC: [4]byte([]byte("ATI2"))},
		"565":     {Flags: rgb, Bits: 16, R: 0xf800, G: 0x7e0, B: 0x1f},
	} {
		b.Run(name, func(b *testing.B) {
			data := file(header{Width: size, Height: size, Pixel: pixel}, make([]byte, 2*size*size)...)
			b.SetBytes(4 * size * size)
			for b.Loop() {
				pixelsOf(data)
			}
		})
	}
}
