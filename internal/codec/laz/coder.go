package laz

const minLength = 1 << 24

// coder is an arithmetic decoder. Each step narrows an interval to the part that holds
// the value, and shifts in bytes until the interval is at least minLength long again.
type coder struct {
	value, length uint32
	input
	models *modelPool
	// damaged says that something was decoded that no encoder writes.
	damaged bool
}

// start begins decoding where the input is.
func (c *coder) start(models *modelPool) {
	c.models, c.length = models, 1<<32-1
	for range 2 {
		c.value = c.value<<16 | uint32(c.peek())
		c.at += 2
	}
	c.damaged = c.value == c.length
}

// narrow sets the interval, and shifts in up to two of the next bytes. Their number
// is too random to branch on, so it comes from the signs of two differences.
func (c *coder) narrow(value, length uint32, next uint16) {
	shift := (uint64(length)-minLength)>>60&8 + (uint64(length)-minLength>>8)>>60&8
	c.value, c.length = uint32((uint64(value)<<16|uint64(next))<<shift>>16), length<<shift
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
	// The usual symbol need not wait for the division.
	target := c.value / unit
	s, low, length := uint(m.usual), m.usualStart*unit, m.usualShare*unit
	if c.value-low >= length {
		s = m.find(min(target, 1<<symbolBits-1), n)
		high := uint32(m.starts[s+1]) * unit
		if s+1 == uint(n) {
			high = c.length
		}
		low = uint32(m.starts[s]) * unit
		length = high - low
	}
	c.narrow(c.value-low, length, c.peek())
	m.counts[s]++
	if m.untilUpdate--; m.untilUpdate == 0 {
		m.update()
	}
	return uint32(s)
}

func (c *coder) byte(model **symbolModel) uint8 { return uint8(c.symbol(model, 256)) }

func (c *coder) bit(m *bitModel) (bit uint32) {
	if m.untilUpdate == 0 {
		m.update()
	}
	m.untilUpdate--
	split := m.zeroShare * (c.length >> bitBits)
	bit = flag(c.value >= split)
	m.zeros += 1 - bit
	c.narrow(c.value-split&-bit, split+(c.length-2*split)&-bit, c.peek())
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
	c.narrow(c.value-v*length, length, c.peek())
	if c.length < minLength {
		c.narrow(c.value, c.length, c.peek())
	}
	return v
}

func (c *coder) raw64() uint64 {
	low := c.raw(32)
	return uint64(c.raw(32))<<32 | uint64(low)
}

// check says whether all that has been decoded could have been written.
func (c *coder) check() error {
	switch {
	case c.overrun():
		return errShort
	case c.damaged:
		return errDamaged
	}
	return nil
}

// ending is the last that an encoder writes, and the last that the coder takes in.
const ending = "\x00\x00"

// checkEnd stands in for the checksum that the format lacks. An encoder ends on a round number
// near the start of its interval, and a wrong byte leads the coder astray for good.
func (c *coder) checkEnd() error {
	if err := c.check(); err != nil {
		return err
	}
	offset, rounding := uint32(minLength), uint32(minLength)
	if c.length <= 2*minLength {
		offset, rounding = minLength/2, minLength>>8
	}
	if offset-c.value >= rounding || string(c.data[c.at-len(ending):c.at]) != ending {
		return errAstray
	}
	return nil
}
