package dem

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Elevation is a grid of heights in metres, with its voids filled. It is safe for concurrent use.
type Elevation struct{ layer }

// Summary describes the heights that a file has, in metres.
type Summary struct {
	Min, Max, Mean float64
	// Voids counts the pixels that are nodata, which the other figures leave out.
	Voids int64
}

// Open reads an elevation file or a z/x/y folder. The first call for a large one takes
// as long as reading all of it, unless [OverviewsAlways] allows less; if it is cancelled or
// killed, the next goes on from there.
func Open(ctx context.Context, path string, options *Options) (*Elevation, error) {
	l, err := openLayer(ctx, path, pyramid.Heights, options)
	if err != nil {
		return nil, named(path, err)
	}
	e := &Elevation{l}
	const lowest, highest = -12_000, 25_000 // The Mariana Trench and Olympus Mons fit.
	usualNoData := []float64{-9999, -32767, -32768, -99999}
	switch s := e.Summary(); {
	case e.depths && slices.Contains(usualNoData, -s.Max):
		e.warnings = append(e.warnings, fmt.Sprintf("its least depth, %g m, looks like a nodata value that the file does not declare", -s.Max))
	case e.depths && s.Mean > 0:
		e.warnings = append(e.warnings, "its system counts depths, which are mostly negative and so lie above the water; if they are heights, give the encoding gray16")
	case slices.Contains(usualNoData, s.Min):
		e.warnings = append(e.warnings, fmt.Sprintf("its lowest height, %g m, looks like a nodata value that the file does not declare", s.Min))
	case s.Min < lowest || s.Max > highest:
		e.warnings = append(e.warnings, fmt.Sprintf("its heights run from %.0f to %.0f m, so the encoding or the nodata value may be wrong", s.Min, s.Max))
	}
	return e, nil
}

// Read fills into with a window's heights, row by row. The window is in the level's
// pixels and lies inside Grid().Level(level). A level is the box mean of the one before,
// and those past the one with a single pixel repeat it. A height does not depend on the
// window that it is read in. Windows aligned to 128 pixels are the cheapest.
func (e *Elevation) Read(ctx context.Context, level int, window image.Rectangle, into []float32) error {
	return named(e.path, pyramid.Read(ctx, e.pyramid, level, window, into, func(to []float32, from []raster.Pixel) {
		for i, pixel := range from {
			to[i] = pixel.Height()
		}
	}))
}

// Range returns bounds that hold every height in a window of level 0, filled ones too.
// They may be those of a somewhat larger window. What lies outside the grid counts as
// the nearest edge. Range reads no file and does not allocate.
func (e *Elevation) Range(window image.Rectangle) (lo, hi float32) { return e.pyramid.Range(window) }

// Summary returns figures that were gathered on opening.
func (e *Elevation) Summary() Summary {
	t := e.pyramid.Totals()
	return Summary{Min: float64(t.Min), Max: float64(t.Max), Mean: t.Sum / float64(t.Count), Voids: t.Voids}
}

// Imagery is a grid of sRGB colours, transparent where there are no data. It is safe for
// concurrent use.
type Imagery struct{ layer }

// OpenImagery reads a picture or a z/x/y folder, as [Open] reads heights.
func OpenImagery(ctx context.Context, path string, options *Options) (*Imagery, error) {
	l, err := openLayer(ctx, path, pyramid.Colors, options)
	if err != nil {
		return nil, named(path, err)
	}
	return &Imagery{l}, nil
}

// Read is like [Elevation.Read]. Its means are taken in linear light, weighted by opacity.
func (m *Imagery) Read(ctx context.Context, level int, window image.Rectangle, into []color.NRGBA) error {
	return named(m.path, pyramid.Read(ctx, m.pyramid, level, window, into, func(to []color.NRGBA, from []raster.Pixel) {
		for i, pixel := range from {
			to[i] = pixel.Color()
		}
	}))
}
