// Package affine has the 3×4 matrix and the box of the engine's hot loops. Unlike
// mathgl's, the matrix works in place and skips the constant last row.
package affine

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Matrix is three rows of four: a linear part, then a translation.
type Matrix [12]float64

// Tiny is added to a quaternion's squared length before dividing by it. It is lost
// in the rounding of any length but zero.
const Tiny = 1e-300

// Identity returns the matrix that moves nothing.
func Identity() Matrix { return Matrix{0: 1, 5: 1, 10: 1} }

// Compose sets m to scale, rotate and then translate. The rotation is
// normalised, and a zero one is no rotation.
func (m *Matrix) Compose(position *mgl64.Vec3, rotation *mgl64.Quat, scale *mgl64.Vec3) {
	w, x, y, z := rotation.W, rotation.V[0], rotation.V[1], rotation.V[2]
	s := 2 / (mul(w, w) + mul(y, y) + (mul(x, x) + mul(z, z)) + Tiny)
	xs, ys, zs := x*s, y*s, z*s
	xx, yy, zz := mul(x, xs), mul(y, ys), mul(z, zs)
	xy, xz, yz := mul(x, ys), mul(x, zs), mul(y, zs)
	wx, wy, wz := mul(w, xs), mul(w, ys), mul(w, zs)
	sx, sy, sz := scale[0], scale[1], scale[2]
	m[0], m[1], m[2], m[3] = (1-yy-zz)*sx, (xy-wz)*sy, (xz+wy)*sz, position[0]
	m[4], m[5], m[6], m[7] = (xy+wz)*sx, (1-xx-zz)*sy, (yz-wx)*sz, position[1]
	m[8], m[9], m[10], m[11] = (xz-wy)*sx, (yz+wx)*sy, (1-xx-yy)*sz, position[2]
}

// Mul sets m to a·b, which applies b first. It may alias a but not b.
func (m *Matrix) Mul(a, b *Matrix) {
	for row := 0; row < 12; row += 4 {
		x, y, z, t := a[row], a[row+1], a[row+2], a[row+3]
		m[row] = mul(x, b[0]) + mul(y, b[4]) + mul(z, b[8])
		m[row+1] = mul(x, b[1]) + mul(y, b[5]) + mul(z, b[9])
		m[row+2] = mul(x, b[2]) + mul(y, b[6]) + mul(z, b[10])
		m[row+3] = mul(x, b[3]) + mul(y, b[7]) + mul(z, b[11]) + t
	}
}

// mul is a product that no compiler may fuse with a sum, so that matrices come
// out the same on every processor.
func mul(a, b float64) float64 { return float64(a * b) }

func (m *Matrix) composeUnderPortable(parent *Matrix, position *mgl64.Vec3, rotation *mgl64.Quat, scale *mgl64.Vec3) {
	var own Matrix
	own.Compose(position, rotation, scale)
	m.Mul(parent, &own)
}

// Apply transforms a point.
func (m *Matrix) Apply(x, y, z float64) (float64, float64, float64) {
	return m[0]*x + m[1]*y + m[2]*z + m[3],
		m[4]*x + m[5]*y + m[6]*z + m[7],
		m[8]*x + m[9]*y + m[10]*z + m[11]
}

// Column returns the image of an axis, 0 to 2, or the translation, 3.
func (m *Matrix) Column(i int) mgl64.Vec3 { return mgl64.Vec3{m[i], m[4+i], m[8+i]} }

// Along returns the linear function that measures a mesh's points along an axis of the world, from a
// point. Taking that point away first keeps it precise far from the world's origin.
func (m *Matrix) Along(axis, from mgl64.Vec3) mgl64.Vec4 {
	return mgl64.Vec4{axis.Dot(m.Column(0)), axis.Dot(m.Column(1)), axis.Dot(m.Column(2)), axis.Dot(m.Column(3).Sub(from))}
}

// Determinant is negative for a matrix that mirrors.
func (m *Matrix) Determinant() float64 {
	return m[0]*(m[5]*m[10]-m[6]*m[9]) - m[1]*(m[4]*m[10]-m[6]*m[8]) + m[2]*(m[4]*m[9]-m[5]*m[8])
}

