package wire

import (
	"cmp"
	"errors"

	"github.com/diorama3d/diorama/arbiter"
)

// largeAssets are those whose large slices become blobs.
type largeAssets struct {
	Meshes   []arbiter.Mesh
	Textures []arbiter.Texture
	Buffers  []arbiter.Buffer
}

// divide separates the assets whose large slices become blobs from those that travel in the frame:
// patches, and what is replaced so often that its hash would never be seen again.
func (s *scene) divide(a *arbiter.Assets) (large, inline largeAssets) {
	large.Meshes, inline.Meshes = partition(a.Meshes, func(m *arbiter.Mesh) bool { return !m.Lazy && s.justSent(s.meshesSent, m.ID) })
	large.Textures, inline.Textures = partition(a.Textures, func(t *arbiter.Texture) bool { return t.Patch })
	large.Buffers, inline.Buffers = partition(a.Buffers, func(b *arbiter.Buffer) bool { return s.justSent(s.buffersSent, b.ID) })
	return large, inline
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

// justSent reports whether an asset was last sent whole within a second.
func (s *scene) justSent(times map[arbiter.ID]float64, id arbiter.ID) bool {
	sent, ok := times[id]
	return ok && s.head.Clock.Time-sent < 1
}

// writeInlineAssets writes all but the materials and those that become blobs.
func (s *scene) writeInlineAssets(w *writer, b *arbiter.Batch) {
	rest := b.Assets
	_, inline := s.divide(&b.Assets)
	rest.Meshes, rest.Textures, rest.Buffers, rest.Materials = inline.Meshes, inline.Textures, inline.Buffers, nil
	if !coderFor[arbiter.Assets]().equal(&rest, &arbiter.Assets{}) {
		write(w, &rest)
	}
}

func (s *scene) writeLargeAssets(w *writer, b *arbiter.Batch) {
	if large, _ := s.divide(&b.Assets); len(large.Meshes)+len(large.Textures)+len(large.Buffers) > 0 {
		w.makesBlobs = true
		write(w, &large)
		w.makesBlobs = false
	}
}

func readLargeAssets(r *reader, b *arbiter.Batch) {
	var large largeAssets
	read(r, &large)
	a := &b.Assets
	a.Meshes, a.Textures, a.Buffers = append(a.Meshes, large.Meshes...), append(a.Textures, large.Textures...), append(a.Buffers, large.Buffers...)
}

// blankMaterial is the base of a new material, so that plain ones share its techniques.
var blankMaterial = arbiter.Material{Techniques: []arbiter.Technique{{Passes: make([]arbiter.Pass, 1)}}}

// writeMaterials writes each against the last of its id, and ends with a zero id.
func (s *scene) writeMaterials(w *writer, b *arbiter.Batch) {
	c := coderFor[arbiter.Material]()
	for i := range b.Assets.Materials {
		m := &b.Assets.Materials[i]
		w.uint(uint64(m.ID))
		c.write(w, m, cmp.Or(s.materials[m.ID], &blankMaterial))
	}
	if len(b.Assets.Materials) > 0 {
		w.uint(0)
	}
}

func (s *scene) readMaterials(r *reader, b *arbiter.Batch) {
	c, a := coderFor[arbiter.Material](), &b.Assets
	for id := r.mask(32); id != 0; id = r.mask(32) {
		a.Materials = append(a.Materials, *cmp.Or(s.materials[arbiter.ID(id)], &blankMaterial))
		c.read(r, &a.Materials[len(a.Materials)-1])
	}
}

// rememberMaterials fails on an edit that does not fit, which only a decoder can meet.
func (s *scene) rememberMaterials(a *arbiter.Assets) error {
	for _, id := range a.ReleasedMaterials {
		delete(s.materialsV2, id)
	}
	update(s.materials, a.ReleasedMaterials, a.Materials, func(m arbiter.Material) (arbiter.ID, *arbiter.Material) { return m.ID, &m })
	for i := range a.MaterialEdits {
		edit := &a.MaterialEdits[i]
		m := s.materials[edit.ID]
		if m == nil || !edit.Fits(m) {
			return errors.New("an edit does not fit its material")
		}
		edit.Apply(m)
	}
	return nil
}
