package dem

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"io"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/dem/internal/tiff"
)

// exifOrientation returns that of a JPEG file, or 0 if it has none that can be read.
func exifOrientation(file *bufio.Reader) int {
	const startBytes, app1, startOfScan = 2, 0xffe1, 0xffda
	_, err := file.Discard(startBytes)
	for err == nil {
		var segment struct{ Marker, Length uint16 }
		if binary.Read(file, binary.BigEndian, &segment) != nil || segment.Marker == startOfScan || segment.Length < 2 {
			break
		}
		data := make([]byte, segment.Length-2)
		_, err = io.ReadFull(file, data)
		if exif, ok := bytes.CutPrefix(data, []byte("Exif\x00\x00")); ok && segment.Marker == app1 {
			return tiff.Orientation(exif)
		}
	}
	return 0
}

// turnUpright shows a picture as a viewer would, by its Exif orientation. That is only for one
// with no place: a world file describes the pixels as they are stored, which is how GDAL reads them.
func (in *input) turnUpright() {
	if in.Orientation < 2 || in.Orientation > 8 {
		return
	}
	last, read, transposed := image.Pt(in.Grid.Width-1, in.Grid.Height-1), in.Read, in.Orientation >= 5
	flip := map[int]image.Point{2: {1, 0}, 3: {1, 1}, 4: {0, 1}, 6: {0, 1}, 7: {1, 1}, 8: {1, 0}}[in.Orientation]
	stored := func(p image.Point) image.Point {
		if transposed {
			p.X, p.Y = p.Y, p.X
		}
		return image.Pt(p.X+flip.X*(last.X-2*p.X), p.Y+flip.Y*(last.Y-2*p.Y))
	}
	if transposed {
		in.Grid.Width, in.Grid.Height, in.Block.X = in.Grid.Height, in.Grid.Width, in.Grid.Height
	}
	in.stamp += fmt.Sprint(" orientation ", in.Orientation)
	in.Read = func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		one := image.Pt(1, 1)
		from, pixels := image.Rectangle{stored(window.Min), stored(window.Max.Sub(one))}.Canon(), make([]raster.Pixel, len(into))
		from.Max = from.Max.Add(one)
		err := read(ctx, from, pixels)
		for i := range into {
			at := stored(window.Min.Add(image.Pt(i%window.Dx(), i/window.Dx()))).Sub(from.Min)
			into[i] = pixels[at.Y*from.Dx()+at.X]
		}
		return err
	}
}
