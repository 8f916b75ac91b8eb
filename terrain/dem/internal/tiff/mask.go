package tiff

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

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
