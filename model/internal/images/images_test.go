package images_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/internal/source"
)

func encode(img image.Image) []byte {
	var out bytes.Buffer
	return loadtest.Must(&out, png.Encode(&out, img)).Bytes()
}

func decode(t *testing.T, set *images.Set) ([]string, error) {
	return source.With(t.Context(), "a", &model.Options{FS: fstest.MapFS{"a": {}}}, func(s *source.Source) ([]string, error) {
		return set.Decode(s)
	})
}

func TestPixels(t *testing.T) {
	dot := image.Rect(0, 0, 1, 1)
	// The WebP images are lossy, and were made by libwebp from the colours wanted.
	webp := func(text string) []byte { return loadtest.Must(base64.StdEncoding.DecodeString(text)) }
	for name, c := range map[string]struct {
		data  []byte
		want  [4]uint8
		slack float64
	}{
		"grey PNG":        {encode(&image.Gray{Pix: []uint8{77}, Stride: 1, Rect: dot}), [4]uint8{77, 77, 77, 255}, 0},
		"16-bit grey PNG": {encode(&image.Gray16{Pix: []uint8{77, 9}, Stride: 2, Rect: dot}), [4]uint8{77, 77, 77, 255}, 0},
		"16-bit PNG":      {encode(&image.NRGBA64{Pix: []uint8{200, 1, 100, 2, 50, 3, 4, 4}, Stride: 8, Rect: dot}), [4]uint8{200, 100, 50, 4}, 0},
		"TGA":             {[]byte{2: 2, 12: 1, 14: 1, 16: 32, 18: 50, 100, 200, 4}, [4]uint8{200, 100, 50, 4}, 0},
		"DDS":             {[]byte{'D', 'D', 'S', ' ', 124, 12: 1, 16: 1, 80: 4, 84: 'D', 'X', 'T', '1', 129: 0xf8, 135: 0}, [4]uint8{255, 0, 0, 255}, 0},
		"white WebP":      {webp("UklGRiYAAABXRUJQVlA4IBoAAAAwAQCdASoCAAIAAAAAJaQAA3AA/v/e3PAAAA=="), [4]uint8{255, 255, 255, 255}, 0},
		"black WebP":      {webp("UklGRiYAAABXRUJQVlA4IBoAAAAwAQCdASoCAAIAAAAAJaQAA3AA/v/fbtQAAA=="), [4]uint8{0, 0, 0, 255}, 0},
		"WebP with alpha": {webp("UklGRmIAAABXRUJQVlA4WAoAAAAQAAAAAQAAAQAAQUxQSAUAAAAAgICAgABWUDggNgAAAFACAJ0BKgIAAgAAAAAloAJ0ugH4AfoB/AAHkAD+/iJy//CMVcUpf/4Rl//oQllXwR5/9BaAAA=="), [4]uint8{200, 60, 30, 128}, 2},
	} {
		var set images.Set
		texture := set.Add(name, c.data, nil)
		if warnings := loadtest.Must(decode(t, &set)); warnings != nil {
			t.Fatal(warnings)
		}
		got := texture.Image().Pix[:4]
		if !slices.EqualFunc(got, c.want[:], func(a, b uint8) bool { return math.Abs(float64(a)-float64(b)) <= c.slack }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
