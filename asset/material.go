package asset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
)

// Shading is how a surface answers light.
type Shading uint8

// The shading models.
const (
	// PBR is glTF's metallic-roughness model.
	PBR Shading = iota
	// Lambert is matte, and cheaper than PBR.
	Lambert
	// Unlit shows its colour as it is.
	Unlit
	// ShadowOnly shows nothing but the shadows and the ambient occlusion that fall on it, as a ground
	// under a model should. It always blends, and its colour's alpha scales how dark they are.
	ShadowOnly
)

// AlphaMode is what a surface does with its colour's alpha.
type AlphaMode uint8

// The alpha modes.
const (
	// Opaque ignores alpha.
	Opaque AlphaMode = iota
	// Mask drops the pixels whose alpha is below the cutoff.
	Mask
	// Blend shows what lies behind.
	Blend
)

// Billboard is whether a mesh turns to face the camera.
type Billboard uint8

// The billboards. Each keeps its entity's place and the size of its scale, and
// ignores its rotation.
const (
	// FaceCamera turns the mesh's +Z to the camera, and its +Y to the camera's up.
	FaceCamera Billboard = iota + 1
	// FaceUpright turns it only about the entity's Y axis, as suits a tree.
	FaceUpright
)

const maxThickness = 1024

// MaterialOptions describe a surface. The zero value is glossy white plastic.
type MaterialOptions struct {
	Name    string
	Shading Shading

	// Color is multiplied by ColorMap, vertex colours and the entity's tint.
	// Zero means white.
	Color    Color
	ColorMap Map

	// Metallic and Roughness run from 0 to 1, and are multiplied by the blue and
	// green channels of MetallicRoughnessMap. Only PBR uses them.
	Metallic, Roughness  float32
	MetallicRoughnessMap Map

	// NormalMap is in tangent space, green up. NormalScale is its strength; zero means 1.
	NormalMap   Map
	NormalScale float32

	// OcclusionMap's red channel dims ambient light, by OcclusionStrength; zero means 1.
	OcclusionMap      Map
	OcclusionStrength float32

	// Emissive is light that a lit surface gives off, multiplied by EmissiveMap.
	// Zero means none, or white if there is a map; with Exact, if that map is its first.
	Emissive    Color
	EmissiveMap Map

	AlphaMode AlphaMode
	// AlphaCutoff is the least alpha that Mask keeps. Zero means 0.5.
	AlphaCutoff float32

	// DoubleSided draws back faces too.
	DoubleSided bool
	// NoShadow keeps it out of shadow maps, as suits a lamp's bulb.
	NoShadow  bool
	Billboard Billboard
	// Thickness is the width of lines and of points, in pixels. Zero means 1. Above
	// that they have round ends.
	Thickness float32

	// Effect is the shaders that draw the material. They can read the fields above
	// as parameters, as the built-in one does.
	Effect Effect
	// Params win over the effect's, and give way to the frame graph's.
	Params Params
	// Displacement is the farthest that a shader moves a vertex, in the mesh's own
	// units. Culling allows for that much.
	Displacement float32

	// Exact takes zeros as they are, as a file's are meant, in place of the defaults named
	// above. [Material.Options] sets it, so that changing one field leaves the others alone.
	Exact bool

	// IOR is the index of refraction, which sets how much is reflected and how far a solid bends
	// light. Zero means 1.5. Only PBR uses it and the parts below, which cost nothing while they are nil.
	IOR                float32
	Transmission       *Transmission
	Specular           *Specular
	Clearcoat          *Clearcoat
	Sheen              *Sheen
	Iridescence        *Iridescence
	Anisotropy         *Anisotropy
	SpecularGlossiness *SpecularGlossiness

	// ColorScale colours the Scalars of a mesh's vertices or of an entity's instances, and multiplies Color.
	ColorScale *ColorScale
	// Strips joins its lines, and may dash them.
	Strips *Strips
}

// fillDefaults replaces the zeros that stand for a default. Mapped says that the material
// already has an emissive map.
func (o *MaterialOptions) fillDefaults(mapped bool) {
	if o.EmissiveMap.Texture != nil && (!o.Exact || !mapped) {
		o.Emissive = cmp.Or(o.Emissive, White())
	}
	if !o.Exact {
		o.Color, o.AlphaCutoff = cmp.Or(o.Color, White()), cmp.Or(o.AlphaCutoff, 0.5)
		o.NormalScale, o.OcclusionStrength = cmp.Or(o.NormalScale, 1), cmp.Or(o.OcclusionStrength, 1)
	}
	o.fillExtensionDefaults()
	o.Exact = true
}

