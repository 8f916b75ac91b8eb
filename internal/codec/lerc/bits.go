package lerc

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// slack lets eight bytes be loaded from any place in the data.
const slack = 8

// inReadingOrder copies little-endian words whose highest bits come first, so that their bytes are in that order too.
func inReadingOrder(room, words []byte) []byte {
	room = append(room[:0], words...)
	rest := room
	for ; len(rest) >= 4; rest = rest[4:] {
		binary.BigEndian.PutUint32(rest, binary.LittleEndian.Uint32(rest))
	}
	slices.Reverse(rest)
	return append(room, make([]byte, slack)...)
}

// peek returns at least 57 bits from a place on, the first as the highest.
func peek(data []byte, bit uint) uint64 { return binary.BigEndian.Uint64(data[bit>>3:]) << (bit & 7) }

// unpacker reads lists of numbers that have the same few bits each.
type unpacker struct {
	// highFirst is the order of the bits before version 3.
	highFirst bool
	room      []byte
	list      []uint32
	table     [256]uint32
}

// read returns a list of a given length. It is coded as it is, or as a table and indices into that.
func (u *unpacker) read(r *reader, length int) []uint32 {
	const widthBits, hasTable = 0x1f, 0x20
	head := r.byte()
	if stated := r.unsigned([...]int{4, 2, 1, 0}[head>>6]); stated != uint64(length) {
		r.fail("a list has %d numbers, and must have %d", stated, length)
	}
	u.list = arrays.Resized(u.list, length)
	if head&hasTable == 0 {
		u.unpack(r, u.list, uint(head&widthBits))
		return u.list
	}
	size := max(r.byte(), 1) // The first entry is always zero, and is not stored.
	u.unpack(r, u.table[1:size], uint(head&widthBits))
	u.unpack(r, u.list, uint(bits.Len8(size-1)))
	for i, index := range u.list {
		if index >= uint32(size) {
			r.fail("a table of %d numbers has no entry %d", size, index)
			break
		}
		u.list[i] = u.table[index]
	}
	return u.list
}

func (u *unpacker) unpack(r *reader, into []uint32, width uint) {
	data := r.take((len(into)*int(width) + 7) / 8)
	switch {
	case len(data) == 0:
		clear(into)
	case u.highFirst:
		u.room = inReadingOrder(u.room, data)
		for i := range into {
			into[i] = uint32(peek(u.room, uint(i)*width) >> (64 - width))
		}
	default:
		if cap(data) < len(data)+slack {
			u.room = append(append(u.room[:0], data...), make([]byte, slack)...)
			data = u.room
		}
		unpackLowFirst(into, data, width)
	}
}

// unpackLowFirst loads bytes past the end of data, which must have the capacity, and ignores them.
func unpackLowFirst(into []uint32, data []byte, width uint) {
	mask, bit := uint32(1)<<width-1, uint(0)
	load := func() uint64 { return binary.LittleEndian.Uint64(data[bit>>3:bit>>3+8]) >> (bit & 7) }
	for ; len(into) >= 4 && width <= 14; into, bit = into[4:], bit+4*width {
		four := load()
		into[0], into[1], into[2], into[3] = uint32(four)&mask, uint32(four>>width)&mask, uint32(four>>(2*width))&mask, uint32(four>>(3*width))&mask
	}
	for i := range into {
		into[i] = uint32(load()) & mask
		bit += width
	}
}
