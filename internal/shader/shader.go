// Package shader holds the engine's WGSL, joins users' to it, and describes the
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

// MapNames are the maps' parameters, each followed by "_map".
var MapNames = [Maps]string{"color", "metallic_roughness", "normal", "occlusion", "emissive"}

// Map says whether a material has one of its maps, and which UV set that reads.
type Map struct {
	Present, Transformed bool
	UV                   uint8
	// SeeThrough says that it is the colour map, and that its alpha counts. CutOut says
	// that it also has mipmaps, and a cutoff.
	SeeThrough, CutOut bool
}

// Features are what a material asks of its shader.
type Features struct {
	Shading     asset.Shading
	AlphaMode   asset.AlphaMode
	DoubleSided bool
	// Thick says that lines and points are over a pixel wide.
	Thick     bool
	Billboard asset.Billboard
	Maps      [Maps]Map
}

// Surface is a material on a mesh, or on the screen.
type Surface struct {
	Features
	Topology asset.Topology
	Has      [Attributes]bool
	Mirrored bool
	// Faceted says that a triangle's first vertex has the normal of all of it.
	Faceted bool
	// Anchored says that all the instances share one slot, DepthOnly that the target
	// has no colour, and Multisampled that it has four samples a pixel.
	Anchored, DepthOnly, Multisampled bool
	// Skinned says that joints move the vertices. MorphKinds is 0, or how many of their
	// positions, normals and tangents morph targets move.
	Skinned    bool
	MorphKinds int
	// State has no zero field, but for its stencil and bias.
	State asset.State
	Scene
}

// Scene is what the whole scene asks of every shader, so that what it does not
// use costs nothing.
type Scene struct {
	// Suns is the number of directional lights in the uniform, and MoreSuns in the frame's data.
	Suns, MoreSuns int
	// Tinted says that some entity has a tint.
	Tinted bool
	// Shadowed says which suns have shadow maps, and Cascades how many each.
	Shadowed [MaxSuns]bool
	Cascades int
	// Lamps says that there are point or spot lights, and Spots that some are the latter.
	Lamps, Spots, LampShadows bool
	Environment, Fog          bool
}

// CascadeCore is the share of a cascade's radius within which it alone is used.
const CascadeCore = 0.88

// RoughnessStep is how many times rougher each level of a panorama is than the one before.
const RoughnessStep = 1.5

// Textured reports whether the material has any map.
func (f Features) Textured() bool { return f.Maps != [Maps]Map{} }

// BackFaces marks a slot that draws only an instance's back faces.
const BackFaces = 1 << 31

// SidesApart reports whether each instance is drawn twice: with [BackFaces], and
// then without for its front faces. That blends a closed shape's far side first.
func (f Features) SidesApart(topology asset.Topology) bool {
	return f.DoubleSided && f.AlphaMode == asset.Blend && topology == asset.Triangles
}

// State returns the state that a material has until something says otherwise.
func (f Features) State(use Use) asset.State {
	s := asset.State{
		Cull: asset.CullBack, DepthTest: asset.LessOrEqual, DepthWrite: asset.On, ColorWrite: asset.On, Blending: asset.BlendReplace,
	}
	if f.DoubleSided {
		s.Cull = asset.CullNone
	}
	if f.AlphaMode == asset.Blend {
		s.DepthWrite, s.Blending = asset.Off, asset.BlendOver
	}
	if use != ForMeshes {
		s.Cull, s.DepthTest, s.DepthWrite = asset.CullNone, asset.Always, asset.Off
	}
	return s
}
