package resources

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"golang.org/x/image/draw"
)

// A stage takes few textures, so the maps of a material's extensions share the variables of those that
// hold the same. If that is not enough, those that have one number are packed four to a texture.

// pack is what such a texture is made of. It is known by the name of its first map.
type pack struct {
	name  string
	parts [4]channel
}

type channel struct {
	texture arbiter.ID
	index   int
}

// packed is a pack on the GPU, as it was in one frame.
type packed struct {
	pack
	id   frame.ID
	made uint64
}

func (a *Assets) findExtensions(m *Material) {
	fields, textures := a.shareVariables(m, false)
	for _, used := range m.Traits.Maps {
		textures += int(shader.Flag(used.Present))
	}
	if textures+int(shader.Flag(m.Traits.Scale != 0)) > shader.MaxMaterialTextures {
		fields, _ = a.shareVariables(m, true)
	}
	for i, name := range shader.ExtensionNumbers {
		fields.Numbers[i] = m.Extension(name) != nil
	}
	m.Traits.Extensions = fields.Pack()
}

// shareVariables returns how each map is read, and how many textures that takes.
func (a *Assets) shareVariables(m *Material, packing bool) (fields shader.ExtensionFields, count int) {
	var textures, samplers []*arbiter.Param
	first := func(list *[]*arbiter.Param, p *arbiter.Param, alike func(*arbiter.Param) bool) string {
		if i := slices.IndexFunc(*list, alike); i >= 0 {
			return (*list)[i].Name
		}
		*list = append(*list, p)
		return p.Name
	}
	parts := 0
	for i, known := range shader.ExtensionMaps {
		p, to := m.Extension(known.Name), &fields.Maps[i]
		if p == nil || !a.traitsOf(p.Map).Present {
			continue
		}
		to.Map, to.Sampler = a.traitsOf(p.Map), first(&samplers, p, func(q *arbiter.Param) bool { return q.Map.Sampler == p.Map.Sampler })
		if !packing || known.Channel < 0 {
			to.Texture = first(&textures, p, func(q *arbiter.Param) bool { return q.Map.Texture == p.Map.Texture && q.Type == p.Type })
			continue
		}
		if parts%4 == 0 {
			m.packs = append(m.packs, pack{name: p.Name})
		}
		last := &m.packs[len(m.packs)-1]
		last.parts[parts%4], to.Texture, to.Channel = channel{p.Map.Texture, known.Channel}, last.name, "rgba"[parts%4:][:1]
		parts++
	}
	return fields, len(textures)
}

// packsChanged returns the last frame in which a texture of the material's packs did.
func (a *Assets) packsChanged(m *Material) (last uint64) {
	for _, p := range m.packs {
		for _, part := range p.parts {
			last = max(last, a.textures[part.texture].changed)
		}
	}
	return last
}

// uploadPack returns the texture of a material's pack at an index, up to date.
func (a *Assets) uploadPack(m *Material, i int) frame.ID {
	a.mu.Lock()
	defer a.mu.Unlock()
	p := arrays.At(&m.packed, uint32(i))
	if p.pack == m.packs[i] && p.made >= a.packsChanged(m) {
		return p.id
	}
	var bounds image.Rectangle
	for _, part := range m.packs[i].parts {
		if t := &a.textures[part.texture]; !t.empty() {
			bounds = bounds.Union(t.image.Rect)
		}
	}
	joined, scaled := image.NewNRGBA(bounds), image.NewRGBA(bounds)
	for to, part := range m.packs[i].parts {
		if t := &a.textures[part.texture]; !t.empty() {
			// Seen as RGBA, each channel is scaled by itself.
			draw.ApproxBiLinear.Scale(scaled, bounds, (*image.RGBA)(t.image), t.image.Rect, draw.Src, nil)
			for at := 0; at < len(joined.Pix); at += 4 {
				joined.Pix[at+to] = scaled.Pix[at+part.index]
			}
		}
	}
	a.gpu.Release(&p.id)
	*p = packed{m.packs[i], a.gpu.NewTexture(encoding{}.describe(joined, a.gpu.Limits.TextureSize)), a.FrameNumber}
	return p.id
}
