package asset

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Params give values to a shader's variables and uniform fields, by name.
type Params map[string]Param

// Param is a value for a shader: a [Float], [Int], [Vec2], [Vec3], [Vec4], [Mat4],
// [Color], [Map], [Values], [Attachment] or [*Buffer]. A Color fills a vec4f or a vec3f.
type Param interface{ param() }

type (
	// Float fills an f32.
	Float float32
	// Int fills an i32, or a u32 if it is not negative.
	Int int32
	// Vec2 fills a vec2f.
	Vec2 mgl32.Vec2
	// Vec3 fills a vec3f.
	Vec3 mgl32.Vec3
	// Vec4 fills a vec4f.
	Vec4 mgl32.Vec4
	// Mat4 fills a mat4x4f.
	Mat4 mgl32.Mat4
)

// Values is a [Map] whose texels are read as plain numbers. A Map itself is read
// as sRGB colours.
type Values Map

// Attachment is an image of one of the frame graph's targets, as an earlier step
// of the same frame left it.
type Attachment struct {
	Target string
	// Color picks one of the target's colour images, unless Depth is set.
	Color int
	Depth bool
	// Nearest turns filtering off. The edges are clamped.
	Nearest bool
}

func (Float) param()      {}
func (Int) param()        {}
func (Vec2) param()       {}
func (Vec3) param()       {}
func (Vec4) param()       {}
func (Mat4) param()       {}
func (Color) param()      {}
func (Map) param()        {}
func (Values) param()     {}
func (Attachment) param() {}
func (*Buffer) param()    {}

// Buffer fills a shader's storage variable. It holds a shader's writes from frame
// to frame for as long as a scene uses it; those never come back to its Bytes,
// but a frame graph can capture them.
type Buffer struct {
	bytes watched[[]byte]
}

// NewBuffer returns a buffer that starts as a copy of data, which
// encoding/binary.Append can make from a slice of structs, little-endian. It is
// padded with zeros to a multiple of four bytes.
func NewBuffer(data []byte) *Buffer {
	b := &Buffer{}
	b.SetBytes(data)
	return b
}

// SetBytes starts the buffer again as a copy of data, of any length.
func (b *Buffer) SetBytes(data []byte) { b.bytes.set(slices.Concat(data, make([]byte, -len(data)&3))) }

// Bytes returns what the buffer started as, which must not be written to.
func (b *Buffer) Bytes() []byte { return b.bytes.get() }

// Watch calls changed after each change, on the goroutine that made it, until
// stop is called.
func (b *Buffer) Watch(changed func()) (stop func()) { return b.bytes.watch(changed) }
