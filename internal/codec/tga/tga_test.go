package tga

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/codec/imagetest"
	"github.com/diorama3d/diorama/internal/testkit"
)

func file(h header, parts ...[]byte) []byte {
	return slices.Concat(testkit.Must(binary.Append(nil, binary.LittleEndian, h)), slices.Concat(parts...))
}

func pixelsOf(data []byte) []byte { return testkit.Must(Decode(data)).(*image.NRGBA).Pix }

// ImageMagick 6.9 and Pillow 12 wrote these from one 13×7 pattern. The sums are of the RGBA that they read back.
func TestOtherProgramsFiles(t *testing.T) {
	for name, want := range map[string]uint32{
		"magick-rgba-runs":       0xc16c83aa,
		"magick-rgb":             0x606764ee,
		"magick-16-bits-runs":    0xed9e2d1b,
		"magick-mapped":          0x606764ee,
		"magick-from-right":      0xf43d9638,
		"pillow-mapped-runs":     0xcc841d40,
		"pillow-grey-alpha-runs": 0x50c588a8,
		"pillow-grey":            0x6020de1f,
	} {
		if got := crc32.ChecksumIEEE(pixelsOf(testkit.Must(os.ReadFile("testdata/" + name + ".tga")))); got != want {
			t.Errorf("%s: the sum is %#x, want %#x", name, got, want)
		}
	}
}

// stored returns the bytes of a random colour, and what they mean.
func stored(random *rand.Rand, kind, depth uint8) ([]byte, color.NRGBA) {
	data := binary.LittleEndian.AppendUint32(nil, random.Uint32()|0x01008100)
	five := func(shift int) uint8 { return uint8(binary.LittleEndian.Uint16(data) >> shift & 31 * 255 / 31) }
	c := color.NRGBA{data[2], data[1], data[0], data[3]}
	switch {
	case kind == grey:
		c = color.NRGBA{data[0], data[0], data[0], data[1]}
	case depth <= 16:
		c = color.NRGBA{five(10), five(5), five(0), 255}
	}
	if depth == 8 || depth == 24 {
		c.A = 255
	}
	return data[:bytesOf(depth)], c
}

// encode writes a random image of a few colours, with packets that take no notice of rows.
func encode(random *rand.Rand, h header) ([]byte, *image.NRGBA) {
	var values [5][]byte
	var colors [len(values)]color.NRGBA
	var body []byte
	for i := range values {
		values[i], colors[i] = stored(random, h.kind(), h.Depth)
		if h.kind() == mapped {
			values[i], colors[i] = stored(random, trueColor, h.MapDepth)
			body = append(body, values[i]...)
			values[i] = binary.LittleEndian.AppendUint16(nil, h.MapFirst+uint16(i))[:bytesOf(h.Depth)]
		}
	}
	if h.MapLength = uint16(len(values)); h.kind() != mapped { // whose map, if it has one, is not used
		body = make([]byte, int(h.HasMap)*len(values)*bytesOf(h.MapDepth))
	}
	width, height := int(h.Width), int(h.Height)
	want := image.NewNRGBA(image.Rect(0, 0, width, height))
	for at := 0; at < width*height; {
		count, run, pick := min(1+random.IntN(maxRun), width*height-at), random.IntN(2)*int(h.Type/runLength), 0
		if h.Type&runLength != 0 {
			body = append(body, byte(run*maxRun+count-1))
		}
		for i := range count {
			if i == 0 || run == 0 {
				pick = random.IntN(len(values))
				body = append(body, values[pick]...)
			}
			xs, ys := [2]int{at % width, width - 1 - at%width}, [2]int{height - 1 - at/width, at / width}
			want.SetNRGBA(xs[h.Descriptor>>4&1], ys[h.Descriptor>>5&1], colors[pick])
			at++
		}
	}
	return file(h, make([]byte, h.IDLength), body), want
}

func TestEveryTypeDepthAndOrigin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...uint8) uint8 { return from[random.IntN(len(from))] }
	for range 2000 {
		h := header{
			IDLength: pick(0, 7, 255), HasMap: pick(0, 1), Type: pick(1, 2, 3, 9, 10, 11), MapDepth: pick(15, 16, 24, 32), MapFirst: uint16(pick(0, 200)),
			Width: 1 + uint16(random.IntN(20)), Height: 1 + uint16(random.IntN(20)), Depth: pick(8, 16), Descriptor: pick(0, 1, 2, 3)<<4 | pick(0, 1, 8),
		}
		switch h.kind() {
		case trueColor:
			h.Depth = pick(15, 16, 24, 32)
		case mapped:
			h.HasMap, h.MapFirst = 1, h.MapFirst*uint16(h.Depth-7)
		}
		data, want := encode(random, h)
		if !slices.Equal(pixelsOf(data), want.Pix) {
			t.Fatalf("%+v: got %v, want %v", h, pixelsOf(data), want.Pix)
		}
		cut := random.IntN(len(data))
		if _, err := Decode(data[:cut]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("%+v: the first %d of %d bytes give the error %v", h, cut, len(data), err)
		}
	}
}

