package points

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

func TestSortingACloudKeepsEveryPointInsideItsPage(t *testing.T) {
	random, g := rand.New(rand.NewPCG(2, 2)), asset.Geometry{Topology: asset.Points}
	for i := range 5*resources.PageSize + 17 {
		g.Positions = append(g.Positions, mgl32.Vec3{float32(i), random.Float32(), random.Float32()})
	}
	sorted, pages := sortCloud(&g, nil)
	seen := map[mgl32.Vec3]bool{}
	for _, p := range pages {
		own := sorted.Positions[p.First:][:p.Count]
		if affine.BoxOf(own) != p.Box || p.Count > resources.PageSize {
			t.Fatalf("the page %+v has the box %v", p, affine.BoxOf(own))
		}
		// The first hundredth of a page already spans most of it.
		if start := affine.BoxOf(own[:len(own)/100]); start.Max[0]-start.Min[0] < 0.8*(p.Max[0]-p.Min[0]) {
			t.Errorf("the page %+v starts with only %v", p, start)
		}
		for _, point := range own {
			seen[point] = true
		}
	}
	if len(seen) != len(g.Positions) {
		t.Errorf("%d of %d points are left", len(seen), len(g.Positions))
	}
}

func TestABudgetIsSharedByAreaAndNearlyAllSpent(t *testing.T) {
	pages := []seenPage{{views.Range{Count: 10_000}, 1}, {views.Range{Count: 10_000}, 3}, {views.Range{Count: 100}, 50}}
	for budget, want := range map[int][3]uint32{4100: {1000, 3000, 100}, 1 << 20: {10_000, 10_000, 100}} {
		density := densityFor(pages, budget)
		for i := range pages {
			if got := pages[i].countAt(density); got > want[i] || got < want[i]-want[i]/200 {
				t.Errorf("of %d, page %d gets %d, want %d", budget, i, got, want[i])
			}
		}
	}
}
