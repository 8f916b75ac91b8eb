package frame

import "github.com/diorama3d/diorama/asset"

// NamedPipeline gives a pipeline an ID.
type NamedPipeline struct {
	ID       ID
	Pipeline Pipeline
	// Fallback, if not empty, is a Source that takes the place of one that does not
	// compile or does not fit. That is then no error: instead, each frame that uses
	// the pipeline reports a fault. A compute pipeline's dispatches are skipped.
	Fallback string
	// Checks that fail are faults too.
	Checks []SizeCheck
}

// SizeCheck asks the compiler whether a storage buffer of bind group 1 is large enough for its type.
type SizeCheck struct {
	Binding int
	Bytes   uint64
	// Failure is the fault's message if it is not.
	Failure string
}

// Pipeline describes a render or compute pipeline. It is comparable, and a device compiles
// equal descriptions once for all its engines.
type Pipeline struct {
	Label string
	// Source is WGSL with the entry points "vertex_main" and "fragment_main".
	Source string
	// Fragment, unless empty, names another entry point for that stage.
	Fragment string
	// Custom says that it is not the built-in shader alone, which never branches on a uniform.
	Custom bool
	// Compute makes "compute_main" the entry point, and only Layouts then matter.
	Compute bool
	// Layouts end at the first empty one, and Streams at the first NoAttribute.
	Layouts [MaxGroups]Layout
	Streams [MaxStreams]Stream

	Topology asset.Topology
	// Strip makes a strip of the Triangles, in draws without indices.
	Strip bool
	// Clockwise says that front faces wind that way.
	Clockwise bool

	// Colors end at the first NoFormat. Depth is NoFormat for a pass without one.
	Colors  [MaxColors]Format
	Depth   Format
	Samples int

	// State's zero fields cull nothing, neither test nor write depth, and replace the colour.
	// Its stencil is ignored unless Depth is DepthStencil, and the Value is the draw's to give.
	// Its blending skips an R32Float, which cannot blend.
	State asset.State
	// Share, unless zero, takes the place of the blending: every channel goes this share of the way to the new colour.
	Share float32
}

// Stream is a vertex buffer that holds one tightly packed attribute.
type Stream struct {
	Attribute   Attribute
	Location    uint8
	PerInstance bool
	// Constant gives every vertex and instance the first item.
	Constant bool
	// Paired takes items two at a time, and gives the second a Location 8 higher.
	Paired bool
}

// Attribute is the type of a vertex attribute.
type Attribute uint8

// The attribute types.
const (
	NoAttribute Attribute = iota
	Float2
	Float3
	Float4
	Uint
	Uint4
)
