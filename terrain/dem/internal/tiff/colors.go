package tiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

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

// HasWhite reports whether the samples are unsigned and of up to 16 bits, so that the largest can stand for white.
func (l *Layout) HasWhite() bool { return l.format == formatUnsigned && l.bits <= 16 }

// white is the sample that is white or opaque, unless a stretch says otherwise.
func (l *Layout) white() float64 {
	switch {
	case l.HasWhite():
		return float64(int(1)<<l.bits - 1)
	case l.bits == 16 && l.format == formatSigned:
		return math.MaxInt16
	}
	return 255
}

// painter makes colours of samples.
type painter struct {
	// shades has a byte for each sample's value, in each of the three bands read, unless they are stretched.
	shades [3][]uint8
	// stretches returns that of the colours, and that of a fourth band, which is opacity.
	stretches               func() (*raster.Stretch, *raster.Stretch)
	inverted, premultiplied bool
	noData                  float64
}

// Colors returns the image as colours.
func (f *File) Colors() (*raster.Source, error) {
	s, p := &raster.Source{Scale: raster.Unscaled}, &painter{}
	r := recipe{wanted: []int{0, 0, 0}, convert: p.paintStretched}
	p.noData, r.blank = f.noData()
	photometric := f.integer(tagPhotometric, blackIsZero)
	switch {
	case f.bands >= 3 && (photometric == rgb || photometric == blackIsZero || photometric == yCbCr && f.compression == jpegCoded && f.planes == 1):
		r.wanted = f.colorBands(s)
	case photometric == blackIsZero || photometric == whiteIsZero:
		p.inverted = photometric == whiteIsZero
	case photometric == palette:
		table := f.integers(tagColorMap)
		if !f.HasWhite() || len(table) != 3<<f.bits {
			return nil, cmp.Or(f.err, errors.New("the palette is missing or has the wrong size"))
		}
		shades := paletteShades(table)
		p.shades, r.convert = [3][]uint8{shades, shades[1<<f.bits:], shades[2<<f.bits:]}, p.paintFromTables
	default:
		return nil, fmt.Errorf("photometric interpretation %d with %d bands is not supported: convert the file to RGB", photometric, f.bands)
	}
	if alpha, premultiplied := f.alphaBand(r.wanted); alpha > 0 {
		r.wanted, p.premultiplied = append(r.wanted, alpha), premultiplied
	}
	linear := sync.OnceValue(func() *raster.Stretch { return raster.Linear(f.white()) })
	p.stretches = sync.OnceValues(func() (colors, opacity *raster.Stretch) {
		if s.Stretch != nil && s.Stretch.Opaque != 0 {
			return s.Stretch, raster.Linear(s.Stretch.Opaque)
		}
		return cmp.Or(s.Stretch, linear()), linear()
	})
	_, profiled := f.fields[tagICCProfile] // A colour profile says that the samples are meant to be looked at.
	switch {
	case photometric == palette:
	case f.HasWhite() && f.bits <= 8:
		p.tabulate(linear())
		r.convert = p.paintFromTables
	case !profiled || !f.HasWhite():
		plain := *p
		plain.stretches = func() (colors, opacity *raster.Stretch) { return linear(), linear() }
		s.Survey = func(ctx context.Context, into *raster.Survey) error { return f.survey(ctx, r, &plain, into) }
	}
	return f.source(s, r)
}

// colorBands returns those that GDAL's metadata call red, green and blue, or else the first three.
func (l *Layout) colorBands(s *raster.Source) []int {
	items, _ := l.metadata() // Without them the bands still show.
	for _, role := range []string{"colorinterp", "description"} {
		named := []int{-1, -1, -1}
		for _, item := range items {
			band, err := strconv.Atoi(item.Sample)
			which := slices.Index([]string{"red", "green", "blue"}, strings.ToLower(strings.TrimSpace(item.Value)))
			if item.Role == role && which >= 0 && err == nil && band < l.bands {
				named[which] = band
			}
		}
		if slices.Min(named) >= 0 {
			if !slices.Equal(named, []int{0, 1, 2}) {
				s.Choices = fmt.Sprint(" bands ", named)
			}
			return named
		}
	}
	if l.bands > 4 {
		s.Warn("it does not say which of its %d bands are red, green and blue, so the first three are taken", l.bands)
	}
	return []int{0, 1, 2}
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

// alphaBand returns the first band that holds opacity and is not taken, or 0.
func (l *Layout) alphaBand(taken []int) (index int, premultiplied bool) {
	const associated, unassociated = 1, 2
	extra := l.integers(tagExtraSamples)
	for i, meaning := range extra {
		if index = l.bands - len(extra) + i; index > 0 && !slices.Contains(taken, index) && (meaning == associated || meaning == unassociated) {
			return index, meaning == associated
		}
	}
	return 0, false
}

// tabulate sets the shades for samples of a byte or less.
func (p *painter) tabulate(linear *raster.Stretch) {
	shades := make([]uint8, 256)
	for i := range shades {
		shades[i] = linear.Shade(float64(i)) ^ p.flip()
	}
	p.shades = [3][]uint8{shades, shades, shades}
}

func (p *painter) flip() uint8 {
	if p.inverted {
		return 255
	}
	return 0
}

func (p *painter) paintFromTables(r *rowReader, into []raster.Pixel) {
	reds, greens, blues := r.row[0], r.row[1], r.row[2]
	for i := range into {
		red, green, blue := reds.at(i), greens.at(i), blues.at(i)
		into[i] = raster.FromColor(color.NRGBA{p.shades[0][red], p.shades[1][green], p.shades[2][blue], 255})
		if float64(red) == p.noData && red == green && green == blue {
			into[i] = 0
		}
	}
	p.fade(r, into)
}

func (p *painter) paintStretched(r *rowReader, into []raster.Pixel) {
	stretch, _ := p.stretches()
	reds, greens, blues, flip := r.values(0, len(into)), r.values(1, len(into)), r.values(2, len(into)), p.flip()
	for i := range into {
		red, green, blue := reds[i], greens[i], blues[i]
		into[i] = raster.FromColor(color.NRGBA{stretch.Shade(red) ^ flip, stretch.Shade(green) ^ flip, stretch.Shade(blue) ^ flip, 255})
		if red == p.noData && green == p.noData && blue == p.noData || math.IsNaN(red) && math.IsNaN(green) && math.IsNaN(blue) {
			into[i] = 0
		}
	}
	p.fade(r, into)
}

// fade gives opaque pixels the alpha of the fourth band, if there is one.
func (p *painter) fade(r *rowReader, pixels []raster.Pixel) {
	if len(r.row) < 4 {
		return
	}
	_, opacity := p.stretches()
	for i, alpha := range r.values(3, len(pixels)) {
		c := pixels[i].Color()
		if c.A &= opacity.Shade(alpha); p.premultiplied && c.A < 255 {
			c = color.NRGBAModel.Convert(color.RGBA{min(c.R, c.A), min(c.G, c.A), min(c.B, c.A), c.A}).(color.NRGBA)
		}
		pixels[i] = raster.FromColor(c)
	}
}
