package arbiter

import (
	"iter"
	"unsafe"

	"github.com/diorama3d/diorama/asset"
)

// Material is [asset.MaterialOptions] with ids for assets. It is immutable, so both sides share it.
type Material struct {
	ID                      ID
	Name                    string
	Shading                 asset.Shading
	AlphaMode               asset.AlphaMode
	DoubleSided             bool
	NoShadow                bool
	Billboard               asset.Billboard
	Displacement, Thickness float32
	Params                  Params
	// Techniques has at least one, with at least one pass.
	Techniques []Technique
	Factors
	// Maps is nil if they are all zero. Read it with [Material.Map].
	Maps []Map
}

// Factors are the numbers of the built-in shader. They are all made of float32.
type Factors struct {
	Color, Emissive                                                  asset.Color
	AlphaCutoff, Metallic, Roughness, NormalScale, OcclusionStrength float32
}

func factorsOf(o *asset.MaterialOptions) Factors {
	return Factors{o.Color, o.Emissive, o.AlphaCutoff, o.Metallic, o.Roughness, o.NormalScale, o.OcclusionStrength}
}

// builtInMaps are in the order of [asset.MaterialOptions.Maps].
var builtInMaps = [...]Param{
	{Name: "color_map", Type: MapParam},
	{Name: "metallic_roughness_map", Type: ValuesParam},
	{Name: "normal_map", Type: ValuesParam},
	{Name: "occlusion_map", Type: ValuesParam},
	{Name: "emissive_map", Type: MapParam},
}

// Map returns a built-in map by its place in [asset.MaterialOptions.Maps].
func (m *Material) Map(i int) Map {
	if i < len(m.Maps) {
		return m.Maps[i]
	}
	return Map{}
}

// Field returns a built-in field as the parameter that shaders know it by. Its Floats point into m.
func (m *Material) Field(name string) (Param, bool) {
	numbers := func(t ParamType, first *float32) (Param, bool) {
		return Param{Name: name, Type: t, Floats: unsafe.Slice(first, t.Floats())}, true
	}
	switch name {
	case "color":
		return numbers(ColorParam, &m.Color.R)
	case "emissive":
		return numbers(ColorParam, &m.Emissive.R)
	case "alpha_cutoff":
		return numbers(FloatParam, &m.AlphaCutoff)
	case "metallic":
		return numbers(FloatParam, &m.Metallic)
	case "roughness":
		return numbers(FloatParam, &m.Roughness)
	case "normal_scale":
		return numbers(FloatParam, &m.NormalScale)
	case "occlusion_strength":
		return numbers(FloatParam, &m.OcclusionStrength)
	case "thickness":
		return numbers(FloatParam, &m.Thickness)
	}
	for i := range builtInMaps {
		if p := &builtInMaps[i]; p.Name == name {
			return Param{Name: name, Type: p.Type, Map: m.Map(i)}, true
		}
	}
	return Param{}, false
}

// HasField reports whether the built-in shader takes a parameter of this name from the material's fields.
func (m *Material) HasField(name string) bool {
	_, always := m.Field(name)
	return always || m.Extension(name) != nil
}

// Extension returns the parameter of a name at [FieldLevel], or nil.
func (m *Material) Extension(name string) *Param {
	for i := len(m.Params) - 1; i >= 0 && m.Params[i].Level == FieldLevel; i-- {
		if m.Params[i].Name == name {
			return &m.Params[i]
		}
	}
	return nil
}

// AllParams yields the material's own parameters and those of each pass, but no built-in field.
func (m *Material) AllParams() iter.Seq[*Param] {
	return func(yield func(*Param) bool) {
		more := m.Params.all(yield)
		for pass := range m.AllPasses() {
			more = more && pass.Params.all(yield)
		}
	}
}

// AllPasses yields the passes of every technique.
func (m *Material) AllPasses() iter.Seq[*Pass] {
	return func(yield func(*Pass) bool) {
		for _, technique := range m.Techniques {
			for i := range technique.Passes {
				if !yield(&technique.Passes[i]) {
					return
				}
			}
		}
	}
}

// Technique is one way to draw a material.
type Technique struct {
	Keys   []string
	Passes []Pass
}

// Pass is one draw.
type Pass struct {
	Keys []string
	// Shader is 0 for the built-in one.
	Shader ID
	State  asset.State
	// Params are the effect's, then the technique's, then its own.
	Params Params
}

// Param is one [asset.Param]. Its Type says which of the values it has.
type Param struct {
	Name       string
	Level      Level
	Type       ParamType
	Floats     []float32
	Int        int32
	Attachment asset.Attachment
	Map        Map
	Buffer     ID
}

// Map is [asset.Map] with an id for its texture, or 0 if it has none.
type Map struct {
	Texture   ID
	Sampler   asset.Sampler
	UV        uint8
	Transform asset.UVTransform
}

// Params are searched from the first.
type Params []Param

// Find returns the first parameter of this name, or nil.
func (p Params) Find(name string) *Param {
	for i := range p {
		if p[i].Name == name {
			return &p[i]
		}
	}
	return nil
}

// all reports whether yield returned true for every parameter.
func (p Params) all(yield func(*Param) bool) bool {
	for i := range p {
		if !yield(&p[i]) {
			return false
		}
	}
	return true
}

// ParamType is which [asset.Param] a parameter was.
type ParamType uint8

// The types of parameter. Recordings hold the numbers, so a new one goes last.
const (
	FloatParam ParamType = iota
	IntParam
	Vec2Param
	Vec3Param
	Vec4Param
	Mat4Param
	ColorParam
	MapParam
	ValuesParam
	AttachmentParam
	BufferParam
)

// String returns the type's name in package asset.
func (t ParamType) String() string {
	return [...]string{"Float", "Int", "Vec2", "Vec3", "Vec4", "Mat4", "Color", "Map", "Values", "Attachment", "Buffer"}[t]
}

// Floats returns how many a parameter of this type has.
func (t ParamType) Floats() int { return int(floatCounts[t]) }

var floatCounts = [BufferParam + 1]uint8{FloatParam: 1, Vec2Param: 2, Vec3Param: 3, Vec4Param: 4, Mat4Param: 16, ColorParam: 4}

// Level is where a parameter was set.
type Level uint8

// The levels. Recordings hold the numbers, so a new one goes last.
const (
	MaterialLevel Level = iota
	EffectLevel
	TechniqueLevel
	PassLevel
	DrawLevel
	DispatchLevel
	GraphLevel
	EngineLevel
	// FieldLevel is for the material's fields that glTF has as extensions, and its colour scale. They end its Params.
	FieldLevel
)

// String returns the level's name in messages.
func (l Level) String() string {
	return [...]string{"material", "effect", "technique", "pass", "draw", "dispatch", "frame graph", "engine", "material's field"}[l]
}
