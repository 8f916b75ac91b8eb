package gpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

const pixelBytes = 4

// readBack is a read on its way through a staging buffer.
type readBack struct {
	frame.Read
	linear bool
	// bytes is the size of a buffer that is read, and 0 for a texture.
	bytes   uint64
	staging *buffer
	// mapping is nil until the copy has been submitted.
	mapping *wgpu.Mapping
}

// stride is the length of a row in the staging buffer, in bytes.
func (r *readBack) stride() int { return strideOf(r.Rect.Dx() * pixelBytes) }

func (r *readBack) size() uint64 {
	return r.bytes + uint64(r.stride())*uint64(r.Rect.Dy())
}

func (e *executor) encodeReads(encoder wgpu.CommandEncoder, p *frame.Pass, fl *flight) error {
	for _, read := range p.Reads {
		back, err := e.encodeRead(encoder, read)
		if err != nil {
			return err
		}
		fl.reads = append(fl.reads, back)
	}
	for _, read := range p.BufferReads {
		from, err := e.slice(frame.Slice{Buffer: read.Buffer})
		if err != nil {
			return err
		}
		back := readBack{Read: frame.Read{Tag: read.Tag}, bytes: from.size}
		if back.staging, err = e.staging.take(e.driver, back.bytes); err != nil {
			return err
		}
		encoder.CopyBufferToBuffer(from.Buffer, back.staging.Buffer, back.bytes)
		fl.reads = append(fl.reads, back)
	}
	return nil
}

func (e *executor) encodeRead(encoder wgpu.CommandEncoder, read frame.Read) (readBack, error) {
	back := readBack{Read: read}
	t, err := lookUp[*texture](e.objects, "texture", read.Texture)
	if err != nil {
		return back, err
	}
	if t.samples > 1 || t.format != frame.RGBA8 && t.format != frame.SRGBA8 && t.format != frame.R32Float {
		return back, fmt.Errorf("texture %d is not RGBA8, SRGBA8 or R32Float with one sample", read.Texture)
	}
	back.linear = t.format == frame.RGBA8
	if err := checkWithin(read.Rect, t.bounds); err != nil {
		return back, err
	}
	if back.staging, err = e.staging.take(e.driver, back.size()); err != nil {
		return back, err
	}
	origin := wgpu.Origin3D{X: uint32(read.Rect.Min.X), Y: uint32(read.Rect.Min.Y), Z: uint32(read.Layer)}
	layout := wgpu.TexelCopyBufferLayout{BytesPerRow: uint32(back.stride()), RowsPerImage: uint32(read.Rect.Dy())}
	encoder.CopyTextureToBuffer(
		&wgpu.TexelCopyTextureInfo{Texture: t.handle, Origin: origin, Aspect: wgpu.TextureAspectAll},
		&wgpu.TexelCopyBufferInfo{Buffer: back.staging.Buffer, Layout: layout},
		extent(read.Rect))
	return back, nil
}

// collect adds a finished read to its frame's result and frees its buffer.
func (e *executor) collect(r readBack, fl *flight) {
	if r.mapping == nil {
		e.staging.put(r.staging)
		return
	}
	var padded []byte
	err := e.checkAlive()
	if err == nil {
		padded, err = r.mapping.Bytes()
	}
	if err != nil {
		// Submitting a buffer that is still being mapped would abort.
		r.staging.Release()
		fl.note(fmt.Errorf("reading texture %d: %w", r.Texture, err))
		return
	}
	if r.bytes > 0 {
		fl.result.Buffers = append(fl.result.Buffers, Bytes{r.Tag, slices.Clone(padded)})
	} else {
		fl.result.Pixels = append(fl.result.Pixels, r.unpad(padded))
	}
	r.staging.Unmap()
	e.staging.put(r.staging)
}

func (r *readBack) unpad(padded []byte) Pixels {
	pixels := Pixels{Tag: r.Tag, Width: r.Rect.Dx(), Height: r.Rect.Dy(), Linear: r.linear}
	pixels.Data = make([]byte, 0, pixels.Width*pixels.Height*pixelBytes)
	for row := range slices.Chunk(padded, r.stride()) {
		pixels.Data = append(pixels.Data, row[:pixels.Width*pixelBytes]...)
	}
	return pixels
}

// stagingPool holds idle read-back buffers from the smallest to the largest,
// never more of them than were once in use together.
type stagingPool []*buffer

// search returns the index of the first buffer with at least size bytes.
func (p stagingPool) search(size uint64) int {
	i, _ := slices.BinarySearchFunc(p, size, func(b *buffer, size uint64) int { return cmp.Compare(b.size, size) })
	return i
}

func (p *stagingPool) take(d *driver, size uint64) (*buffer, error) {
	if i := p.search(size); i < len(*p) {
		b := (*p)[i]
		*p = slices.Delete(*p, i, i+1)
		return b, nil
	}
	if len(*p) > 0 {
		(*p)[0].Release()
		*p = slices.Delete(*p, 0, 1)
	}
	return d.allocate("read-back", wgpu.BufferUsageMapRead, size)
}

func (p *stagingPool) put(b *buffer) {
	*p = slices.Insert(*p, p.search(b.size), b)
}
