package etc1s

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

var (
	errShort = errors.New("truncated: the data ends too soon")
	errCode  = errors.New("damaged: a Huffman code stands for nothing")
)

// reader reads bits, the lowest first. Past the end it gives zeros, and overran tells.
type reader struct {
	// data ends with padding, so that a word can be loaded at any byte.
	data []byte
	at   uint
}

const padding = 4

func newReader(data []byte) *reader {
	return &reader{data: slices.Concat(data, make([]byte, padding))}
}

func (r *reader) overran() bool { return r.at > 8*uint(len(r.data)-padding) }

// peek returns at least the next 25 bits.
func (r *reader) peek() uint32 {
	at := min(r.at>>3, uint(len(r.data)-padding))
	return binary.LittleEndian.Uint32(r.data[at:at+4]) >> (r.at & 7)
}

func (r *reader) bits(n uint) int {
	value := r.peek() & (1<<n - 1)
	r.at += n
	return int(value)
}

// count reads a number in pieces of n bits, each with one more that says whether another follows.
func (r *reader) count(n uint) (value int) {
	for shift := uint(0); shift < 32; shift += n {
		value |= r.bits(n) << shift
		if r.bits(1) == 0 {
			break
		}
	}
	return value
}

// code is a Huffman code. For each way that the next bits may go, it holds symbol<<8 | length.
type code []uint32

const (
	longestCode = 16
	// noSymbol is what bits that match no code give. It is past the end of every alphabet.
	noSymbol = 1 << 20
)

func (r *reader) symbol(c code) int {
	entry := c[r.peek()&uint32(len(c)-1)]
	r.at += uint(uint8(entry))
	return int(entry >> 8)
}

// newCode builds the canonical code, as deflate has it, from each symbol's length in bits.
func newCode(lengths []uint8) (code, error) {
	var counts, next [longestCode + 1]int
	for _, n := range lengths {
		counts[n]++
	}
	longest, taken := 0, 0
	for n := 1; n <= longestCode; n++ {
		next[n] = 2 * taken
		if taken = next[n] + counts[n]; taken > 1<<n {
			return nil, fmt.Errorf("damaged: a Huffman table has too many codes of %d bits", n)
		}
		if counts[n] > 0 {
			longest = n
		}
	}
	c := make(code, 1<<longest)
	if taken < 1<<longestCode {
		for i := range c {
			c[i] = noSymbol << 8
		}
	}
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(next[n])) >> (16 - n)); i < len(c); i += 1 << n {
			c[i] = uint32(symbol)<<8 | uint32(n)
		}
		next[n]++
	}
	return c, nil
}

// lengthOrder is the order in which the code for a table's lengths is sent.
var lengthOrder = [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// lengthRuns are the symbols after the longest length: runs of zeros, or of the last length.
var lengthRuns = [...]struct {
	extraBits uint
	least     int
	repeats   bool
}{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}

// codes reads a Huffman table into each.
func (r *reader) codes(into ...*code) error {
	for _, c := range into {
		lengths, err := r.lengths()
		if r.overran() {
			return errShort
		}
		if err != nil {
			return err
		}
		if *c, err = newCode(lengths); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) lengths() ([]uint8, error) {
	lengths := make([]uint8, 0, r.bits(14))
	if cap(lengths) == 0 {
		return nil, nil
	}
	var ofLengths [len(lengthOrder)]uint8
	sent := r.bits(5)
	if sent > len(lengthOrder) {
		return nil, fmt.Errorf("damaged: a Huffman table has %d kinds of length", sent)
	}
	for _, symbol := range lengthOrder[:sent] {
		ofLengths[symbol] = uint8(r.bits(3))
	}
	c, err := newCode(ofLengths[:])
	for err == nil && len(lengths) < cap(lengths) {
		lengths, err = r.moreLengths(lengths, r.symbol(c))
	}
	return lengths, err
}

// moreLengths appends what a symbol stands for, which must fit in the slice's capacity.
func (r *reader) moreLengths(lengths []uint8, symbol int) ([]uint8, error) {
	switch {
	case symbol <= longestCode:
		return append(lengths, uint8(symbol)), nil
	case symbol == noSymbol:
		return nil, errCode
	}
	run, done := lengthRuns[symbol-longestCode-1], len(lengths)
	end := done + run.least + r.bits(run.extraBits)
	if end > cap(lengths) || run.repeats && (done == 0 || lengths[done-1] == 0) {
		return nil, errors.New("damaged: a Huffman table has a run of lengths out of place")
	}
	lengths = lengths[:end]
	for i := done; run.repeats && i < end; i++ {
		lengths[i] = lengths[done-1]
	}
	return lengths, nil
}