// Inverse is not finite if there is none. Unlike mathgl's, it takes a tiny scale.
func (m *Matrix) Inverse() (inverse Matrix) {
	scale := 1 / m.Determinant()
	for row := range 3 {
		v := m.Column((row + 1) % 3).Cross(m.Column((row + 2) % 3)).Mul(scale)
		inverse[4*row], inverse[4*row+1], inverse[4*row+2], inverse[4*row+3] = v[0], v[1], v[2], -v.Dot(m.Column(3))
	}
	return inverse
}

// Stretch bounds the factor by which m lengthens any vector. It is exact
// without shear, and above the truth with it (Gershgorin's bound on mᵀm).
func (m *Matrix) Stretch() float64 {
	xx := m[0]*m[0] + m[4]*m[4] + m[8]*m[8]
	yy := m[1]*m[1] + m[5]*m[5] + m[9]*m[9]
	zz := m[2]*m[2] + m[6]*m[6] + m[10]*m[10]
	xy := math.Abs(m[0]*m[1] + m[4]*m[5] + m[8]*m[9])
	xz := math.Abs(m[0]*m[2] + m[4]*m[6] + m[8]*m[10])
	yz := math.Abs(m[1]*m[2] + m[5]*m[6] + m[9]*m[10])
	return math.Sqrt(max(xx+xy+xz, xy+yy+yz, xz+yz+zz))
}

// Finite reports whether m holds no NaN or infinity, nor anything near one.
func (m *Matrix) Finite() bool {
	sum := (m[0] + m[1] + (m[2] + m[3])) + (m[4] + m[5] + (m[6] + m[7])) + (m[8] + m[9] + (m[10] + m[11]))
	return sum*0 == 0
}

// Mat4 returns m in mathgl's form.
func (m *Matrix) Mat4() mgl64.Mat4 {
	return mgl64.Mat4{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, m[3], m[7], m[11], 1}
}

// FromMat4 widens a matrix as a skin stores it, whose last row it ignores.
func FromMat4(from *mgl32.Mat4) (m Matrix) {
	for i := range m {
		m[i] = float64(from[i%4*4+i/4])
	}
	return m
}

// IsBlank reports whether a transform has only a position. A zero scale beside a rotation is meant.
func IsBlank(rotation *mgl64.Quat, scale *mgl64.Vec3) bool {
	return rotation.W == 0 && rotation.V == mgl64.Vec3{} && *scale == mgl64.Vec3{}
}

// FillBlank gives such a transform no rotation and a scale of 1.
func FillBlank(rotation *mgl64.Quat, scale *mgl64.Vec3) {
	if IsBlank(rotation, scale) {
		rotation.W, *scale = 1, mgl64.Vec3{1, 1, 1}
	}
}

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

// Slerp sets out to the rotation a share t of the shorter way from a to b, at an
// even pace. They are unit quaternions in any one order, and may alias.
func Slerp(out, a, b *[4]float64, t float64) {
	dot := a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]
	cos := math.Abs(dot)
	var from, to float64
	if cos > 0.985 {
		from, to = shortArcWeight(cos, 1-t), shortArcWeight(cos, t)
	} else {
		across, along := math.Sincos(t * math.Acos(cos))
		to = across / math.Sqrt(1-cos*cos)
		from = along - cos*to
	}
	to = math.Copysign(to, dot)
	out[0], out[1], out[2], out[3] = from*a[0]+to*b[0], from*a[1]+to*b[1], from*a[2]+to*b[2], from*a[3]+to*b[3]
}

// shortArcWeight returns sin(tθ) / sin θ by its series in cos θ − 1. That is right to 1e-11
// for rotations under 20° apart, as most neighbouring keys are.
func shortArcWeight(cos, t float64) float64 {
	x, tt := cos-1, t*t
	return t * (1 + x*(tt-1)*(1.0/3)*(1+x*(tt-4)*(1.0/10)*(1+x*(tt-9)*(1.0/21)*(1+x*(tt-16)*(1.0/36)))))
}
