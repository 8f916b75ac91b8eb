package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
)

// materialExtensionsJSON has float64s, since exporters spell infinity as the largest of those.
type materialExtensionsJSON struct {
	Unlit      *struct{}                           `json:"KHR_materials_unlit"`
	Emissive   struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
	IOR        struct{ Ior *float64 }              `json:"KHR_materials_ior"`
	Dispersion struct{ Dispersion float64 }        `json:"KHR_materials_dispersion"`

	Transmission struct {
		TransmissionFactor  float64
		TransmissionTexture *textureInfoJSON
	} `json:"KHR_materials_transmission"`
	Volume struct {
		ThicknessFactor, AttenuationDistance float64
		AttenuationColor                     []float64
		ThicknessTexture                     *textureInfoJSON
	} `json:"KHR_materials_volume"`
	Specular struct {
		SpecularFactor                        *float64
		SpecularColorFactor                   []float64
		SpecularTexture, SpecularColorTexture *textureInfoJSON
	} `json:"KHR_materials_specular"`
	Clearcoat struct {
		ClearcoatFactor, ClearcoatRoughnessFactor                           float64
		ClearcoatTexture, ClearcoatRoughnessTexture, ClearcoatNormalTexture *textureInfoJSON
	} `json:"KHR_materials_clearcoat"`
	Sheen struct {
		SheenColorFactor                         []float64
		SheenRoughnessFactor                     float64
		SheenColorTexture, SheenRoughnessTexture *textureInfoJSON
	} `json:"KHR_materials_sheen"`
	Iridescence struct {
		IridescenceFactor                                                        float64
		IridescenceIor, IridescenceThicknessMinimum, IridescenceThicknessMaximum *float64
		IridescenceTexture, IridescenceThicknessTexture                          *textureInfoJSON
	} `json:"KHR_materials_iridescence"`
	Anisotropy struct {
		AnisotropyStrength float64
		AnisotropyRotation float32
		AnisotropyTexture  *textureInfoJSON
	} `json:"KHR_materials_anisotropy"`
	SpecularGlossiness *specularGlossinessJSON `json:"KHR_materials_pbrSpecularGlossiness"`
}

type specularGlossinessJSON struct {
	DiffuseFactor                             []float32
	SpecularFactor                            []float64
	GlossinessFactor                          *float64
	DiffuseTexture, SpecularGlossinessTexture *textureInfoJSON
}

// infiniteIOR reflects 99.96% head-on, and can still be squared in a shader.
const infiniteIOR = 1e4

// extensionReader turns a lit material's extensions into parts, without their maps. A part that
// could have no effect is nil, so that it costs nothing.
type extensionReader struct {
	*materialExtensionsJSON
	warn func(string)
	err  error
}

func (r *extensionReader) addTo(o *asset.MaterialOptions) error {
	if old := r.SpecularGlossiness; old != nil {
		o.SpecularGlossiness = &asset.SpecularGlossiness{
			Specular:   r.color("specularFactor", old.SpecularFactor, 1, 1),
			Glossiness: r.share("glossinessFactor", valueOr(old.GlossinessFactor, 1)),
		}
		o.Metallic, o.Roughness = 0, 1-o.SpecularGlossiness.Glossiness
	} else {
		o.IOR, o.Specular = r.ior(), r.specular()
	}
	o.Transmission, o.Clearcoat, o.Sheen = r.transmission(), r.clearcoat(), r.sheen()
	o.Iridescence, o.Anisotropy = r.iridescence(), r.anisotropy()
	return r.err
}

func (r *extensionReader) ior() float32 {
	if r.IOR.Ior == nil {
		return 0
	}
	// The extension lets zero stand for infinity.
	return min(r.within("ior", cmp.Or(*r.IOR.Ior, infiniteIOR), 1, math.Inf(1)), infiniteIOR)
}

func (r *extensionReader) transmission() *asset.Transmission {
	t := &asset.Transmission{Strength: r.share("transmissionFactor", r.Transmission.TransmissionFactor)}
	if t.Strength == 0 {
		return nil
	}
	if t.Thickness = r.amount("thicknessFactor", r.Volume.ThicknessFactor); t.Thickness > 0 {
		t.AttenuationColor = r.color("attenuationColor", r.Volume.AttenuationColor, 1, 1)
		t.AttenuationDistance = r.amount("attenuationDistance", r.Volume.AttenuationDistance)
		t.Dispersion = r.amount("dispersion", r.Dispersion.Dispersion)
	}
	return t
}

func (r *extensionReader) specular() *asset.Specular {
	from := &r.Specular
	s := &asset.Specular{
		Strength: r.share("specularFactor", valueOr(from.SpecularFactor, 1)),
		Color:    r.color("specularColorFactor", from.SpecularColorFactor, 1, math.Inf(1)),
	}
	return keptIf(s.Strength < 1 || s.Color != asset.White() || from.SpecularTexture != nil || from.SpecularColorTexture != nil, s)
}

