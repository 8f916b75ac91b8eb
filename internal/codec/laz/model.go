package laz

import (
	"unsafe"

	"github.com/diorama3d/diorama/internal/arrays"
)

const (
	// Shares of the coder's interval have this many bits, and counts are halved on passing as many.
	symbolBits, bitBits = 15, 13

	maxSymbols = 516
	maxGuesses = 512
)

// symbolModel learns how often each symbol comes. Its shares follow its counts
// only now and then, and ever more rarely.
type symbolModel struct {
	untilUpdate, period uint32
	n, total            uint32
	guessShift          uint32
	// symbols has one more than n, where the last one's share ends.
	symbols [maxSymbols + 1]struct{ start, count uint16 }
	// guesses has the symbol at the start of each of some equal parts of the interval.
	guesses [maxGuesses + 8]uint16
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
		m.symbols[s].count = 1
	}
	m.symbols[n].start = 1 << symbolBits
	m.share()
	return m
}

func (m *symbolModel) update() {
	if m.total += m.period; m.total > 1<<symbolBits {
		m.total = 0
		for s := range m.n {
			count := &m.symbols[s].count
			*count = (*count + 1) / 2
			m.total += uint32(*count)
		}
	}
	m.period = min(5*m.period/4, 8*(m.n+6))
	m.share()
}

// share divides the interval by the counts.
func (m *symbolModel) share() {
	m.untilUpdate = m.period
	scale, shift := 1<<31/m.total, m.guessShift&15
	var sum, guess uint32
	symbols := m.symbols[:m.n]
	for s := range symbols {
		symbols[s].start = uint16(sum >> (31 - symbolBits))
		sum += scale * uint32(symbols[s].count)
		// Guesses are written eight at a time, and later symbols overwrite those that are not this one's.
		end := (sum>>(31-symbolBits) + 1<<shift - 1) >> shift
		four := uint64(s) * 0x0001_0001_0001_0001
		for {
			*(*[2]uint64)(unsafe.Pointer(&m.guesses[guess])) = [2]uint64{four, four}
			if guess += 8; guess >= end {
				break
			}
		}
		guess = end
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
