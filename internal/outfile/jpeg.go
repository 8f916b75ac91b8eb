package outfile

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
)

// SaveJPEG is Save for an image, which it lays over white, as a page would.
func SaveJPEG(ctx context.Context, path string, img image.Image) error {
	const quality = 95
	return Save(ctx, path, func(w io.Writer) error {
		if img.Bounds().Empty() {
			return errors.New("the picture is empty")
		}
		flat := image.NewRGBA(img.Bounds())
		draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(flat, flat.Rect, img, flat.Rect.Min, draw.Over)
		return jpeg.Encode(w, flat, &jpeg.Options{Quality: quality})
	})
}
