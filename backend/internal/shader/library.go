package shader

import (
	"slices"
	"text/template"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

// Library is the engine's WGSL, with the chunks that features add to it. It also lays out bind
// group 0, which holds a view's uniform, the log of records, and the features' textures.
type Library struct {
	chunks  []*Chunk
	options []option
	// Layout is that of bind group 0. Compute shaders get only its uniform, to leave them more slots.
	Layout   frame.Layout
	Textures []Texture
	// images names those that some views read.
	images []string
	// uniformWords is the length of the view's uniform.
	uniformWords int
}

// NewLibrary returns a library with no feature.
func NewLibrary() *Library {
	return &Library{Layout: frame.Layout{frame.DynamicUniform, frame.VertexUintTexture}, uniformWords: len(arrays.Words(&View{}))}
}

// Stride returns the bytes between views' uniforms. Every GPU accepts offsets in multiples of 256.
func (l *Library) Stride() int { return (4*l.uniformWords + 255) &^ 255 }

// GroupLayout returns the layout of bind group 0 for a use, which ends with the images that a view reads.
func (l *Library) GroupLayout(use Use, images ImageSlots) frame.Layout {
	if use == ForCompute {
		return frame.Layout{frame.DynamicUniform}
	}
	layout := l.Layout
	for i, slot := range images {
		if slot != frame.NoSlot {
			layout[l.imageBinding(images, i)] = slot
		}
	}
	return layout
}

// Chunk is a feature's WGSL: a Go template of named blocks. The engine's WGSL splices in each
// block where it calls Hook with that name, and says there what the block is for.
type Chunk template.Template

// MustParse parses a chunk, in which each constant is a template function.
func MustParse(source string, constants map[string]float64) *Chunk {
	functions := template.FuncMap{}
	for name, value := range constants {
		functions[name] = func() float64 { return value }
	}
	return (*Chunk)(template.Must(template.New("").Funcs(functions).Parse(source)))
}

// Add adds a chunk, whose blocks follow those of the earlier ones.
func (l *Library) Add(c *Chunk) { l.chunks = append(l.chunks, c) }

// Uniform is a feature's part of a view's uniform.
type Uniform[T any] struct{ firstWord int }

// AddWithUniform adds a chunk whose "view" block lists fields for the view's uniform.
// T has the memory layout of those fields.
func AddWithUniform[T any](l *Library, c *Chunk) Uniform[T] {
	u := Uniform[T]{l.uniformWords}
	l.uniformWords += (len(arrays.Words(new(T))) + 3) &^ 3
	l.Add(c)
	return u
}

// In returns the feature's part of a view's bindings, which starts as zeros.
func (u Uniform[T]) In(b *Bindings) *T { return &arrays.Cast[T](b.Uniform[u.firstWord:])[0] }

// MaxTextures is how many the features can add between them. Every GPU takes 16 a stage, of which
// the manual promises 11 to users' shaders. The other two are the records and a mesh's table in
// the vertex stage, and a view's images in the fragment stage.
const MaxTextures = 3

// Bindings are what features fill in for a view.
type Bindings struct {
	Uniform []uint32
	Options Options
	// Textures is indexed by what [Library.AddTexture] returned. Zero binds a placeholder.
	Textures [MaxTextures]frame.ID
}

// Options are numbers that a shader is compiled for, so that what a scene does not use costs
// nothing. They are indexed by what [Library.AddOption] returned.
type Options [24]uint32

// Flag is the value of an option that is on or off.
func Flag(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}

// OptionKind says what an option that is not zero asks of the rest of the shader.
type OptionKind uint8

// The kinds of option. Only Geometry matters where just depth is drawn.
const (
	// Geometry moves vertices.
	Geometry OptionKind = iota
	// GlobalLight is the same all over a flat triangle, and LocalLight is not.
	GlobalLight
	LocalLight
	// Effect changes a fragment's finished colour, and can read its position.
	Effect
)

type option struct {
	name string
	kind OptionKind
}

// AddOption adds an option, which chunks read as .Options.NAME.
func (l *Library) AddOption(name string, kind OptionKind) int {
	l.options = append(l.options, option{name, kind})
	return len(l.options) - 1
}

// Texture is one that a feature binds for a whole view. Chunks declare it after {{.Texture "NAME"}},
// and its sampler after {{.Sampler "NAME"}}.
type Texture struct {
	Name string
	// Format is that of its placeholder.
	Format frame.Format
	// SamplerSlot is NoSlot if it has no sampler.
	Slot, SamplerSlot frame.SlotKind
	Sampler           asset.Sampler

	binding int
}

// AddTexture adds a texture to bind group 0.
func (l *Library) AddTexture(t Texture) int {
	if len(l.Textures) == MaxTextures {
		panic("shader: the features have too many textures; share one, or use the layers of an array")
	}
	t.binding = slices.Index(l.Layout[:], frame.NoSlot)
	l.Layout[t.binding], l.Layout[t.binding+1], l.Textures = t.Slot, t.SamplerSlot, append(l.Textures, t)
	return len(l.Textures) - 1
}
