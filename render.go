package diorama

import (
	"cmp"
	"context"
	"errors"
	"image"
	"iter"
	"time"

	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/outfile"
)

// Render updates the scene by no time and returns its picture, as
// [Engine.Image] does, from an engine that lasts for this call. Nil options are
// the defaults.
func Render(ctx context.Context, scene *frontend.Scene, options *Options) (img *image.NRGBA, err error) {
	once := *cmp.Or(options, &Options{})
	once.SingleStill = true
	e, err := NewEngine(scene, &once)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if err := e.update(ctx, 0); err != nil {
		return nil, err
	}
	return e.Image(ctx)
}

// Image draws the scene as it is now, with every mesh loaded, and returns the
// picture, in sRGB unless the frame graph says otherwise. If the frame has problems,
// the picture comes with an error that joins them, each a [Problem].
// After a [Engine.Step], with no change since, it returns what that drew.
//
// A poster, which is larger than the GPU's limit or than 2²⁵ pixels, is drawn in
// tiles.
func (e *Engine) Image(ctx context.Context) (*image.NRGBA, error) {
	return e.Crop(ctx, image.Rectangle{Max: *e.size.Load()})
}

// Frames steps the scene count times by elapsed, and yields every picture in
// order. While the loop handles one, later ones are being drawn, so the scene is
// a few steps ahead of it. An error ends the loop; problems do not, and are logged.
func (e *Engine) Frames(ctx context.Context, count int, elapsed time.Duration) iter.Seq2[*image.NRGBA, error] {
	return func(yield func(*image.NRGBA, error) bool) {
		err := e.startReading(ctx)
		for stepped := 0; err == nil && (stepped < count || e.inFlight > 0); stepped++ {
			if stepped >= count {
				err = e.await(ctx, e.inFlight-1)
			} else if err = e.update(ctx, elapsed); err == nil {
				err = e.orderPicture(ctx)
			}
			for err == nil && len(e.pictures) > 0 {
				if !yield(e.nextPicture(), nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// orderPicture has the scene's picture added to those to hand out, now or later.
func (e *Engine) orderPicture(ctx context.Context) error {
	size := *e.size.Load()
	if poster, _ := e.isPoster(size); !poster {
		return e.draw(ctx, drawing{awaitLoads: true, read: true})
	}
	if err := e.Flush(ctx); err != nil {
		return err
	}
	earlier := e.pictures
	e.pictures = nil
	img, err := e.readTiles(ctx, image.Rectangle{Max: size}, false)
	e.pictures = earlier
	e.pictures = append(e.pictures, img)
	return err
}

// startReading drops the pictures that an abandoned call left under way.
func (e *Engine) startReading(ctx context.Context) error {
	if e.options.NoGPU && e.pipeline.remote == nil {
		return errNoGPU
	}
	err := e.Flush(ctx)
	e.pictures = nil
	return err
}

func (e *Engine) nextPicture() *image.NRGBA {
	picture := e.pictures[0]
	e.pictures[0], e.pictures = nil, e.pictures[1:]
	return picture
}

// SavePNG writes an image to a file, which is replaced whole or not at all, and keeps its
// mode. A symbolic link is followed.
func SavePNG(path string, img image.Image) error {
	return outfile.SavePNG(context.Background(), path, img)
}

// SaveJPEG is [SavePNG] for a JPEG of high quality. That has no transparency, so the image is laid over white.
func SaveJPEG(path string, img image.Image) error {
	return outfile.SaveJPEG(context.Background(), path, img)
}
