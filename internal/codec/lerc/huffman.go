package lerc

import (
	"io"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// quickBits is the length of the codes that one look-up finds.
const quickBits = 11

// code has its bits at the top.
type code struct {
	bits           uint32
	length, symbol uint8
}

// huffman decodes bytes.
type huffman struct {
	// quick has a length of zero where no short code fits.
	quick [1 << quickBits]struct{ length, symbol uint8 }
	long  []code
	room  []byte
}

// readCodes reads the lengths of a range of symbols, which may wrap around, and then their codes.
func (h *huffman) readCodes(r *reader, u *unpacker) {
	version, symbols, first, end := r.int32(), r.int32(), r.int32(), r.int32()
	if version < 2 || symbols != 256 || first < 0 || first >= symbols || end <= first || end-first > symbols {
		r.fail("a Huffman table is damaged")
		return
	}
	lengths, total := u.read(r, end-first), 0
	if longest := slices.Max(lengths); longest > 32 {
		r.fail("a Huffman code has %d bits", longest)
		return
	}
	for _, length := range lengths {
		total += int(length)
	}
	if h.room = inReadingOrder(h.room, r.take((total+31)/32*4)); r.err != nil {
		return
	}
	clear(h.quick[:])
	h.long = h.long[:0]
	bit := uint(0)
	for i, length := range lengths {
		h.add(code{uint32(peek(h.room, bit) >> (64 - length) << (32 - length)), uint8(length), uint8(first + i)})
		bit += uint(length)
	}
}

func (h *huffman) add(c code) {
	if c.length > quickBits {
		h.long = append(h.long, c)
	} else if c.length > 0 {
		entries := h.quick[c.bits>>(32-quickBits):][:1<<(quickBits-c.length)]
		for i := range entries {
			entries[i].length, entries[i].symbol = c.length, c.symbol
		}
	}
}

// read decodes a table and the symbols after it, which take all that the reader has left.
func (h *huffman) read(r *reader, u *unpacker, into []byte) {
	if h.readCodes(r, u); r.err != nil {
		return
	}
	h.room = inReadingOrder(h.room, r.data[r.at:])
	bit, end := uint(0), 8*uint(len(r.data)-r.at)
	for len(into) > 0 && bit < end {
		n, used := h.decodeShort(peek(h.room, bit), into)
		if n == 0 {
			next := uint32(peek(h.room, bit) >> 32)
			i := slices.IndexFunc(h.long, func(c code) bool { return (c.bits^next)>>(32-c.length) == 0 })
			if i < 0 {
				r.at += int(bit / 8)
				r.fail("no Huffman code fits")
				return
			}
			into[0], n, used = h.long[i].symbol, 1, uint(h.long[i].length)
		}
		into, bit = into[n:], bit+used
	}
	if r.at = len(r.data); len(into) > 0 || bit > end {
		r.fail("%w", io.ErrUnexpectedEOF)
	}
}

// decodeShort decodes as many short codes as are sure to lie in one load, and stops at a long one.
func (h *huffman) decodeShort(next uint64, into []byte) (n int, used uint) {
	for n = range min(len(into), 57/quickBits) {
		entry := h.quick[next>>(64-quickBits)]
		if entry.length == 0 {
			return n, used
		}
		into[n], next, used = entry.symbol, next<<(entry.length&63), used+uint(entry.length)
	}
	return n + 1, used
}

// readBytes reads values of 8 bits. As steps they come a depth at a time, each from
// the pixel to the left, or else the one above, or else the last valid one.
func (r *Raster[T]) readBytes(asSteps bool) {
	r.unpacker.highFirst = r.version < 3
	r.symbols = arrays.Resized(r.symbols, r.validCount*r.Depth)
	r.huffman.read(&r.reader, &r.unpacker, r.symbols)
	symbols, values := r.symbols, r.Values
	var zero byte
	if r.kind == kindInt8 {
		zero = 128
	}
	if !asSteps {
		for i, symbol := range symbols {
			values[i] = T(symbol - zero)
		}
		r.spread()
		return
	}
	for depth := range r.Depth {
		var last T
		for y := range r.Height {
			follows := false
			for pixel := y * r.Width; pixel < (y+1)*r.Width; pixel++ {
				valid, at := r.isValid(pixel), pixel*r.Depth+depth
				if valid && !follows && y > 0 && r.isValid(pixel-r.Width) {
					last = values[at-r.Width*r.Depth]
				}
				if follows = valid; valid {
					last += T(symbols[0] - zero)
					values[at], symbols = last, symbols[1:]
				}
			}
		}
	}
}
