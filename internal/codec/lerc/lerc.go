// Package lerc decodes Esri's Limited Error Raster Compression: Lerc2, versions 2 to 6.
package lerc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// MaxBytes limits the values of a blob. A constant one of any size takes under 100 bytes.
const MaxBytes = 256 << 20

// Number is a type of value that a blob can hold.
type Number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | float32 | float64
}

// Shape is a raster's size. Depth is the number of values in a pixel.
type Shape struct{ Width, Height, Depth int }

func (s Shape) pixels() int { return s.Width * s.Height }

// ShapeOf returns that of the blob at the start of data, without decoding it.
func ShapeOf(data []byte) (Shape, error) {
	h, err := readHeader(&reader{data: data})
	return h.Shape, err
}

// Raster is a decoded blob. It keeps its memory from one to the next.
type Raster[T Number] struct {
	// Values has each pixel's in turn, row by row. A pixel that is not valid has NaNs, or zeros.
	Values []T
	// Valid has an entry for each pixel, or none if all are valid. A blob that follows
	// another may share its mask, and looks for it here.
	Valid []bool

	header
	reader
	// tops has the largest value at each depth.
	tops     []T
	unpacker unpacker
	huffman  huffman
	symbols  []byte
	words    []uint64
}

// The ways in which a blob's values may be coded.
const (
	inBlocks = iota
	huffmanOfSteps
	huffmanOfValues
	inBytePlanes
)

// Decode reads the blob at the start of data, whose values must be of type T, and returns what follows it.
func (r *Raster[T]) Decode(data []byte) (rest []byte, err error) {
	r.reader = reader{data: data}
	if r.header, err = readHeader(&r.reader); err != nil {
		return nil, err
	}
	if want := kindOf[T](); r.kind != want {
		return nil, fmt.Errorf("LERC: the values are %v, and must be %v", r.kind, want)
	}
	r.data = data[:r.size]
	if r.version >= 3 && fletcher32(r.data[checksumEnd:]) != r.checksum {
		return nil, errors.New("LERC: the checksum is wrong")
	}
	if r.readMask(); r.err == nil {
		r.Values = arrays.Resized(r.Values, r.pixels()*r.Depth)
		r.readValues()
	}
	if r.err != nil {
		return nil, r.err
	}
	r.markMissing()
	return data[r.size:], nil
}

func (r *Raster[T]) isValid(pixel int) bool { return len(r.Valid) == 0 || r.Valid[pixel] }

func (r *Raster[T]) readValues() {
	lows := slices.Repeat([]T{T(r.low)}, r.Depth)
	r.tops = slices.Repeat([]T{T(r.high)}, r.Depth)
	if r.version >= 4 && r.validCount > 0 && r.low != r.high {
		r.readPlain(lows)
		r.readPlain(r.tops)
	}
	switch {
	case r.validCount == 0 || slices.Equal(lows, r.tops):
		for n := copy(r.Values, lows); n < len(r.Values); {
			n += copy(r.Values[n:], r.Values[:n])
		}
	case r.byte() != 0:
		r.readPlain(r.Values[:r.validCount*r.Depth])
		r.spread()
	default:
		r.readCoded()
	}
}

func (r *Raster[T]) readCoded() {
	ofBytes, ofFloats := r.kind <= kindUint8 && r.maxError == 0.5, r.kind >= kindFloat32 && r.maxError == 0 && r.version >= 6
	coding := byte(inBlocks)
	if ofBytes || ofFloats {
		coding = r.byte()
	}
	switch {
	case coding == inBlocks:
		r.readBlocks()
	case ofBytes && coding <= huffmanOfValues:
		r.readBytes(coding == huffmanOfSteps)
	case ofFloats && coding == inBytePlanes:
		r.readFloats()
	default:
		r.fail("%v values have no coding %d", r.kind, coding)
	}
}

func (r *Raster[T]) readPlain(into []T) {
	copy(arrays.Cast[byte](into), r.take(len(into)*r.kind.bytes()))
}

// spread moves the valid pixels from the start of the values to their places.
func (r *Raster[T]) spread() {
	from := r.validCount * r.Depth
	for pixel, valid := range slices.Backward(r.Valid) {
		for depth := r.Depth - 1; valid && depth >= 0; depth-- {
			from--
			r.Values[pixel*r.Depth+depth] = r.Values[from]
		}
	}
}

// markMissing blanks the pixels that are not valid, and gives the writer's nodata value back to the rest.
func (r *Raster[T]) markMissing() {
	if r.hasNoData {
		for i, v := range r.Values {
			if v == T(r.storedNoData) {
				r.Values[i] = T(r.noData)
			}
		}
	}
	var blank T
	if r.kind >= kindFloat32 {
		blank = T(math.NaN())
	}
	for pixel, valid := range r.Valid {
		for depth := 0; !valid && depth < r.Depth; depth++ {
			r.Values[pixel*r.Depth+depth] = blank
		}
	}
}

// readMask reads a bit for each pixel, the highest of a byte first.
func (r *Raster[T]) readMask() {
	switch size := r.int32(); {
	case r.validCount == r.pixels() && size == 0:
		r.Valid = r.Valid[:0]
		return
	case r.validCount == 0 && size == 0:
		r.Valid = arrays.Resized(r.Valid, r.pixels())
		clear(r.Valid)
		return
	case size != 0:
		r.symbols = arrays.Resized(r.symbols, (r.pixels()+7)/8)
		if r.within(size, func() { r.maskRuns(r.symbols) }); r.err != nil {
			return
		}
		r.Valid = arrays.Resized(r.Valid, r.pixels())
		for i := range r.Valid {
			r.Valid[i] = r.symbols[i>>3]<<(i&7) >= 0x80
		}
	}
	count := 0
	for _, valid := range r.Valid {
		if valid {
			count++
		}
	}
	if count != r.validCount || len(r.Valid) != r.pixels() {
		r.fail("the mask has %d valid pixels, and the header says %d", count, r.validCount)
	}
}

// maskRuns reads runs that begin with 16 bits: so many bytes follow, or if that is negative, one to repeat.
func (r *reader) maskRuns(into []byte) {
	for len(into) > 0 && r.err == nil {
		n := int(int16(r.unsigned(2)))
		into = r.run(into, max(n, -n), n < 0)
	}
}
