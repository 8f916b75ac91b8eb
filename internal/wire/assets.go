package wire

import "github.com/diorama3d/diorama/arbiter"

// wholes are the assets whose large slices become blobs.
type wholes struct {
	Meshes   []arbiter.Mesh
	Textures []arbiter.Texture
	Buffers  []arbiter.Buffer
}

// divide separates the assets whose large slices become blobs from those that travel in the frame:
// patches, and what is replaced so often that its hash would never be seen again.
func (s *scene) divide(a *arbiter.Assets) (large, small wholes) {
	large.Meshes, small.Meshes = partition(a.Meshes, func(m *arbiter.Mesh) bool { return !m.Lazy && s.fleeting(meshKind, m.ID) })
	large.Textures, small.Textures = partition(a.Textures, func(t *arbiter.Texture) bool { return t.Patch })
	large.Buffers, small.Buffers = partition(a.Buffers, func(b *arbiter.Buffer) bool { return s.fleeting(bufferKind, b.ID) })
	return large, small
}

func partition[T any](all []T, second func(*T) bool) (first, rest []T) {
	for i := range all {
		if second(&all[i]) {
			rest = append(rest, all[i])
		} else {
			first = append(first, all[i])
		}
	}
	return first, rest
}

// The kinds of asset that can be fleeting.
const (
	meshKind = iota
	bufferKind
)

// fleeting reports whether an asset was last sent whole within a second.
func (s *scene) fleeting(kind int, id arbiter.ID) bool {
	sent, ok := s.sent[kind][id]
	return ok && s.head.Clock.Time-sent < 1
}

// writeSmallAssets writes those that neither become blobs nor have a base.
func (s *scene) writeSmallAssets(w *writer, b *arbiter.Batch) {
	rest := b.Assets
	_, small := s.divide(&b.Assets)
	if rest.Meshes, rest.Textures, rest.Buffers, rest.Materials = small.Meshes, small.Textures, small.Buffers, nil; !coderFor[arbiter.Assets]().equal(&rest, &arbiter.Assets{}) {
		write(w, &rest)
	}
}

func (s *scene) writeWholes(w *writer, b *arbiter.Batch) {
	if large, _ := s.divide(&b.Assets); len(large.Meshes)+len(large.Textures)+len(large.Buffers) > 0 {
		w.bulk = true
		write(w, &large)
		w.bulk = false
	}
}

func readWholes(r *reader, b *arbiter.Batch) {
	var large wholes
	read(r, &large)
	a := &b.Assets
	a.Meshes, a.Textures, a.Buffers = append(a.Meshes, large.Meshes...), append(a.Textures, large.Textures...), append(a.Buffers, large.Buffers...)
}

// writeMaterials writes each against the last of its id, and ends with a zero id.
func (s *scene) writeMaterials(w *writer, b *arbiter.Batch) {
	for i := range b.Assets.Materials {
		m := &b.Assets.Materials[i]
		w.uint(uint64(m.ID))
		coderFor[arbiter.Material]().write(w, m, new(s.materials[m.ID]))
	}
	if len(b.Assets.Materials) > 0 {
		w.uint(0)
	}
}

func (s *scene) readMaterials(r *reader, b *arbiter.Batch) {
	for id := r.mask(32); id != 0; id = r.mask(32) {
		m := s.materials[arbiter.ID(id)]
		coderFor[arbiter.Material]().read(r, &m)
		b.Assets.Materials = append(b.Assets.Materials, m)
	}
}
