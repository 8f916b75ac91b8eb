package arbiter

import (
	"image"

	"github.com/diorama3d/diorama/asset"
)

// materials tracks the materials that a scene draws with, and what they use.
type materials struct {
	registry[*asset.Material, materialState]
	changed  inbox
	port     *Port
	textures shared[*asset.Texture]
	shaders  shared[*asset.Shader]
	buffers  shared[*asset.Buffer]
	// images are the textures as the backend has them.
	images map[ID]*image.NRGBA
}

type materialState struct {
	stopWatching func()
	// uses is what the material holds, as the backend has it.
	uses uses
}

// uses lists assets, each as often as it was counted.
type uses struct{ textures, shaders, buffers []ID }

func (m *materials) use(material *asset.Material) ID {
	e, added := m.acquire(material)
	if added {
		e.state.stopWatching = material.Watch(m.changed.notice(e.id, m.port))
	}
	return e.id
}

func (m *materials) pack(into *Assets) {
	m.sweep(func(e *entry[*asset.Material, materialState]) {
		e.state.stopWatching()
		m.releaseAll(e.state.uses)
		into.ReleasedMaterials = append(into.ReleasedMaterials, e.id)
	})
	for _, id := range m.changed.take() {
		if e := m.entries[id]; e != nil {
			m.releaseAll(e.state.uses)
			f := flattener{materials: m}
			into.Materials = append(into.Materials, f.material(id, e.key.Options()))
			e.state.uses = f.uses
		}
	}
	m.packTextures(into)
	m.shaders.pack(&into.ReleasedShaders, into.addShader)
	m.buffers.pack(&into.ReleasedBuffers, into.addBuffer)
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

func (m *materials) releaseAll(u uses) {
	for _, id := range u.textures {
		m.textures.release(id)
	}
	for _, id := range u.shaders {
		m.shaders.release(id)
	}
	for _, id := range u.buffers {
		m.buffers.release(id)
	}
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
