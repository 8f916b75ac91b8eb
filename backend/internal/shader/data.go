package shader

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl32"
)

// The structs here have the memory layout of their namesakes in the WGSL.

// TableWidth is the number of vectors in a row of a texture that is used as an array.
const TableWidth = 4096

// View starts a view's uniform. Positions that reach the fragment stage are relative to the
// camera, along the world's axes.
type View struct {
	ClipFromEye, EyeFromClip mgl32.Mat4
	// Viewport is x, y, width and height, in pixels, and Crop the part of it that is
	// drawn, in fractions. The matrices are of that part.
	Viewport, Crop mgl32.Vec4
	// EyeHigh + EyeLow is the camera's position: see [Split].
	EyeHigh mgl32.Vec3
	// Perspective is 1, or 0 for an orthographic view.
	Perspective float32
	EyeLow      mgl32.Vec3
	// Time is since the scene began, and Seconds since the last frame.
	Time float32
	// Back is the direction towards an orthographic camera, and otherwise zero.
	Back    mgl32.Vec3
	Seconds float32
	Viewer  Viewer
}

// Viewer is the camera that billboards face. In a shadow map it is the one that the map is for.
type Viewer struct {
	FromEye     mgl32.Vec3
	Perspective float32
	Up, Back    mgl32.Vec4
}

// SetCamera fills in the camera that draws, and the viewer that it draws for.
func (v *View) SetCamera(c, viewer *camera.Camera) {
	if v.Perspective = float32(Flag(!c.Orthographic)); c.Orthographic {
		v.Back = affine.Narrow(c.Back)
	}
	v.Viewer = Viewer{
		affine.Narrow(viewer.Position.Sub(c.Position)), float32(Flag(!viewer.Orthographic)),
		affine.Narrow(viewer.Up).Vec4(0), affine.Narrow(viewer.Back).Vec4(0),
	}
	clipFromEye := c.ClipFromEye()
	for i, value := range c.EyeFromClip() {
		v.ClipFromEye[i], v.EyeFromClip[i] = float32(clipFromEye[i]), float32(value)
	}
	for axis, value := range c.Position {
		v.EyeHigh[axis], v.EyeLow[axis] = Split(value)
	}
}

// Record is one object's place and tint. It does not depend on the camera.
type Record struct {
	// Rows are the world matrix, with the low part of the translation last.
	Rows [3]mgl32.Vec4
	High mgl32.Vec3
	// Tint is 8-bit sRGB and alpha, red in the low byte.
	Tint uint32
}

// Split returns two floats whose sum keeps 48 bits of v. The shader subtracts
// the camera's high and low parts separately, so that what is near the camera is
// precise however far both are from the origin.
func Split(v float64) (high, low float32) {
	high = float32(v)
	return high, float32(v - float64(high))
}

// RGB drops a colour's alpha.
func RGB(c asset.Color) mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }

// Finite reports whether v has no NaN or infinity.
func Finite(v mgl32.Vec3) bool { return math.Abs(float64(v[0]+v[1]+v[2])) <= math.MaxFloat32 }
