package arbiter

import (
	"math"

	"github.com/diorama3d/diorama/asset"
)

// extensionParams returns the fields that glTF has as extensions, by the names that shaders know
// them by. Few materials have any, so they cross as parameters and take no room in the others.
func extensionParams(o *asset.MaterialOptions) (all asset.Params) {
	if o.Shading != asset.PBR {
		return nil
	}
	add := func(params asset.Params) {
		if all == nil {
			all = asset.Params{}
		}
		for name, value := range params {
			if value != asset.Param(asset.Map{}) && value != asset.Param(asset.Values{}) {
				all[name] = value
			}
		}
	}
	if o.IOR != 0 {
		add(asset.Params{"ior": asset.Float(o.IOR)})
	}
	// Glass is drawn apart and casts less of a shadow, so one that lets nothing through is none.
	if t := o.Transmission; t != nil && t.Strength > 0 {
		add(asset.Params{"transmission": asset.Float(t.Strength), "transmission_map": asset.Values(t.Map)})
		if t.Thickness > 0 {
			add(asset.Params{"volume_thickness": asset.Float(t.Thickness), "volume_thickness_map": asset.Values(t.ThicknessMap), "absorption": absorption(t)})
		}
		if t.Thickness > 0 && t.Dispersion > 0 {
			add(asset.Params{"dispersion": asset.Float(t.Dispersion)})
		}
	}
	if s := o.SpecularGlossiness; s != nil {
		add(asset.Params{"glossy_specular": s.Specular, "glossiness": asset.Float(s.Glossiness), "specular_glossiness_map": s.Map})
	} else if s := o.Specular; s != nil {
		add(asset.Params{"specular": asset.Float(s.Strength), "specular_map": asset.Values(s.Map), "specular_color": s.Color, "specular_color_map": s.ColorMap})
	}
	if c := o.Clearcoat; c != nil {
		add(asset.Params{
			"clearcoat": asset.Float(c.Strength), "clearcoat_map": asset.Values(c.Map),
			"clearcoat_roughness": asset.Float(c.Roughness), "clearcoat_roughness_map": asset.Values(c.RoughnessMap),
			"clearcoat_normal_scale": asset.Float(c.NormalScale), "clearcoat_normal_map": asset.Values(c.NormalMap),
		})
	}
	if s := o.Sheen; s != nil {
		add(asset.Params{"sheen_color": s.Color, "sheen_color_map": s.ColorMap, "sheen_roughness": asset.Float(s.Roughness), "sheen_roughness_map": asset.Values(s.RoughnessMap)})
	}
	if i := o.Iridescence; i != nil {
		add(asset.Params{
			"iridescence": asset.Float(i.Strength), "iridescence_map": asset.Values(i.Map), "iridescence_ior": asset.Float(i.IOR),
			"iridescence_thickness": asset.Float(i.Thickness), "iridescence_min_thickness": asset.Float(i.MinThickness), "iridescence_thickness_map": asset.Values(i.ThicknessMap),
		})
	}
	if a := o.Anisotropy; a != nil {
		add(asset.Params{"anisotropy": asset.Float(a.Strength), "anisotropy_rotation": asset.Float(a.Rotation), "anisotropy_map": asset.Values(a.Map)})
	}
	return all
}

// absorption returns the exponent by which a metre of a solid dims each of red, green and blue.
func absorption(t *asset.Transmission) (perMetre asset.Vec3) {
	if c := t.AttenuationColor; c != (asset.Color{}) && t.AttenuationDistance > 0 {
		for i, left := range [...]float32{c.R, c.G, c.B} {
			perMetre[i] = float32(min(-math.Log(min(max(float64(left), 1e-30), 1))/float64(t.AttenuationDistance), 1e30))
		}
	}
	return perMetre
}
