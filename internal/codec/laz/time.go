package laz

// A time's symbol says how many of the usual steps it is from the last, up to maxMultiple.
// The symbols after that count backward, and then come the special ones.
const (
	maxMultiple, minMultiple = 500, -10

	sameTime    = maxMultiple - minMultiple + 1
	newSequence = sameTime + 1
	// The three that follow each turn to one of the other sequences.
	timeSymbols = newSequence + 4
)

// pace is the usual step between times, which are the bits of a float64 taken as an integer.
type pace struct {
	step int32
	// outliers counts steps that were far from it, of which the fourth takes its place.
	outliers uint8
}

func (p *pace) outlier(step int32) {
	if p.outliers++; p.outliers > 3 {
		*p = pace{step: step}
	}
}

// clock predicts GPS time. It follows four sequences, for flight lines that are interleaved.
type clock struct {
	times           [4]uint64
	paces           [4]pace
	current, newest uint32
	// unused is 1 if there is no symbol for sameTime, as in layers.
	unused uint32

	unpaced, paced *symbolModel
	steps          residuals
}

func newClock(first []byte, repeats bool) clock {
	return clock{times: [4]uint64{le.Uint64(first)}, unused: flag(!repeats)}
}

func (t *clock) decode(c *coder, field []byte) {
	symbol := t.symbol(c)
	if symbol > newSequence {
		t.current = (t.current + symbol - newSequence) % 4
		symbol = t.symbol(c)
	}
	switch {
	case symbol < sameTime:
		t.times[t.current%4] += uint64(t.step(c, int32(symbol)))
	case symbol == newSequence:
		high := correct(c, &t.steps, uint32(t.times[t.current]>>32), 8)
		t.newest = (t.newest + 1) % 4
		t.current = t.newest
		t.times[t.current], t.paces[t.current] = uint64(high)<<32|uint64(c.raw(32)), pace{}
	case symbol > newSequence: // One turn reaches any sequence.
		c.damaged = true
	}
	le.PutUint64(field, t.times[t.current%4])
}

func (t *clock) symbol(c *coder) uint32 {
	if t.paces[t.current%4].step == 0 {
		symbols := [...]uint32{sameTime, 1, newSequence, newSequence + 1, newSequence + 2, newSequence + 3}
		return symbols[c.symbol(&t.unpaced, uint32(len(symbols))-t.unused)+t.unused]
	}
	symbol := c.symbol(&t.paced, timeSymbols-t.unused)
	return symbol + t.unused&flag(symbol >= sameTime)
}

func (t *clock) step(c *coder, multiple int32) int32 {
	p := &t.paces[t.current%4]
	if p.step == 0 {
		*p = pace{step: correct(c, &t.steps, int32(0), 0)}
		return p.step
	}
	if multiple > maxMultiple {
		multiple = maxMultiple - multiple
	}
	var context uint32
	outlier := false
	switch {
	case multiple == 1:
		context, p.outliers = 1, 0
	case multiple == 0:
		context, outlier = 7, true
	case multiple == minMultiple:
		context, outlier = 6, true
	case multiple < 0:
		context = 5
	case multiple == maxMultiple:
		context, outlier = 4, true
	default:
		context = 2 + flag(multiple >= 10)
	}
	step := correct(c, &t.steps, multiple*p.step, context)
	if outlier {
		p.outlier(step)
	}
	return step
}
