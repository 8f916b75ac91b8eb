// Package frame describes one frame of GPU work as plain data. The backend
// fills a Frame without calling the GPU, and package gpu executes it.
package frame

import (
	"image"

	"github.com/diorama3d/diorama/internal/arrays"
)

// ID names a GPU object within one engine. IDs are never reused, so a stale
// one is an error and never another object. Zero means none.
type ID uint64

// Frame is executed in the order of its fields. Creating an object under an ID
// that is in use is an error. The executor only reads a Frame, and keeps none
// of its slices once it has been submitted, but for the Pixels of a [Texture].
type Frame struct {
	Buffers   []Buffer
	Writes    []Write
	Textures  []Texture
	Paints    []Paint
	Pipelines []NamedPipeline
	Groups    []BindGroup
	Passes    []Pass
	// Presents are ignored for the windows that the engine lacks.
	Presents []Present
	// Releases are the objects that no later frame uses.
	Releases []ID

	// scratch is the memory behind [Builder.Scratch].
	scratch []byte
}

// Reset empties the frame, keeping its memory but none of the meshes and images that
// it pointed to.
func (f *Frame) Reset() {
	*f = Frame{
		Buffers:   arrays.Emptied(f.Buffers),
		Writes:    arrays.Emptied(f.Writes),
		Textures:  arrays.Emptied(f.Textures),
		Paints:    arrays.Emptied(f.Paints),
		Presents:  arrays.Emptied(f.Presents),
		Pipelines: arrays.Emptied(f.Pipelines),
		Groups:    arrays.Emptied(f.Groups),
		Passes:    arrays.Emptied(f.Passes),
		Releases:  f.Releases[:0],
		scratch:   f.scratch[:0],
	}
}

// Present shows a texture in a window, of which the main one has no name.
type Present struct {
	Window  string
	Texture ID
	// Panes, if there are any, take the texture's place in a window of this Size.
	Panes []Pane
	Size  image.Point
}

// Pane is part of a texture, stretched over part of a window.
type Pane struct {
	Texture  ID
	From, To image.Rectangle
}

// MaxColors is the number of colour attachments that a pass may have.
const MaxColors = 4

// Pass is executed in the order of its lists. Without attachments it has no draws.
type Pass struct {
	Dispatches []Dispatch

	// Colors end at their first zero ID. Resolves receive those that are multisampled.
	Colors, Resolves [MaxColors]ID
	Depth            ID
	// Layer is drawn into in each attachment that is an array.
	Layer int
	// ClearColor and ClearDepth clear whole attachments; otherwise they are kept.
	ClearColor, ClearDepth bool
	// Background is linear and premultiplied, and goes to every colour attachment.
	// Depth clears to 0, the far end, and stencil with it.
	Background [4]float64
	Draws      []Draw
	// Discard says that nothing will use what the pass leaves in Colors and Depth. A GPU that
	// draws in tiles then need not write them to memory.
	Discard bool

	// Copy does nothing if it is zero.
	Copy        Copy
	Reads       []Read
	BufferReads []BufferRead
}

// Dispatch runs a compute pipeline.
type Dispatch struct {
	Pipeline   ID
	Groups     [MaxGroups]Binding
	Workgroups [3]uint32
}

// BufferRead copies a whole storage buffer back to the CPU.
type BufferRead struct {
	Buffer ID
	Tag    uint64
}

// MaxGroups is the number of bind groups that a pipeline may use.
const MaxGroups = 4

// MaxStreams is the number of vertex buffers that a pipeline may use.
const MaxStreams = 8

// Draw is one instanced draw call with all the state that it needs. The
// executor skips the state that the draw before it has already set.
type Draw struct {
	Pipeline ID
	// Viewport is in pixels from the top left, and must not be empty. Scissor, unless it is zero,
	// is the only part of it that is drawn.
	Viewport, Scissor image.Rectangle
	// Groups end at their first zero ID.
	Groups [MaxGroups]Binding
	// The vertex buffers are Slots, unless that is zero, and then Streams, which a mesh's draws share.
	Slots   Slice
	Streams []Slice
	// Indices is zero for a draw without indices.
	Indices Slice
	// ShortIndices says that indices are uint16 and not uint32.
	ShortIndices bool
	// Count is the number of indices, or of vertices when there are none.
	Count                    uint32
	FirstInstance, Instances uint32
	// StencilValue is what the pipeline's stencil compares with and writes.
	StencilValue uint8
	// AtCorners moves the viewport half a pixel right and down, so that pixels show their top left corners.
	AtCorners bool
}

// Binding selects a bind group.
type Binding struct {
	Group ID
	// Offset is the byte offset of the group's DynamicUniform, if it has one.
	Offset uint32
}

// Slice is a buffer from a byte offset to its end.
type Slice struct {
	Buffer ID
	Offset uint64
}

// Copy copies part of a layer of a colour texture, with one sample, to the same place in another.
// Their formats may differ only as RGBA8 and SRGBA8 do. Depth, with any samples, is copied whole.
type Copy struct {
	From, To ID
	Layer    int
	Rect     image.Rectangle
	// Mipmaps then derives the other's further levels.
	Mipmaps bool
}

// Read copies part of a layer of an RGBA8, SRGBA8 or R32Float texture back to the CPU.
type Read struct {
	Texture ID
	Layer   int
	Rect    image.Rectangle
	// Tag comes back with the pixels.
	Tag uint64
}

// Limits are what a device can hold. The backend stays within them.
type Limits struct {
	// TextureSize is in texels a side.
	TextureSize int
	// TextureLayers is the most that an array has.
	TextureLayers int
	// BufferSize and StorageSize, the most that one binding spans, are in bytes.
	BufferSize, StorageSize uint64
}
