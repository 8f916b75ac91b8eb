// Package shapes makes meshes of many triangles, for tests.
package shapes

import (
	"math"
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// Grid returns the square from the origin to 1, 1, which faces +Z, in this many cells a side. Its
// texture coordinates are its X and Y.
func Grid(side int) (g asset.Geometry) {
	row := uint32(side + 1)
	for i := range row * row {
		x, y := float32(i%row)/float32(side), float32(i/row)/float32(side)
		g.Positions, g.Normals, g.UVs[0] = append(g.Positions, mgl32.Vec3{x, y, 0}), append(g.Normals, mgl32.Vec3{0, 0, 1}), append(g.UVs[0], mgl32.Vec2{x, y})
		if x < 1 && y < 1 {
			g.Indices = append(g.Indices, i, i+1, i+row, i+1, i+row+1, i+row)
		}
	}
	return g
}

// Lump returns a closed and bumpy ring of radius 1, of 2·side² triangles.
func Lump(side int) (g asset.Geometry) {
	at := func(u, v float64) mgl32.Vec3 {
		tube := 0.3 + 0.02*math.Sin(9*u)*math.Sin(7*v)
		out := 0.68 + tube*math.Cos(v)
		return mgl32.Vec3{float32(out * math.Cos(u)), float32(out * math.Sin(u)), float32(tube * math.Sin(v))}
	}
	for i := range side * side {
		const step = 1e-3
		x, y := i%side, i/side
		u, v := 2*math.Pi*float64(x)/float64(side), 2*math.Pi*float64(y)/float64(side)
		p := at(u, v)
		g.Positions, g.Normals = append(g.Positions, p), append(g.Normals, at(u+step, v).Sub(p).Cross(at(u, v+step).Sub(p)).Normalize())
		index := func(dx, dy int) uint32 { return uint32((y+dy)%side*side + (x+dx)%side) }
		g.Indices = append(g.Indices, index(0, 0), index(1, 0), index(0, 1), index(1, 0), index(1, 1), index(0, 1))
	}
	return g
}

// Leaves returns squares of this side, turned every way within a ball of radius 1.
func Leaves(count int, side float32) (g asset.Geometry) {
	random := rand.New(rand.NewPCG(5, 6))
	direction := func() mgl32.Vec3 {
		return mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Normalize()
	}
	for i := range uint32(count) {
		corner, normal := direction().Mul(float32(math.Cbrt(random.Float64()))), direction()
		u := normal.Cross(direction()).Normalize().Mul(side)
		v := normal.Cross(u)
		g.Positions, g.Normals = append(g.Positions, corner, corner.Add(u), corner.Add(u).Add(v), corner.Add(v)), append(g.Normals, normal, normal, normal, normal)
		g.Indices = append(g.Indices, 4*i, 4*i+1, 4*i+2, 4*i, 4*i+2, 4*i+3)
	}
	return g
}
