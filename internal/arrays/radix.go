package arrays

import (
	"cmp"
	"slices"
)

// Sorter sorts integers in linear time, and holds the memory for that.
type Sorter struct{ spare []uint64 }

// Sort orders keys by this many of their highest bits, and keeps ties in order. The result may be
// in other memory, and the sorter then keeps that of keys.
func (s *Sorter) Sort(keys []uint64, bits int) []uint64 {
	const digitBits, fewKeys = 11, 256
	if len(keys) < fewKeys {
		slices.SortStableFunc(keys, func(a, b uint64) int { return cmp.Compare(a>>(64-bits), b>>(64-bits)) })
		return keys
	}
	for shift := 64 - bits; shift < 64; shift += digitBits {
		var starts [1 << digitBits]uint32
		for _, key := range keys {
			starts[key>>shift%(1<<digitBits)]++
		}
		var at uint32
		for digit, count := range starts {
			at, starts[digit] = at+count, at
		}
		sorted := Resized(s.spare, len(keys))
		for _, key := range keys {
			digit := key >> shift % (1 << digitBits)
			sorted[starts[digit]] = key
			starts[digit]++
		}
		keys, s.spare = sorted, keys
	}
	return keys
}
