package components

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// Transform places an entity relative to its parent: scaled, then rotated, then
// moved. An entity without one sits at its parent's origin.
type Transform struct {
	Position mgl64.Vec3
	// Rotation need not have unit length. Zero means no rotation.
	Rotation mgl64.Quat
	// Scale may be negative, to mirror. Zero means 1 on every axis when the component is added,
	// and whenever Rotation is zero too. Otherwise it hides the entity.
	Scale mgl64.Vec3
}

// At returns a transform at a position, neither rotated nor scaled.
func At(x, y, z float64) Transform {
	return Transform{Position: mgl64.Vec3{x, y, z}}.WithDefaults()
}

// LookAt returns a transform at eye whose front, -Z, faces target, with Y as
// near to up as it can be. Cameras and lights point along their front.
func LookAt(eye, target mgl64.Vec3) Transform {
	t := Transform{Position: eye}.WithDefaults()
	t.Face(target, mgl64.Vec3{0, 1, 0})
	return t
}

// WithDefaults returns t with a zero rotation or scale filled in.
func (t Transform) WithDefaults() Transform {
	t.Rotation = cmp.Or(t.Rotation, mgl64.QuatIdent())
	t.Scale = cmp.Or(t.Scale, mgl64.Vec3{1, 1, 1})
	return t
}

// Scaled returns t with its scale set.
func (t Transform) Scaled(x, y, z float64) Transform {
	t.Rotation, t.Scale = cmp.Or(t.Rotation, mgl64.QuatIdent()), mgl64.Vec3{x, y, z}
	return t
}

// Face turns t so that its front faces target, with its Y as near to up as it
// can be. Facing straight down +Y, its Y is -Z, as on a map with north at the
// top. It does nothing if target is t's own position. For a loaded model, use [Transform.FaceModel].
func (t *Transform) Face(target, up mgl64.Vec3) {
	back := t.Position.Sub(target)
	if back == (mgl64.Vec3{}) {
		return
	}
	back = back.Normalize()
	right := up.Cross(back)
	if right.Len() <= 1e-12*up.Len() {
		right = mgl64.Vec3{1, 0, 0}
		if math.Abs(back.X()) > 0.5 {
			right = mgl64.Vec3{0, 0, -1}
		}
		right = right.Sub(back.Mul(right.Dot(back)))
	}
	right = right.Normalize()
	affine.FillBlank(&t.Rotation, &t.Scale)
	t.Rotation = mgl64.Mat4ToQuat(mgl64.Mat3FromCols(right, back.Cross(right), back).Mat4())
}

// FaceModel is [Transform.Face] for a loaded model: it turns t's +Z to target.
func (t *Transform) FaceModel(target, up mgl64.Vec3) {
	if target != t.Position {
		t.Face(target, up)
		t.Rotation = t.Rotation.Mul(mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}) // a half turn
	}
}

// Rotate turns t about an axis of its parent, counter-clockwise when the axis
// points at the viewer. Its position stays.
func (t *Transform) Rotate(radians float64, axis mgl64.Vec3) {
	affine.FillBlank(&t.Rotation, &t.Scale)
	t.Rotation = mgl64.QuatRotate(radians, axis.Normalize()).Mul(cmp.Or(t.Rotation, mgl64.QuatIdent())).Normalize()
}

// RotateX turns t about its parent's X axis.
func (t *Transform) RotateX(radians float64) { t.Rotate(radians, mgl64.Vec3{1, 0, 0}) }

// RotateY turns t about its parent's Y axis.
func (t *Transform) RotateY(radians float64) { t.Rotate(radians, mgl64.Vec3{0, 1, 0}) }

// RotateZ turns t about its parent's Z axis.
func (t *Transform) RotateZ(radians float64) { t.Rotate(radians, mgl64.Vec3{0, 0, 1}) }

// Front returns the unit direction of t's -Z axis, in its parent's space. That is where a
// camera looks and a light shines. A loaded model faces the other way: see [Transform.ModelFront].
func (t Transform) Front() mgl64.Vec3 { return t.Rotation.Normalize().Rotate(mgl64.Vec3{0, 0, -1}) }

// ModelFront returns the unit direction of t's +Z axis, in its parent's space. That is where a
// glTF model faces, and so the way that a character walks.
func (t Transform) ModelFront() mgl64.Vec3 { return t.Front().Mul(-1) }

// Matrix returns the matrix that takes a point from t's space to its parent's.
// A zero scale counts as 1 only if the rotation is zero too.
func (t Transform) Matrix() mgl64.Mat4 {
	var m affine.Matrix
	affine.FillBlank(&t.Rotation, &t.Scale)
	m.Compose(&t.Position, &t.Rotation, &t.Scale)
	return m.Mat4()
}
