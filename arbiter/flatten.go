package arbiter

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

// flattener turns one material's options into plain data, counting what they use.
type flattener struct {
	*materials
	uses uses
}

func (f *flattener) material(id ID, o asset.MaterialOptions) Material {
	fields := asset.Params{
		"color": o.Color, "emissive": o.Emissive, "alpha_cutoff": asset.Float(o.AlphaCutoff), "thickness": asset.Float(o.Thickness),
		"metallic": asset.Float(o.Metallic), "roughness": asset.Float(o.Roughness),
		"normal_scale": asset.Float(o.NormalScale), "occlusion_strength": asset.Float(o.OcclusionStrength),
		"color_map": o.ColorMap, "emissive_map": o.EmissiveMap, "normal_map": asset.Values(o.NormalMap),
		"metallic_roughness_map": asset.Values(o.MetallicRoughnessMap), "occlusion_map": asset.Values(o.OcclusionMap),
	}
	flat := Material{
		ID: id, Name: o.Name, Shading: o.Shading, AlphaMode: o.AlphaMode, DoubleSided: o.DoubleSided,
		NoShadow: o.NoShadow, Billboard: o.Billboard, Displacement: o.Displacement, Thickness: o.Thickness,
		Params: f.params("material", o.Params), Fields: f.params("material", fields),
	}
	ofEffect := f.params("effect", o.Effect.Params)
	for _, t := range orOne(o.Effect.Techniques) {
		technique, ofTechnique := Technique{Keys: t.Keys}, f.params("technique", t.Params)
		for _, p := range orOne(t.Passes) {
			shader := f.shaders.use(p.Shader, f.port)
			f.uses.shaders = append(f.uses.shaders, shader)
			technique.Passes = append(technique.Passes, Pass{p.Keys, shader, p.State, slices.Concat(ofEffect, ofTechnique, f.params("pass", p.Params))})
		}
		flat.Techniques = append(flat.Techniques, technique)
	}
	return flat
}

// PlainParams flattens parameters that name no asset, and panics on any other.
func PlainParams(level string, params asset.Params) Params {
	for name, value := range params {
		switch value.(type) {
		case asset.Float, asset.Int, asset.Vec2, asset.Vec3, asset.Vec4, asset.Mat4, asset.Color:
		default:
			panic(fmt.Sprintf("the %s's parameter %q is a %T; give a number, a vector, a matrix or a colour", level, name, value))
		}
	}
	return new(flattener).params(level, params)
}

// orOne returns the list, or one zero item in place of none.
func orOne[T any](list []T) []T {
	if len(list) == 0 {
		return make([]T, 1)
	}
	return list
}

func (f *flattener) params(level string, params asset.Params) (flat Params) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		p := f.param(params[name])
		p.Name, p.Level, p.Type = name, level, reflect.Indirect(reflect.ValueOf(params[name])).Type().Name()
		flat = append(flat, p)
	}
	return flat
}

func (f *flattener) param(value asset.Param) (p Param) {
	switch v := value.(type) {
	case asset.Float:
		p.Floats = []float32{float32(v)}
	case asset.Int:
		p.Int = int32(v)
	case asset.Vec2:
		p.Floats = v[:]
	case asset.Vec3:
		p.Floats = v[:]
	case asset.Vec4:
		p.Floats = v[:]
	case asset.Mat4:
		p.Floats = v[:]
	case asset.Color:
		p.Floats = []float32{v.R, v.G, v.B, v.A}
	case asset.Values:
		return f.param(asset.Map(v))
	case asset.Map:
		p.Texture, p.Sampler, p.UV, p.Transform = f.textures.use(v.Texture, f.port), v.Sampler, v.UV, v.Transform
		f.uses.textures = append(f.uses.textures, p.Texture)
	case asset.Attachment:
		p.Attachment = v
	case *asset.Buffer:
		p.Buffer = f.buffers.use(v, f.port)
		f.uses.buffers = append(f.uses.buffers, p.Buffer)
	}
	return p
}
