package laz

import "github.com/diorama3d/diorama/internal/arrays"

const (
	// Shares of the coder's interval have this many bits, and counts are halved on passing as many.
	symbolBits, bitBits = 15, 13

	maxSymbols = 516
	maxGuesses = 512
	// coarse is how many symbols share a guess, in a model with too many for a byte.
	coarse = 3
)

// symbolModel learns how often each symbol comes. Its shares follow its counts
// only now and then, and ever more rarely.
type symbolModel struct {
	// period is how many symbols come between updates.
	untilUpdate, period uint32
	// usual is a symbol that has over half of the interval, unless usualShare is 0.
	usual, usualStart, usualShare uint32
	n, total, guessShift          uint32
	// starts has one more than n, where the last symbol's share ends.
	starts [maxSymbols + 1]uint16
	counts [maxSymbols]uint16
	// guesses has the symbol at the start of each of some equal parts of the interval.
	guesses [maxGuesses + 8]uint8
}

// modelPool lends models, so that one chunk's memory serves the next.
type modelPool struct{ lent []*symbolModel }

func (p *modelPool) reclaim() { p.lent = p.lent[:0] }

func (p *modelPool) get(n uint32) *symbolModel {
	m := arrays.Next(&p.lent)
	m.n, m.total, m.period = n, n, (n+6)/2
	for m.guessShift = symbolBits; 1<<(symbolBits-m.guessShift) < min(8*n, maxGuesses); {
		m.guessShift--
	}
	for s := range n {
		m.counts[s] = 1
	}
	m.starts[n] = 1 << symbolBits
	m.share()
	return m
}

// find returns the symbol whose share holds a target.
func (m *symbolModel) find(target, n uint32) uint {
	s := uint(m.guesses[target>>(m.guessShift&15)])
	if n > 256 {
		s *= coarse
	}
	for uint32(m.starts[s+1]) <= target {
		s++
	}
	return s
}

func (m *symbolModel) update() {
	if m.total += m.period; m.total > 1<<symbolBits {
		m.total = 0
		for s, count := range m.counts[:m.n] {
			m.counts[s] = (count + 1) / 2
			m.total += uint32(m.counts[s])
		}
	}
	m.period = min(5*m.period/4, 8*(m.n+6))
	m.share()
}

// share divides the interval by the counts.
func (m *symbolModel) share() {
	m.untilUpdate, m.usualShare = m.period, 0
	scale, shift := 1<<31/m.total, m.guessShift&15
	var sum, start, part uint32
	for s, count := range m.counts[:m.n] {
		sum += scale * uint32(count)
		end := sum >> (31 - symbolBits)
		if end-start > 1<<symbolBits/2 && uint32(s)+1 < m.n {
			m.usual, m.usualStart, m.usualShare = uint32(s), start, end-start
		}
		m.starts[s], start = uint16(start), end
		if m.n > 256 {
			s /= coarse
		}
		// Guesses are written eight at a time, and later symbols overwrite those that are not this one's.
		eight, next := uint64(s)*0x01010101_01010101, (end+1<<shift-1)>>shift
		le.PutUint64(m.guesses[part:], eight)
		for part += 8; part < next; part += 8 {
			le.PutUint64(m.guesses[part:], eight)
		}
		part = next
	}
}

// bitModel is like a symbolModel for two symbols. Its zero value is ready for an update.
type bitModel struct {
	untilUpdate, period     uint32
	zeros, total, zeroShare uint32
}

func (m *bitModel) update() {
	if m.total == 0 {
		m.zeros, m.total, m.period = 1, 2, 4
	} else {
		if m.total += m.period; m.total > 1<<bitBits {
			m.zeros = (m.zeros + 1) / 2
			m.total = max((m.total+1)/2, m.zeros+1)
		}
		m.period = min(5*m.period/4, 64)
	}
	m.untilUpdate, m.zeroShare = m.period, m.zeros*(1<<31/m.total)>>(31-bitBits)
}
