package sensor

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/klauspost/compress/zlib"
)

// The tags of a TIFF's directory, in the order that it must have them.
const (
	tagWidth, tagHeight, tagBits, tagCompression, tagPhotometric = 256, 257, 258, 259, 262
	tagOffsets, tagSamples, tagRows, tagCounts, tagFormat        = 273, 277, 278, 279, 339
	tagNoData                                                    = 42113
)

type tiffEntry struct {
	Tag, Type    uint16
	Count, Value uint32
}

// encodeTIFF writes floats in deflated strips. It uses no predictor, which some readers lack.
func encodeTIFF(w io.Writer, values []float32, width int) error {
	const (
		text, short, long           = 2, 3, 4
		deflate, blackIsZero, float = 8, 1, 3
		headerBytes, stripValues    = 8, 1 << 16
	)
	rows := max(stripValues/width, 1)
	var offsets, counts []uint32
	var body bytes.Buffer
	packer, err := zlib.NewWriterLevel(&body, zlib.BestSpeed)
	for strip := range slices.Chunk(values, rows*width) {
		start := body.Len()
		packer.Reset(&body)
		_, failure := packer.Write(arrays.Cast[byte](strip))
		err = errors.Join(err, failure, packer.Close())
		offsets, counts = append(offsets, uint32(headerBytes+start)), append(counts, uint32(body.Len()-start))
	}
	body.Write(make([]byte, body.Len()%2))
	list := func(tag uint16, items []uint32) tiffEntry {
		if len(items) == 1 {
			return tiffEntry{tag, long, 1, items[0]}
		}
		defer body.Write(arrays.Cast[byte](items))
		return tiffEntry{tag, long, uint32(len(items)), uint32(headerBytes + body.Len())}
	}
	entries := []tiffEntry{
		{tagWidth, long, 1, uint32(width)}, {tagHeight, long, 1, uint32(len(values) / width)}, {tagBits, short, 1, 32},
		{tagCompression, short, 1, deflate}, {tagPhotometric, short, 1, blackIsZero}, list(tagOffsets, offsets), {tagSamples, short, 1, 1},
		{tagRows, long, 1, uint32(rows)}, list(tagCounts, counts), {tagFormat, short, 1, float}, {tagNoData, text, 2, '0'},
	}
	if uint64(body.Len()) > math.MaxUint32-1024 {
		return errors.New("a TIFF holds at most 4 GiB")
	}
	for _, part := range []any{[]byte("II*\x00"), uint32(headerBytes + body.Len()), body.Bytes(), uint16(len(entries)), entries, uint32(0)} {
		err = errors.Join(err, binary.Write(w, binary.LittleEndian, part))
	}
	return err
}
