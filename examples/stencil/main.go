// Stencil rings a ball with a technique of two passes, even behind others. It marks the ball's pixels
// in the stencil, and then draws it swollen everywhere else.
package main

import (
	"log"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
)

const source = `
var<uniform> outline_width: f32;
var<uniform> outline_color: vec4f;

fn displace(given: Vertex) -> Vertex {
    var v = given;
    v.position += v.normal * outline_width;
    return v;
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return outline_color;
}`

const selected components.Layers = 2

const width = 0.06

var yellow, background = asset.RGB(1, 0.8, 0), asset.SRGB(38, 42, 51)

func main() {
	scene := frontend.NewScene()
	if err := build(scene); err != nil {
		log.Fatal(err)
	}
	app.Main("Stencil", scene)
}

func build(scene *frontend.Scene) error {
	mark := asset.Pass{State: asset.State{ColorWrite: asset.Off, Stencil: asset.Stencil{Value: 1, OnPass: asset.StencilReplace}}}
	ring := asset.Pass{Shader: asset.NewShader("outline", source), State: asset.State{Stencil: asset.Stencil{Test: asset.NotEqual, Value: 1}}}
	ball := components.Drawable{Mesh: asset.Sphere(0.7, 0), Material: asset.NewMaterial(asset.MaterialOptions{
		Color: asset.SRGB(60, 120, 220), Roughness: 0.5, Displacement: width,
		Effect: asset.Effect{
			Techniques: []asset.Technique{{}, {Keys: []string{"outline"}, Passes: []asset.Pass{mark, ring}}},
			Params:     asset.Params{"outline_width": asset.Float(width), "outline_color": yellow},
		},
	})}
	scene.Spawn(ball, components.At(0, 0, 0), components.DefaultLayer|selected)
	scene.Spawn(ball, components.At(0.9, 0, 1))
	scene.Spawn(ball, components.At(-1.9, 0, 0))
	scene.Spawn(components.Camera{}, components.At(0, 0, 5), frontend.Orbit{}, components.Name("camera"))

	outlines := framegraph.Layers(framegraph.LayerFilter{Any: selected}, framegraph.Technique("outline",
		framegraph.State(asset.State{DepthTest: asset.Always, DepthWrite: asset.Off}, framegraph.Opaque())))
	return scene.SetFrameGraph(framegraph.Antialias(framegraph.Clear(background, framegraph.Forward(), outlines)))
}
