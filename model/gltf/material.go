package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

var alphaModes = []string{asset.Opaque: "OPAQUE", asset.Mask: "MASK", asset.Blend: "BLEND"}

// material returns a material of the file, or for absent, glTF's default one.
func (l *loader) material(index whole) (*asset.Material, error) {
	build := func(m *materialJSON) (*asset.Material, error) {
		warn := func(message string) { l.warn(fmt.Sprintf("materials[%d]: %s", index, message)) }
		o, err := materialOptions(m, warn)
		if err == nil {
			err = l.addMaps(&o, m, warn)
		}
		if err != nil {
			return nil, err
		}
		o.Exact = true
		return asset.NewMaterial(o), nil
	}
	return l.materials.Get(index, func() (*asset.Material, error) {
		if index == absent {
			return build(&materialJSON{})
		}
		return follow("materials", l.doc.Materials, index, build)
	})
}

// materialOptions returns all but the maps.
func materialOptions(m *materialJSON, warn func(string)) (asset.MaterialOptions, error) {
	pbr, colorKey, color := &m.PBRMetallicRoughness, "baseColorFactor", m.PBRMetallicRoughness.BaseColorFactor
	if old := m.Extensions.SpecularGlossiness; old != nil && m.Extensions.Unlit == nil {
		colorKey, color = "diffuseFactor", old.DiffuseFactor
	}
	base, glow := [4]float32{1, 1, 1, 1}, [3]float32{}
	err := cmp.Or(fill(colorKey, base[:], color), fill("emissiveFactor", glow[:], m.EmissiveFactor))
	strength := valueOr(m.Extensions.Emissive.EmissiveStrength, 1)
	o := asset.MaterialOptions{
		Name:              m.Name,
		Color:             asset.RGB(base[0], base[1], base[2]).WithAlpha(base[3]),
		Metallic:          valueOr(pbr.MetallicFactor, 1),
		Roughness:         valueOr(pbr.RoughnessFactor, 1),
		NormalScale:       m.NormalTexture.scale(),
		OcclusionStrength: valueOr(valueOr(m.OcclusionTexture, textureInfoJSON{}).Strength, 1),
		AlphaCutoff:       valueOr(m.AlphaCutoff, 0.5),
		DoubleSided:       m.DoubleSided,
	}
	if m.Extensions.Unlit != nil {
		o.Shading = asset.Unlit
	} else {
		o.Emissive = asset.RGB(glow[0]*strength, glow[1]*strength, glow[2]*strength)
		err = cmp.Or(err, (&extensionReader{materialExtensionsJSON: &m.Extensions, warn: warn}).addTo(&o))
	}
	if mode := slices.Index(alphaModes, m.AlphaMode); mode >= 0 {
		o.AlphaMode = asset.AlphaMode(mode)
	} else if m.AlphaMode != "" {
		warn(fmt.Sprintf("alphaMode %.16q does not exist; it is drawn opaque", m.AlphaMode))
	}
	return o, err
}

// mapSlot is one of a material's textures: where the file has it, and where the options do.
type mapSlot struct {
	key  string
	from **textureInfoJSON
	to   *asset.Map
}

// slots lists every map that o has room for.
func (m *materialJSON) slots(o *asset.MaterialOptions) []mapSlot {
	slots := []mapSlot{
		{"baseColorTexture", &m.PBRMetallicRoughness.BaseColorTexture, &o.ColorMap},
		{"metallicRoughnessTexture", &m.PBRMetallicRoughness.MetallicRoughnessTexture, &o.MetallicRoughnessMap},
		{"normalTexture", &m.NormalTexture, &o.NormalMap},
		{"occlusionTexture", &m.OcclusionTexture, &o.OcclusionMap},
		{"emissiveTexture", &m.EmissiveTexture, &o.EmissiveMap},
	}
	if to := o.SpecularGlossiness; to != nil {
		old := cmp.Or(m.Extensions.SpecularGlossiness, &specularGlossinessJSON{})
		slots[0] = mapSlot{"diffuseTexture", &old.DiffuseTexture, &o.ColorMap}
		slots[1] = mapSlot{"specularGlossinessTexture", &old.SpecularGlossinessTexture, &to.Map}
	}
	return append(slots, m.Extensions.slots(o)...)
}

// maps lists the textures that the material shows.
func (m *materialJSON) maps(o *asset.MaterialOptions) []mapSlot {
	slots := m.slots(o)
	if m.Extensions.Unlit != nil {
		slots = slots[:1] // the rest are there for viewers that lack the extension
	}
	return slices.DeleteFunc(slots, func(slot mapSlot) bool { return *slot.from == nil })
}

func (l *loader) addMaps(o *asset.MaterialOptions, m *materialJSON, warn func(string)) (err error) {
	layout := layoutOf(m)
	for _, slot := range m.maps(o) {
		if *slot.to, err = l.textureMap(*slot.from, uses[slot.key], layout, func(message string) { warn(slot.key + ": " + message) }); err != nil {
			return fmt.Errorf("%s: %w", slot.key, err)
		}
	}
	return nil
}

// dropEmptyMaps takes out the maps whose images could not be read.
func dropEmptyMaps(material *asset.Material) {
	o := material.Options()
	for _, slot := range new(materialJSON).slots(&o) {
		used := slot.to
		if used.Texture == nil || used.Texture.Size().X > 0 {
			continue
		}
		*used = asset.Map{}
		if used == &o.EmissiveMap {
			o.Emissive = asset.RGB(0, 0, 0) // or the whole surface would glow
		}
	}
	material.SetOptions(o)
}
