package section

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Faces are apart so that one can be lifted over another. Those that only touch, as a grid's cells do, can share a draw.

func filledArea(vertices []mgl64.Vec2, indices []uint32) (area float64) {
	for t := range slices.Chunk(indices, 3) {
		a, b := vertices[t[1]].Sub(vertices[t[0]]), vertices[t[2]].Sub(vertices[t[0]])
		area += math.Abs(a[0]*b[1]-a[1]*b[0]) / 2
	}
	return area
}

// overlap reports whether layers cover less together than the sum of what each does.
func (f *filling) overlap(layers []layer, sum float64, twoSided bool) bool {
	const rounding = 1e-6
	var all []segment
	for i := range layers {
		all = append(all, layers[i].segments...)
	}
	vertices, indices, _ := f.fill(all, twoSided, mostWork)
	return filledArea(vertices, indices) < sum*(1-rounding)
}

func merged(faces []Face) (all Face) {
	for _, f := range faces {
		for _, i := range f.Indices {
			all.Indices = append(all.Indices, uint32(len(all.Positions))+i)
		}
		all.Positions, all.Normals = append(all.Positions, f.Positions...), append(all.Normals, f.Normals...)
		all.Colors, all.Scalars = append(all.Colors, f.Colors...), append(all.Scalars, f.Scalars...)
		all.Area = max(all.Area, f.Area)
	}
	return all
}
