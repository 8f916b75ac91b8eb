package simplify

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// centroid is a triangle, with three times its middle.
type centroid struct {
	at       mgl32.Vec3
	triangle uint32
}

// divide returns the mesh's indices in the order of its parts, and those parts.
func divide(g *asset.Geometry, pool *jobs.Pool) ([]uint32, Part) {
	indices := g.Indices
	if len(indices) == 0 {
		indices = make([]uint32, len(g.Positions))
		for i := range indices {
			indices[i] = uint32(i)
		}
	}
	if len(indices) <= 3*PartTriangles {
		return indices, Part{Count: len(indices)}
	}
	// Where a flat mesh overlaps itself, as a map's roads do its land, the order decides what shows.
	if box := affine.BoxOf(g.Positions); box.Min[0] == box.Max[0] || box.Min[1] == box.Max[1] || box.Min[2] == box.Max[2] {
		return slices.Clone(indices), splitInOrder(0, len(indices)/3)
	}
	const grain = 1 << 16
	all := make([]centroid, len(indices)/3)
	pool.For(len(all), grain, func(lo, hi int) {
		for t := lo; t < hi; t++ {
			a, b, c := &g.Positions[indices[3*t]], &g.Positions[indices[3*t+1]], &g.Positions[indices[3*t+2]]
			all[t] = centroid{mgl32.Vec3{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]}, uint32(t)}
		}
	})
	root, sorted := split(all, 0, pool), make([]uint32, len(indices))
	pool.For(len(all), grain, func(lo, hi int) {
		for t := lo; t < hi; t++ {
			*(*[3]uint32)(sorted[3*t:]) = [3]uint32(indices[3*all[t].triangle:])
		}
	})
	return sorted, root
}

// splitInOrder makes a part of a run of triangles.
func splitInOrder(first, count int) Part {
	part := Part{First: 3 * first, Count: 3 * count}
	for n := 0; count > PartTriangles && n < branches; n++ {
		part.Children = append(part.Children, splitInOrder(first+count*n/branches, count*(n+1)/branches-count*n/branches))
	}
	return part
}

// split makes a part of some triangles, which start at first.
func split(triangles []centroid, first int, pool *jobs.Pool) Part {
	part := Part{First: 3 * first, Count: 3 * len(triangles)}
	if len(triangles) <= PartTriangles {
		gather(triangles)
		return part
	}
	ends := []int{0, halve(triangles), len(triangles)}
	for side := 1; side >= 0; side-- {
		if half := triangles[ends[side]:ends[side+1]]; len(half) > PartTriangles {
			ends = slices.Insert(ends, side+1, ends[side]+halve(half))
		}
	}
	part.Children = make([]Part, len(ends)-1)
	pool.For(len(part.Children), 1, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			part.Children[i] = split(triangles[ends[i]:ends[i+1]], first+ends[i], pool)
		}
	})
	return part
}

// gather puts triangles in Morton order, so that a GPU still has their vertices when it meets them again.
func gather(triangles []centroid) {
	const axisBits = 7
	box, keys := affine.EmptyBox(), make([]uint64, len(triangles))
	for i := range triangles {
		box.Extend(&triangles[i].at)
	}
	longest := box.LongestAxis()
	scale := (1<<axisBits - 1) / (box.Max[longest] - box.Min[longest] + tiny)
	for i := range triangles {
		for axis, at := range &triangles[i].at {
			cell := uint64(0)
			if place := (at - box.Min[axis]) * scale; place < 1<<axisBits {
				cell = uint64(place)
			}
			keys[i] |= affine.Spread(cell) << (64 - 3*axisBits + axis)
		}
		keys[i] |= uint64(i)
	}
	unsorted := slices.Clone(triangles)
	for i, key := range new(arrays.Sorter).Sort(keys, 3*axisBits) {
		triangles[i] = unsorted[uint32(key)]
	}
}

// halve puts first about half of the triangles, those lowest along their longest axis, and counts them.
func halve(triangles []centroid) (below int) {
	const samples = 2048
	box, places := affine.EmptyBox(), make([]float32, samples)
	sample := func(i int) *mgl32.Vec3 { return &triangles[int(fraction(uint32(i))*float32(len(triangles)-1))].at }
	for i := range places {
		box.Extend(sample(i))
	}
	axis := box.LongestAxis()
	for i := range places {
		places[i] = sample(i)[axis]
	}
	slices.Sort(places)
	for i, middle := 0, places[samples/2]; i < len(triangles); i++ {
		if triangles[i].at[axis] < middle {
			triangles[i], triangles[below] = triangles[below], triangles[i]
			below++
		}
	}
	if min(below, len(triangles)-below) < len(triangles)/8 {
		return len(triangles) / 2 // Most of them are in one place.
	}
	return below
}

// fraction returns the nth of a sequence that spreads evenly from 0 to 1.
func fraction(n uint32) float32 { return float32(n*2654435769>>8) / (1 << 24) }
