package wire

import (
	"maps"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

// store holds the parts of a scene that only snapshots need.
type store struct {
	meshes      map[arbiter.ID]arbiter.Mesh
	textures    map[arbiter.ID]arbiter.Texture
	buffers     map[arbiter.ID]arbiter.Buffer
	drawables   map[arbiter.ID]arbiter.Drawable
	brokenSkins map[ecs.Entity]bool
	// ownMeshes and ownTextures are the store's copies, which it may edit in place.
	ownMeshes, ownTextures map[arbiter.ID]bool
}

func newStore() store {
	return store{
		meshes: map[arbiter.ID]arbiter.Mesh{}, textures: map[arbiter.ID]arbiter.Texture{}, buffers: map[arbiter.ID]arbiter.Buffer{},
		drawables: map[arbiter.ID]arbiter.Drawable{}, brokenSkins: map[ecs.Entity]bool{}, ownMeshes: map[arbiter.ID]bool{}, ownTextures: map[arbiter.ID]bool{},
	}
}

func (s *store) keep(b *arbiter.Batch) {
	a := &b.Assets
	update(s.drawables, nil, a.Drawables, func(l arbiter.Drawable) (arbiter.ID, arbiter.Drawable) { return l.ID, l })
	update(s.buffers, a.ReleasedBuffers, a.Buffers, func(b arbiter.Buffer) (arbiter.ID, arbiter.Buffer) { return b.ID, b })
	update(s.textures, a.ReleasedTextures, a.Textures, s.painted)
	update(s.meshes, a.ReleasedMeshes, a.Meshes, func(m arbiter.Mesh) (arbiter.ID, arbiter.Mesh) {
		delete(s.ownMeshes, m.ID)
		return m.ID, m
	})
	update(s.meshes, nil, a.MeshEdits, s.edited)
	for _, e := range slices.Concat(arbiter.Skins.In(b).Removed, arbiter.Skins.In(b).Entities) {
		delete(s.brokenSkins, e)
	}
	for _, e := range b.BrokenSkins {
		s.brokenSkins[e] = true
	}
}

func (s *store) edited(edit arbiter.MeshEdit) (arbiter.ID, arbiter.Mesh) {
	m := s.meshes[edit.ID]
	if !s.ownMeshes[m.ID] {
		m.Geometry, s.ownMeshes[m.ID] = m.Geometry.Clone(), true
	}
	edit.Apply(&m.Geometry)
	m.Edited = true
	return m.ID, m
}

func (s *store) painted(t arbiter.Texture) (arbiter.ID, arbiter.Texture) {
	whole := s.textures[t.ID]
	if !t.Patch || t.Image.Rect == whole.Image.Rect {
		delete(s.ownTextures, t.ID)
		return t.ID, arbiter.Texture{ID: t.ID, Image: t.Image, Mipmaps: t.Mipmaps}
	}
	if !s.ownTextures[t.ID] {
		whole.Image, s.ownTextures[t.ID] = whole.Copy(whole.Image.Rect), true
	}
	t.Apply(whole.Image)
	return t.ID, whole
}

// Snapshot is a scene as of one frame. Later frames leave it alone, so it may go to another goroutine.
type Snapshot struct {
	frame  Frame
	hashes *hashes
}

// hashes are those of the last snapshot's blobs, most of which the next will have too.
type hashes struct {
	mu   sync.Mutex
	refs map[span]Ref
}

// Snapshot returns the frame that takes a new decoder, and an empty backend, to where
// the frames so far have taken theirs.
func (e *Encoder) Snapshot() *Snapshot {
	f := e.whole(e.scene)
	f.Clock.Seconds, f.Again = e.interval, true
	return &Snapshot{f, &e.hashes}
}

// whole returns the last frame, with all of the scene in place of its changes.
func (s *store) whole(of *scene) Frame {
	b := &arbiter.Batch{Clock: of.head.Clock, IndexLimit: of.head.IndexLimit, CameraOrder: of.cameraOrder, Plan: of.plan}
	b.BrokenSkins = slices.Sorted(maps.Keys(s.brokenSkins))
	for _, c := range of.columns {
		c.fill(b)
	}
	for i := range of.extensions {
		b.Extensions = append(b.Extensions, of.extensions[i].whole())
	}
	// A drawable is never released, but only falls out of use.
	used := map[arbiter.ID]arbiter.Drawable{}
	for _, id := range arbiter.Drawables.In(b).Values {
		used[id] = s.drawables[id]
	}
	delete(used, 0)
	b.Assets = arbiter.Assets{
		Meshes: inOrder(s.meshes), Textures: inOrder(s.textures), Shaders: inOrder(of.shaders),
		Buffers: inOrder(s.buffers), Materials: inOrder(of.materials), Drawables: inOrder(used),
	}
	clear(s.ownMeshes)
	clear(s.ownTextures)
	return Frame{b, of.head.Width, of.head.Height, of.head.Again}
}

// Merger combines a decoder's frames into one, which a backend applies much faster than all of them.
type Merger struct {
	decoder *Decoder
	store   store
}

// NewMerger takes a decoder that has given no frame yet.
func NewMerger(d *Decoder) *Merger { return &Merger{d, newStore()} }

// Add takes each of the decoder's frames.
func (m *Merger) Add(f Frame) { m.store.keep(f.Batch) }

// Merged returns the frame that takes an empty backend to the last one added.
func (m *Merger) Merged() Frame { return m.store.whole(m.decoder.scene) }

func inOrder[T any](held map[arbiter.ID]T) (list []T) {
	for _, id := range slices.Sorted(maps.Keys(held)) {
		list = append(list, held[id])
	}
	return list
}

// Encode takes what the evolving buffers held after the snapshot's frame. Any that it is
// not given start afresh.
func (s *Snapshot) Encode(evolved []arbiter.Buffer) (Encoded, error) {
	s.frame.SetBuffers(evolved)
	s.hashes.mu.Lock()
	defer s.hashes.mu.Unlock()
	w := &writer{data: []byte{0}, known: s.hashes.refs, hashed: map[span]Ref{}}
	s.hashes.refs = w.hashed
	return newScene().encode(w, s.frame)
}
