package arrays

import (
	"slices"
	"testing"
)

func TestResizedKeepsItemsAndZeroesNewOnes(t *testing.T) {
	var s []uint64
	for _, n := range []int{0, 1, 3, 1000, hugePage, hugePage + 1} {
		old := len(s)
		s = Resized(s, n)
		for i, value := range s {
			if want := uint64(i + 1); i < old && value != want || i >= old && value != 0 {
				t.Fatalf("after growing from %d to %d, item %d is %d", old, n, i, value)
			}
			s[i] = uint64(i + 1)
		}
	}
	if again := Resized(Resized(s, 1), 3); !slices.Equal(again, []uint64{1, 2, 3}) {
		t.Errorf("shrinking and growing gave %v", again)
	}
}
