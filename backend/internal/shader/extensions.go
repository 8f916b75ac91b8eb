package shader

import (
	"fmt"
	"slices"
	"unique"
)

// ExtensionNumbers are the parameters of the fields that glTF has as extensions. The first few are vectors.
var (
	ExtensionNumbers = [...]string{
		"absorption", "specular_color", "glossy_specular", "sheen_color",
		"ior", "transmission", "volume_thickness", "dispersion", "specular", "glossiness", "clearcoat", "clearcoat_roughness", "clearcoat_normal_scale",
		"sheen_roughness", "iridescence", "iridescence_ior", "iridescence_thickness", "iridescence_min_thickness", "anisotropy", "anisotropy_rotation",
	}
	extensionVectors = ExtensionNumbers[:4]
)

// ExtensionMaps are their maps. Channel is the one that each uses, or -1 for several.
var ExtensionMaps = [...]struct {
	Name    string
	Channel int
}{
	{"transmission_map", 0}, {"volume_thickness_map", 1}, {"specular_map", 3}, {"specular_color_map", -1}, {"specular_glossiness_map", -1},
	{"clearcoat_map", 0}, {"clearcoat_roughness_map", 1}, {"clearcoat_normal_map", -1}, {"sheen_color_map", -1}, {"sheen_roughness_map", 3},
	{"iridescence_map", 0}, {"iridescence_thickness_map", 1}, {"anisotropy_map", -1},
}

// These are what every GPU takes beside the engine's own.
const (
	MaxMaterialTextures = 11
	MaxMaterialSamplers = 14
)

// ExtensionFields says which of those a material has.
type ExtensionFields struct {
	Numbers [len(ExtensionNumbers)]bool
	Maps    [len(ExtensionMaps)]ExtensionMap
}

// ExtensionMap is read through the variables of the maps that it names: its own, or earlier ones that hold the same.
type ExtensionMap struct {
	Map
	Texture, Sampler string
	// Channel, unless empty, is the letter of the one that it has been moved to.
	Channel string
}

// Extensions is an [ExtensionFields] that is small and quick to compare. The zero value has none.
type Extensions struct {
	fields unique.Handle[ExtensionFields]
}

// Pack returns the fields as [Extensions].
func (f *ExtensionFields) Pack() Extensions {
	if *f == (ExtensionFields{}) {
		return Extensions{}
	}
	return Extensions{unique.Make(*f)}
}

func (e Extensions) unpack() (none ExtensionFields) {
	if e == (Extensions{}) {
		return none
	}
	return e.fields.Value()
}

// findExtensions lists what the material's extensions add to its parameters.
func (v *variant) findExtensions(p *Program) {
	v.program, v.Fields = p, map[string]string{}
	if !v.Standard {
		return
	}
	fields := v.Extensions.unpack()
	for i, name := range ExtensionNumbers {
		if slices.Contains(extensionVectors, name) && fields.Numbers[i] {
			v.Fields[name] = "vec3f"
		} else if fields.Numbers[i] {
			v.Fields[name] = "f32"
		}
	}
	for i, known := range ExtensionMaps {
		name, m := known.Name, &fields.Maps[i]
		if !m.Present {
			continue
		}
		v.ExtensionUVs[name] = v.coordinates(name, m.Map)
		v.extensionReads[name] = fmt.Sprintf("textureSampleBias(%s, %s_sampler, %s, ENGINE_MAP_BIAS)", m.Texture, m.Sampler, v.ExtensionUVs[name])
		if m.Channel != "" {
			v.extensionReads[name] = fmt.Sprintf("vec4f(%s.%s)", v.extensionReads[name], m.Channel)
		}
		if m.Texture == name {
			v.Declarations = append(v.Declarations, fmt.Sprintf("var %s: texture_2d<f32>;", name))
		}
		if m.Sampler == name {
			v.Declarations = append(v.Declarations, fmt.Sprintf("var %s_sampler: sampler;", name))
		}
	}
}

// Uses reports whether a surface is shaded with any of these fields of engine_extensions: because its
// material has one, or its shader names one.
func (v *variant) Uses(fields ...string) bool {
	return v.PBR && slices.ContainsFunc(fields, func(name string) bool { return v.Fields[name] != "" || v.program.SetsExtension(name) })
}

// Extended reports whether engine_extensions is declared.
func (v *variant) Extended() bool {
	return v.Standard && v.Extensions != Extensions{} || v.program.Mentions("engine_extensions")
}

// Texel returns an expression for what one of [ExtensionMaps] holds at the fragment, which is ones if it is absent.
func (v *variant) Texel(name string) string {
	if read, ok := v.extensionReads[name]; ok {
		return read
	}
	return "vec4f(1.0)"
}

// SetsExtension reports whether the program names a field of engine_extensions.
func (p *Program) SetsExtension(field string) bool {
	return p != nil && p.err == nil && p.module.Names["engine_extensions."+field]
}
