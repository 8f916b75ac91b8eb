package wire

import (
	"fmt"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// Encoder encodes the frames of one scene, in order. It belongs to one goroutine, and
// holds on to the scene's assets, for snapshots.
type Encoder struct {
	*scene
	store
	// interval is the time between the last two frames, in seconds.
	interval float64
	frames   int
	// lastSize is that of the last frame's body, and a guess at the next's.
	lastSize int
	hashes   hashes
	// named is the answer to the last call of Placed, while no name has changed.
	named map[string]ecs.Entity
}

// NewEncoder returns the encoder of an empty scene.
func NewEncoder() *Encoder { return &Encoder{scene: newScene(), store: newStore()} }

// Encode leaves the batch as it is. After an error, the encoder is of no more use.
func (e *Encoder) Encode(f Frame) (Encoded, error) {
	if !f.Again {
		if e.interval = f.Clock.Time - e.head.Clock.Time; e.frames == 0 {
			e.interval = f.Clock.Seconds
		}
	}
	names := arbiter.Names.In(f.Batch)
	if e.frames++; len(names.Entities)+len(names.Removed) > 0 {
		e.named = nil
	}
	w := &writer{data: make([]byte, 1, e.lastSize+64)}
	encoded, err := e.encode(w, f)
	e.lastSize = min(len(w.data), 1<<22)
	e.keep(f.Batch)
	return encoded, err
}

// encode writes the list of blobs, the head, and the sections. The writer starts with a zero
// byte: an empty list of blobs, which is replaced if the sections add any.
func (s *scene) encode(w *writer, f Frame) (Encoded, error) {
	if f.IndexLimit > maxEntities {
		return Encoded{}, fmt.Errorf("the scene has %d entities, and only %d can be recorded or sent", f.IndexLimit, maxEntities)
	}
	s.head = head{f.Clock, f.IndexLimit, f.Width, f.Height, f.Again, f.Captures}
	write(w, &s.head)
	for i, section := range s.sections {
		if section.write == nil {
			continue
		}
		before := len(w.data)
		w.uint(uint64(i))
		start := len(w.data)
		if section.write(w, f.Batch); len(w.data) == start {
			w.data = w.data[:before]
		}
	}
	_ = s.remember(f.Batch) // Judging a batch is for the decoder.

	encoded, largest := Encoded{w.data, w.blobs}, 0
	if len(w.blobs) > 0 {
		var refs []Ref
		for _, blob := range w.blobs {
			refs, largest = append(refs, blob.Ref), max(largest, blob.Size)
		}
		encoded.Data = append(Append(nil, &refs), w.data[1:]...)
	}
	if largest = max(largest, len(encoded.Data)); largest > MaxBytes {
		return Encoded{}, fmt.Errorf("a frame or a part of an asset has %d bytes, and only %d can be recorded or sent", largest, MaxBytes)
	}
	return encoded, nil
}

// Placed returns the own transform of the first entity with this name.
func (e *Encoder) Placed(name string) (t components.Transform, ok bool) {
	entity, known := e.named[name]
	if !known {
		for owner := range e.columns[arbiter.Names.Number].all() {
			if string(*valueOf(e.scene, arbiter.Names, owner)) == name {
				entity = owner
				break
			}
		}
		e.named = map[string]ecs.Entity{name: entity}
	}
	if own := valueOf(e.scene, arbiter.Transforms, entity); own != nil {
		return *own, true
	}
	return t, false
}
