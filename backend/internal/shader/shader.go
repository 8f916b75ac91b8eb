// Package shader holds the engine's WGSL, joins features' and users' to it, and describes the
// pipelines that run the result.
package shader

import "github.com/diorama3d/diorama/asset"

// Attribute is one of a mesh's vertex streams.
type Attribute uint8

// The attributes. Each one's shader location is its number plus one.
const (
	Position Attribute = iota
	Normal
	Tangent
	UV0
	UV1
	Color
	Joints
	Attributes
)

// Strides are the bytes that each attribute has for a vertex.
var Strides = [Attributes]int{12, 12, 16, 8, 8, 16, 16}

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
	UV                   uint8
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
}

// Textured reports whether the material has any map.
func (m Material) Textured() bool { return m.Maps != [Maps]Map{} }

// BackFaces marks a slot that draws only an instance's back faces.
const BackFaces = 1 << 31

// SidesApart reports whether each instance is drawn twice: with [BackFaces], and
// then without for its front faces. That blends a closed shape's far side first.
func (m Material) SidesApart(topology asset.Topology) bool {
	return m.DoubleSided && m.AlphaMode == asset.Blend && topology == asset.Triangles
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
		s.DepthWrite, s.Blending = asset.Off, asset.BlendOver
	}
	if use != ForMeshes {
		s.Cull, s.DepthTest, s.DepthWrite = asset.CullNone, asset.Always, asset.Off
	}
	return s
}
