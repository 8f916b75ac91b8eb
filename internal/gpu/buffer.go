package gpu

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// buffer is all of one of the library's or, if it has a slab, part of one.
type buffer struct {
	wgpu.Buffer
	offset, size uint64
	slab         *slab
	// fresh takes the writes to a slot in the frame that creates it.
	fresh *stretch
}

func (b *buffer) Release() {
	if b.slab != nil {
		b.slab.giveBack(b.offset)
	} else {
		b.Buffer.Release()
	}
}

func (e *executor) createBuffer(b frame.Buffer) (*buffer, error) {
	if b.Size%4 != 0 {
		return nil, fmt.Errorf("a size of %d bytes is not a multiple of four", b.Size)
	}
	// A pass that writes to a storage buffer could not use its neighbours in any other way.
	if b.Size > 0 && b.Size <= largestSlot && b.Usage&frame.StorageBuffer == 0 {
		return e.slabs.take(e.driver, bufferUsage(b.Usage), b.Size)
	}
	return e.allocate(b.Label, bufferUsage(b.Usage), b.Size)
}

// allocate creates a buffer that can be copied to, besides its usage.
func (d *driver) allocate(label string, usage wgpu.BufferUsage, size uint64) (*buffer, error) {
	if size > d.limits.BufferSize {
		return nil, fmt.Errorf("a size of %d bytes is over the device's limit of %d", size, d.limits.BufferSize)
	}
	desc := wgpu.BufferDescriptor{Label: wgpu.Text(label), Usage: usage | wgpu.BufferUsageCopyDst, Size: size}
	return checked(d, &buffer{Buffer: d.device.CreateBuffer(&desc), size: size})
}

// uniform creates a buffer that holds these numbers, for a filter.
func (d *driver) uniform(numbers []float32) (*buffer, error) {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	b, err := d.allocate("filter", wgpu.BufferUsageUniform, uint64(len(data)))
	if err == nil {
		d.device.WriteBuffer(b.Buffer, 0, data)
	}
	return b, err
}

func (b *buffer) entry(binding uint32) wgpu.BindGroupEntry {
	return wgpu.BindGroupEntry{Binding: binding, Buffer: b.Buffer, Offset: b.offset, Size: b.size}
}

func bufferUsage(u frame.BufferUsage) wgpu.BufferUsage {
	return choose(u&frame.VertexBuffer != 0, wgpu.BufferUsageVertex, 0) |
		choose(u&frame.IndexBuffer != 0, wgpu.BufferUsageIndex, 0) |
		choose(u&frame.UniformBuffer != 0, wgpu.BufferUsageUniform, 0) |
		choose(u&frame.StorageBuffer != 0, wgpu.BufferUsageStorage|wgpu.BufferUsageCopySrc, 0)
}

func (e *executor) write(w *frame.Write) error {
	b, err := lookUp[*buffer](e.objects, "buffer", w.Buffer)
	if err != nil {
		return fmt.Errorf("writing: %w", err)
	}
	if w.Offset > b.size || uint64(len(w.Data)) > b.size-w.Offset {
		return fmt.Errorf("writing %d bytes at %d overruns the %d of buffer %d", len(w.Data), w.Offset, b.size, w.Buffer)
	}
	// The library has the last word on a write that is not aligned.
	if r := b.fresh; r != nil && (w.Offset|uint64(len(w.Data)))%4 == 0 {
		r.writes = append(r.writes, slotWrite{b, w})
		return nil
	}
	if err := e.writeBuffer(b, w.Offset, w.Data); err != nil {
		return fmt.Errorf("writing to buffer %d: %w", w.Buffer, err)
	}
	return nil
}

func (d *driver) writeBuffer(b *buffer, offset uint64, data []byte) error {
	for part := range slices.Chunk(data, mostStaged) {
		d.device.WriteBuffer(b.Buffer, b.offset+offset, part)
		if err := d.wrote(len(part)); err != nil {
			return err
		}
		offset += uint64(len(part))
	}
	return nil
}

// slice returns the buffer of a slice that is not empty.
func (e *executor) slice(s frame.Slice) (*buffer, error) {
	b, err := lookUp[*buffer](e.objects, "buffer", s.Buffer)
	if err == nil && s.Offset >= b.size {
		return nil, fmt.Errorf("offset %d is outside the %d bytes of buffer %d", s.Offset, b.size, s.Buffer)
	}
	return b, err
}
