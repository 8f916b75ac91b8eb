// Package uastc decodes Basis Universal's UASTC LDR blocks, as the Khronos Data Format
// Specification describes them.
package uastc

import (
	"encoding/binary"
	"fmt"
)

// BlockBytes is the size of a block, which holds 4×4 texels.
const BlockBytes = 16

// Paint writes a row of blocks into four rows of texels, each with four for every block. A texel
// is RGBA, from the lowest byte up.
func Paint(texels []uint32, blocks []byte) error {
	byCode, width := modes(), len(blocks)/BlockBytes*4
	var d decoder
	for x := 0; x < width; x, blocks = x+4, blocks[BlockBytes:] {
		b := block{binary.LittleEndian.Uint64(blocks), binary.LittleEndian.Uint64(blocks[8:])}
		out := rows{(*row)(texels[x:]), (*row)(texels[width+x:]), (*row)(texels[2*width+x:]), (*row)(texels[3*width+x:])}
		if b.low&(1<<solidBits-1) == solidCode {
			color := uint32(b.low >> solidBits)
			for _, r := range &out {
				r[0], r[1], r[2], r[3] = color, color, color, color
			}
		} else if m := byCode[b.low&127]; m == nil || !d.paint(&out, m, b) {
			return fmt.Errorf("damaged: block %d has a mode or a pattern that does not exist", x/4)
		}
	}
	return nil
}

type (
	row  [4]uint32
	rows [4]*row
)

type block struct{ low, high uint64 }

// from returns up to 64 bits, starting at one.
func (b block) from(at uint8) uint64 {
	if at >= 64 {
		return b.high >> (at & 63)
	}
	return b.low>>(at&63) | b.high<<1<<(^at&63)
}

// decoder is the room for one block's work.
type decoder struct {
	// ends has each subset's endpoints.
	ends [3]struct{ low, high uint64 }
	// palette has the colour for each subset<<weightBits | weight.
	palette [16]uint32
}

func (d *decoder) paint(out *rows, m *mode, b block) bool {
	choice := uint8(b.low>>(m.choiceAt&63)) & m.choiceMask
	d.readEndpoints(m, b)
	n, weights := m.weightBits&7, b.from(m.weightsAt)
	if n >= 4 { // which is as many colours as texels, or more, and always in one subset
		// The lower half is fetched by itself, since weights of five bits overflow a word.
		d.mixHalf(out[0], out[1], m, withZero(weights, n-1))
		d.mixHalf(out[2], out[3], m, b.from(m.weightsAt+8*n-1))
		return true
	}
	d.fillPalette(m)
	switch {
	case m.dual:
		if m.channels == grayAlpha {
			choice = 3
		}
		d.paintDual(out, withZero(withZero(weights, n-1), 2*n-1), n, 0xff<<(8*choice))
	case m.subsets == 1:
		d.paintWhole(out, withZero(weights, n-1), n)
	case int(choice) < len(m.patterns):
		p := &m.patterns[choice]
		for _, texel := range p.anchors[:m.subsets] {
			weights = withZero(weights, texel*n+n-1)
		}
		d.paintSplit(out, weights, n, p.subsets)
	default:
		return false
	}
	return true
}

// withZero inserts a zero at a bit.
func withZero(bits uint64, at uint8) uint64 { return bits + bits>>(at&63)<<(at&63) }

// A colour is worked on in a word with 16 bits for each channel. They are in the order red, blue,
// green, alpha, which one shift packs into RGBA.
const (
	redAt, blueAt, greenAt, alphaAt = 0, 16, 32, 48

	eachChannel = 1<<redAt | 1<<blueAt | 1<<greenAt | 1<<alphaAt
)

func pack(color uint64) uint32 { return uint32(color | color>>24) }

