package laz

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// coder is an arithmetic decoder. Each step narrows an interval to the part that holds
// the value, and shifts in bytes until the interval is at least 2^24 long again.
type coder struct {
	value, length uint32
	input
	models *modelPool
	// damaged says that something was decoded that no encoder writes.
	damaged bool
}

// start begins decoding where the input is.
func (c *coder) start(models *modelPool) {
	c.value, c.length, c.models = c.peek(), 1<<32-1, models
	c.at += 4
	c.damaged = c.value == c.length
}

// narrow sets the interval. How many bytes that takes is too random to branch on.
func (c *coder) narrow(value, length uint32) {
	var next uint32
	if at := c.at; at+4 <= len(c.data) {
		next = binary.BigEndian.Uint32(c.data[at : at+4])
	} else {
		next = c.peek()
	}
	shift := uint(bits.LeadingZeros32(length|1)) & 24
	c.value, c.length = uint32((uint64(value)<<32|uint64(next))<<shift>>32), length<<shift
	c.at += int(shift / 8)
}

// symbol decodes one of n symbols, with a model that is made when first needed.
func (c *coder) symbol(model **symbolModel, n uint32) uint32 {
	m := *model
	if m == nil {
		m = c.models.get(n)
		*model = m
	}
	unit := c.length >> symbolBits
	target := min(c.value/unit, 1<<symbolBits-1)
	s := uint32(m.guesses[target>>(m.guessShift&15)])
	for uint32(m.symbols[s+1].start) <= target {
		s++
	}
	low, high := uint32(m.symbols[s].start)*unit, uint32(m.symbols[s+1].start)*unit
	if s+1 == n {
		high = c.length
	}
	m.symbols[s].count++
	if m.untilUpdate--; m.untilUpdate == 0 {
		m.update()
	}
	c.narrow(c.value-low, high-low)
	return s
}

func (c *coder) byte(model **symbolModel) uint8 { return uint8(c.symbol(model, 256)) }

func (c *coder) bit(m *bitModel) (bit uint32) {
	if m.untilUpdate == 0 {
		m.update()
	}
	m.untilUpdate--
	value, length := c.value, m.zeroShare*(c.length>>bitBits)
	if value >= length {
		bit, value, length = 1, value-length, c.length-length
	}
	m.zeros += 1 - bit
	c.narrow(value, length)
	return bit
}

// raw decodes up to 32 bits that have no model.
func (c *coder) raw(n uint32) uint32 {
	if n > 19 {
		low := c.raw(16)
		return c.raw(n-16)<<16 | low
	}
	length := c.length >> n
	v := c.value / length
	if v>>n != 0 {
		c.damaged = true
	}
	c.narrow(c.value-v*length, length)
	return v
}

func (c *coder) raw64() uint64 {
	low := c.raw(32)
	return uint64(c.raw(32))<<32 | uint64(low)
}

// residuals has the models for the errors of a field's predictions. An error is coded as its
// size in bits, in a context that the field picks, and then as its place among those of that size.
type residuals struct {
	sizes  [22]*symbolModel
	places [32]*symbolModel
	// small tells apart 0 and 1, whose size counts as 0.
	small bitModel
}

// residual decodes the error of a field that is this many bits wide.
func (c *coder) residual(r *residuals, width, context uint32) (residual int32, size uint32) {
	const modelled = 8 // The lower bits of a place are noise.
	var place uint32
	switch size = c.symbol(&r.sizes[context], width+1); {
	case size == 0:
		return int32(c.bit(&r.small)), 0
	case size <= modelled:
		place = c.symbol(&r.places[size], 1<<size)
	case size < 32:
		place = c.symbol(&r.places[size], 1<<modelled) << (size - modelled)
		place |= c.raw(size - modelled)
	default:
		return -1 << 31, size
	}
	// The upper half of the places is for positive errors.
	negative := place>>((size-1)&31) - 1
	return int32(place + 1 - negative&(1<<(size&31))), size
}

// correct decodes a number from its prediction.
func correct[T uint8 | uint16 | int32 | uint32](c *coder, r *residuals, prediction T, context uint32) T {
	residual, _ := c.residual(r, 8*uint32(unsafe.Sizeof(prediction)), context)
	return prediction + T(residual)
}
