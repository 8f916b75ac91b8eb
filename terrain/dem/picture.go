package dem

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/codec/webp"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/dem/internal/tiff"
	"github.com/diorama3d/diorama/terrain/geo"
)

const (
	// maxPicturePixels limits PNG, JPEG and WebP files, which are decoded whole.
	maxPicturePixels = 1 << 28
	// mostPixelsInAByte is what deflate makes of pixels of one bit, and more than JPEG can.
	mostPixelsInAByte = 1032 * 8
)

// picture is a PNG, JPEG or WebP file. It is not decoded if its pyramid exists, unless it needs a survey.
type picture struct {
	raster.Source
	decoded func() (image.Image, error)
	// loss names the compression, if that is lossy.
	loss string
	gray bool
	// depth is the bits in a PNG's sample.
	depth int
}

// openPicture goes by the content, since tile servers' extensions are often wrong.
func openPicture(data *io.SectionReader) (*picture, error) {
	whole := func() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(data, 0, data.Size())) }
	const depthAt, typeAt, colorBit = 24, 25, 2
	head, err := whole().Peek(typeAt + 1)
	if err != nil {
		return nil, raster.Truncated(err)
	}
	p := &picture{}
	capacity, orientation := data.Size()*mostPixelsInAByte, 0
	decode, decodeConfig := png.Decode, png.DecodeConfig
	switch {
	case strings.HasPrefix(string(head), "\x89PNG"):
		p.depth, p.gray = int(head[depthAt]), head[typeAt]&colorBit == 0
	case strings.HasPrefix(string(head), "\xff\xd8"):
		decode, decodeConfig, p.loss, orientation = jpeg.Decode, jpeg.DecodeConfig, "JPEG", exifOrientation(whole())
	case strings.HasPrefix(string(head), "RIFF"):
		// A few bytes can rightly hold a tile of one colour.
		decode, decodeConfig, capacity = webp.Decode, webp.DecodeConfig, max(capacity, maxTileSide*maxTileSide)
		if webp.Lossy(whole()) {
			p.loss = "lossy WebP"
		}
	default:
		return nil, errors.New("this is not a PNG, JPEG or WebP file")
	}
	config, err := decodeConfig(whole())
	if err == nil {
		err = raster.CheckSize(config.Width, config.Height)
	}
	switch pixels := int64(config.Width) * int64(config.Height); {
	case err != nil:
		return nil, raster.Truncated(err)
	case pixels > maxPicturePixels:
		return nil, raster.Translate("", "%d × %d pixels are too many: the limit for PNG and JPEG is %d", config.Width, config.Height, maxPicturePixels)
	case pixels > capacity:
		return nil, fmt.Errorf("%w: %d bytes cannot hold %d × %d pixels", raster.ErrTruncated, data.Size(), config.Width, config.Height)
	}
	p.Source = raster.Source{Grid: geo.Grid{Width: config.Width, Height: config.Height}, Block: image.Pt(config.Width, 1), Scale: raster.Unscaled}
	p.Orientation, p.Concurrent = orientation, true
	p.decoded = sync.OnceValues(func() (image.Image, error) {
		rest := whole()
		decoded, err := decode(rest)
		if _, end := rest.Peek(1); err != nil && end != nil {
			err = fmt.Errorf("%w or damaged: %w", raster.ErrTruncated, err)
		}
		return decoded, err
	})
	return p, nil
}

func (r request) decodePicture(data *io.SectionReader) (*raster.Source, error) {
	p, err := openPicture(data)
	switch {
	case err != nil:
		return nil, err
	case r.kind == pyramid.Colors && p.depth == 16:
		p.Survey = p.survey
	case r.kind == pyramid.Colors:
	case p.loss != "":
		return nil, errLossy(p.loss)
	case r.encoding == "" && !p.gray:
		return nil, errNeedsEncoding
	case !r.encoding.colored():
		p.Shades, p.Read = true, p.reader(p.heightAt)
		return &p.Source, nil
	case p.gray && p.depth == 16:
		return nil, errNotColored
	}
	p.Read = p.reader(p.colorAt)
	return &p.Source, nil
}

func (p *picture) reader(at func(image.Image, int, int) (raster.Pixel, bool)) func(context.Context, image.Rectangle, []raster.Pixel) error {
	return func(_ context.Context, window image.Rectangle, into []raster.Pixel) error {
		decoded, err := p.decoded()
		if err != nil {
			return err
		}
		for y := window.Min.Y; y < window.Max.Y; y++ {
			row := raster.Row(into, window, window, y)
			for i := range row {
				var ok bool
				if row[i], ok = at(decoded, window.Min.X+i, y); !ok {
					return errors.New("its pixels are not grey, so the encoding cannot be gray16: give terrarium or terrain-rgb")
				}
			}
		}
		return nil
	}
}

func (p *picture) colorAt(decoded image.Image, x, y int) (raster.Pixel, bool) {
	if p.Stretch == nil || p.depth != 16 {
		return raster.ColorAt(decoded, x, y), true
	}
	c, shade := deepColorAt(decoded, image.Pt(x, y)), p.Stretch.Shade
	return raster.FromColor(color.NRGBA{shade(float64(c.R)), shade(float64(c.G)), shade(float64(c.B)), uint8(c.A >> 8)}), true
}

// deepColorAt names the types of 16 bits, so that no colour is allocated.
func deepColorAt(decoded image.Image, at image.Point) color.NRGBA64 {
	switch deep := decoded.(type) {
	case *image.Gray16:
		gray := deep.Gray16At(at.X, at.Y).Y
		return color.NRGBA64{gray, gray, gray, 0xffff}
	case *image.RGBA64: // A PNG of this type is opaque.
		return color.NRGBA64(deep.RGBA64At(at.X, at.Y))
	case *image.NRGBA64:
		return deep.NRGBA64At(at.X, at.Y)
	}
	return color.NRGBA64Model.Convert(decoded.At(at.X, at.Y)).(color.NRGBA64)
}

// heightAt reports false for a pixel that is not grey.
func (p *picture) heightAt(decoded image.Image, x, y int) (raster.Pixel, bool) {
	c := deepColorAt(decoded, image.Pt(x, y))
	if c.A == 0 {
		return raster.Void, true
	}
	if p.depth < 16 {
		c.R, c.G, c.B = c.R>>8, c.G>>8, c.B>>8
	}
	return p.Scale.Height(float64(c.R)), c.R == c.G && c.G == c.B
}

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
