package dem

import (
	"context"
	"image"
	"image/color"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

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
