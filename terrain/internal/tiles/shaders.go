package tiles

import (
	"embed"
	"strings"
	"text/template"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
)

var (
	//go:embed *.wgsl
	files     embed.FS
	templates = template.Must(template.ParseFS(files, "*.wgsl"))
)

// The names of the built-in layers.
const (
	elevation = "elevation"
	normal    = "normal"
	color     = "color"
	// Imagery is drawn over the colour.
	Imagery = "imagery"
)

// shellRadius is that of the sky's mesh, in the planet's. Its faces clear the air.
const shellRadius = 1.04

// BuiltIn returns the layers that every terrain has.
func BuiltIn() []Layer {
	return []Layer{
		{Name: normal, ShaderName: "terrain normals", Shader: expand("normal", nil)},
		{Name: color, ShaderName: "terrain colours", Shader: expand("color", nil)},
	}
}

// Reserved reports whether a layer's name is one of the terrain's own.
func Reserved(name string) bool {
	return name == elevation || name == normal || name == color || name == Imagery
}

// PictureLayer returns a layer that is fetched up to a level, and enlarged beyond.
func PictureLayer(name string, finest int) Layer {
	return Layer{Name: name, ShaderName: "terrain " + name, Shader: "fn produce(at: Texel) -> vec4f { return inherited(at); }", Pictures: finest + 1}
}

func variableOf(layer string) string { return "terrain_" + layer + "_layer" }

// variant is what the WGSL templates are filled from. Numbers are left to uniforms, so that
// terrains of one kind share their compiled shaders.
type variant struct {
	Planet bool
	// Inputs are the layers that the shader may read.
	Inputs []input
	// Density is that of the layer being produced.
	Density                               int
	Custom, Atmosphere, HasImagery, Field bool
}

type input struct {
	Name, Variable string
	// Density is its texels to a cell, and Decode what turns one into its value.
	Density int
	Decode  string
}

func inputOf(l Layer) input {
	in := input{Name: l.Name, Variable: variableOf(l.Name), Density: 1, Decode: "texel"}
	switch {
	case l.Pictures > 0:
		in.Density, in.Decode = 2, "vec4f(engine_linear(texel.rgb / max(texel.a, 1e-6)), texel.a)"
	case l.Name == color:
		in.Decode = "vec4f(texel.rgb * texel.rgb, texel.a)"
	case l.Name == normal:
		in.Decode = "vec4f(terrain_normal(texel.rgb, up), texel.a)"
	}
	return in
}

func (d *Description) variant(inputs []Layer) *variant {
	v := &variant{Planet: d.Planet()}
	for _, l := range inputs {
		v.Inputs, v.HasImagery = append(v.Inputs, inputOf(l)), v.HasImagery || l.Name == Imagery
	}
	return v
}

func expand(name string, v *variant) string {
	var source strings.Builder
	if err := templates.ExecuteTemplate(&source, name+".wgsl", v); err != nil {
		panic(err) // The templates are ours.
	}
	return source.String()
}

// shader puts the user's source before the file's, so that errors have its own line numbers.
func (v *variant) shader(name, users, file string) *asset.Shader {
	return asset.NewShader(name, users+"\n"+expand("tile", v)+expand(file, v))
}

// uniforms returns the parameters that all of a terrain's shaders take.
func (d *Description) uniforms() asset.Params {
	return asset.Params{
		"terrain_cells": asset.Float(d.TileCells()), "terrain_radius": asset.Float(d.Radius), "terrain_sea": asset.Float(d.Sea),
		"terrain_shore": asset.Float(d.Shore), "terrain_relief": asset.Float(d.Relief), "terrain_snow": asset.Float(d.Snow),
		"terrain_mottle": asset.Float(d.Mottle), "terrain_basin": asset.Float(d.Basin),
	}
}

// Surfaces returns the ground's shader, and that for when it shows a field. The user's surface may be nil.
func (d *Description) Surfaces(users *asset.Shader, atmosphere bool) (plain, withField *asset.Shader) {
	name, source, v := "terrain surface", "", d.variant(d.Layers)
	if v.Custom, v.Atmosphere = users != nil, atmosphere; v.Custom {
		name, source = users.Name(), users.Source()
	}
	plain = v.shader(name, source, "surface")
	v.Field = true
	return plain, v.shader(name, source, "surface")
}

// Materials returns the ground's and, with an atmosphere, the sky's.
func (d *Description) Materials(surface *asset.Shader, atmosphere bool) (ground, sky *asset.Material) {
	options := asset.MaterialOptions{
		Name: "terrain", Shading: asset.Lambert, Roughness: 1,
		Effect: asset.EffectOf(surface), Params: d.uniforms(),
	}
	if d.Sea != heightfield.NoSea {
		options.Shading = asset.PBR
	}
	if ground = asset.NewMaterial(options); !atmosphere {
		return ground, nil
	}
	inside := asset.Pass{Shader: asset.NewShader("terrain sky", expand("sky", nil)), State: asset.State{Cull: asset.CullFront}}
	return ground, asset.NewMaterial(asset.MaterialOptions{
		Name: "terrain sky", Shading: asset.Unlit, AlphaMode: asset.Blend, NoShadow: true,
		Effect: asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{inside}}}}, Params: d.uniforms(),
	})
}
