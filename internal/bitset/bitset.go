// Package bitset is a set of small integers, one bit each.
package bitset

import "math/bits"

// Set holds i in bit i%64 of word i/64. Goroutines may change different words
// at once.
type Set []uint64

// Grow makes room for the integers below n.
func (s *Set) Grow(n int) {
	if missing := (n+63)/64 - len(*s); missing > 0 {
		*s = append(*s, make([]uint64, missing)...)
	}
}

// Add puts i in the set.
func (s Set) Add(i uint32) { s[i/64] |= 1 << (i % 64) }

// Remove takes i out of the set.
func (s Set) Remove(i uint32) { s[i/64] &^= 1 << (i % 64) }

// Has reports whether i is in the set.
func (s Set) Has(i uint32) bool { return s[i/64]&(1<<(i%64)) != 0 }

// Count returns the number of members.
func (s Set) Count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// AppendTo appends the members to list, in increasing order.
func (s Set) AppendTo(list []uint32) []uint32 {
	for w, word := range s {
		if word != 0 {
			list = appendWord(list, w, word)
		}
	}
	return list
}

// appendWord appends the integers that word stands for as word w of a set.
func appendWord(list []uint32, w int, word uint64) []uint32 {
	for ; word != 0; word &= word - 1 {
		list = append(list, uint32(w*64+bits.TrailingZeros64(word)))
	}
	return list
}
