package uastc

import (
	"math/bits"
	"strings"
	"sync"
)

// The channels that endpoints have. Each constant is their number.
const (
	grayAlpha = 2
	rgb       = 3
	rgba      = 4
)

// layout is a mode as the specification gives it.
type layout struct {
	code, codeBits uint8
	// hintBits only help in converting to other block formats.
	hintBits uint8
	channels uint8
	// An endpoint's value has valueBits, and above them a digit in this base.
	valueBits, base uint8
	weightBits      uint8
	// dual says that one channel has weights of its own.
	dual bool
	// patterns are the ways to split the block: each texel's subset, in rows.
	patterns string
}

const solidCode, solidBits = 0x17, 5

// layouts leaves out mode 8, which is a solid colour.
var layouts = [...]layout{
	0:  {0x01, 4, 15, rgb, 6, 3, 4, false, whole},
	1:  {0x35, 6, 15, rgb, 8, 1, 2, false, whole},
	2:  {0x1d, 5, 15, rgb, 4, 1, 3, false, halves},
	3:  {0x03, 5, 15, rgb, 2, 3, 2, false, thirds},
	4:  {0x13, 5, 15, rgb, 3, 5, 2, false, halves},
	5:  {0x0b, 5, 15, rgb, 8, 1, 3, false, whole},
	6:  {0x1b, 5, 15, rgb, 5, 5, 2, true, whole},
	7:  {0x07, 5, 15, rgb, 3, 5, 2, false, otherHalves},
	9:  {0x0f, 5, 23, rgba, 4, 1, 2, false, halves},
	10: {0x02, 3, 17, rgba, 4, 3, 4, false, whole},
	11: {0x00, 2, 17, rgba, 4, 3, 2, true, whole},
	12: {0x06, 3, 17, rgba, 6, 3, 3, false, whole},
	13: {0x1f, 5, 23, rgba, 8, 1, 1, true, whole},
	14: {0x0d, 5, 23, rgba, 8, 1, 2, false, whole},
	15: {0x05, 7, 23, grayAlpha, 8, 1, 4, false, whole},
	16: {0x15, 6, 23, grayAlpha, 8, 1, 2, false, halves},
	17: {0x25, 6, 23, grayAlpha, 8, 1, 2, true, whole},
	18: {0x09, 4, 15, rgb, 5, 1, 5, false, whole},
}

const (
	whole  = "0000000000000000"
	halves = `
		0011001100110011 0001000100010001 1000100010001000 0001001100110111 1111111011101100 0011011101111111
		1110110010000000 1111111011001000 0000000000010011 1100100000000000 0000000101111111 1111111111101000
		1110100000000000 1111111100000000 0000111111111111 1111111111110000 1000111011111111 1111111101110001
		0111001100010000 0011000100000000 0000100011001110 1111111101110011 1000110011001110 0011000100010000
		1111011101110011 0110011001100110 1111000000001111 1010101010101010 1111000011110000 1001001101101100`
	otherHalves = `
		0000111100000000 0010001000100010 1100110010000000 0000000100110011 1111111100001111
		0100010001000100 0001001111111111 0111001100110011 1100000000111100 0111011100000000
		0000000011101110 1100000000001100 0111001100000000 0000000111111111 1111111111110110
		1100110011001000 1111111110001000 0011011011001000 1111011100000000`
	thirds = `
		0000000011221122 1111111100002222 1111000000002222 1111222200000000 1120112011201120 0112011201120112
		0211021102110211 2000200021112111 2012201220122012 1111000022221111 0022001100110022`
)

// pattern is one way to split a block.
type pattern struct {
	// subsets has two bits for each texel.
	subsets uint32
	// anchors are the first texel of each subset, in order. Their weights lack the top bit.
	anchors [3]uint8
}

// mode is a layout, worked out for decoding.
type mode struct {
	layout
	patterns []pattern
	subsets  uint8
	// The choice is a pattern or the channel with its own weights. These say where each field starts.
	choiceAt, digitsAt, valuesAt, weightsAt uint8
	choiceMask                              uint8
	// Digits are packed in groups, of which only the last may be short.
	groups, groupBits, groupDigits, lastGroupBits uint8
	// digits has those of each group, in three bits each.
	digits *[256]uint32
	// values has the eight bits that each digit<<valueBits | bits stands for.
	values [256]uint8
	// weights has the 64ths that each weight stands for.
	weights [32]uint8
}

