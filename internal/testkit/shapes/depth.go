package shapes

import (
	"math"
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// DepthFrame returns points as a depth camera gives them, in the middles of a grid's cells from -1
// to 1 in X and Y. About this share of them have a NaN or an infinity for one coordinate.
func DepthFrame(random *rand.Rand, side int, missing float64) asset.Geometry {
	g := asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, side*side), Colors: make([]asset.Color, side*side)}
	middle := func(cell int) float32 { return float32(2*cell+1)/float32(side) - 1 }
	for i := range g.Positions {
		g.Positions[i], g.Colors[i] = mgl32.Vec3{middle(i % side), middle(i / side), random.Float32()}, asset.RGB(1, random.Float32(), 0)
		if random.Float64() < missing {
			g.Positions[i][random.IntN(3)] = float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)])
		}
	}
	return g
}
