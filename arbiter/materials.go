package arbiter

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

// materials tracks the materials that a scene draws with, and what they use. The state of a
// material or a texture is what the backend has of it.
type materials struct {
	watchList[*asset.Material, sentMaterial]
	textures watchList[*asset.Texture, *image.NRGBA]
	shaders  watchList[*asset.Shader, struct{}]
	buffers  watchList[*asset.Buffer, struct{}]
	waker    *Waker
}

// sentMaterial is zero until it has been sent.
type sentMaterial struct {
	factors Factors
	// rest has all but its id and its factors. Materials that differ only in those are
	// common, so each shares this with the one packed before it if it can.
	rest *Material
}

func (m *materials) pack(into *Assets) {
	into.ReleasedMaterials = m.dropUnused(func(sent *sentMaterial) { m.releaseAssets(sent.rest) })
	m.packChanged(into)
	into.ReleasedTextures, into.ReleasedShaders, into.ReleasedBuffers = m.textures.dropUnused(nil), m.shaders.dropUnused(nil), m.buffers.dropUnused(nil)
	for e := range m.textures.changed() {
		next := e.key.Image()
		if change, changed := textureChange(e.id, e.state, next); changed {
			into.Textures = append(into.Textures, change)
		}
		e.state = next
	}
	for e := range m.shaders.changed() {
		into.Shaders = append(into.Shaders, Shader{e.id, e.key.Name(), e.key.Source()})
	}
	for e := range m.buffers.changed() {
		into.Buffers = append(into.Buffers, Buffer{e.id, e.key.Bytes()})
	}
}

// packChanged makes room for all that are left at once, since a list that grows by steps would
// leave several times its size in garbage.
func (m *materials) packChanged(into *Assets) {
	left, last := m.inbox.count(), (*Material)(nil)
	for e := range m.changed() {
		var next Material
		e.key.Read(func(o *asset.MaterialOptions) { next = m.flatten(e.id, o) })
		if old := e.state.rest; old == nil || !sameButForNumbers(old, &next) {
			into.Materials = append(slices.Grow(into.Materials, left), next)
		} else if edit := editTo(&next, &e.state.factors, old.Params); edit.Changed != 0 || len(edit.Params) > 0 {
			into.MaterialEdits = append(slices.Grow(into.MaterialEdits, left), edit)
		}
		if last == nil || !sameButForNumbers(last, &next) || !slices.EqualFunc(last.Params, next.Params, sameNumbers) {
			last = new(next)
		}
		m.releaseAssets(e.state.rest)
		e.state, left = sentMaterial{next.Factors, last}, max(left-1, 0)
	}
}

func (m *materials) pending() bool {
	return m.inbox.count()+m.textures.inbox.count()+m.shaders.inbox.count()+m.buffers.inbox.count() > 0
}

func (m *materials) close() {
	m.watchList.close()
	m.textures.close()
	m.shaders.close()
	m.buffers.close()
}