func (r *extensionReader) clearcoat() *asset.Clearcoat {
	from := &r.Clearcoat
	c := &asset.Clearcoat{
		Strength:    r.share("clearcoatFactor", from.ClearcoatFactor),
		Roughness:   r.share("clearcoatRoughnessFactor", from.ClearcoatRoughnessFactor),
		NormalScale: from.ClearcoatNormalTexture.scale(),
	}
	return keptIf(c.Strength > 0, c)
}

func (r *extensionReader) sheen() *asset.Sheen {
	s := &asset.Sheen{
		Color:     r.color("sheenColorFactor", r.Sheen.SheenColorFactor, 0, 1),
		Roughness: r.share("sheenRoughnessFactor", r.Sheen.SheenRoughnessFactor),
	}
	return keptIf(s.Color != asset.RGB(0, 0, 0), s)
}

func (r *extensionReader) iridescence() *asset.Iridescence {
	from := &r.Iridescence
	i := &asset.Iridescence{
		Strength:     r.share("iridescenceFactor", from.IridescenceFactor),
		IOR:          min(r.within("iridescenceIor", valueOr(from.IridescenceIor, 1.3), 1, math.Inf(1)), infiniteIOR),
		MinThickness: r.amount("iridescenceThicknessMinimum", valueOr(from.IridescenceThicknessMinimum, 100)),
		Thickness:    r.amount("iridescenceThicknessMaximum", valueOr(from.IridescenceThicknessMaximum, 400)),
	}
	return keptIf(i.Strength > 0, i)
}

func (r *extensionReader) anisotropy() *asset.Anisotropy {
	a := &asset.Anisotropy{Strength: r.share("anisotropyStrength", r.Anisotropy.AnisotropyStrength), Rotation: r.Anisotropy.AnisotropyRotation}
	return keptIf(a.Strength > 0, a)
}

func keptIf[T any](shows bool, part *T) *T {
	if !shows {
		return nil
	}
	return part
}

// within brings a number into its range, and warns if it was outside by more than rounding.
func (r *extensionReader) within(key string, given, least, most float64) float32 {
	kept := min(max(given, least), most)
	if math.Abs(kept-given) > 1e-5 {
		r.warn(fmt.Sprintf("%s is %g, which is out of range; %g is used", key, given, kept))
	}
	return float32(min(kept, math.MaxFloat32))
}

func (r *extensionReader) share(key string, given float64) float32 { return r.within(key, given, 0, 1) }

func (r *extensionReader) amount(key string, given float64) float32 {
	return r.within(key, given, 0, math.Inf(1))
}

// color is always opaque, since a zero Color would stand for a default and not for black.
func (r *extensionReader) color(key string, given []float64, fallback, most float64) asset.Color {
	c := [3]float64{fallback, fallback, fallback}
	r.err = cmp.Or(r.err, fill(key, c[:], given))
	return asset.RGB(r.within(key, c[0], 0, most), r.within(key, c[1], 0, most), r.within(key, c[2], 0, most))
}

// slots lists where the maps of o's parts come from and go.
func (e *materialExtensionsJSON) slots(o *asset.MaterialOptions) (slots []mapSlot) {
	add := func(key string, from **textureInfoJSON, to *asset.Map) { slots = append(slots, mapSlot{key, from, to}) }
	if t := o.Transmission; t != nil {
		add("transmissionTexture", &e.Transmission.TransmissionTexture, &t.Map)
		if t.Thickness > 0 {
			add("thicknessTexture", &e.Volume.ThicknessTexture, &t.ThicknessMap)
		}
	}
	if s := o.Specular; s != nil {
		add("specularTexture", &e.Specular.SpecularTexture, &s.Map)
		add("specularColorTexture", &e.Specular.SpecularColorTexture, &s.ColorMap)
	}
	if c := o.Clearcoat; c != nil {
		add("clearcoatTexture", &e.Clearcoat.ClearcoatTexture, &c.Map)
		add("clearcoatRoughnessTexture", &e.Clearcoat.ClearcoatRoughnessTexture, &c.RoughnessMap)
		add("clearcoatNormalTexture", &e.Clearcoat.ClearcoatNormalTexture, &c.NormalMap)
	}
	if s := o.Sheen; s != nil {
		add("sheenColorTexture", &e.Sheen.SheenColorTexture, &s.ColorMap)
		add("sheenRoughnessTexture", &e.Sheen.SheenRoughnessTexture, &s.RoughnessMap)
	}
	if i := o.Iridescence; i != nil {
		add("iridescenceTexture", &e.Iridescence.IridescenceTexture, &i.Map)
		add("iridescenceThicknessTexture", &e.Iridescence.IridescenceThicknessTexture, &i.ThicknessMap)
	}
	if a := o.Anisotropy; a != nil {
		add("anisotropyTexture", &e.Anisotropy.AnisotropyTexture, &a.Map)
	}
	return slots
}
