package frontend

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/model"
)

// TestAnEditToOneOfManyClipsRedoesFewAverages counts the nodes that are left to work out.
func TestAnEditToOneOfManyClipsRedoesFewAverages(t *testing.T) {
	const clips = 3000
	random, c := rand.New(rand.NewPCG(1, 2)), &channel{}
	c.widen(3)
	var stale func(*blend) int
	stale = func(b *blend) int {
		if b == nil || !b.stale {
			return 0
		}
		return 1 + stale(b.left) + stale(b.right)
	}
	var leaves []*blend
	for i := range 4 * clips {
		switch at := random.IntN(len(leaves) + 1); {
		case i < clips || i%3 == 0 || at == len(leaves):
			leaves = append(leaves, &blend{playback: &Playback{weight: 1}, track: &model.Track{Times: []float64{0}, Values: []float64{1, 2, 3}}})
			c.add(leaves[len(leaves)-1])
		case i%3 == 1:
			leaves[at].outdate()
		default:
			c.remove(leaves[at])
			leaves[at], leaves = leaves[len(leaves)-1], leaves[:len(leaves)-1]
		}
		if count := stale(c.root); count > 2*bits.Len(clips) {
			t.Fatalf("edit %d leaves %d averages to redo", i, count)
		}
		if c.evaluate(); c.root.weight != float64(len(leaves)) {
			t.Fatalf("after edit %d, %d clips weigh %g", i, len(leaves), c.root.weight)
		}
	}
}
