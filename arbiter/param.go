package arbiter

import "github.com/diorama3d/diorama/asset"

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
)

// String returns the level's name in messages.
func (l Level) String() string {
	return [...]string{"material", "effect", "technique", "pass", "draw", "dispatch", "frame graph", "engine"}[l]
}
