package arrays_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/arrays"
)

func TestSortIsAStableSortOfTheHighBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sorter arrays.Sorter
	for range 60 {
		bits, keys := 1+random.IntN(40), make([]uint64, random.IntN(1000))
		for i := range keys {
			keys[i] = random.Uint64()
		}
		want := slices.SortedStableFunc(slices.Values(keys), func(a, b uint64) int { return cmp.Compare(a>>(64-bits), b>>(64-bits)) })
		if !slices.Equal(sorter.Sort(keys, bits), want) {
			t.Fatalf("%d keys are out of order by their top %d bits", len(keys), bits)
		}
	}
}
