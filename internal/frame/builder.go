package frame

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Builder adds objects and uploads to a backend's frames, and gives the objects their IDs.
// Between Begin and End, any goroutine may use it.
type Builder struct {
	Limits Limits

	mu     sync.Mutex
	frame  *Frame
	lastID atomic.Uint64
	// sizes holds the bytes of each buffer and texture that exists, and held their sum.
	sizes map[ID]int
	held  int
}

// NewBuilder returns a builder whose IDs follow after.
func NewBuilder(limits Limits, after ID) *Builder {
	b := &Builder{Limits: limits, sizes: map[ID]int{}}
	b.lastID.Store(uint64(after))
	return b
}

// Begin empties a frame and starts on it.
func (b *Builder) Begin(f *Frame) {
	f.Reset()
	b.frame = f
}

// End returns the bytes that the frame uploads, and those that the GPU holds after it.
func (b *Builder) End() (uploaded, held int) {
	f := b.frame
	for _, buffer := range f.Buffers {
		b.sizes[buffer.ID], b.held = int(buffer.Size), b.held+int(buffer.Size)
	}
	for i := range f.Textures {
		t := &f.Textures[i]
		b.sizes[t.ID], b.held, uploaded = t.Bytes(), b.held+t.Bytes(), uploaded+len(t.Pixels)
	}
	for _, id := range f.Releases {
		b.held -= b.sizes[id]
		delete(b.sizes, id)
	}
	for _, w := range f.Writes {
		uploaded += len(w.Data)
	}
	for _, p := range f.Paints {
		uploaded += len(p.Pixels)
	}
	b.frame = nil
	return uploaded, b.held
}

func add[T any](b *Builder, list *[]T, item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// This doubles, where append would copy a long list five times over.
	*list = arrays.Resized(*list, len(*list)+1)
	(*list)[len(*list)-1] = item
}

// Expect makes room for this many bind groups, each with a uniform, so that the lists do not grow step by step.
func (b *Builder) Expect(groups int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f := b.frame
	f.Buffers, f.Writes, f.Groups = slices.Grow(f.Buffers, groups), slices.Grow(f.Writes, groups), slices.Grow(f.Groups, groups)
}

func (b *Builder) newID() ID { return ID(b.lastID.Add(1)) }

// NewBuffer creates a buffer of zeros.
func (b *Builder) NewBuffer(label string, usage BufferUsage, size int) ID {
	id := b.newID()
	add(b, &b.frame.Buffers, Buffer{ID: id, Label: label, Usage: usage, Size: uint64(size)})
	return id
}

// ScratchBuffer is a buffer that each frame writes afresh.
type ScratchBuffer struct {
	ID   ID
	size int
}

// Reserve makes it hold at least this many bytes, under a new ID if it must grow.
func (s *ScratchBuffer) Reserve(label string, usage BufferUsage, size int, gpu *Builder) {
	if s.ID == 0 || size > s.size {
		gpu.Release(&s.ID)
		s.size = max(2*size, 1024)
		s.ID = gpu.NewBuffer(label, usage, s.size)
	}
}

// NewTexture creates a texture.
func (b *Builder) NewTexture(t Texture) ID {
	t.ID = b.newID()
	add(b, &b.frame.Textures, t)
	return t.ID
}

// NewGroup creates a bind group.
func (b *Builder) NewGroup(layout Layout, entries ...Entry) ID {
	id := b.newID()
	add(b, &b.frame.Groups, BindGroup{ID: id, Layout: layout, Entries: entries})
	return id
}

// NewPipeline creates a pipeline.
func (b *Builder) NewPipeline(p NamedPipeline) ID {
	p.ID = b.newID()
	add(b, &b.frame.Pipelines, p)
	return p.ID
}

// Write uploads data, which must not change until the frame has been drawn.
func (b *Builder) Write(buffer ID, offset int, data []byte) {
	if len(data) > 0 {
		add(b, &b.frame.Writes, Write{Buffer: buffer, Offset: uint64(offset), Data: data})
	}
}

// Paint is Write for a texture.
func (b *Builder) Paint(p Paint) { add(b, &b.frame.Paints, p) }

// Scratch returns memory for an upload, which lasts until the frame has been drawn. It is aligned for any number.
func (b *Builder) Scratch(size int) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	f, used := b.frame, (len(b.frame.scratch)+7)&^7
	if used+size > cap(f.scratch) {
		f.scratch, used = make([]byte, 0, 2*cap(f.scratch)+size+16), 0
	}
	f.scratch = f.scratch[:used+size]
	return f.scratch[used:][:size:size]
}

// Release frees an object, if there is one, after this frame, and zeroes its ID.
func (b *Builder) Release(id *ID) {
	if *id != 0 {
		add(b, &b.frame.Releases, *id)
		*id = 0
	}
}
