package resources

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
)

// findTraits works out what a material asks of its shader.
func (a *Assets) findTraits(m *Material) {
	m.Traits = shader.Material{Shading: m.Shading, AlphaMode: m.AlphaMode, DoubleSided: m.DoubleSided, Billboard: m.Billboard, Thick: m.Thickness > 1, Scale: shader.Scale(m.ScaleKind())}
	if m.HasStrips() {
		m.Traits.Strips, m.Traits.Thick = true, true
	}
	for i := range m.Traits.Maps {
		m.Traits.Maps[i] = a.traitsOf(m.Map(i))
	}
	if color := &m.Traits.Maps[shader.ColorMap]; color.Present {
		// With a cutoff of zero, even what is transparent shows its colour.
		cuts := m.AlphaCutoff > 0
		if own := m.Params.Find("alpha_cutoff"); own != nil {
			cuts = len(own.Floats) > 0 && own.Floats[0] > 0
		}
		cuts = cuts && m.AlphaMode == asset.Mask
		color.SeeThrough, color.CutOut = cuts || m.AlphaMode == asset.Blend, cuts && !m.Map(shader.ColorMap).Sampler.NoMipmaps
	}
	if m.packs = nil; len(m.Params) > 0 && m.Params[len(m.Params)-1].Level == arbiter.FieldLevel {
		a.findExtensions(m)
	}
	m.LeavesBounds = a.Mentions(m, "vertex_main") || m.Displacement <= 0 && a.Mentions(m, "displace")
	// Smoother than this, the blur is under a pixel or so.
	const smooth = 0.045
	m.Traits.Glass = m.Shading == asset.PBR && a.hasExtension(m, "transmission")
	m.Solid = m.Traits.Glass && a.hasExtension(m, "volume_thickness")
	m.Dense, m.Patchy = m.Solid, false
	if p := m.Extension("transmission"); m.Traits.Glass && !m.Solid && p != nil {
		metal := m.Traits.Maps[shader.MetallicRoughnessMap].Present && m.Metallic > 0
		m.Dense = p.Floats[0] < 0.5 || !metal && p.Floats[0]*(1-m.Metallic) < 0.5
		m.Patchy = !m.Dense && (metal || m.Extension("transmission_map") != nil)
	}
	m.Frosted = m.Traits.Glass && (m.Roughness > smooth || m.Extension("glossiness") != nil || m.Params.Find("roughness") != nil || a.Mentions(m, "roughness") || a.Mentions(m, "Surface"))
}

func (a *Assets) traitsOf(used arbiter.Map) shader.Map {
	if arrays.At(&a.textures, used.Texture).empty() {
		return shader.Map{}
	}
	s := used.Sampler
	return shader.Map{Present: true, UV: used.UV, Transformed: used.Transform != asset.UVTransform{}, Trilinear: !s.NearestMin && !s.NoMipmaps}
}

// hasExtension reports whether a material has a field that glTF has as an extension, or one of its shaders sets that.
func (a *Assets) hasExtension(m *Material, field string) bool {
	for pass := range m.AllPasses() {
		if pass.Shader != 0 && a.programs[pass.Shader].source.SetsExtension(field) {
			return true
		}
	}
	return m.Extension(field) != nil
}

// updateTraits is findTraits for a material that has been counted.
func (a *Assets) updateTraits(m *Material) {
	a.countTraits(m, -1)
	a.findTraits(m)
	a.countTraits(m, 1)
}

func (a *Assets) countTraits(m *Material, by int) {
	if m.Traits.Blends() {
		a.Blending += by
	}
	if m.Solid || m.Frosted {
		a.Refracting += by
	}
}

// updateAllTraits must wait until the materials name only the textures and shaders that there are.
func (a *Assets) updateAllTraits() {
	for i := range a.materials {
		a.updateTraits(a.Material(arbiter.ID(i)))
	}
}
