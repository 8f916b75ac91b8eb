// Meadow grows grass with a backend system: the scene holds one component for each
// patch, and the blades exist only on the GPU.
package main

import (
	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/examples/meadow/grass"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func main() {
	scene := frontend.NewScene()
	build(scene)
	app.Main("Meadow", scene)
}

var (
	patch   = grass.Patch{Radius: 3, Height: 0.45, Blades: 30_000}
	patchAt = mgl64.Vec3{1, 0, -1}
	soil    = asset.SRGB(140, 110, 80)
)

func build(scene *frontend.Scene) {
	scene.AddExtension(grass.Extension())
	scene.Spawn(patch, grass.Drawable(), components.Transform{Position: patchAt}, components.Tint(asset.SRGB(130, 200, 70)))
	scene.Spawn(grass.Patch{Radius: 0.8, Height: 1.1, Blades: 1500}, grass.Drawable(), components.At(-3.2, 0, 1), components.Tint(asset.SRGB(235, 205, 120)))

	ground := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, Color: soil})
	scene.Spawn(components.Drawable{Mesh: asset.Plane(400, 400), Material: ground})
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0.7, -0.7, 0.3}, Lux: 3, Shadows: true})
	scene.Spawn(components.Environment{})
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 2.6, 7}, mgl64.Vec3{}), frontend.Orbit{}, components.Name("camera"))
}
