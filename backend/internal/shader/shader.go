// Package shader holds the engine's WGSL, joins features' and users' to it, and describes the
// pipelines that run the result.
package shader

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl32"
)

// Attribute is one of a mesh's vertex streams.
type Attribute uint8

// The attributes. Each one's shader location is its number plus one, but a Scalar has that of the
// Color, which it is drawn in place of: with both there would be too many.
const (
	Position Attribute = iota
	Normal
	Tangent
	UV0
	UV1
	Color
	Joints
	Scalar
	Attributes
)

// Strides are the bytes that each attribute has for a vertex.
var Strides = [Attributes]int{12, 12, 16, 8, 8, 16, 16, 4}

// The material's maps, in the order of [asset.MaterialOptions.Maps].
const (
	ColorMap = iota
	MetallicRoughnessMap
	NormalMap
	OcclusionMap
	EmissiveMap
	Maps
)

// mapNames are the maps' parameters, each followed by "_map".
var mapNames = [Maps]string{"color", "metallic_roughness", "normal", "occlusion", "emissive"}

// Map says whether a material has one of its maps, and which UV set that reads.
type Map struct {
	Present, Transformed bool
	// Trilinear says that it blends between texels and between mipmaps.
	Trilinear bool
	UV        uint8
	// SeeThrough says that it is the colour map, and that its alpha counts. CutOut says
	// that it also has mipmaps, and a cutoff.
	SeeThrough, CutOut bool
}

// Material is what a material asks of its shader.
type Material struct {
	Shading     asset.Shading
	AlphaMode   asset.AlphaMode
	DoubleSided bool
	// Thick says that lines and points are over a pixel wide.
	Thick     bool
	Billboard asset.Billboard
	Maps      [Maps]Map
	// Extensions is zero for most. Glass says that it or its shaders let light through.
	Extensions Extensions
	Glass      bool
	Scale      Scale
	// Strips says that lines are joined, for which they are also Thick.
	Strips bool
}

// Blends reports whether the material is drawn after what is opaque.
func (m *Material) Blends() bool { return m.AlphaMode == asset.Blend || m.Glass }

// Textured reports whether the material has any map.
func (m Material) Textured() bool { return m.Maps != [Maps]Map{} || m.Extensions != Extensions{} }

// BackFaces marks a slot that draws only an instance's back faces.
const BackFaces = 1 << 31

// SidesApart reports whether each instance is drawn twice: with [BackFaces], and
// then without for its front faces. That blends a closed shape's far side first.
func (m Material) SidesApart(topology asset.Topology) bool {
	return m.DoubleSided && m.AlphaMode == asset.Blend && !m.Glass && topology == asset.Triangles
}

// DefaultState returns the state that a material has until something says otherwise.
func (m Material) DefaultState(use Use) asset.State {
	s := asset.State{
		Cull: asset.CullBack, DepthTest: asset.LessOrEqual, DepthWrite: asset.On, ColorWrite: asset.On, Blending: asset.BlendReplace,
	}
	if m.DoubleSided {
		s.Cull = asset.CullNone
	}
	if m.AlphaMode == asset.Blend {
		if s.Blending = asset.BlendOver; !m.Glass {
			s.DepthWrite = asset.Off
		}
	}
	if use != ForMeshes {
		s.Cull, s.DepthTest, s.DepthWrite = asset.CullNone, asset.Always, asset.Off
	}
	return s
}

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
// precise however far both are from the origin. The last bit is left for [Record.SetScalar].
func Split(v float64) (high, low float32) {
	high = float32(v)
	return high, math.Float32frombits(math.Float32bits(float32(v-float64(high))) &^ 1)
}

// RGB drops a colour's alpha.
func RGB(c asset.Color) mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }

// Finite reports whether v has no NaN or infinity.
func Finite(v mgl32.Vec3) bool { return math.Abs(float64(v[0]+v[1]+v[2])) <= math.MaxFloat32 }
