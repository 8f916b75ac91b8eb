package camera

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

var xAxis, yAxis, zAxis = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}

// finite is also false for a vector too long to measure.
func finite(vectors ...mgl64.Vec3) bool {
	for _, v := range vectors {
		if v.LenSqr()*0 != 0 {
			return false
		}
	}
	return true
}

// isLength reports whether a number is finite and not negative.
func isLength(number float64) bool { return number >= 0 && !math.IsInf(number, 1) }

// facing returns the rotation of a camera that looks along front.
func facing(front, up mgl64.Vec3) mgl64.Quat {
	t := components.At(0, 0, 0)
	t.Face(front, up)
	return t.Rotation
}

// inverse is not finite if there is none. Mat3.Inv would take a tiny scale for that.
func inverse(m mgl64.Mat3) mgl64.Mat3 {
	x, y, z := m.Cols()
	return mgl64.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / x.Dot(y.Cross(z)))
}

// arc returns a share of the least rotation from one direction to another. Unlike mathgl's, it is
// exact for those that are nearly alike, or nearly opposite.
func arc(from, to mgl64.Vec3, share float64) mgl64.Quat {
	axis := from.Cross(to)
	angle := math.Atan2(axis.Len(), from.Dot(to))
	if axis.Len() <= 1e-15*from.Len()*to.Len() {
		axis = facing(from, yAxis).Rotate(yAxis)
	}
	return mgl64.QuatRotate(angle*share, axis.Normalize())
}

// bearing returns the angle about an axis from one direction to another.
func bearing(from, to, axis mgl64.Vec3) float64 {
	return math.Atan2(from.Cross(to).Dot(axis), from.Dot(to)-from.Dot(axis)*to.Dot(axis))
}

// partOf returns a share of a rotation, the shorter way round, and the whole of its angle.
func partOf(q mgl64.Quat, share float64) (part mgl64.Quat, angle float64) {
	if q.V.Len() == 0 {
		return mgl64.QuatIdent(), 0
	}
	angle = 2 * math.Atan2(q.V.Len(), math.Abs(q.W))
	return mgl64.QuatRotate(math.Copysign(angle*share, q.W), q.V.Normalize()), angle
}
