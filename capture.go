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
	scene := &e.ports.Scene
	requests, size := slices.Clip(scene.Captures), e.size.Load()
	e.stitched = make([]arbiter.Capture, len(requests))
	for _, tile := range tilesOf(image.Rectangle{Max: *size}) {
		if err := cmp.Or(e.order(ctx, drawing{awaitLoads: true, partial: true, pieces: requests, crop: tile, again: again}, size), e.Flush(ctx)); err != nil {
			return err
		}
		again = true
	}
	scene.Captures = scene.Captures[len(requests):]
	e.callUser("feedback", func() { scene.Listener.Receive(arbiter.Feedback{Captures: e.stitched}) })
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
