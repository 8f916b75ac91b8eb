package frame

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
	// Custom says that it is not the built-in shader alone, which never branches on a uniform.
	Custom bool
	// Compute makes "compute_main" the entry point, and only Layouts then matter.
	Compute bool
	// Layouts end at the first empty one, and Streams at the first NoAttribute.
	Layouts [MaxGroups]Layout
	Streams [MaxStreams]Stream

	Topology Topology
	Cull     Cull
	// Clockwise says that front faces wind that way.
	Clockwise bool

	// Colors end at the first NoFormat. Depth is NoFormat for a pass without one.
	Colors  [MaxColors]Format
	Depth   Format
	Samples int

	// DepthTest compares distances: Less passes what is nearer.
	DepthTest  Compare
	DepthWrite bool
	// DepthBias moves triangles nearer by that many of the depth's least steps,
	// and SlopeBias by that many times their change in depth across a pixel.
	DepthBias int32
	SlopeBias float32
	// StencilTest compares the draw's value with the stored one. The stencil is
	// ignored unless Depth is DepthStencil.
	StencilTest Compare
	// OnPass, OnFail and OnDepthFail say what happens to the stored value.
	OnPass, OnFail, OnDepthFail StencilOp
	// Blend applies to every colour attachment but an R32Float, which cannot blend.
	Blend Blend
}

// Cull is which faces are dropped.
type Cull uint8

// The ways to cull.
const (
	CullNone Cull = iota
	CullBack
	CullFront
)

// StencilOp is a change to a stored stencil value.
type StencilOp uint8

// The stencil operations. Counting wraps around.
const (
	StencilKeep StencilOp = iota
	StencilReplace
	StencilZero
	StencilIncrement
	StencilDecrement
	StencilInvert
)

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

// Topology is the kind of primitive that a list of vertices makes.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota
	Lines
	Points
	// TriangleStrip is for draws without indices.
	TriangleStrip
)

// Compare is a test of a new value against a stored one.
type Compare uint8

// The tests.
const (
	Always Compare = iota
	Never
	Less
	LessOrEqual
	Equal
	NotEqual
	GreaterOrEqual
	Greater
)

// Blend is how a fragment combines with the target.
type Blend uint8

// The blend modes.
const (
	Replace Blend = iota
	// Over composites a premultiplied fragment over the target.
	Over
	// Add and Multiply do that to the target's colour, and keep its alpha.
	Add
	Multiply
	// Keep leaves the colour attachments as they are.
	Keep
)
