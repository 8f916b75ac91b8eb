package tiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// The photometric interpretations.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	palette     = 3
	yCbCr       = 6
)

// Colored reports whether the image holds colours rather than one number a pixel.
func (l *Layout) Colored() bool {
	photometric := l.integer(tagPhotometric, blackIsZero)
	return photometric > blackIsZero && photometric != palette || l.bands >= 3 && l.bits == 8
}

// painter makes colours of samples.
type painter struct {
	// shades has a byte for each sample's value, in each of the three bands read.
	shades [3][]uint8
	// opacity does so for a fourth band, if there is one.
	opacity       []uint8
	premultiplied bool
	noData        float64
}

// Colors returns the image as colours.
func (l *Layout) Colors() (*raster.Source, error) {
	if l.format != formatUnsigned || l.bits > 16 {
		return nil, errors.New("imagery must have unsigned samples of up to 16 bits: convert it with gdal_translate -ot Byte -scale")
	}
	s := l.source()
	if l.bits == 16 {
		s.Warn("its samples have 16 bits, and 65535 is taken as white; if it looks dark, stretch it with gdal_translate -ot Byte -scale")
	}
	linear := ramp(l.bits)
	noData, blank := l.noData()
	p := &painter{shades: [3][]uint8{linear, linear, linear}, noData: noData}
	reader := &rowReader{Layout: l, wanted: []int{0, 0, 0}, blank: blank, convert: p.paint}
	switch photometric := l.integer(tagPhotometric, blackIsZero); {
	case l.bands >= 3 && (photometric == rgb || photometric == blackIsZero || photometric == yCbCr && l.Lossy() && l.planes == 1):
		reader.wanted = []int{0, 1, 2}
	case photometric == blackIsZero:
	case photometric == whiteIsZero:
		falling := slices.Clone(linear)
		slices.Reverse(falling)
		p.shades = [3][]uint8{falling, falling, falling}
	case photometric == palette:
		table := l.integers(tagColorMap)
		if len(table) != 3*len(linear) {
			return nil, cmp.Or(l.err, errors.New("the palette is missing or has the wrong size"))
		}
		shades := paletteShades(table)
		p.shades = [3][]uint8{shades, shades[len(linear):], shades[2*len(linear):]}
	default:
		return nil, fmt.Errorf("photometric interpretation %d with %d bands is not supported: convert the file to RGB", photometric, l.bands)
	}
	if alpha, premultiplied := l.alphaBand(reader.wanted[2] + 1); alpha > 0 {
		reader.wanted = append(reader.wanted, alpha)
		p.opacity, p.premultiplied = linear, premultiplied
	}
	s.Read = reader.read
	err := cmp.Or(l.applyMask(s, 0), l.place(s))
	return s, cmp.Or(l.err, err)
}

// paletteShades also takes a table of bytes, which some writers store in place of 16 bits.
func paletteShades(table []uint64) []uint8 {
	shift := 8
	if slices.Max(table) < 256 {
		shift = 0
	}
	shades := make([]uint8, len(table))
	for i, v := range table {
		shades[i] = uint8(v >> shift)
	}
	return shades
}

// ramp spreads the values of so many bits over a byte.
func ramp(bits int) []uint8 {
	shades := make([]uint8, 1<<bits)
	top := len(shades) - 1
	for i := range shades {
		shades[i] = uint8((i*255 + top/2) / top)
	}
	return shades
}

// alphaBand returns the first band from one on that holds opacity, or 0.
func (l *Layout) alphaBand(from int) (index int, premultiplied bool) {
	const associated, unassociated = 1, 2
	extra := l.integers(tagExtraSamples)
	for i, meaning := range extra {
		if index = l.bands - len(extra) + i; index >= from && (meaning == associated || meaning == unassociated) {
			return index, meaning == associated
		}
	}
	return 0, false
}

func (p *painter) paint(row []band, into []raster.Pixel) {
	for i := range into {
		r, g, b := row[0].at(i), row[1].at(i), row[2].at(i)
		c := color.NRGBA{p.shades[0][r], p.shades[1][g], p.shades[2][b], 255}
		if r == g && g == b && float64(r) == p.noData {
			c.A = 0
		} else if p.opacity != nil {
			c.A = p.opacity[row[3].at(i)]
		}
		if p.premultiplied && c.A < 255 {
			c = color.NRGBAModel.Convert(color.RGBA{min(c.R, c.A), min(c.G, c.A), min(c.B, c.A), c.A}).(color.NRGBA)
		}
		into[i] = raster.FromColor(c)
	}
}

// findMask returns the image that says which pixels hold data, or nil. JPEG
// compression leaves no other way to say so.
func (l *Layout) findMask() (*Layout, error) {
	const fullSizeMask, mostImages = 4, 64
	d := l.directory
	for i := 0; i < mostImages && d.next != 0; i++ {
		var err error
		if d, err = d.following(); err != nil {
			return nil, err
		}
		if d.integer(tagSubfileType, 0) == fullSizeMask && image.Pt(d.integer(tagWidth, 0), d.integer(tagHeight, 0)) == l.size {
			return readLayout(d)
		}
	}
	return nil, nil
}

// applyMask makes a source give the pixel hidden where the file's mask is zero.
func (l *Layout) applyMask(s *raster.Source, hidden raster.Pixel) error {
	mask, err := l.findMask()
	if err != nil {
		return fmt.Errorf("a mask or overview: %w", err)
	}
	if mask == nil {
		return nil
	}
	reader := &rowReader{Layout: mask, wanted: []int{0}, convert: func(row []band, into []raster.Pixel) {
		for i := range into {
			into[i] = raster.Pixel(row[0].at(i))
		}
	}}
	read := s.Read
	var shown []raster.Pixel
	s.Read = func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		shown = slices.Grow(shown[:0], len(into))[:len(into)]
		if err := reader.read(ctx, window, shown); err != nil {
			return fmt.Errorf("the mask: %w", err)
		}
		err := read(ctx, window, into)
		for i := range into {
			if shown[i] == 0 {
				into[i] = hidden
			}
		}
		return err
	}
	return nil
}
