package backend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

const (
	// PictureTag marks the read of the whole picture. Capture i has the tag i+1.
	PictureTag = 0
	// BufferTag is added to a buffer's id to mark a read by [Backend.ReadBuffers].
	BufferTag = 1 << 32
)

// ReadBuffers has a frame end by reading back some of the scene's buffers.
func (b *Backend) ReadBuffers(f *frame.Frame, ids []arbiter.ID) {
	var pass frame.Pass
	for _, id := range ids {
		if int(id) < len(b.assets.buffers) && b.assets.buffers[id].id != 0 {
			pass.BufferReads = append(pass.BufferReads, frame.BufferRead{Buffer: b.assets.buffers[id].id, Tag: BufferTag + uint64(id)})
		}
	}
	if pass.BufferReads != nil {
		f.Passes = append(f.Passes, pass)
	}
}

// capture answers each request that has the step's name.
func (a *assembler) capture(step *plan.Step) {
	b := a.backend
	for i, request := range b.captures {
		if request != (arbiter.Request{Name: step.Capture, Buffer: step.Action == plan.TakeBuffer}) {
			continue
		}
		if tag := uint64(i + 1); request.Buffer && a.captureBuffer(step, tag) || !request.Buffer && a.captureImage(step, tag) {
			a.out.Feedback.Captures[i].Failure = ""
		}
	}
}

func (a *assembler) captureImage(step *plan.Step, tag uint64) bool {
	b := a.backend
	f := b.frame(step)
	viewport := f.viewport
	if b.request.Piece {
		viewport = viewport.Intersect(b.within(step.Target, b.request.Crop).Sub(f.origin))
		c := &a.out.Feedback.Captures[tag-1]
		c.Corner, c.Whole = viewport.Min.Add(f.origin).Sub(f.whole.Min), f.whole.Size()
	}
	if !viewport.Empty() {
		a.read(frame.Read{Texture: a.hold(step.Target).colors[0], Layer: step.Layer, Rect: viewport, Tag: tag})
	}
	return !viewport.Empty()
}

func (a *assembler) captureBuffer(step *plan.Step, tag uint64) bool {
	id := a.backend.assets.buffers[a.backend.planMaterial(step.Material).Params[0].Buffer].id
	if id != 0 {
		pass := a.passInto(nil, 0)
		pass.BufferReads = append(pass.BufferReads, frame.BufferRead{Buffer: id, Tag: tag})
	}
	return id != 0
}

func (a *assembler) read(read frame.Read) {
	pass := a.lastPass()
	pass.Reads = append(pass.Reads, read)
}
