package arbiter

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

// materials tracks the materials that a scene draws with, and what they use.
type materials struct {
	registry[*asset.Material, materialState]
	changed  inbox
	waker    *Waker
	textures shared[*asset.Texture]
	shaders  shared[*asset.Shader]
	buffers  shared[*asset.Buffer]
	// images are the textures as the backend has them.
	images map[ID]*image.NRGBA
}

type materialState struct {
	stopWatching func()
	// sent is the material as the backend has it, and zero until then.
	sent Material
}

func (m *materials) use(material *asset.Material) ID {
	e, added := m.acquire(material)
	if added {
		e.state.stopWatching = material.Watch(m.changed.notice(e.id, m.waker))
	}
	return e.id
}

func (m *materials) pack(into *Assets) {
	m.sweep(func(e *entry[*asset.Material, materialState]) {
		e.state.stopWatching()
		m.releaseAssets(&e.state.sent)
		into.ReleasedMaterials = append(into.ReleasedMaterials, e.id)
	})
	changed := m.changed.drain()
	for i, id := range changed {
		if e := m.entries[id]; e != nil {
			m.packMaterial(e, into, len(changed)-i)
		}
	}
	m.packTextures(into)
	m.shaders.pack(&into.ReleasedShaders, into.addShader)
	m.buffers.pack(&into.ReleasedBuffers, into.addBuffer)
}

// packMaterial sends what has changed. Left counts it and those that follow, to size the lists.
func (m *materials) packMaterial(e *entry[*asset.Material, materialState], into *Assets, left int) {
	var next Material
	e.key.Read(func(o *asset.MaterialOptions) { next = m.flatten(e.id, o) })
	switch edit, ok := editBetween(&e.state.sent, &next); {
	case !ok:
		into.Materials = append(slices.Grow(into.Materials, left), next)
	case edit.Changed != 0 || len(edit.Params) > 0:
		into.MaterialEdits = append(slices.Grow(into.MaterialEdits, left), edit)
	}
	m.releaseAssets(&e.state.sent)
	e.state.sent = next
}

func (m *materials) packTextures(into *Assets) {
	m.textures.pack(&into.ReleasedTextures, func(id ID, t *asset.Texture) {
		if m.images == nil {
			m.images = map[ID]*image.NRGBA{}
		}
		next := t.Image()
		if change, changed := textureChange(id, m.images[id], next); changed {
			into.Textures = append(into.Textures, change)
		}
		m.images[id] = next
	})
	for _, id := range into.ReleasedTextures {
		delete(m.images, id)
	}
}

func (a *Assets) addShader(id ID, s *asset.Shader) {
	a.Shaders = append(a.Shaders, Shader{id, s.Name(), s.Source()})
}

func (a *Assets) addBuffer(id ID, b *asset.Buffer) {
	a.Buffers = append(a.Buffers, Buffer{id, b.Bytes()})
}

func (m *materials) pending() bool {
	return !m.changed.empty() || !m.textures.changed.empty() || !m.shaders.changed.empty() || !m.buffers.changed.empty()
}

func (m *materials) close() {
	for e := range m.all() {
		e.state.stopWatching()
	}
	m.textures.close()
	m.shaders.close()
	m.buffers.close()
}
