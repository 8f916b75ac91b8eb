package ecs

import (
	"math/bits"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/bitset"
)

const (
	wordBits = 64
	allOnes  = ^uint64(0)
)

// States of a set of marks. Only clean promises anything: that no bit is set.
const (
	clean    = iota
	dirty    // a bit has been set since the last sweep began
	sweeping // a sweep has begun, and no bit has been set since
)

// marks is one reader's set of changed rows in one column. Bits past the
// table's last row are zero.
type marks struct {
	words bitset.Set
	// Atomic because the workers of a Parallel call share it. They never share a word.
	state  atomic.Uint32
	column *column
}

func (m *marks) pending() bool { return m.state.Load() != clean }

// touch loads before it stores, because an atomic store is slow.
func (m *marks) touch() {
	if m.state.Load() != dirty {
		m.state.Store(dirty)
	}
}

func (m *marks) set(row uint32) {
	m.words.Add(row)
	m.touch()
}

func (m *marks) setRange(lo, hi int) {
	if lo < hi {
		m.fill(lo, hi, allOnes)
		m.touch()
	}
}

// fill copies pattern into the bits of rows lo to hi, which must not be empty.
func (m *marks) fill(lo, hi int, pattern uint64) {
	words := m.words[lo/wordBits : (hi-1)/wordBits+1]
	first, last := &words[0], &words[len(words)-1]
	below, above := ^(allOnes << (uint(lo) % wordBits)), ^(allOnes >> (uint(-hi) % wordBits))
	oldFirst, oldLast := *first, *last
	for i := range words {
		words[i] = pattern
	}
	*first = *first&^below | oldFirst&below
	*last = *last&^above | oldLast&above
}

// swapRemove moves the mark of the last row, or its absence, to row.
func (m *marks) swapRemove(row, last uint32) {
	to, from := &m.words[row/wordBits], &m.words[last/wordBits]
	if *from&(1<<(last%wordBits)) == 0 {
		*to &^= 1 << (row % wordBits)
		return
	}
	*to |= 1 << (row % wordBits)
	*from &^= 1 << (last % wordBits)
}

// used returns the words that cover the table's rows.
func (m *marks) used() bitset.Set {
	return m.words[:(len(m.column.table.entities)+wordBits-1)/wordBits]
}

// sweep clears and yields each maximal run of marked rows. Rows marked behind
// it meanwhile stay pending, and so do those ahead of it if it stops early.
func (m *marks) sweep(yield func(col *column, lo, hi int) bool) (finished bool) {
	m.state.Store(sweeping)
	words := m.used()
	for lo := seek(words, 0, 0); lo < len(words)*wordBits; {
		hi := seek(words, lo, allOnes)
		m.fill(lo, hi, 0)
		if !yield(m.column, lo, hi) {
			m.touch()
			return false
		}
		lo = seek(words, hi, 0)
	}
	m.state.CompareAndSwap(sweeping, clean)
	return true
}

// seek returns the first bit at or after from that differs from skip's, or the
// number of bits if there is none.
func seek(words []uint64, from int, skip uint64) int {
	mask := allOnes << (uint(from) % wordBits)
	for i := from / wordBits; i < len(words); i++ {
		if found := (words[i] ^ skip) & mask; found != 0 {
			return i*wordBits + bits.TrailingZeros64(found)
		}
		mask = allOnes
	}
	return len(words) * wordBits
}
