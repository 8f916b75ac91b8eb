package ktx2

import (
	"context"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Decode returns one of the file's levels. Colour and alpha that the format lacks are 0 and 255.
// If the file is deep and there is a curve, that takes all that does not end up as alpha.
func (f *File) Decode(ctx context.Context, level int, curve Curve) (*image.NRGBA, error) {
	c := canvas{size: f.Size(level), blocks: f.blocks(level), side: f.format.side}
	var err error
	if f.scheme == basisLZ {
		book, bookErr := f.codebook()
		if bookErr != nil {
			return nil, bookErr
		}
		err = etc1sRows(book, f.levels[level], c.blocks.X).fill(ctx, &c)
	} else {
		err = f.fillFromBytes(ctx, &c, level, curve)
	}
	if err != nil {
		return nil, fmt.Errorf("level %d: %w", level, err)
	}
	return &image.NRGBA{Pix: arrays.Cast[byte](c.texels), Stride: 4 * c.size.X, Rect: image.Rectangle{Max: c.size}}, nil
}

// Memory returns the most bytes that decoding all levels from one on takes, but for a few rows.
func (f *File) Memory(first int) (bytes int64) {
	for level := first; level < f.Levels(); level++ {
		size := f.Size(level)
		bytes += 4 * int64(size.X) * int64(size.Y)
	}
	if f.scheme == zstandard {
		bytes += int64(min(f.expandedBytes(first), maxWindow))
	}
	return bytes
}

func (f *File) fillFromBytes(ctx context.Context, c *canvas, level int, curve Curve) error {
	r, done, err := f.scheme.expand(f.levels[level].data, f.expandedBytes(level))
	defer done()
	if err != nil {
		return err
	}
	curves := [4]Curve{inProportion, inProportion, inProportion, inProportion}
	for i, name := range "rgb" {
		if f.Deep && curve != nil && !strings.HasSuffix(f.Swizzle, string(name)) {
			curves[i] = curve
		}
	}
	err = rows[byte]{
		length: c.blocks.X * f.format.blockBytes,
		read: func(row []byte) error {
			_, err := io.ReadFull(r, row)
			return streamError(err)
		},
		paint: func(texels []uint32, row []byte) error { return f.format.paint(texels, row, &curves) },
	}.fill(ctx, c)
	if err != nil {
		return err
	}
	return expectEnd(r)
}
