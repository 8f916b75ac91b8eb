package gltf

import (
	"math"
	"strconv"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
)

// writtenMaterial is one of the file's materials, and what it asks of a mesh.
type writtenMaterial struct {
	index  whole
	uvSets int
	// needsTangents says that glTF will not make them for it, as it does for a normal map.
	needsTangents bool
}

type materialKey struct {
	material *asset.Material
	// undirected is for a mesh that can have no tangents, and so shows nothing that follows them.
	undirected bool
}

// material returns one as it is written for a mesh, or nil if glTF has nothing like it.
func (w *writer) material(m *asset.Material, g *asset.Geometry) *writtenMaterial {
	key := materialKey{m, !canHaveTangents(g)}
	return cached(w.materials, key, func() *writtenMaterial {
		o := components.Drawable{Material: m}.MaterialOptions()
		if o.Shading == asset.ShadowOnly {
			w.warn("surfaces that show only shadows are left out")
			return nil
		}
		o = asGLTF(o)
		coated := o.Clearcoat != nil && shows(o.Clearcoat.NormalMap)
		directed := (o.Anisotropy != nil || coated) && !shows(o.NormalMap)
		if other := w.materials[materialKey{m, !key.undirected}]; other != nil && !directed {
			return other
		}
		if directed && key.undirected {
			if o.Anisotropy, directed = nil, false; coated {
				o.Clearcoat.NormalMap = asset.Map{}
			}
		}
		w.warnOfMaterial(&o)
		j := (&materialWriter{w: w, name: o.Name}).factors(&o)
		written := &writtenMaterial{uvSets: w.addMaps(&j, &o), needsTangents: directed}
		written.index = push(&w.doc.Materials, j)
		return written
	})
}

// asGLTF returns options that look the same, but are PBR or unlit and have no part without an effect.
func asGLTF(o asset.MaterialOptions) asset.MaterialOptions {
	if o.Shading != asset.PBR {
		o.Transmission, o.Specular, o.Clearcoat, o.Sheen, o.Iridescence, o.Anisotropy, o.SpecularGlossiness = nil, nil, nil, nil, nil, nil, nil
		o.Metallic, o.Roughness, o.MetallicRoughnessMap, o.IOR = 0, 1, asset.Map{}, 0
	}
	switch {
	case o.Shading == asset.Lambert:
		o.Specular = &asset.Specular{Color: asset.White()}
	case o.Shading == asset.Unlit:
		o.NormalMap, o.OcclusionMap, o.EmissiveMap, o.Emissive = asset.Map{}, asset.Map{}, asset.Map{}, asset.Color{}
	case o.SpecularGlossiness != nil:
		o.Metallic, o.Roughness, o.IOR, o.Specular = 0, 1-o.SpecularGlossiness.Glossiness, 0, nil
	}
	o.Transmission = keptIf(valueOr(o.Transmission, asset.Transmission{}).Strength > 0, o.Transmission)
	o.Clearcoat = keptIf(valueOr(o.Clearcoat, asset.Clearcoat{}).Strength > 0, o.Clearcoat)
	o.Iridescence = keptIf(valueOr(o.Iridescence, asset.Iridescence{}).Strength > 0, o.Iridescence)
	o.Anisotropy = keptIf(valueOr(o.Anisotropy, asset.Anisotropy{}).Strength > 0, o.Anisotropy)
	return o
}

func (w *writer) warnOfMaterial(o *asset.MaterialOptions) {
	name := label("material", o.Name)
	if len(o.Effect.Techniques)+len(o.Effect.Params)+len(o.Params) > 0 {
		w.warn("custom shaders, passes and parameters are left out, as in %s", name)
	}
	if o.Billboard != 0 {
		w.warn("billboards are saved as meshes that do not turn, as in %s", name)
	}
	if o.Thickness > 1 {
		w.warn("the width of lines and points is left out, as in %s", name)
	}
	if o.Strips != nil && o.Strips.Dash > 0 {
		w.warn("dashes are saved as solid lines, as in %s", name)
	}
	if o.NoShadow {
		w.warn(noShadows)
	}
}

// materialWriter does the reverse of [materialOptions].
type materialWriter struct {
	w    *writer
	name string
}

