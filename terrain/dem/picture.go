package dem

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

const (
	// maxPicturePixels limits PNG and JPEG files, which are decoded whole.
	maxPicturePixels = 1 << 28
	// mostPixelsInAByte is what deflate makes of pixels of one bit, and more than JPEG can.
	mostPixelsInAByte = 1032 * 8
)

// picture is a PNG or JPEG file. It is not decoded if its pyramid exists.
type picture struct {
	raster.Source
	decoded     func() (image.Image, error)
	lossy, gray bool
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
	decode, decodeConfig := png.Decode, png.DecodeConfig
	switch {
	case strings.HasPrefix(string(head), "\x89PNG"):
		p.depth, p.gray = int(head[depthAt]), head[typeAt]&colorBit == 0
	case strings.HasPrefix(string(head), "\xff\xd8"):
		decode, decodeConfig, p.lossy = jpeg.Decode, jpeg.DecodeConfig, true
	default:
		return nil, errors.New("this is not a PNG or JPEG file")
	}
	config, err := decodeConfig(whole())
	if err == nil {
		err = raster.CheckSize(config.Width, config.Height)
	}
	switch pixels := int64(config.Width) * int64(config.Height); {
	case err != nil:
		return nil, raster.Truncated(err)
	case pixels > maxPicturePixels:
		return nil, fmt.Errorf("%d × %d pixels are too many: the limit for PNG and JPEG is %d, so convert it to GeoTIFF", config.Width, config.Height, maxPicturePixels)
	case pixels > data.Size()*mostPixelsInAByte:
		return nil, fmt.Errorf("%w: %d bytes cannot hold %d × %d pixels", raster.ErrTruncated, data.Size(), config.Width, config.Height)
	}
	p.Source = raster.Source{Grid: geo.Grid{Width: config.Width, Height: config.Height}, Block: image.Pt(config.Width, 1), Scale: raster.Unscaled}
	if p.lossy {
		p.Orientation = exifOrientation(whole())
	}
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
	case r.kind == pyramid.Colors:
	case p.lossy:
		return nil, errLossy
	case r.encoding == "" && !p.gray:
		return nil, errNeedsEncoding
	case !r.encoding.colored():
		p.Shades, p.Read = true, p.reader(p.heightAt)
		return &p.Source, nil
	case p.gray && p.depth == 16:
		return nil, errNotColored
	}
	p.Read = p.reader(func(decoded image.Image, x, y int) (raster.Pixel, bool) { return raster.ColorAt(decoded, x, y), true })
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

// heightAt reports false for a pixel that is not grey.
func (p *picture) heightAt(decoded image.Image, x, y int) (raster.Pixel, bool) {
	if gray, ok := decoded.(*image.Gray16); ok {
		return p.Scale.Height(float64(gray.Gray16At(x, y).Y)), true
	}
	c := color.NRGBA64Model.Convert(decoded.At(x, y)).(color.NRGBA64)
	if c.A == 0 {
		return raster.Void, true
	}
	if p.depth < 16 {
		c.R, c.G, c.B = c.R>>8, c.G>>8, c.B>>8
	}
	return p.Scale.Height(float64(c.R)), c.R == c.G && c.G == c.B
}