func TestAlpha(t *testing.T) {
	two := func(depth, bits uint8, pixels ...byte) []byte {
		return file(header{Type: trueColor, Width: 2, Height: 1, Depth: depth, Descriptor: bits}, pixels)
	}
	extended := func(data []byte, at int, alpha uint8) []byte {
		return slices.Concat(data, []byte{0xef, 1, 494: alpha}, []byte{byte(at), 7: 0}, []byte("TRUEVISION-XFILE.\x00"))
	}
	some, zeros := two(32, 8, 0, 0, 50, 100, 0, 0, 50, 0), two(32, 8, 0, 0, 50, 0, 0, 0, 50, 0)
	for name, c := range map[string]struct {
		data []byte
		// want is the first pixel's red, and both alphas.
		want [3]uint8
	}{
		"plain":             {some, [3]uint8{50, 100, 0}},
		"not counted":       {two(32, 0, 0, 0, 50, 100, 0, 0, 50, 0), [3]uint8{50, 100, 0}},
		"all zero":          {zeros, [3]uint8{50, 255, 255}},
		"one bit":           {two(16, 1, 0, 0xfc, 0, 0), [3]uint8{255, 255, 0}},
		"a spare bit":       {two(16, 0, 0, 0xfc, 0, 0), [3]uint8{255, 255, 255}},
		"said to be none":   {extended(some, len(some), noAlpha), [3]uint8{50, 255, 255}},
		"said to be unused": {extended(some, len(some), ignoredAlpha), [3]uint8{50, 255, 255}},
		"to be kept":        {extended(some, len(some), undefinedAlpha), [3]uint8{50, 100, 0}},
		"meant to be zero":  {extended(zeros, len(some), straightAlpha), [3]uint8{50, 0, 0}},
		"premultiplied":     {extended(some, len(some), premultipliedAlpha), [3]uint8{128, 100, 0}},
		"no extension":      {extended(some, 0, noAlpha), [3]uint8{50, 100, 0}},
		"a stray extension": {extended(some, 255, noAlpha), [3]uint8{50, 100, 0}},
	} {
		if p := pixelsOf(c.data); [3]uint8{p[0], p[3], p[7]} != c.want {
			t.Errorf("%s: got %v, want %v", name, p, c.want)
		}
	}
}

func TestDamage(t *testing.T) {
	oneColor := header{HasMap: 1, Type: mapped, MapFirst: 3, MapLength: 1, MapDepth: 24, Width: 1, Height: 2, Depth: 8}
	runs := header{Type: grey + runLength, Width: 2, Height: 2, Depth: 8}
	for want, data := range map[string][]byte{
		"image type 0":           make([]byte, 100),
		"image type 32":          file(header{Type: 32}),
		"colour map type 0":      file(header{Type: mapped}),
		"7 bits a pixel":         file(header{Type: grey, Depth: 7}),
		"9 bits an entry":        file(header{HasMap: 1, Type: mapped, MapDepth: 9, Depth: 8}),
		"0×1 pixels":             file(header{Type: grey, Height: 1, Depth: 8}),
		"descriptor 0x40":        file(header{Type: grey, Width: 1, Height: 1, Depth: 8, Descriptor: 0x40}),
		"row 1: colour 4":        file(oneColor, []byte{0, 0, 0, 3, 4}),
		"row 0: colour 2":        file(oneColor, []byte{0, 0, 0, 2, 3}),
		"packet at byte 20":      file(runs, []byte{0x81, 0, 0x82, 0}),
		"byte 21, in row 1 of 2": file(runs, []byte{0x81, 0, 0x81}),
		"in row 1 of 65535":      file(header{Type: runs.Type, Width: 65535, Height: 65535, Depth: 8}, bytes.Repeat([]byte{0xff}, 1024)),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	imagetest.Fuzz(f, "testdata/*.tga", Decode, DecodeConfig, PixelsPerByte)
}

func BenchmarkDecode(b *testing.B) {
	for name, kind := range map[string]uint8{"plain": trueColor, "runs": trueColor + runLength} {
		b.Run(name, func(b *testing.B) {
			data, want := encode(rand.New(rand.NewPCG(1, 2)), header{Type: kind, Width: 1024, Height: 1024, Depth: 24})
			b.SetBytes(int64(len(want.Pix)))
			for b.Loop() {
				pixelsOf(data)
			}
		})
	}
}
