package tiff

import (
	"bytes"
	"fmt"
	"image"
	"io"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/lerc"
)

type lercDecoder interface {
	// decode returns the rows of a block, which has at least a size.
	decode(blobs io.Reader, least image.Point) (io.Reader, error)
}

var lercDecoders = map[sampleType]func(*Layout) lercDecoder{
	{formatSigned, 8}: newLERC[int8], {formatSigned, 16}: newLERC[int16], {formatSigned, 32}: newLERC[int32],
	{formatUnsigned, 8}: newLERC[uint8], {formatUnsigned, 16}: newLERC[uint16], {formatUnsigned, 32}: newLERC[uint32],
	{formatFloat, 32}: newLERC[float32], {formatFloat, 64}: newLERC[float64],
}

func (l *Layout) checkLERC() error {
	wrappings, wrapping := []int{uncompressed, deflated, zstdCoded}, uint64(0)
	if parameters := l.integers(tagLERCParameters); len(parameters) >= 2 {
		wrapping = parameters[1]
	}
	switch {
	case lercDecoders[l.sampleType] == nil:
		return fmt.Errorf("LERC cannot hold samples of %d bits in sample format %d", l.bits, l.format)
	case wrapping >= uint64(len(wrappings)):
		return fmt.Errorf("LERC's added compression %d is not supported, only deflate and ZSTD", wrapping)
	}
	l.lercWrapping = wrappings[wrapping]
	return nil
}

// lercBlock reads a block's blobs. There is one for all its bands, or one for each if their
// NaNs differ. An alpha band that is only ever clear or opaque is left to the mask.
type lercBlock[T lerc.Number] struct {
	*Layout
	blob   lerc.Raster[T]
	packed bytes.Buffer
	merged []T
}

func newLERC[T lerc.Number](l *Layout) lercDecoder { return &lercBlock[T]{Layout: l} }

func (b *lercBlock[T]) decode(blobs io.Reader, least image.Point) (io.Reader, error) {
	// No blob is much larger than its values, so this stops only a hostile stream.
	const headBytes = 4096
	b.packed.Reset()
	if _, err := b.packed.ReadFrom(io.LimitReader(blobs, 2*int64(b.rowBytes())*int64(b.block.Y)+headBytes*int64(b.stride()))); err != nil {
		return nil, err
	}
	data, bands := b.packed.Bytes(), b.stride()
	b.blob.Valid = b.blob.Valid[:0]
	for band := 0; band < bands; {
		if len(data) == 0 && band > 0 && band == bands-1 && b.bits == 8 {
			b.alphaFromMask()
			break
		}
		shape, err := lerc.ShapeOf(data)
		if err != nil {
			return nil, err
		}
		if shape.Width != least.X || shape.Height < least.Y || shape.Height > b.block.Y || shape.Depth > bands-band {
			return nil, fmt.Errorf("its LERC blob has another size: %d × %d pixels of %d bands", shape.Width, shape.Height, shape.Depth)
		}
		if data, err = b.blob.Decode(data); err != nil {
			return nil, err
		}
		if shape.Depth < bands {
			b.merge(band, shape.Depth, least.X*least.Y)
		}
		band += shape.Depth
	}
	values := b.blob.Values
	if b.blob.Depth < bands {
		values = b.merged
	}
	// In a big-endian file, the bytes of each value were swapped before it was coded.
	return bytes.NewReader(arrays.Cast[byte](values)), nil
}

// merge puts the blob's values among the other bands'.
func (b *lercBlock[T]) merge(first, depth, pixels int) {
	bands := b.stride()
	b.merged = arrays.Resized(b.merged, pixels*bands)
	for band := range depth {
		for i := range pixels {
			b.merged[i*bands+first+band] = b.blob.Values[i*depth+band]
		}
	}
}

func (b *lercBlock[T]) alphaFromMask() {
	bands, opaque := b.stride(), uint8(255)
	for i := range len(b.merged) / bands {
		b.merged[i*bands+bands-1] = T(opaque)
		if len(b.blob.Valid) > 0 && !b.blob.Valid[i] {
			b.merged[i*bands+bands-1] = 0
		}
	}
}
