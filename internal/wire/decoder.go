package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
)

// Decoder decodes a scene's first frame, or a snapshot, and then each later frame in
// order. It belongs to one goroutine.
type Decoder struct {
	*scene
	checker
	batch arbiter.Batch
}

// NewDecoder returns the decoder of an empty scene.
func NewDecoder() *Decoder { return &Decoder{scene: newScene(), checker: newChecker()} }

func (r *reader) refs() (refs []Ref) {
	read(r, &refs)
	if slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Size < 1 || ref.Size > MaxBytes }) {
		r.failf("it names a blob that is empty, or over %d bytes", MaxBytes)
		return nil
	}
	return refs
}

// Decode calls fetch if the frame names any blobs, and keeps them. The batch is good until
// the next call, and can be applied. After an error, the decoder is of no more use.
func (d *Decoder) Decode(data []byte, fetch func([]Ref) ([][]byte, error)) (_ Frame, err error) {
	r, b, limit := &reader{data: data}, &d.batch, d.head.IndexLimit
	refs := r.refs()
	if len(refs) > 0 && r.err == nil {
		if r.blobs, err = fetch(refs); err != nil {
			return Frame{}, err
		}
	}
	if !slices.EqualFunc(refs, r.blobs, func(ref Ref, blob []byte) bool { return ref.Size == len(blob) }) {
		r.fail(errors.New("its blobs are not those that it names"))
	}
	h := &d.head
	if read(r, h); h.IndexLimit < limit || h.IndexLimit > maxEntities || min(h.Width, h.Height) < 0 || max(h.Width, h.Height) > maxSide {
		r.failf("it has %d entities and %d×%d pixels; the limits are %d, and %d a side", h.IndexLimit, h.Width, h.Height, maxEntities, maxSide)
	}
	d.begin()
	for least := uint64(0); len(r.data) > 0; {
		i := r.uint()
		if i < least || i >= uint64(len(d.sections)) || d.sections[i].read == nil {
			r.fail(errUnknown)
			break
		}
		d.sections[i].read(r, b)
		least = i + 1
	}
	if b.CameraOrder = d.cameraOrder; r.err == nil {
		r.err = cmp.Or(d.remember(b), d.check(b))
	}
	if r.err != nil {
		return Frame{}, fmt.Errorf("a frame is not valid: %w", r.err)
	}
	return Frame{b, h.Width, h.Height, h.Again}, nil
}

// Again returns a frame that changes nothing, and shows the last one's moment again.
func (d *Decoder) Again() Frame {
	d.begin()
	d.batch.Captures = nil
	return Frame{&d.batch, d.head.Width, d.head.Height, true}
}

// begin leaves the batch with the head, and no changes.
func (d *Decoder) begin() {
	b := &d.batch
	b.Clock, b.IndexLimit, b.Captures = d.head.Clock, d.head.IndexLimit, d.head.Captures
	b.Assets, b.Plan, b.BrokenSkins = arbiter.Assets{}, nil, nil
	for _, c := range d.columns {
		c.kind.Column(b).Clear()
	}
	for _, e := range b.Extensions {
		for i := range e.Columns {
			c := &e.Columns[i]
			c.Removed, c.Entities, c.Values = c.Removed[:0], c.Entities[:0], c.Values[:0]
		}
	}
}
