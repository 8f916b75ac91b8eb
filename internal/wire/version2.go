package wire

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
)

// materialV2 is a material in recordings of versions 1 and 2. Its built-in fields are
// parameters too, and each parameter spells out its level and its type.
type materialV2 struct {
	ID                      arbiter.ID
	Name                    string
	Shading                 asset.Shading
	AlphaMode               asset.AlphaMode
	DoubleSided, NoShadow   bool
	Billboard               asset.Billboard
	Displacement, Thickness float32
	Params, Fields          []paramV2
	Techniques              []techniqueV2
}

type techniqueV2 struct {
	Keys   []string
	Passes []passV2
}

type passV2 struct {
	Keys   []string
	Shader arbiter.ID
	State  asset.State
	Params []paramV2
}

type paramV2 struct {
	Name, Level, Type string
	Floats            []float32
	Int               int32
	Attachment        asset.Attachment
	Texture, Buffer   arbiter.ID
	Sampler           asset.Sampler
	UV                uint8
	Transform         asset.UVTransform
}

func (s *scene) readMaterialsV2(r *reader, b *arbiter.Batch) {
	for id := arbiter.ID(r.mask(32)); id != 0; id = arbiter.ID(r.mask(32)) {
		m := s.materialsV2[id]
		coderFor[materialV2]().read(r, &m)
		s.materialsV2[id], b.Assets.Materials = m, append(b.Assets.Materials, m.migrate())
	}
}

func (old *materialV2) migrate() *arbiter.Material {
	m := &arbiter.Material{
		ID: old.ID, Name: old.Name, Shading: old.Shading, AlphaMode: old.AlphaMode, DoubleSided: old.DoubleSided, NoShadow: old.NoShadow,
		Billboard: old.Billboard, Displacement: old.Displacement, Thickness: old.Thickness, Params: migrateParams(old.Params),
	}
	maps := []string{"color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"}
	for _, p := range migrateParams(old.Fields) {
		field, _ := m.Field(p.Name)
		copy(field.Floats, p.Floats)
		if i := slices.Index(maps, p.Name); i >= 0 && p.Map != (arbiter.Map{}) {
			m.Maps = append(m.Maps, make([]arbiter.Map, len(maps)-len(m.Maps))...)
			m.Maps[i] = p.Map
		}
	}
	for _, t := range old.Techniques {
		technique := arbiter.Technique{Keys: t.Keys}
		for _, p := range t.Passes {
			technique.Passes = append(technique.Passes, arbiter.Pass{Keys: p.Keys, Shader: p.Shader, State: p.State, Params: migrateParams(p.Params)})
		}
		m.Techniques = append(m.Techniques, technique)
	}
	return m
}

// migrateParams turns a name that it does not know into 255, which the decoder then refuses.
func migrateParams(old []paramV2) (params arbiter.Params) {
	levels := []string{"material", "effect", "technique", "pass"}
	types := []string{"Float", "Int", "Vec2", "Vec3", "Vec4", "Mat4", "Color", "Map", "Values", "Attachment", "Buffer"}
	for _, p := range old {
		params = append(params, arbiter.Param{
			Name: p.Name, Level: arbiter.Level(slices.Index(levels, p.Level)), Type: arbiter.ParamType(slices.Index(types, p.Type)),
			Floats: p.Floats, Int: p.Int, Attachment: p.Attachment, Buffer: p.Buffer,
			Map: arbiter.Map{Texture: p.Texture, Sampler: p.Sampler, UV: p.UV, Transform: p.Transform},
		})
	}
	return params
}
