package lerc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	magic = "Lerc2 "
	// checksumEnd is where the bytes that are summed begin.
	checksumEnd  = len(magic) + 8
	maxBlockSide = 32
)

// kind is a type of value, as the format numbers them.
type kind int

const (
	kindInt8 kind = iota
	kindUint8
	kindInt16
	kindUint16
	kindInt32
	kindUint32
	kindFloat32
	kindFloat64
)

func (k kind) bytes() int { return [...]int{1, 1, 2, 2, 4, 4, 4, 8}[k] }

func (k kind) String() string {
	return [...]string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"}[k]
}

func kindOf[T Number]() kind {
	return kind(slices.Index([]any{int8(0), uint8(0), int16(0), uint16(0), int32(0), uint32(0), float32(0), float64(0)}, any(T(0))))
}

type header struct {
	Shape
	version, size         int
	checksum              uint32
	kind                  kind
	validCount, blockSide int
	// maxError is half the step between the values of a block. low and high bound all values.
	maxError, low, high float64
	// A pixel that lacks only some of its values has storedNoData in place of the writer's noData.
	hasNoData            bool
	storedNoData, noData float64
}

func readHeader(r *reader) (h header, err error) {
	if start := r.take(len(magic)); r.err == nil && !bytes.Equal(start, []byte(magic)) {
		return h, fmt.Errorf("LERC: this is not Lerc2: it starts with %q", start)
	}
	if h.version = r.int32(); r.err == nil && (h.version < 2 || h.version > 6) {
		return h, fmt.Errorf("LERC: version %d is not supported, only 2 to 6", h.version)
	}
	if h.version >= 3 {
		h.checksum = uint32(r.unsigned(4))
	}
	h.Height, h.Width, h.Depth = r.int32(), r.int32(), 1
	if h.version >= 4 {
		h.Depth = r.int32()
	}
	h.validCount, h.blockSide, h.size, h.kind = r.int32(), r.int32(), r.int32(), kind(r.int32())
	if h.version >= 6 {
		r.take(4) // the number of blobs that follow
		h.hasNoData = r.byte() != 0
		r.take(3)
	}
	h.maxError, h.low, h.high = r.number(kindFloat64), r.number(kindFloat64), r.number(kindFloat64)
	if h.version >= 6 {
		h.storedNoData, h.noData = r.number(kindFloat64), r.number(kindFloat64)
	}
	if h.size > len(r.data) {
		r.take(h.size)
	}
	switch {
	case r.err != nil:
		return h, r.err
	case h.kind < 0 || h.kind > kindFloat64 || h.size < r.at || h.blockSide < 1 || h.blockSide > maxBlockSide || min(h.Width, h.Height, h.Depth) < 1:
		return h, errors.New("LERC: the header is damaged")
	case h.Depth > MaxBytes/h.kind.bytes()/h.Width/h.Height:
		return h, fmt.Errorf("LERC: %d × %d × %d values of %v are past the limit of %d MiB", h.Width, h.Height, h.Depth, h.kind, MaxBytes>>20)
	}
	return h, nil
}

// fletcher32 sums big-endian pairs of bytes. Its sums are not always fully reduced,
// so the result depends on folding them just where the format does.
func fletcher32(data []byte) uint32 {
	const pairsBetweenFolds = 359
	fold := func(sum uint32) uint32 { return sum&0xffff + sum>>16 }
	low, high := uint32(0xffff), uint32(0xffff)
	for part := range slices.Chunk(data[:len(data)&^1], 2*pairsBetweenFolds) {
		for ; len(part) >= 8; part = part[8:] {
			four := binary.BigEndian.Uint64(part)
			a := low + uint32(four>>48)
			b := a + uint32(uint16(four>>32))
			c := b + uint32(uint16(four>>16))
			low = c + uint32(uint16(four))
			high += a + b + c + low
		}
		for ; len(part) > 0; part = part[2:] {
			low += uint32(binary.BigEndian.Uint16(part))
			high += low
		}
		low, high = fold(low), fold(high)
	}
	if len(data)%2 == 1 {
		low += uint32(data[len(data)-1]) << 8
		high += low
	}
	return fold(high)<<16 | fold(low)
}