// Maps returns the colour, metallic-roughness, normal, occlusion and emissive
// maps, in that order, and then those of Transmission and the other parts that are not nil.
func (o MaterialOptions) Maps() []Map {
	return append([]Map{o.ColorMap, o.MetallicRoughnessMap, o.NormalMap, o.OcclusionMap, o.EmissiveMap}, o.extensionMaps()...)
}

// Material is how a surface looks. Entities that share a mesh and a material
// are drawn in one call. The zero Material has the zero options.
type Material struct {
	options watched[MaterialOptions]
}

// NewMaterial returns a material with these options, defaults filled in. It
// panics if a mode, a state or a UV set does not exist, or a parameter is nil.
func NewMaterial(o MaterialOptions) *Material {
	m := &Material{}
	m.SetOptions(o)
	return m
}

// Options returns a copy of the material's current options.
func (m *Material) Options() MaterialOptions {
	var o MaterialOptions
	m.options.locked(func(current *MaterialOptions) { o = current.clone() })
	o.fillDefaults(true) // The zero Material has yet to get them.
	return o
}

// SetOptions replaces all the options with a copy of o, as [NewMaterial] would take them.
// To change a few, start from what [Material.Options] returns.
func (m *Material) SetOptions(o MaterialOptions) {
	o.mustBeValid()
	m.options.update(func(old MaterialOptions) MaterialOptions {
		own := o.clone()
		own.fillDefaults(old.EmissiveMap.Texture != nil)
		return own
	})
}

// SetParam sets one of the material's Params. It panics if value is nil.
func (m *Material) SetParam(name string, value Param) {
	if err := (Params{name: value}).check(); err != nil {
		panic(fmt.Sprintf("asset: material %q: %v", m.Options().Name, err))
	}
	m.options.update(func(o MaterialOptions) MaterialOptions {
		if o.Params == nil {
			o.Params = Params{}
		}
		o.Params[name] = value
		return o
	})
}

// Param returns one of the material's own Params, or nil if it has none of that name.
func (m *Material) Param(name string) (value Param) {
	m.options.locked(func(o *MaterialOptions) { value = o.Params[name] })
	return value
}

// DeleteParam removes one of the material's own Params, if it has it. Shaders then get the value
// that its effect or its fields give that name.
func (m *Material) DeleteParam(name string) {
	m.options.update(func(o MaterialOptions) MaterialOptions {
		delete(o.Params, name)
		return o
	})
}

func (o MaterialOptions) clone() MaterialOptions {
	o.Effect, o.Params, o.ColorScale = o.Effect.clone(), maps.Clone(o.Params), copyOf(o.ColorScale)
	o.Strips = copyOf(o.Strips)
	o.cloneExtensions()
	return o
}

func (o MaterialOptions) mustBeValid() {
	faults := append(make([]error, 0, 16), o.Effect.check(), o.Params.check(), o.Strips.check())
	if o.Shading > ShadowOnly || o.AlphaMode > Blend || o.Billboard > FaceUpright {
		faults = append(faults, fmt.Errorf("it has shading %d, alpha mode %d and billboard %d; use the named constants", o.Shading, o.AlphaMode, o.Billboard))
	}
	if !(o.Thickness >= 0 && o.Thickness <= maxThickness) {
		faults = append(faults, fmt.Errorf("its thickness is %g; make it 0 to %d pixels", o.Thickness, maxThickness))
	}
	if o.IOR != 0 && !(o.IOR >= 1) {
		faults = append(faults, fmt.Errorf("its IOR is %g; make it 1 or more, or 0 for the default", o.IOR))
	}
	for _, used := range o.Maps() {
		faults = append(faults, used.check())
	}
	if err := errors.Join(faults...); err != nil {
		panic(fmt.Sprintf("asset: material %q: %v", o.Name, err))
	}
}

// Watch calls changed after each change, on the goroutine that made it, until
// stop is called.
func (m *Material) Watch(changed func()) (stop func()) { return m.options.watch(changed) }
