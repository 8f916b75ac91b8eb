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
	// muted names blocks that are left out.
	muted []string

	// Custom says that a user's shader comes first, and Defines lists its functions.
	Custom  bool
	Defines map[string]bool
	// Standard says that the built-in material's parameters are declared.
	Standard bool

	Lit, PBR, ShadowOnly, Mask, Blend, TwoSided, SidesApart, Upright, Lines, Points bool
	Normals, Tangents, UV0, UV1, Colors, Scalars                                    bool
	// Premultiplied and CutOut say what the colour map holds. Samples is how many of a
	// pixel's samples a cut-out keeps or drops one by one.
	Premultiplied, CutOut bool
	Samples               int
	// Over says that a fragment's alpha is how much it hides of what is behind.
	Over bool
	// Glows says that the emissive colour counts, although nothing is lit.
	Glows bool
	// NoFragmentStage says that the fragment stage has nothing to do.
	NoFragmentStage bool
	// LitPerVertex says that the light is the same all over a triangle, so that the
	// vertex stage can find it.
	LitPerVertex bool
	// These say what the fragment stage is given, and whether it works out a normal.
	FromEye, PassNormal, NeedsNormal bool
	// Bumpy says that it needs the directions of a map on the surface.
	Bumpy bool
	// Maps holds an expression for the coordinates of each map present, by name.
	Maps map[string]string
	// Transformed names those whose coordinates go through a matrix.
	Transformed []string

	// Fields holds the type of each of the material's [ExtensionNumbers]. ExtensionUVs is Maps for its
	// [ExtensionMaps], and Declarations has their variables.
	Fields, ExtensionUVs, extensionReads map[string]string
	Declarations                         []string
	program                              *Program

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

// Without returns a variant whose hooks leave out the blocks of these names.
func (v variant) Without(names ...string) *variant {
	v.muted = names
	return &v
}

func (v *variant) Blocks(name string) (blocks []string) {
	for _, chunk := range v.library.chunks {
		if block := (*template.Template)(chunk).Lookup(name); block != nil && !slices.Contains(v.muted, name) {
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
		ExtensionUVs: map[string]string{}, extensionReads: map[string]string{},
		Lit:  k.Shading != asset.Unlit && k.Topology == asset.Triangles,
		Mask: k.AlphaMode == asset.Mask, Blend: k.AlphaMode == asset.Blend, TwoSided: k.DoubleSided || k.State.Cull != asset.CullBack,
		SidesApart: k.DrawsSidesApart(), Upright: k.Billboard == asset.FaceUpright, Lines: k.Topology == asset.Lines, Points: k.Topology == asset.Points,
		Over: k.State.Blending == asset.BlendOver, UV0: k.Has[UV0], UV1: k.Has[UV1], Colors: k.Has[Color], Scalars: k.Has[Scalar] && standard,
	}
	if v.Custom {
		v.Defines = p.module.Functions
	}
	depthOnly := k.Use == ForMeshes && k.Target.Outputs() == 0 && !v.Custom
	if depthOnly {
		v.Lit, v.NoFragmentStage = false, !v.Mask && !k.Quads && k.Stage == "" && k.Planes == 0
	}
	uses := v.findOptions(depthOnly)
	v.PBR, v.ShadowOnly = v.Lit && k.Shading == asset.PBR, k.Shading == asset.ShadowOnly
	v.findExtensions(p)
	v.findInputs(uses)
	v.findMaps(p)
	return v
}

// findInputs works out what the fragment stage needs from the vertex stage.
func (v *variant) findInputs(uses [Effect + 1]bool) {
	k := v.Key
	v.Normals = k.Has[Normal] && (v.Lit || v.Custom || k.Sensed)
	varies := v.Lit && (v.PBR || v.ShadowOnly || uses[LocalLight] || k.Images != ImageSlots{})
	v.LitPerVertex = v.Lit && v.Normals && k.Faceted && !varies && !v.TwoSided
	v.NeedsNormal = v.Lit && !v.LitPerVertex || v.Custom
	v.PassNormal = v.Normals && (v.NeedsNormal || k.Sensed) || v.Custom
	v.Bumpy = v.NeedsNormal && k.Maps[NormalMap].Present || v.PBR && (v.Uses("anisotropy") || v.ExtensionUVs["clearcoat_normal_map"] != "")
	v.Tangents = v.Bumpy && v.Normals && k.Has[Tangent]
	v.FromEye = v.Custom || k.Sensed || k.Planes > 0 || uses[Effect] || varies || v.NeedsNormal && !v.Normals || v.Bumpy && !v.Tangents
	v.Glows = k.Shading != asset.Unlit && !v.Lit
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
		if m.Present {
			v.Maps[mapNames[i]] = v.coordinates(mapNames[i]+"_map", m)
		}
	}
}

// coordinates returns an expression for where a map is read.
func (v *variant) coordinates(name string, m Map) string {
	uv := "vec2f()"
	if v.Custom || v.Has[UV0+Attribute(m.UV)] {
		uv = fmt.Sprintf("in.uv%d", m.UV)
	}
	if m.Transformed {
		uv, v.Transformed = fmt.Sprintf("(material.%s_transform * vec4f(%s, 0.0, 1.0)).xy", name, uv), append(v.Transformed, name)
	}
	return uv
}

// Curved reports whether highlights are widened by how the normal turns within a pixel.
func (v *variant) Curved() bool {
	return v.Options["Antialiased"] != 0 && v.PBR && v.Normals && !v.Faceted
}

// Slanted reports whether the colour map is filtered along its slant.
func (v *variant) Slanted() bool {
	m := v.Key.Maps[ColorMap]
	return v.Options["Anisotropic"] != 0 && m.Trilinear && !m.CutOut
}
