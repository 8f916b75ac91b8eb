package grid

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A pixel shows three powers of ten. Levels is how many the coarsest of those can be in one view.
	levels = 10
	// lift is how many pixels' worth it is drawn nearer than it is, beside one of its slope.
	lift = 2
)

// uniform has the memory layout of EngineGrid. Each row times a pixel's x, y and 1 gives one number.
type uniform struct {
	color asset.Color
	// A pixel shows the point u/w, v/w, in the finest spacing and from a point near the camera.
	u, v, w, depth row
	// slant gives about the sine of the angle at which the plane is seen.
	slant     mgl32.Vec3
	thickness float32
	// phases say where that point is between the lines of each level from the third, in their spacing.
	phases [levels]mgl32.Vec2
}

type row = mgl32.Vec4

func narrow(v mgl64.Vec3) row { return affine.Narrow(v).Vec4(0) }

// project works out in float64 how a camera's viewport lies on the XZ plane of a space. It reports
// false if the plane is out of view, seen on edge, or has no extent.
func project(c *camera.Camera, size image.Point, space affine.Matrix, spacing float64) (_ uniform, seen bool) {
	width, height := float64(size.X), float64(size.Y)
	normal := space.Column(2).Cross(space.Column(0)).Normalize()
	for axis, value := range normal {
		space[4*axis+1] = value // The scale along Y does not matter, and may be zero.
	}
	local, eye := space.Inverse(), c.Position.Sub(space.Column(3))
	// Each returns the row of one coordinate of the space: of a pixel's offset from the camera's axis, and of a vector.
	aside := func(axis int) mgl64.Vec3 {
		right, up := mgl64.Vec3(local[4*axis:]).Dot(c.Right), mgl64.Vec3(local[4*axis:]).Dot(c.Up)
		return mgl64.Vec3{2 * c.HalfWidth / width * right, -2 * c.HalfHeight / height * up, (c.ShiftX-c.HalfWidth)*right + (c.ShiftY+c.HalfHeight)*up}
	}
	along := func(axis int, v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{2: mgl64.Vec3(local[4*axis:]).Dot(v)} }

	var u, v, w, depth, slant mgl64.Vec3
	above, pixel, anchor := normal.Dot(eye), 2*c.HalfHeight/height, eye
	if c.Orthographic {
		sine := normal.Dot(c.Back)
		further := aside(1).Mul(1 / sine)
		u, v = aside(0).Sub(further.Mul(along(0, c.Back)[2])), aside(2).Sub(further.Mul(along(2, c.Back)[2]))
		w, slant, anchor = mgl64.Vec3{2: 1}, mgl64.Vec3{2: math.Abs(sine)}, eye.Sub(c.Back.Mul(above/sine))
		depth = w.Mul(c.Far - above/sine + lift*pixel).Sub(further).Mul(1 / (c.Far - c.Near))
	} else {
		// Here w is one over the distance ahead.
		u, v, w = aside(0).Sub(along(0, c.Back)), aside(2).Sub(along(2, c.Back)), along(1, c.Back).Sub(aside(1)).Mul(1/above)
		ratio := c.Near / (c.Far - c.Near)
		depth, slant = w.Mul(c.Near*(1+ratio)*(1+lift*pixel)).Sub(mgl64.Vec3{2: ratio}), w.Mul(math.Abs(above))
	}
	depth[2] += math.Abs(depth[0]) + math.Abs(depth[1])

	nearest := w[2] + max(w[0]*width, 0) + max(w[1]*height, 0)
	unit := finest(pixel/nearest/max(space.Column(0).Len(), space.Column(2).Len()), spacing)
	out := uniform{
		u: narrow(u.Mul(1 / unit / nearest)), v: narrow(v.Mul(1 / unit / nearest)), w: narrow(w.Mul(1 / nearest)),
		depth: narrow(depth), slant: affine.Narrow(slant),
	}
	for level := range out.phases {
		apart := unit * math.Pow10(level+2)
		out.phases[level] = mgl32.Vec2{float32(math.Remainder(along(0, anchor)[2]/apart, 1)), float32(math.Remainder(along(2, anchor)[2]/apart, 1))}
	}
	return out, nearest > 0 && (out.u.Len()+out.v.Len()+out.w.Len()+out.depth.Len()+out.phases[0].Len())*0 == 0
}

// finest returns the spacing of the first level, for a view whose smallest pixel has this size.
func finest(pixel, spacing float64) float64 {
	if spacing == 0 {
		return math.Pow(10, math.Floor(math.Log10(pixel)))
	}
	return spacing * math.Pow(10, max(math.Floor(math.Log10(pixel/spacing)), 0))
}

// belowHorizon returns a viewport without the rows at its top that show no part of the plane.
func (u *uniform) belowHorizon(viewport image.Rectangle) image.Rectangle {
	if first := -(u.w[2] + max(u.w[0]*float32(viewport.Dx()), 0)) / u.w[1]; u.w[1] > 0 && first > 1 {
		viewport.Min.Y += int(min(first, float32(viewport.Dy()))) - 1
	}
	return viewport
}
