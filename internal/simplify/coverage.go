package simplify

import (
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bitset"
)

// coverageSide is how many samples a side a picture of some triangles has.
const coverageSide = 192

// sights are the axes of four pictures, from the corners of a tetrahedron that lines up with no
// axis. Rows of tiles then do not line up with the samples either.
var sights = func() (all [4][2]vector) {
	for i, toward := range [...]vector{{1, 0.9, 1.2}, {1.1, -1, -0.8}, {-0.9, 1.2, -1}, {-1, -1.1, 0.9}} {
		right := cross(toward, vector{0.3, 1, 0.2}).unit()
		all[i] = [2]vector{right, cross(toward.unit(), right)}
	}
	return all
}()

// coverage counts the samples that the fronts of some triangles cover, in each picture of a box.
func coverage(p *patch, corners []uint32, box affine.Box) (counts [len(sights)]int) {
	low, high := vectorOf(&box.Min), vectorOf(&box.Max)
	middle, scale := low.plus(high).times(0.5), coverageSide/(high.minus(low).length()+tiny)
	covered := make(bitset.Set, coverageSide*coverageSide/64)
	for n, axes := range sights {
		clear(covered)
		for triangle := range slices.Chunk(corners, 3) {
			var seen [3]vector
			for i, w := range triangle {
				at := p.points[p.wedges[w].point].at.minus(middle).times(scale)
				seen[i] = vector{dot(at, axes[0]) + coverageSide/2, dot(at, axes[1]) + coverageSide/2, 1}
			}
			fill(covered, seen[0], seen[1], seen[2])
		}
		counts[n] = covered.Count()
	}
	return counts
}

// fill adds the samples within a triangle, if that runs anticlockwise.
func fill(covered bitset.Set, a, b, c vector) {
	span := func(low, high float32) (first, last int) {
		if !(low < coverageSide && high >= 0) {
			return 0, -1
		}
		return int(max(low, -1) + 1), int(min(high, coverageSide-1))
	}
	left, right := span(min(a.x, b.x, c.x), max(a.x, b.x, c.x))
	bottom, top := span(min(a.y, b.y, c.y), max(a.y, b.y, c.y))
	for y := bottom; y <= top; y++ {
		for x := left; x <= right; x++ {
			at := vector{float32(x), float32(y), 1}
			if u, v, w := a.minus(at), b.minus(at), c.minus(at); cross(u, v).z > 0 && cross(v, w).z > 0 && cross(w, u).z > 0 {
				covered.Add(uint32(y*coverageSide + x))
			}
		}
	}
}

// coversAsMuch compares the coverage of a patch with what it was.
func coversAsMuch(after, before [len(sights)]int) bool {
	// Each picture has some noise, which the sum has less of.
	const leastOfEach, leastOfAll = 0.9, 0.97
	sumAfter, sumBefore := 0, 0
	for n := range after {
		if float64(after[n]) < leastOfEach*float64(before[n]) {
			return false
		}
		sumAfter, sumBefore = sumAfter+after[n], sumBefore+before[n]
	}
	return sumBefore > 0 && float64(sumAfter) >= leastOfAll*float64(sumBefore)
}
