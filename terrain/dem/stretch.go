package dem

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// settleStretch chooses how imagery of more than 8 bits is shown.
func (in *input) settleStretch(ctx context.Context) error {
	if in.stamp += in.Choices; in.Survey == nil {
		return nil
	}
	var survey raster.Survey
	if err := in.Survey(ctx, &survey); err != nil {
		return err
	}
	if in.Stretch = survey.Stretch(); in.Stretch != nil {
		in.stamp += fmt.Sprint(" stretched ", in.Stretch)
		in.Warn("its samples are stretched so that they show, %v", in.Stretch)
	}
	return nil
}

// survey takes a few of a folder's tiles, so that they can all share one stretch.
func (m *mosaic) survey(ctx context.Context, into *raster.Survey) error {
	const mostTiles = 16
	paths := slices.Sorted(maps.Values(m.paths))
	count := min(len(paths), mostTiles)
	for i := range count {
		path := paths[(2*i+1)*len(paths)/(2*count)]
		in, err := m.openTile(path)
		if err != nil {
			return err
		}
		if in.Survey != nil {
			err = in.Survey(ctx, into)
		}
		if in.close(); err != nil {
			return named(tileName(path), err)
		}
	}
	return nil
}

// survey takes pixels from all over a PNG of 16 bits.
func (p *picture) survey(_ context.Context, into *raster.Survey) error {
	decoded, err := p.decoded()
	if err != nil {
		return err
	}
	into.MayBePhotograph = true
	size := decoded.Bounds().Size()
	// An odd step does not fall in with patterns of even sizes.
	for i, step := 0, size.X*size.Y/raster.SurveyPixels|1; i < size.X*size.Y; i += step {
		if c := deepColorAt(decoded, image.Pt(i%size.X, i/size.X)); c.A != 0 {
			into.Add([3]float64{float64(c.R), float64(c.G), float64(c.B)}, 0)
		}
	}
	return nil
}
