package dem_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

func TestExifTurnsAPictureThatHasNoPlace(t *testing.T) {
	// It is stored with the quarters a b over c d, each of one grey.
	picture := image.NewGray(image.Rect(0, 0, 32, 272))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(32 + 64*(i%32/16+2*(i/32/136)))
	}
	var plain bytes.Buffer
	testkit.OK(t, jpeg.Encode(&plain, picture, nil))
	quarters := func(beside files) (text string) {
		m := openImagery(t, beside.write(t, "a.jpg"))
		all, width := colors(t, m, 0), m.Grid().Width
		for _, corner := range []int{0, width - 1, len(all) - width, len(all) - 1} {
			text += string(rune('a' + all[corner].R/64))
		}
		return text + map[int]string{32: " tall", 272: " wide"}[width]
	}
	// These are what ImageMagick's -auto-orient gives.
	for orientation, want := range map[byte]string{
		1: "abcd tall", 2: "badc tall", 3: "dcba tall", 4: "cdab tall", 5: "acbd wide", 6: "cadb wide", 7: "dbca wide", 8: "bdac wide", 9: "abcd tall",
	} {
		file := "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
			string(orientation) + "\x00\x00\x00\x00\x00\x00" + plain.String()[2:]
		equal(t, "alone", quarters(files{"a.jpg": file}), want)
		equal(t, "with a world file", quarters(files{"a.jpg": file, "a.jgw": worldFile}), "abcd tall")
	}
}
