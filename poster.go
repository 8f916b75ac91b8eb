package diorama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
)

const (
	// largestSide and largestArea bound a picture with no window, in pixels.
	largestSide, largestArea = 1 << 17, 1 << 30
	// A picture of more than posterArea pixels is drawn in tiles of tileSide, to spare memory.
	posterArea, tileSide = 1 << 25, 2048
)

// Crop is like [Engine.Image] for part of the picture, in pixels from its top left.
// If the frame graph's targets are Croppable, it draws little more than that part.
func (e *Engine) Crop(ctx context.Context, part image.Rectangle) (*image.NRGBA, error) {
	if err := e.startReading(ctx); err != nil {
		return nil, err
	}
	size := e.size.Load()
	switch whole := (image.Rectangle{Max: *size}); {
	case whole.Empty():
		return nil, errors.New("the window is hidden, so there is no picture")
	case part.Empty() || !part.In(whole):
		return nil, fmt.Errorf("the crop %v is empty or outside the picture, %v", part, whole)
	}
	e.quiet = true
	defer func() { e.quiet = false }()
	e.callScene(ctx, size, e.ports.Scene.Listener.Refresh)
	img, err := e.readPart(ctx, part)
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, p := range e.problems {
		problems = append(problems, p)
	}
	return img, errors.Join(problems...)
}

// isPoster reports whether a picture of this size is drawn in tiles.
func (e *Engine) isPoster(size image.Point) (bool, error) {
	tooLarge := max(size.X, size.Y) > e.textureLimit()
	if !tooLarge && (size.X*size.Y <= posterArea || e.options.Surface != nil || e.pipeline.remote != nil) {
		return false, nil
	}
	_, err := e.ports.Scene.Plan.CropMargin()
	if err != nil && tooLarge {
		return false, fmt.Errorf("cannot draw %d×%d pixels: this GPU takes %d a side, and %w", size.X, size.Y, e.textureLimit(), err)
	}
	return err == nil, nil
}

// readPart reuses the picture that a Step has drawn, if nothing has changed since. If it must
// draw that moment again, it skips the compute steps, which the Step has already run.
func (e *Engine) readPart(ctx context.Context, part image.Rectangle) (*image.NRGBA, error) {
	again := e.stepped && e.stats.Frame == e.ports.Scene.Clock.Frame && !e.outdated()
	// What failed to load gets another try.
	if !again || e.unread == 0 || e.pipeline.remote != nil || len(e.problems) > 0 {
		return e.readTiles(ctx, part, again)
	}
	img, err := e.pipeline.renderer.ReadPicture(e.unread, part)
	if e.stepped = false; err != nil {
		e.err = fmt.Errorf("reading the picture: %w", err)
	}
	return img, e.err
}

// readTiles draws and returns a part of the picture, with no frame under way before or after.
// Again says that the last frame showed the same moment.
func (e *Engine) readTiles(ctx context.Context, part image.Rectangle, again bool) (*image.NRGBA, error) {
	poster, err := e.isPoster(*e.size.Load())
	if err != nil {
		return nil, err
	}
	if !poster {
		return e.read(ctx, drawing{crop: part, again: again})
	}
	img := image.NewNRGBA(image.Rectangle{Max: part.Size()})
	for _, tile := range tilesOf(part) {
		pixels, err := e.read(ctx, drawing{crop: tile, again: again || tile.Min != part.Min})
		if err != nil {
			return nil, err
		}
		paste(img, tile.Min.Sub(part.Min), pixels)
	}
	return img, nil
}

func tilesOf(part image.Rectangle) (tiles []image.Rectangle) {
	for y := part.Min.Y; y < part.Max.Y; y += tileSide {
		for x := part.Min.X; x < part.Max.X; x += tileSide {
			tiles = append(tiles, image.Rect(x, y, x+tileSide, y+tileSide).Intersect(part))
		}
	}
	return tiles
}

func paste(into *image.NRGBA, at image.Point, tile *image.NRGBA) {
	// Seen as RGBA, the bytes are copied as they are.
	draw.Draw((*image.RGBA)(into), tile.Rect.Add(at), (*image.RGBA)(tile), image.Point{}, draw.Src)
}

func (e *Engine) read(ctx context.Context, how drawing) (*image.NRGBA, error) {
	how.awaitLoads, how.read = true, true
	if err := e.draw(ctx, how); err != nil {
		return nil, err
	}
	if err := e.Flush(ctx); err != nil {
		return nil, err
	}
	if len(e.pictures) == 0 {
		return nil, errors.New("the picture was resized while it was being read")
	}
	return e.nextPicture(), nil
}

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
				*whole = arbiter.Capture{Image: image.NewNRGBA(image.Rectangle{Max: piece.Whole}), Whole: piece.Whole}
			}
			paste(whole.Image, piece.Corner, piece.Image)
			whole.Sensed = append(whole.Sensed, piece.Sensed...)
		case whole.Image == nil:
			*whole = piece
		}
	}
}
