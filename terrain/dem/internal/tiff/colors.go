package tiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// Colors returns the image as colours.
func (f *File) Colors() (*raster.Source, error) {
	s, p := &raster.Source{Scale: raster.Unscaled}, &painter{}
	r := recipe{wanted: []int{0, 0, 0}, convert: p.paint}
	var shades []uint8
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
		shades = paletteShades(table)
	default:
		return nil, fmt.Errorf("photometric interpretation %d with %d bands is not supported: convert the file to RGB", photometric, f.bands)
	}
	if alpha, premultiplied := f.alphaBand(r.wanted); alpha > 0 {
		r.wanted, p.premultiplied = append(r.wanted, alpha), premultiplied
	}
	p.look = sync.OnceValue(func() look { return f.lookOf(s.Stretch, shades, p.flip()) })
	// A colour profile says that the samples are meant to be looked at.
	if _, profiled := f.fields[tagICCProfile]; shades == nil && (!f.HasWhite() || f.bits > 8 && !profiled) {
		s.Survey = func(ctx context.Context, into *raster.Survey) error { return f.survey(ctx, r, *p, into) }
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