// modes finds a block's mode by its first seven bits.
var modes = sync.OnceValue(func() *[128]*mode {
	var byCode [128]*mode
	digits := map[uint8]*[256]uint32{3: digitsOf(3, 5), 5: digitsOf(5, 3)}
	for _, l := range layouts {
		if l.codeBits == 0 {
			continue
		}
		m := newMode(l)
		m.digits = digits[l.base]
		for code := int(l.code); code < len(byCode); code += 1 << l.codeBits {
			byCode[code] = m
		}
	}
	return &byCode
})

func newMode(l layout) *mode {
	m := &mode{layout: l, choiceAt: l.codeBits + l.hintBits}
	for text := range strings.FieldsSeq(l.patterns) {
		var p pattern
		m.subsets = 0
		for i, subset := range text {
			if p.subsets |= uint32(subset-'0') << (2 * i); strings.IndexRune(text, subset) == i {
				p.anchors[m.subsets] = uint8(i)
				m.subsets++
			}
		}
		m.patterns = append(m.patterns, p)
	}
	choiceBits := uint8(bits.Len(uint(len(m.patterns) - 1)))
	if l.dual && l.channels != grayAlpha {
		choiceBits = 2
	}
	m.choiceMask, m.digitsAt = 1<<choiceBits-1, m.choiceAt+choiceBits
	m.valuesAt = m.digitsAt
	count := 2 * l.channels * m.subsets
	if l.base > 1 {
		m.groupDigits = map[uint8]uint8{3: 5, 5: 3}[l.base]
		m.groups = (count + m.groupDigits - 1) / m.groupDigits
		m.groupBits, m.lastGroupBits = bitsFor(l.base, m.groupDigits), bitsFor(l.base, count-(m.groups-1)*m.groupDigits)
		m.valuesAt += (m.groups-1)*m.groupBits + m.lastGroupBits
	}
	m.weightsAt = m.valuesAt + count*l.valueBits
	for i := range int(l.base) << l.valueBits {
		m.values[i] = l.unquantize(i)
	}
	for i := range 1 << l.weightBits {
		if m.weights[i] = uint8(widen(i, l.weightBits) >> 2); m.weights[i] > 32 {
			m.weights[i]++
		}
	}
	return m
}

// bitsFor returns the room that some digits take.
func bitsFor(base, digits uint8) uint8 {
	values := uint(1)
	for range digits {
		values *= uint(base)
	}
	return uint8(bits.Len(values - 1))
}

func digitsOf(base, count uint32) *[256]uint32 {
	var table [256]uint32
	for group := range table {
		for i, rest := uint32(0), uint32(group); i < count; i, rest = i+1, rest/base {
			table[group] |= rest % base << (3 * i)
		}
	}
	return &table
}

// widen repeats a value's bits to fill a byte.
func widen(value int, n uint8) int {
	for value <<= 8 - n; n < 8; n *= 2 {
		value |= value >> n
	}
	return value
}

// unquantize is ASTC's rule for endpoints. With a digit, the lowest bit mirrors the value about
// the middle, the other bits are spread over nine, and the digit adds a number of steps.
func (l layout) unquantize(value int) uint8 {
	if l.base == 1 {
		return uint8(widen(value, l.valueBits))
	}
	digit, rest := value>>l.valueBits, value&(1<<l.valueBits-1)>>1
	var spread, step int
	switch [2]uint8{l.base, l.valueBits} {
	case [2]uint8{3, 2}:
		spread, step = rest*0b100010110, 93
	case [2]uint8{3, 4}:
		spread, step = rest<<6|rest, 22
	case [2]uint8{3, 6}:
		spread, step = rest<<4|rest>>4, 5
	case [2]uint8{5, 3}:
		spread, step = rest<<7|rest<<1|rest>>1, 26
	case [2]uint8{5, 5}:
		spread, step = rest<<5|rest>>3, 6
	}
	return uint8((digit*step+spread)>>2) ^ uint8(-(value & 1))
}
