package backend

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
)

// Output is a built frame, with the memory that it points into. It can be used
// again once the GPU has finished it.
type Output struct {
	Frame frame.Frame
	// Feedback lacks only the captures' images.
	Feedback arbiter.Feedback
	// Warnings say what was changed to fit the device, or is probably a mistake.
	Warnings []string
	Counts   Counts
	Times    Times
	// Picture is where the GPU has the picture, or its crop, until the next frame. It has
	// no texture if that was not drawn, and never a To.
	Picture frame.Pane
	// Settled says that the frame is a still, and was not cut short by its context.
	Settled bool
	// Animated says that one of its shaders reads the time.
	Animated bool

	lastID           *frame.ID
	draws            []frame.Draw
	records          []shader.Instance
	slots, data      []uint32
	uniforms, copies []byte
}

// Counts are how much a frame holds.
type Counts struct {
	// Drawn counts an entity once for each view that draws it.
	Drawn, DrawCalls, Triangles, Points int
	// Records is the number of entities whose place or tint was uploaded.
	Records                              int
	UploadedBytes, GPUBytes, TargetBytes int
}

func (o *Output) reset(lastID *frame.ID) {
	o.Frame.Reset()
	o.Feedback, o.Warnings, o.Counts, o.Picture = arbiter.Feedback{}, nil, Counts{}, frame.Pane{}
	o.lastID, o.copies, o.Animated = lastID, o.copies[:0], false
	o.draws, o.records, o.slots, o.data, o.uniforms = o.draws[:0], o.records[:0], o.slots[:0], o.data[:0], o.uniforms[:0]
}

func (o *Output) newID() frame.ID {
	*o.lastID++
	return *o.lastID
}

func (o *Output) newBuffer(label string, usage frame.BufferUsage, size int) frame.ID {
	id := o.newID()
	o.Frame.Buffers = append(o.Frame.Buffers, frame.Buffer{ID: id, Label: label, Usage: usage, Size: uint64(size)})
	return id
}

func (o *Output) write(buffer frame.ID, offset int, data []byte) {
	if len(data) > 0 {
		o.Frame.Writes = append(o.Frame.Writes, frame.Write{Buffer: buffer, Offset: uint64(offset), Data: data})
		o.Counts.UploadedBytes += len(data)
	}
}

// writeCopy is write for data that will change before the frame has been drawn.
func (o *Output) writeCopy(buffer frame.ID, offset int, data []byte) {
	o.copies = append(o.copies, data...)
	o.write(buffer, offset, o.copies[len(o.copies)-len(data):])
}

func (o *Output) newTexture(t frame.Texture) frame.ID {
	t.ID = o.newID()
	o.Frame.Textures = append(o.Frame.Textures, t)
	o.Counts.UploadedBytes += len(t.Pixels)
	return t.ID
}

func (o *Output) paint(p frame.Paint) {
	o.Frame.Paints = append(o.Frame.Paints, p)
	o.Counts.UploadedBytes += len(p.Pixels)
}

func (o *Output) newGroup(layout frame.Layout, entries ...frame.Entry) frame.ID {
	id := o.newID()
	o.Frame.Groups = append(o.Frame.Groups, frame.BindGroup{ID: id, Layout: layout, Entries: entries})
	return id
}

// release frees an object, if there is one, after this frame, and forgets its id.
func (o *Output) release(id *frame.ID) {
	if *id != 0 {
		o.Frame.Releases = append(o.Frame.Releases, *id)
		*id = 0
	}
}

func (o *Output) problem(e ecs.Entity, format string, args ...any) {
	o.Feedback.Problems = append(o.Feedback.Problems, arbiter.Problem{Entity: e, Message: fmt.Sprintf(format, args...)})
}

// problemOnce reports something that many draws may run into, of which a frame lists only a few.
func (o *Output) problemOnce(message string) {
	const most = 64
	if p := (arbiter.Problem{Message: message}); len(o.Feedback.Problems) < most && !slices.Contains(o.Feedback.Problems, p) {
		o.Feedback.Problems = append(o.Feedback.Problems, p)
	}
}

// bytesOf returns the memory of values, which hold no pointers.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

// bytesAt returns the memory of one value, which holds no pointers.
func bytesAt[T any](value *T) []byte { return bytesOf(unsafe.Slice(value, 1)) }

// wordsAt is bytesAt for a value made of 32-bit numbers.
func wordsAt[T any](value *T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(value)), sizeOf[T]()/4)
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }
