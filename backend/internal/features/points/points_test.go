package points

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

func TestSortingACloudKeepsEveryPointInsideItsPage(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(2, 2)), jobs.NewPool(3)
	defer pool.Close()
	for name, place := range map[string]func(i int) mgl32.Vec3{
		"row":        func(i int) mgl32.Vec3 { return mgl32.Vec3{float32(i), random.Float32(), random.Float32()} },
		"coincident": func(i int) mgl32.Vec3 { return mgl32.Vec3{float32(i % 2), 7, 7} },
		"strays": func(i int) mgl32.Vec3 {
			return mgl32.Vec3{map[int]float32{1: math.MaxFloat32, 2: -math.MaxFloat32}[i] + random.Float32(), random.Float32(), 0}
		},
		"all scales": func(i int) mgl32.Vec3 {
			return mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(float32(math.Ldexp(1, i%240-140)))
		},
	} {
		positions := make([]mgl32.Vec3, leastPiece+5*resources.PageSize+17)
		for i := range positions {
			positions[i] = place(i)
		}
		order, pages := sortCloud(positions, pool)
		if alone, alonePages := sortCloud(positions, nil); !slices.Equal(alone, order) || !slices.Equal(alonePages, pages) {
			t.Errorf("%s: the order depends on the workers", name)
		}
		sorted := (&stock{source: asset.Geometry{Positions: positions}, order: order}).gather(pages, wholeOf(pages), pool)
		for _, p := range pages {
			own := sorted.Positions[p.First:][:p.Count]
			if affine.BoxOf(own) != p.Box || p.Count > resources.PageSize {
				t.Fatalf("%s: the page %+v has the box %v", name, p, affine.BoxOf(own))
			}
			// The first hundredth of a page already spans most of it.
			if start := affine.BoxOf(own[:len(own)/100]); name == "row" && (start.Max[0]-start.Min[0] < 0.8*(p.Max[0]-p.Min[0]) || p.Max[0]-p.Min[0] > resources.PageSize) {
				t.Errorf("the page %+v starts with %v", p, start)
			}
		}
		seen := make([]bool, len(positions))
		for _, p := range pages {
			places := make([]uint32, p.Count)
			sample(places, p)
			for _, place := range places {
				seen[order[place]] = true
			}
		}
		if len(sorted.Positions) != len(positions) || slices.Contains(seen, false) {
			t.Errorf("%s: not every point is left once", name)
		}
	}
}

func TestASampleOfRowsLeavesNoHoleWhateverTheirLength(t *testing.T) {
	const rows, block = 48, 16
	for columns := uint32(block); columns*rows <= resources.PageSize; columns++ {
		page := resources.Page{First: 7 * columns, Count: columns * rows}
		places, covered := make([]uint32, page.Count/12), map[[2]uint32]bool{}
		sample(places, page)
		for _, place := range places {
			if at := place - page.First; at%columns < columns/block*block {
				covered[[2]uint32{at % columns / block, at / columns / block}] = true
			}
		}
		if want := int(columns / block * rows / block); len(covered) != want {
			t.Errorf("in rows of %d, %d of %d blocks have a point", columns, len(covered), want)
		}
	}
}

func TestABudgetIsSharedByAreaAndNearlyAllSpent(t *testing.T) {
	pages := []seenPage{{Range: views.Range{Count: 10_000}, area: 1}, {Range: views.Range{Count: 10_000}, area: 3}, {Range: views.Range{Count: 100}, area: 50}}
	for budget, want := range map[int][3]uint32{4100: {1000, 3000, 100}, 1 << 20: {10_000, 10_000, 100}} {
		density := densityFor(pages, budget)
		for i := range pages {
			if got := pages[i].countAt(density); got > want[i] || got < want[i]-want[i]/200 {
				t.Errorf("of %d, page %d gets %d, want %d", budget, i, got, want[i])
			}
		}
	}
}
