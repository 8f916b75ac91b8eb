package draco

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// randomConnectivity has counts that agree with its steps, which damage to a file seldom leaves.
func randomConnectivity(random *rand.Rand) *connectivity {
	c := &connectivity{steps: 1 + random.IntN(14), vertices: 3, seams: make([]flagStream, random.IntN(2))}
	list := make([]int32, c.steps-1)
	for i := range list {
		step := []int32{stepClose, stepClose, stepMerge, stepLeft, stepRight, stepRight, stepBegin}[random.IntN(7)]
		list[len(list)-1-i] = step
		c.vertices += [...]int{stepMerge: -1, stepLeft: 1, stepRight: 1, stepBegin: 3}[step]
		if c.merges += int(oneIf(step == stepMerge)); step == stepMerge && random.IntN(2) == 0 {
			c.handles = append(c.handles, handle{random.Int32N(int32(i + 1)), int32(i + 1), 1 + random.Int32N(2)})
		}
	}
	slices.SortFunc(c.handles, func(a, b handle) int { return int(b.source - a.source) })
	closings := random.IntN(2)
	c.vertices, c.triangles, c.lists = max(c.vertices, 0), c.steps+closings, []task[[]int32]{ready(list)}
	c.closed = func() bool {
		closings--
		return closings >= 0
	}
	return c
}

// checkManifold wants each vertex to have one fan of triangles, and each walk to meet them all.
func checkManifold(t *testing.T, table *table) {
	fans := make([]int, len(table.open))
	for corner, across := range table.opposite {
		after, before := others(int32(corner))
		if across == none {
			fans[table.vertex[before]]++
		} else if table.opposite[across] != int32(corner) || table.vertex[previous(across)] != table.vertex[after] {
			t.Fatalf("corners %d and %d do not share an edge in %v", corner, across, table)
		}
	}
	for v, count := range fans {
		if count != int(oneIf(table.open[v])) {
			t.Fatalf("vertex %d starts %d open fans in %v", v, count, table)
		}
	}
	for way := range 2 {
		w := testkit.Must(table.walk(t.Context(), way))
		if len(w.corners) != len(table.open) || slices.Min(w.values) < 0 {
			t.Fatalf("the walk gave the values %v in %v", w.values, table)
		}
		for i := range w.corners {
			var f fan
			w.around(int32(i), &f)
			if slices.ContainsFunc(f.found[:f.count], func(p parallelogram) bool { return !p.precedes(int32(i)) }) {
				t.Fatalf("value %d is predicted from %v", i, f)
			}
		}
	}
}

// Nothing after the surface checks its table, so every surface that is let through must be sound.
func TestAnyStepsGiveAManifoldOrAnError(t *testing.T) {
	random, built := rand.New(rand.NewPCG(7, 8)), 0
	for range 60_000 {
		s, err := randomConnectivity(random).build(t.Context())
		if err != nil {
			continue
		}
		built++
		var edges []int32
		for edge := random.Int32N(4); edge < 40; edge += 1 + random.Int32N(6) {
			edges = append(edges, edge)
		}
		cut := s.cut(edges, built%2 == 0)
		checkManifold(t, &s.table)
		checkManifold(t, cut)
		whole := testkit.Must(s.points(t.Context(), []*table{cut}))
		for corner, point := range whole.indices {
			if cut.vertex[whole.corners[point]] != cut.vertex[corner] {
				t.Fatalf("corner %d has the point of another vertex in %v", corner, cut)
			}
		}
	}
	if built < 5000 {
		t.Errorf("only %d surfaces were built", built)
	}
}
