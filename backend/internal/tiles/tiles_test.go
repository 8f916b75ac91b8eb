package tiles_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/backend/internal/tiles"
)

func TestASetHasTheTilesThatCountingOneByOneFinds(t *testing.T) {
	var (
		random = rand.New(rand.NewPCG(1, 2))
		sums   tiles.Sums
		set    tiles.Set
	)
	for range 300 {
		size, want := image.Pt(random.IntN(12), random.IntN(12)), map[image.Point]int{}
		anyRect := func() tiles.Rect {
			r := image.Rect(random.IntN(size.X+1), random.IntN(size.Y+1), random.IntN(size.X+1), random.IntN(size.Y+1))
			return tiles.Rect{X0: uint16(r.Min.X), Y0: uint16(r.Min.Y), X1: uint16(r.Max.X), Y1: uint16(r.Max.Y)}
		}
		each := func(r tiles.Rect, visit func(image.Point)) {
			for y := r.Y0; y < r.Y1; y++ {
				for x := r.X0; x < r.X1; x++ {
					visit(image.Pt(int(x), int(y)))
				}
			}
		}
		sums.Resize(size)
		sums.Clear()
		for range 8 {
			r, number := anyRect(), random.IntN(7)-2
			sums.Add(r, uint64(number))
			each(r, func(at image.Point) { want[at] += number })
		}
		set.Pick(&sums, 2, 5)
		within, count := anyRect(), 0
		for _, in := range []bool{true, false} {
			got := map[image.Point]int{}
			for run := range set.Runs(within, in) {
				each(run, func(at image.Point) { got[at]++ })
			}
			each(within, func(at image.Point) {
				if picked := want[at] >= 2 && want[at] <= 5; (got[at] == 1) != (picked == in) {
					t.Fatalf("%v has a sum of %d, and is in %d of the runs for %v", at, want[at], got[at], in)
				} else if picked && in {
					count++
				}
			})
		}
		if got := set.Count(within); got != count {
			t.Fatalf("%v has %d tiles, want %d", within, got, count)
		}
	}
}
