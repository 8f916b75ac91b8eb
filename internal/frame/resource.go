package frame

import (
	"image"

	"github.com/diorama3d/diorama/asset"
)

// BufferUsage is the set of ways in which a buffer is bound.
type BufferUsage uint8

// The buffer usages. Every buffer can also be written to.
const (
	VertexBuffer BufferUsage = 1 << iota
	IndexBuffer
	UniformBuffer
	StorageBuffer
)

// Buffer creates a zeroed buffer of Size bytes, a multiple of four.
type Buffer struct {
	ID    ID
	Label string
	Usage BufferUsage
	Size  uint64
}

// Write copies Data into a buffer. Offset and length are multiples of four.
type Write struct {
	Buffer ID
	Offset uint64
	Data   []byte
}

// Format is a texel format.
type Format uint8

// The texel formats.
const (
	NoFormat Format = iota
	RGBA8
	SRGBA8
	RGBA16Float
	R32Float
	RGBA32Uint
	Depth32Float
	// DepthStencil has 32 bits of depth where the device offers that, and 24 elsewhere.
	DepthStencil
)

// Texture creates a two-dimensional texture.
type Texture struct {
	ID            ID
	Label         string
	Format        Format
	Width, Height int
	// Pixels, in tight rows from the top, make a sampled texture whose whole
	// mip chain the executor generates, and must never change. Without them it is an
	// attachment.
	Pixels []byte
	// Levels, if not 0, is the number of levels, which Pixels then holds one after another.
	// Without Pixels, a [Copy] fills them.
	Levels int
	// Writable lets compute shaders and paints write to an attachment.
	Writable bool
	// Samples is 4 for a multisampled attachment, and otherwise 0 or 1.
	Samples int
	// Layers, if not 0, makes an attachment an array.
	Layers int
	// Cutoff, if not 0, says that Pixels are premultiplied. The levels made from them then count
	// a texel as opaque if its alpha is at least this, and otherwise as empty.
	Cutoff uint8
}

// Bytes returns about how much memory the texture takes.
func (t *Texture) Bytes() int {
	texel := 4
	switch t.Format {
	case RGBA16Float, DepthStencil:
		texel = 8
	case RGBA32Uint:
		texel = 16
	}
	bytes := texel * t.Width * t.Height * max(t.Samples, 1) * max(t.Layers, 1)
	if t.Pixels != nil || t.Levels > 1 {
		bytes += bytes / 3 // The mipmaps.
	}
	return bytes
}

// Paint replaces part of a texture that is writable, or was made with pixels, with tight
// rows from the top. Any other levels are derived again, which is all that a paint with
// no pixels does.
type Paint struct {
	Texture ID
	Layer   int
	Rect    image.Rectangle
	Pixels  []byte
	// Cutoff is as a [Texture]'s.
	Cutoff uint8
}

// SlotKind is the type of one binding of a bind group.
type SlotKind uint8

// The slot kinds. A stage takes only 16 textures, so those named for one stage are hidden from
// the others. The rest are visible to every stage, but those that are written not to vertices.
const (
	NoSlot SlotKind = iota
	Uniform
	// DynamicUniform takes its offset from the draw. A layout has at most one.
	DynamicUniform
	ReadOnlyStorage
	Storage
	// A texture that is not an array fills an array's slot as one layer.
	FloatTexture
	FloatTextureArray
	// The unfiltered kinds take R32Float, which cannot be sampled with a filter.
	UnfilteredTexture
	UnfilteredTextureArray
	UintTexture
	// The depth kinds see only the depth of a DepthStencil.
	DepthTexture
	DepthTextureArray
	FilteringSampler
	// ComparisonSampler passes where the reference is nearer or equal, and filters.
	ComparisonSampler
	VertexUintTexture
	FragmentFloatTexture
	FragmentUnfilteredTexture
	FragmentDepthTexture
	FragmentMultisampledDepth
	// The written kinds are storage textures that a shader cannot read.
	WrittenRGBA8
	WrittenRGBA8Array
	WrittenRGBA16Float
	WrittenRGBA16FloatArray
	WrittenR32Float
	WrittenR32FloatArray
)

// Written reports whether shaders may write to what fills the slot.
func (k SlotKind) Written() bool { return k == Storage || k >= WrittenRGBA8 }

// Layout lists a bind group's slots by binding number, up to the first NoSlot.
type Layout [32]SlotKind

// BindGroup creates a bind group with one entry for each slot of its layout.
type BindGroup struct {
	ID      ID
	Layout  Layout
	Entries []Entry
}

// Entry fills one slot.
type Entry struct {
	// Object is the buffer or texture, and zero for a sampler.
	Object ID
	// Size is the number of bytes bound from a buffer; zero binds all of it.
	Size    uint64
	Sampler asset.Sampler
	// OneLayer binds only this Layer of a texture.
	OneLayer bool
	Layer    int
}
