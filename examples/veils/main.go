// Veils shows translucent rings that go through each other: sorted as wholes on the left, and in order at each pixel on the right.
package main

import (
	"log"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func main() {
	scene, ring := frontend.NewScene(), asset.Torus(1, 0.3, 64)
	for i, color := range []asset.Color{asset.SRGB(240, 70, 50), asset.SRGB(250, 200, 40), asset.SRGB(40, 130, 250)} {
		place := components.At(0.8*float64(i-1), 0, 0)
		place.RotateX(1.1 * float64(i))
		veil := asset.NewMaterial(asset.MaterialOptions{Color: color.WithAlpha(0.75), Roughness: 0.3, AlphaMode: asset.Blend})
		scene.Spawn(components.Drawable{Mesh: ring, Material: veil}, place)
	}
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1.5, 2.5, 4.5}, mgl64.Vec3{}), frontend.Orbit{})

	if err := scene.SetFrameGraph(framegraph.Group(
		framegraph.Viewport(framegraph.Rect{Width: 0.5, Height: 1}, framegraph.BlendLayers(0, framegraph.Default())),
		framegraph.Viewport(framegraph.Rect{X: 0.5, Width: 0.5, Height: 1}, framegraph.Default()),
	)); err != nil {
		log.Fatal(err)
	}
	app.Main("Veils", scene)
}
