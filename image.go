package diorama

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/diorama3d/diorama/internal/outfile"
)

// SavePNG writes an image to a file, which is replaced whole or not at all, and keeps its
// mode. A symbolic link is followed.
func SavePNG(path string, img image.Image) error {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, img)
	if err == nil {
		err = outfile.Write(path, encoded.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}