func (m *materialWriter) factors(o *asset.MaterialOptions) materialJSON {
	j := materialJSON{Name: o.Name, DoubleSided: o.DoubleSided}
	pbr := &j.PBRMetallicRoughness
	pbr.BaseColorFactor = unlessAll(narrowed(append(m.color(o.Color, 1), m.share(o.Color.A))), 1)
	pbr.MetallicFactor, pbr.RoughnessFactor = new(float32(m.share(o.Metallic))), new(float32(m.share(o.Roughness)))
	glow, strength := dimmed(o.Emissive)
	j.EmissiveFactor, j.Extensions.Emissive.EmissiveStrength = unlessAll(glow, 0), keptIf(strength > 1, &strength)
	if o.AlphaMode != asset.Opaque {
		j.AlphaMode, j.AlphaCutoff = alphaModes[o.AlphaMode], keptIf(o.AlphaMode == asset.Mask, new(float32(m.amount(o.AlphaCutoff))))
	}
	j.Extensions.Unlit = keptIf(o.Shading == asset.Unlit, &struct{}{})
	if old := o.SpecularGlossiness; old != nil {
		j.Extensions.SpecularGlossiness = &specularGlossinessJSON{
			DiffuseFactor: pbr.BaseColorFactor, SpecularFactor: m.color(old.Specular, 1), GlossinessFactor: new(m.share(old.Glossiness)),
		}
	}
	m.addBody(&j.Extensions, o)
	m.addLayers(&j.Extensions, o)
	return j
}

func (m *materialWriter) addBody(e *materialExtensionsJSON, o *asset.MaterialOptions) {
	if o.IOR != 0 {
		e.IOR.Ior = new(m.within(o.IOR, 1, infiniteIOR))
	}
	if s := o.Specular; s != nil {
		e.Specular.SpecularFactor, e.Specular.SpecularColorFactor = new(m.share(s.Strength)), unlessAll(m.color(s.Color, math.MaxFloat32), 1)
	}
	t := o.Transmission
	if t == nil {
		return
	}
	if e.Transmission.TransmissionFactor = m.share(t.Strength); t.Thickness > 0 {
		e.Volume.ThicknessFactor, e.Dispersion.Dispersion = m.amount(t.Thickness), m.amount(t.Dispersion)
		if t.AttenuationColor != (asset.Color{}) && t.AttenuationDistance <= math.MaxFloat32 {
			e.Volume.AttenuationColor, e.Volume.AttenuationDistance = unlessAll(m.color(t.AttenuationColor, 1), 1), m.amount(t.AttenuationDistance)
		}
	}
}

func (m *materialWriter) addLayers(e *materialExtensionsJSON, o *asset.MaterialOptions) {
	if c := o.Clearcoat; c != nil {
		e.Clearcoat.ClearcoatFactor, e.Clearcoat.ClearcoatRoughnessFactor = m.share(c.Strength), m.share(c.Roughness)
	}
	if s := o.Sheen; s != nil {
		e.Sheen.SheenColorFactor, e.Sheen.SheenRoughnessFactor = m.color(s.Color, 1), m.share(s.Roughness)
	}
	if i, to := o.Iridescence, &e.Iridescence; i != nil {
		to.IridescenceFactor, to.IridescenceIor = m.share(i.Strength), new(m.within(i.IOR, 1, infiniteIOR))
		to.IridescenceThicknessMinimum, to.IridescenceThicknessMaximum = new(m.amount(i.MinThickness)), new(m.amount(i.Thickness))
	}
	if a := o.Anisotropy; a != nil {
		e.Anisotropy.AnisotropyStrength, e.Anisotropy.AnisotropyRotation = m.share(a.Strength), a.Rotation
	}
}

// within brings a number into glTF's range. It returns the float64 with the same few digits.
func (m *materialWriter) within(given, least, most float32) float64 {
	kept := clamp(given, least, most)
	if !(math.Abs(float64(kept-given)) <= 1e-5) {
		m.w.warn("factors are brought into glTF's ranges, as from %g to %g in %s", given, kept, label("material", m.name))
	}
	decimal, _ := strconv.ParseFloat(strconv.FormatFloat(float64(kept), 'g', -1, 32), 64)
	return decimal
}

func (m *materialWriter) share(given float32) float64  { return m.within(given, 0, 1) }
func (m *materialWriter) amount(given float32) float64 { return m.within(given, 0, math.MaxFloat32) }

func (m *materialWriter) color(c asset.Color, most float32) []float64 {
	return []float64{m.within(c.R, 0, most), m.within(c.G, 0, most), m.within(c.B, 0, most)}
}

func narrowed(numbers []float64) (narrow []float32) {
	for _, number := range numbers {
		narrow = append(narrow, float32(number))
	}
	return narrow
}
