package affine

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Widen converts a vector as a mesh stores it to the world's precision.
func Widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow rounds a vector to the precision of a mesh or a shader.
func Narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// Unit returns v's direction, in the precision of a mesh, or zero if it has none.
func Unit(v mgl64.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 0 && length <= math.MaxFloat64 {
		return Narrow(v.Mul(1 / length))
	}
	return mgl32.Vec3{}
}
