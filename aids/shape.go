package aids

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

const roundSides, fewestSides = 16, 3

// arrow returns one of length 1 along +Y, with these radii of its shaft and its head. With the
// fewest sides it has seven triangles: the shaft comes to a point, and only the head is closed.
func arrow(sides int, shaft, head, headLength float32) (g asset.Geometry) {
	// ring adds vertices whose normals lean up by a share of their way out. A radius of zero needs but one.
	ring := func(radius, y, out, up float32) (first uint32) {
		first = uint32(len(g.Positions))
		for i := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
			g.Positions = append(g.Positions, mgl32.Vec3{radius * float32(sin), y, radius * float32(cos)})
			if g.Normals = append(g.Normals, mgl32.Vec3{out * float32(sin), up, out * float32(cos)}.Normalize()); radius == 0 {
				break
			}
		}
		return first
	}
	next := func(i uint32) uint32 { return (i + 1) % uint32(sides) }
	base := func(ring uint32) {
		for i := range uint32(sides - 2) {
			g.Indices = append(g.Indices, ring, ring+i+2, ring+i+1)
		}
	}

	neck := 1 - headLength
	brim, tip, top := ring(head, neck, headLength, head), ring(0, 1, 0, 1), ring(shaft, neck, 1, 0)
	for i := range uint32(sides) {
		g.Indices = append(g.Indices, brim+i, brim+next(i), tip)
	}
	if sides == fewestSides {
		tail := ring(0, 0, 0, -1)
		for i := range uint32(sides) {
			g.Indices = append(g.Indices, top+next(i), top+i, tail)
		}
		base(brim)
		return g
	}
	bottom := ring(shaft, 0, 1, 0)
	for i := range uint32(sides) {
		g.Indices = append(g.Indices, bottom+i, bottom+next(i), top+i, bottom+next(i), top+next(i), top+i)
	}
	base(ring(head, neck, 0, -1))
	base(ring(shaft, 0, 0, -1))
	return g
}
