package diorama

import (
	"context"
	"image"
	"image/png"
	"io"

	"github.com/diorama3d/diorama/internal/outfile"
)

// SavePNG writes an image to a file, which is replaced whole or not at all, and keeps its
// mode. A symbolic link is followed.
func SavePNG(path string, img image.Image) error {
	return outfile.Save(context.Background(), path, func(w io.Writer) error { return png.Encode(w, img) })
}
