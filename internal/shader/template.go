package shader

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/diorama3d/diorama/asset"
)

var (
	//go:embed *.wgsl
	files     embed.FS
	templates = template.Must(template.ParseFS(files, "*.wgsl"))
)

// variant is what the WGSL templates are filled from.
type variant struct {
	Scene
	// Custom says that a user's shader comes first, with these functions.
	Custom  bool
	Defines map[string]bool
	// Standard says that the built-in material's parameters are declared.
	Standard bool

	Lit, PBR, Mask, Blend, TwoSided, SidesApart     bool
	Normals, Tangents, UV0, UV1, Colors             bool
	Mirrored, Faceted, Anchored, Billboard, Upright bool
	Skinned, Thick, Lines                           bool
	MorphKinds, MorphGroup                          int
	// Premultiplied and CutOut say what the colour map holds. Samples is how many of a
	// pixel's a cut-out decides on, one by one.
	Premultiplied, CutOut bool
	Samples               int
	// Glows says that the emissive colour counts, although nothing is lit.
	Glows bool
	// Silent says that the fragment stage has nothing to do.
	Silent bool
	// LitPerVertex says that the light is the same all over a triangle, so that the
	// vertex stage can find it.
	LitPerVertex bool
	// These say what the fragment stage is given, and whether it works out a normal.
	Eye, PassNormal, NeedsNormal bool
	// Maps holds an expression for the coordinates of each map present, by name.
	Maps map[string]string
	// Transformed names those whose coordinates go through a matrix.
	Transformed []string

	// These are for fill.wgsl.
	Outputs       int
	Fills, Clears bool
}

// The constants that the templates share with the backend.
func (*variant) CascadeCore() float64   { return CascadeCore }
func (*variant) RoughnessStep() float64 { return RoughnessStep }
func (*variant) TableWidth() int        { return TableWidth }
func (*variant) SunReach() int          { return SunReach }

func (v *variant) SunShadows() bool { return v.Cascades > 0 }
func (v *variant) LastCascade() int { return v.Cascades - 1 }

// expand fills the named files, in order.
func (v *variant) expand(names ...string) string {
	var source strings.Builder
	for _, name := range names {
		if err := templates.ExecuteTemplate(&source, name+".wgsl", v); err != nil {
			panic(err) // The templates are ours, and take no text from users.
		}
	}
	return source.String()
}

func (s *Surface) variant(p *Program, standard bool) *variant {
	v := &variant{
		Scene: s.Scene, Custom: p != nil, Standard: standard,
		Lit:  s.Shading != asset.Unlit && s.Topology == asset.Triangles,
		Mask: s.AlphaMode == asset.Mask, Blend: s.AlphaMode == asset.Blend,
		TwoSided: s.DoubleSided || s.State.Cull != asset.CullBack, SidesApart: s.SidesApart(s.Topology),
		UV0: s.Has[UV0], UV1: s.Has[UV1], Colors: s.Has[Color], Mirrored: s.Mirrored, Faceted: s.Faceted,
		Maps: map[string]string{},
	}
	if v.Custom {
		v.Defines = p.module.Functions
	}
	v.Anchored, v.Billboard, v.Upright = s.Anchored, s.Billboard != 0, s.Billboard == asset.FaceUpright
	v.SidesApart = v.SidesApart && !s.Anchored
	v.Skinned, v.MorphKinds, v.Thick, v.Lines = s.Skinned, s.MorphKinds, s.Thick, s.Topology == asset.Lines
	if s.DepthOnly && !v.Custom {
		v.Lit, v.Fog, v.Silent = false, false, !v.Mask && !v.Thick
	}
	v.PBR = v.Lit && s.Shading == asset.PBR
	v.Normals = s.Has[Normal] && (v.Lit || v.Custom)
	varies := v.Lit && (v.PBR || v.Lamps || v.SunShadows())
	v.LitPerVertex = v.Normals && s.Faceted && !varies && !v.TwoSided
	v.NeedsNormal = v.Lit && !v.LitPerVertex || v.Custom
	v.PassNormal = v.Normals && v.NeedsNormal || v.Custom
	bumpy := v.NeedsNormal && s.Maps[NormalMap].Present
	v.Tangents = bumpy && v.Normals && s.Has[Tangent]
	v.Eye = v.Custom || v.Fog || varies || v.NeedsNormal && !v.Normals || bumpy && !v.Tangents
	v.Glows = s.Shading != asset.Unlit && !v.Lit
	v.findMaps(s)
	v.findCoverage(s, p)
	return v
}

// findCoverage decides how the colour map's alpha is read.
func (v *variant) findCoverage(s *Surface, p *Program) {
	v.Premultiplied = p.premultiplies(s.Maps[ColorMap])
	v.CutOut, v.Samples = v.Premultiplied && s.Maps[ColorMap].CutOut, 1
	if v.CutOut && s.Multisampled && !v.Defines["surface"] && !v.Defines["fragment_main"] {
		v.Samples = 4
	}
}

func (v *variant) findMaps(s *Surface) {
	for i, m := range s.Maps {
		if !m.Present {
			continue
		}
		name, uv := MapNames[i], "vec2f()"
		if v.Custom || s.Has[UV0+Attribute(m.UV)] {
			uv = fmt.Sprintf("in.uv%d", m.UV)
		}
		if m.Transformed {
			uv, v.Transformed = fmt.Sprintf("(material.%s_map_transform * vec4f(%s, 0.0, 1.0)).xy", name, uv), append(v.Transformed, name)
		}
		v.Maps[name] = uv
	}
}
