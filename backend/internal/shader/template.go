package shader

import (
	"embed"
	"fmt"
	"slices"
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
	*Key
	library *Library
	// Options holds the features' options by name.
	Options map[string]int
	// Index is what a block was given by HookAt.
	Index int

	// Custom says that a user's shader comes first, and Defines lists its functions.
	Custom  bool
	Defines map[string]bool
	// Standard says that the built-in material's parameters are declared.
	Standard bool

	Lit, PBR, Mask, Blend, TwoSided, SidesApart, Upright, Lines bool
	Normals, Tangents, UV0, UV1, Colors                         bool
	// Premultiplied and CutOut say what the colour map holds. Samples is how many of a
	// pixel's samples a cut-out keeps or drops one by one.
	Premultiplied, CutOut bool
	Samples               int
	// Glows says that the emissive colour counts, although nothing is lit.
	Glows bool
	// NoFragmentStage says that the fragment stage has nothing to do.
	NoFragmentStage bool
	// LitPerVertex says that the light is the same all over a triangle, so that the
	// vertex stage can find it.
	LitPerVertex bool
	// These say what the fragment stage is given, and whether it works out a normal.
	FromEye, PassNormal, NeedsNormal bool
	// Maps holds an expression for the coordinates of each map present, by name.
	Maps map[string]string
	// Transformed names those whose coordinates go through a matrix.
	Transformed []string

	// Fills says that it draws one colour, to this many Outputs.
	Fills   bool
	Outputs int
}

func (*variant) TableWidth() int { return TableWidth }

// Last returns the last index of a loop over count.
func (*variant) Last(count int) int { return count - 1 }

// Hook returns the block of this name from each chunk that has one.
func (v *variant) Hook(name string) string { return strings.Join(v.Blocks(name), "\n") }

// HookAt is Hook within a loop.
func (v variant) HookAt(name string, index int) string {
	v.Index = index
	return v.Hook(name)
}

func (v *variant) Blocks(name string) (blocks []string) {
	for _, chunk := range v.library.chunks {
		if block := (*template.Template)(chunk).Lookup(name); block != nil {
			blocks = append(blocks, v.execute(block))
		}
	}
	return blocks
}

// Texture and Sampler start the declarations of a feature's [Texture].
func (v *variant) Texture(name string) string { return v.declare(name, 0) }
func (v *variant) Sampler(name string) string { return v.declare(name, 1) }

func (v *variant) declare(name string, offset int) string {
	all := v.library.Textures
	return fmt.Sprintf("@group(0) @binding(%d) var", all[slices.IndexFunc(all, func(t Texture) bool { return t.Name == name })].binding+offset)
}

func (v *variant) execute(t *template.Template) string {
	var source strings.Builder
	if err := t.Execute(&source, v); err != nil {
		panic(err) // The templates are ours, and take no text from users.
	}
	return source.String()
}

// expand fills the named files, in order.
func (v *variant) expand(names ...string) (source string) {
	for _, name := range names {
		source += v.execute(templates.Lookup(name + ".wgsl"))
	}
	return source
}

func (l *Library) variant(k *Key, p *Program, standard bool) *variant {
	v := &variant{
		Key: k, library: l, Custom: p != nil, Standard: standard, Options: map[string]int{}, Maps: map[string]string{},
		Lit:  k.Shading != asset.Unlit && k.Topology == asset.Triangles,
		Mask: k.AlphaMode == asset.Mask, Blend: k.AlphaMode == asset.Blend, TwoSided: k.DoubleSided || k.State.Cull != asset.CullBack,
		SidesApart: k.SidesApart(k.Topology) && !k.OneRecord, Upright: k.Billboard == asset.FaceUpright, Lines: k.Topology == asset.Lines,
		UV0: k.Has[UV0], UV1: k.Has[UV1], Colors: k.Has[Color],
	}
	if v.Custom {
		v.Defines = p.module.Functions
	}
	depthOnly := k.Use == ForMeshes && k.Target.Outputs() == 0 && !v.Custom
	if depthOnly {
		v.Lit, v.NoFragmentStage = false, !v.Mask && !k.Quads
	}
	uses := v.findOptions(depthOnly)
	v.PBR = v.Lit && k.Shading == asset.PBR
	v.Normals = k.Has[Normal] && (v.Lit || v.Custom)
	varies := v.Lit && (v.PBR || uses[LocalLight])
	v.LitPerVertex = v.Normals && k.Faceted && !varies && !v.TwoSided
	v.NeedsNormal = v.Lit && !v.LitPerVertex || v.Custom
	v.PassNormal = v.Normals && v.NeedsNormal || v.Custom
	bumpy := v.NeedsNormal && k.Maps[NormalMap].Present
	v.Tangents = bumpy && v.Normals && k.Has[Tangent]
	v.FromEye = v.Custom || uses[Effect] || varies || v.NeedsNormal && !v.Normals || bumpy && !v.Tangents
	v.Glows = k.Shading != asset.Unlit && !v.Lit
	v.findMaps(p)
	return v
}

// findOptions returns the kinds that are not zero.
func (v *variant) findOptions(depthOnly bool) (uses [Effect + 1]bool) {
	for i, o := range v.library.options {
		if v.Options[o.name] = 0; v.Key.Options[i] != 0 && (o.kind == Geometry || !depthOnly) {
			v.Options[o.name], uses[o.kind] = int(v.Key.Options[i]), true
		}
	}
	return uses
}

func (v *variant) findMaps(p *Program) {
	v.Premultiplied = p.premultiplies(v.Key.Maps[ColorMap])
	v.CutOut, v.Samples = v.Premultiplied && v.Key.Maps[ColorMap].CutOut, 1
	if v.CutOut && v.Target.Samples > 1 && !v.Defines["surface"] && !v.Defines["fragment_main"] {
		v.Samples = 4
	}
	for i, m := range v.Key.Maps {
		if !m.Present {
			continue
		}
		name, uv := mapNames[i], "vec2f()"
		if v.Custom || v.Has[UV0+Attribute(m.UV)] {
			uv = fmt.Sprintf("in.uv%d", m.UV)
		}
		if m.Transformed {
			uv, v.Transformed = fmt.Sprintf("(material.%s_map_transform * vec4f(%s, 0.0, 1.0)).xy", name, uv), append(v.Transformed, name)
		}
		v.Maps[name] = uv
	}
}
