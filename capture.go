package diorama

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
)

// captureTiles answers the scene's captures whole, where the frame to come draws only part
// of the picture. It draws all of it for them, a tile at a time.
func (e *Engine) captureTiles(ctx context.Context, again bool) error {
	if err := e.Flush(ctx); err != nil {
		return err
	}
	requests, size := e.port.Captures, e.size.Load()
	e.port.Captures, e.stitched = nil, make([]arbiter.Capture, len(requests))
	for tile := range tilesOf(image.Rectangle{Max: *size}) {
		if err := cmp.Or(e.order(ctx, drawing{settle: true, partial: true, pieces: requests, crop: tile, again: again}, size), e.Flush(ctx)); err != nil {
			e.port.Captures = slices.Concat(requests, e.port.Captures)
			return err
		}
		again = true
	}
	e.callUser("feedback", func() { e.port.Receive(arbiter.Feedback{Captures: e.stitched}) })
	e.stitched = nil
	return e.err
}

// stitch adds a tile's pieces to the captures. One fails only if it fails in every tile.
func (e *Engine) stitch(pieces []arbiter.Capture) {
	for i, piece := range pieces {
		switch whole := &e.stitched[i]; {
		case piece.Image != nil:
			if whole.Image == nil {
				*whole = arbiter.Capture{Image: image.NewNRGBA(image.Rectangle{Max: piece.Whole})}
			}
			paste(whole.Image, piece.Corner, piece.Image)
		case whole.Image == nil:
			*whole = piece
		}
	}
}
