package dem

import (
	"context"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Overviews says when a large tiled TIFF, such as a cloud-optimized one, is read as it is needed,
// with no pyramid. Levels 0 and 1 then come from the image itself, and the rest are means of
// its overviews, if spot checks find that those match it. The file stays open until Close.
type Overviews int

const (
	// OverviewsForImagery leaves heights to a pyramid, so that all that is said of them is exact.
	OverviewsForImagery Overviews = iota
	// OverviewsAlways is for looking at heights soon. [Elevation.Summary] and [Elevation.Range]
	// are then estimates from a coarse level, which miss narrow peaks, pits and voids.
	OverviewsAlways
	// OverviewsNever reads the whole file.
	OverviewsNever
)

// open returns nil if the whole source is to be read. That also finds any fault in the image itself.
func (o Overviews) open(ctx context.Context, s *raster.Source, kind pyramid.Kind, memoryPixels int64) *pyramid.Pyramid {
	if o != OverviewsAlways && (o != OverviewsForImagery || kind != pyramid.Colors) {
		return nil
	}
	p, err := pyramid.OnDemand(ctx, s, kind, memoryPixels)
	if err != nil {
		s.Warn("its overviews are not used: %v", err)
	}
	return p
}