func (d *decoder) readEndpoints(m *mode, b block) {
	var digits uint64
	if m.groups > 0 {
		digits = m.digitsIn(b)
	}
	n, at := m.valueBits&15, m.valuesAt
	mask := uint64(1)<<n - 1
	for subset := range m.subsets {
		values := b.from(at)
		at += 2 * m.channels * n
		next := func() uint64 {
			value := m.values[uint8(digits&7<<n|values&mask)]
			digits, values = digits>>3, values>>n
			return uint64(value)
		}
		low, high := next(), next()
		if m.channels == grayAlpha {
			low, high = low*(eachChannel-1<<alphaAt), high*(eachChannel-1<<alphaAt)
		} else {
			low, high = low|next()<<greenAt, high|next()<<greenAt
			low, high = low|next()<<blueAt, high|next()<<blueAt
		}
		if m.channels == rgb {
			low, high = low|0xff<<alphaAt, high|0xff<<alphaAt
		} else {
			low, high = low|next()<<alphaAt, high|next()<<alphaAt
		}
		d.ends[subset].low, d.ends[subset].high = low, high
	}
}

func (d *decoder) fillPalette(m *mode) {
	last := 1<<(m.weightBits&7) - 1
	for subset, ends := range d.ends[:m.subsets] {
		first, from, step := subset*(last+1), ends.low<<6, ends.high-ends.low
		d.palette[first&15], d.palette[(first+last)&15] = pack(ends.low), pack(ends.high)
		for i := 1; i < last; i += 2 {
			d.palette[(first+i)&15] = mix(from + step*uint64(m.weights[i&31]))
			d.palette[(first+i+1)&15] = mix(from + step*uint64(m.weights[(i+1)&31]))
		}
	}
}

// mix rounds a colour in 64ths as ASTC does, which first widens the endpoints to 16 bits.
func mix(sum uint64) uint32 {
	const bytes = 0xff * eachChannel
	return pack((sum + (sum+32*eachChannel)>>8&bytes) >> 6 & bytes)
}

// digitsIn returns the digits of the endpoints' values, in three bits each.
func (m *mode) digitsIn(b block) (digits uint64) {
	packed := b.from(m.digitsAt) & (1<<((m.valuesAt-m.digitsAt)&63) - 1)
	for group := range m.groups {
		digits |= uint64(m.digits[uint8(packed&(1<<(m.groupBits&15)-1))]) << (group * m.groupDigits * 3 & 63)
		packed >>= m.groupBits & 15
	}
	return digits
}

func (d *decoder) mixHalf(upper, lower *row, m *mode, weights uint64) {
	from, step, n := d.ends[0].low<<6, d.ends[0].high-d.ends[0].low, m.weightBits&7
	mask := uint64(1)<<n - 1
	next := func() uint64 {
		weight := m.weights[weights&mask&31]
		weights >>= n
		return from + step*uint64(weight)
	}
	upper[0], upper[1], upper[2], upper[3] = mix(next()), mix(next()), mix(next()), mix(next())
	lower[0], lower[1], lower[2], lower[3] = mix(next()), mix(next()), mix(next()), mix(next())
}

func (d *decoder) paintWhole(out *rows, weights uint64, n uint8) {
	n &= 7
	mask := uint64(1)<<n - 1
	next := func() uint32 {
		color := d.palette[weights&mask&15]
		weights >>= n
		return color
	}
	for _, r := range out {
		r[0], r[1], r[2], r[3] = next(), next(), next(), next()
	}
}

func (d *decoder) paintSplit(out *rows, weights uint64, n uint8, subsets uint32) {
	n &= 7
	mask := uint32(1)<<n - 1
	next := func() uint32 {
		color := d.palette[(subsets&3<<n|uint32(weights)&mask)&15]
		weights, subsets = weights>>n, subsets>>2
		return color
	}
	for _, r := range out {
		r[0], r[1], r[2], r[3] = next(), next(), next(), next()
	}
}

// paintDual takes two weights for each texel, of which the second is for one channel.
func (d *decoder) paintDual(out *rows, weights uint64, n uint8, channel uint32) {
	n &= 7
	mask := uint64(1)<<n - 1
	next := func() uint32 {
		color := d.palette[weights&mask&3]&^channel | d.palette[weights>>n&mask&3]&channel
		weights >>= 2 * n
		return color
	}
	for _, r := range out {
		r[0], r[1], r[2], r[3] = next(), next(), next(), next()
	}
}
