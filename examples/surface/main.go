// Surface gives a ball glowing waves, with a shader that moves its vertices and
// colours its surface, and leaves the lighting to the engine.
package main

import (
	_ "embed"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
)

//go:embed waves.wgsl
var source string

func main() {
	scene := frontend.NewScene()
	build(scene)
	app.Main("Surface", scene)
}

const height, frequency = 0.08, 14

var crest = asset.RGB(1, 0.45, 0.05)

func build(scene *frontend.Scene) {
	// With asset.LoadShader("waves.wgsl") instead, saving the file changes the picture.
	shader := asset.NewShader("waves.wgsl", source)
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 256), Material: asset.NewMaterial(asset.MaterialOptions{
		Color: asset.SRGB(40, 90, 170), Roughness: 0.4,
		Effect:       asset.EffectOf(shader),
		Params:       asset.Params{"height": asset.Float(height), "frequency": asset.Float(frequency), "crest": crest},
		Displacement: height,
	})})
	scene.Spawn(components.Camera{}, components.At(0, 0, 3.5), frontend.Orbit{}, components.Name("camera"))
}
