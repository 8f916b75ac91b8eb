package shader

import (
	"github.com/go-gl/mathgl/mgl32"
)

// The structs here have the memory layout of their namesakes in the WGSL.

// MaxSuns is the number of directional lights in a view's uniform.
const MaxSuns = 4

// MaxCascades is the number of shadow maps that each of them can have.
const MaxCascades = 4

// SunReach is how many radii towards the sun a cascade looks for casters.
const SunReach = 1 << 30

// TableWidth is the number of vectors in a row of the textures that hold the instances
// and the frame's data.
const TableWidth = 4096

// UniformStride is the distance between the Views and Fills of a frame. It is a
// multiple of 256, the offset alignment that every GPU accepts.
const UniformStride = 1280

// View is the camera and the light of one view. Positions that reach the
// fragment stage are relative to the eye, along the world's axes.
type View struct {
	ClipFromEye, EyeFromClip mgl32.Mat4
	// Viewport is x, y, width and height, in pixels, and Crop the part of it that is
	// drawn, in fractions. The matrices are of that part.
	Viewport, Crop mgl32.Vec4
	// EyeHigh + EyeLow is the eye's position: see [Split].
	EyeHigh mgl32.Vec3
	// Perspective is 1, or 0 for an orthographic view.
	Perspective float32
	EyeLow      mgl32.Vec3
	// Time is since the scene began, and Seconds since the last frame.
	Time float32
	// Back is the direction towards an orthographic camera, and otherwise zero.
	Back    mgl32.Vec3
	Seconds float32
	Viewer
	Clusters
	Lighting
}

// Viewer is the camera that billboards face, which in a shadow map is not the eye.
type Viewer struct {
	// FromEye is its position. Pull is 1 in perspective and otherwise 0.
	FromEye mgl32.Vec3
	Pull    float32
	Up      mgl32.Vec3
	_       float32
	Behind  mgl32.Vec3
	_       float32
}

// Clusters find the lamps near a point. Its slice is log2 of its depth along Ahead
// plus Shift, times Scale, plus Bias.
type Clusters struct {
	Ahead mgl32.Vec3
	Shift float32
	// Cells counts the columns, the rows and the slices.
	Cells mgl32.Vec3
	Scale float32
	Bias  float32
	// Lamps is where the view's part of the frame's data starts, in vectors, and Starts
	// where its cells' starts are, in words.
	Lamps, Starts uint32
	_             uint32
}

// Lighting is the scene's light.
type Lighting struct {
	Sky mgl32.Vec3
	// ShadowTexel is a texel's share of a layer of shadow maps.
	ShadowTexel float32
	Ground      mgl32.Vec3
	// ShadowDepth is 1 if the last cascade ends behind its sphere, and 0 if it does not.
	ShadowDepth float32
	Suns        [MaxSuns]Sun
	Environment
	Fog
}

// Sun is a directional light.
type Sun struct {
	Toward mgl32.Vec3
	_      float32
	Lux    mgl32.Vec3
	// Layer holds its first cascade.
	Layer float32
	// Right, Up and Toward are the axes of its maps.
	Right, Up mgl32.Vec4
	// Cascades are spheres along those axes from the eye, with the radius last.
	Cascades [MaxCascades]mgl32.Vec4
}

// MoreSun is a directional light after those, at the start of the frame's data.
type MoreSun struct{ Toward, Lux mgl32.Vec4 }

// Environment is a panorama's place and strength.
type Environment struct {
	// Axes are the panorama's, in the world.
	Axes [3]mgl32.Vec4
	// Matte weighs 1, x, y, z, xy, yz, zx, xx and yy of a normal along them.
	Matte [9]mgl32.Vec4
	// Sun is the panorama's brightest light, which Matte leaves out, and SunToward its direction.
	Sun, SunToward mgl32.Vec4
	// Roughest is the level for a roughness of 1.
	Strength, Roughest float32
	_                  [2]float32
}

// Fog is as thick as Density times e to the power of Level, less Thinning for each
// metre above the eye.
type Fog struct {
	Color                    mgl32.Vec3
	Density, Level, Thinning float32
	_                        [2]float32
}

// Lamp is a point or spot light, in the frame's data.
type Lamp struct {
	FromEye mgl32.Vec3
	// Fade is 1 over the square of its range.
	Fade    float32
	Candela mgl32.Vec3
	// Map is where its [LampMap] is, counted as lamps are, or 0. It is negative for
	// the first of six, which look along +X, -X, +Y, -Y, +Z and -Z.
	Map float32
	// The dot product of Cone with the direction to the lamp, plus Spill, is from 0 at
	// the cone's edge to 1 in its core.
	Cone  mgl32.Vec3
	Spill float32
}

// LampMap is a shadow map of a lamp, in the frame's data.
type LampMap struct {
	// MapFromLamp gives the layer's coordinates and depth.
	MapFromLamp mgl32.Mat4
	// Texel is the size of one at a metre from the lamp.
	Layer, Texel float32
	_            [2]float32
}

// Fill is the premultiplied colour that a viewport is cleared to.
type Fill struct{ Color mgl32.Vec4 }

// Instance is one entity's place and tint. It does not depend on the camera.
type Instance struct {
	// Rows are the world matrix, with the low part of the translation last.
	Rows [3]mgl32.Vec4
	High mgl32.Vec3
	// Tint is 8-bit sRGB and alpha, red in the low byte.
	Tint uint32
}

// Split returns two floats whose sum keeps 48 bits of v. The shader subtracts
// the eye's high and low parts separately, so that what is near the eye is
// precise however far both are from the origin.
func Split(v float64) (high, low float32) {
	high = float32(v)
	return high, float32(v - float64(high))
}
