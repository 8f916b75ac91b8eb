package arbiter

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
)

// materials tracks the materials that a scene draws with, and what they use. The state of a
// material or a texture is what the backend has of it.
type materials struct {
	watchList[*asset.Material, *Material]
	textures watchList[*asset.Texture, []*image.NRGBA]
	shaders  watchList[*asset.Shader, struct{}]
	buffers  watchList[*asset.Buffer, struct{}]
	waker    *Waker
}

func (m *materials) pack(into *Assets) {
	into.ReleasedMaterials = m.dropUnused(func(sent **Material) { m.releaseAssets(*sent) })
	for e := range m.changed() {
		options := e.key.Options()
		next := m.flatten(e.id, &options)
		if e.state == nil || !sameButForNumbers(e.state, next) {
			into.Materials = append(into.Materials, next)
		} else if edit := editBetween(e.state, next); edit.Changed != 0 || len(edit.Params) > 0 {
			*arrays.At(&into.MaterialEdits, uint32(len(into.MaterialEdits))) = edit
		}
		m.releaseAssets(e.state)
		e.state = next
	}
	into.ReleasedTextures, into.ReleasedShaders, into.ReleasedBuffers = m.textures.dropUnused(nil), m.shaders.dropUnused(nil), m.buffers.dropUnused(nil)
	for e := range m.textures.changed() {
		next := e.key.Levels()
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

func (m *materials) pending() bool {
	return m.inbox.count()+m.textures.inbox.count()+m.shaders.inbox.count()+m.buffers.inbox.count() > 0
}

func (m *materials) close() {
	m.watchList.close()
	m.textures.close()
	m.shaders.close()
	m.buffers.close()
}

// plainTechniques is shared by all the materials that have no effect of their own.
var plainTechniques = []Technique{{Passes: make([]Pass, 1)}}

// flatten turns a material's options into plain data. It counts a use of each asset for each
// time that the result names it, which releaseAssets undoes.
func (m *materials) flatten(id ID, o *asset.MaterialOptions) *Material {
	flat := &Material{
		ID: id, Name: o.Name, Shading: o.Shading, AlphaMode: o.AlphaMode, DoubleSided: o.DoubleSided,
		NoShadow: o.NoShadow, Billboard: o.Billboard, Displacement: o.Displacement, Thickness: o.Thickness,
		Params: m.appendParams(nil, MaterialLevel, o.Params), Techniques: m.techniques(&o.Effect), Factors: factorsOf(o),
	}
	flat.Params = m.appendParams(flat.Params, FieldLevel, extensionParams(o))
	flat.Params = m.appendParams(flat.Params, FieldLevel, scaleParams(o.ColorScale))
	flat.Params = m.appendParams(flat.Params, FieldLevel, stripParams(o.Strips))
	if o.Shading == asset.ShadowOnly {
		flat.AlphaMode = asset.Blend
	}
	for i, used := range o.Maps()[:len(builtInMaps)] {
		if used != (asset.Map{}) {
			if flat.Maps == nil {
				flat.Maps = make([]Map, len(builtInMaps))
			}
			flat.Maps[i] = m.useMap(used)
		}
	}
	return flat
}

func (m *materials) releaseAssets(flat *Material) {
	if flat == nil {
		return
	}
	for _, used := range flat.Maps {
		m.textures.release(used.Texture)
	}
	for p := range flat.AllParams() {
		m.textures.release(p.Map.Texture)
		m.buffers.release(p.Buffer)
	}
	for pass := range flat.AllPasses() {
		m.shaders.release(pass.Shader)
	}
}

func (m *materials) techniques(effect *asset.Effect) (flat []Technique) {
	if len(effect.Techniques)+len(effect.Params) == 0 {
		return plainTechniques
	}
	for _, t := range orOne(effect.Techniques) {
		technique := Technique{Keys: t.Keys}
		for _, p := range orOne(t.Passes) {
			params := m.appendParams(nil, EffectLevel, effect.Params)
			params = m.appendParams(params, TechniqueLevel, t.Params)
			params = m.appendParams(params, PassLevel, p.Params)
			technique.Passes = append(technique.Passes, Pass{p.Keys, m.shaders.use(p.Shader, m.waker), p.State, params})
		}
		flat = append(flat, technique)
	}
	return flat
}

// orOne returns the list, or one zero item in place of none.
func orOne[T any](list []T) []T {
	if len(list) == 0 {
		return make([]T, 1)
	}
	return list
}

// PlainParams flattens parameters that name no asset, and panics on any other.
func PlainParams(level Level, params asset.Params) Params {
	for name, value := range params {
		switch value.(type) {
		case asset.Float, asset.Int, asset.Vec2, asset.Vec3, asset.Vec4, asset.Mat4, asset.Color:
		default:
			panic(fmt.Sprintf("the %s's parameter %q is a %T; give a number, a vector, a matrix or a colour", level, name, value))
		}
	}
	return new(materials).appendParams(nil, level, params)
}

// appendParams adds them in order of name, so that assets get the same ids in every run.
func (m *materials) appendParams(to Params, level Level, params asset.Params) Params {
	start := len(to)
	to = slices.Grow(to, len(params))
	for name := range params {
		to = append(to, Param{Name: name, Level: level})
	}
	slices.SortFunc(to[start:], func(a, b Param) int { return strings.Compare(a.Name, b.Name) })
	for i := start; i < len(to); i++ {
		m.setValue(&to[i], params[to[i].Name])
	}
	return to
}

func (m *materials) setValue(p *Param, value asset.Param) {
	switch v := value.(type) {
	case asset.Float:
		p.Type, p.Floats = FloatParam, []float32{float32(v)}
	case asset.Int:
		p.Type, p.Int = IntParam, int32(v)
	case asset.Vec2:
		p.Type, p.Floats = Vec2Param, v[:]
	case asset.Vec3:
		p.Type, p.Floats = Vec3Param, v[:]
	case asset.Vec4:
		p.Type, p.Floats = Vec4Param, v[:]
	case asset.Mat4:
		p.Type, p.Floats = Mat4Param, v[:]
	case asset.Color:
		p.Type, p.Floats = ColorParam, []float32{v.R, v.G, v.B, v.A}
	case asset.Map:
		p.Type, p.Map = MapParam, m.useMap(v)
	case asset.Values:
		p.Type, p.Map = ValuesParam, m.useMap(asset.Map(v))
	case asset.Attachment:
		p.Type, p.Attachment = AttachmentParam, v
	case *asset.Buffer:
		p.Type, p.Buffer = BufferParam, m.buffers.use(v, m.waker)
	}
}

func (m *materials) useMap(used asset.Map) Map {
	return Map{m.textures.use(used.Texture, m.waker), used.Sampler, used.UV, used.Transform}
}
