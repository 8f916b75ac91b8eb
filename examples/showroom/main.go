// Showroom shows a finish of each kind, with soft shadows and occlusion on a ground that shows nothing else.
package main

import (
	"log"
	"math"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// finishes are car paint, velvet, brushed steel, an oily film, and then clear, frosted and amber glass.
var finishes = []asset.MaterialOptions{
	{Color: asset.SRGB(190, 20, 20), Metallic: 0.6, Roughness: 0.5, Clearcoat: &asset.Clearcoat{Strength: 1}},
	{Color: asset.SRGB(20, 25, 90), Roughness: 1, Sheen: &asset.Sheen{Color: asset.SRGB(150, 170, 255), Roughness: 0.5}},
	{Color: asset.SRGB(200, 200, 205), Metallic: 1, Roughness: 0.35, Anisotropy: &asset.Anisotropy{Strength: 0.7, Rotation: math.Pi / 2}},
	{Color: asset.SRGB(150, 150, 150), Metallic: 1, Roughness: 0.15, Iridescence: &asset.Iridescence{Strength: 1, IOR: 1.8}},
	{Transmission: &asset.Transmission{Strength: 1, Thickness: 0.8, Dispersion: 0.6}},
	{Roughness: 0.35, Transmission: &asset.Transmission{Strength: 1, Thickness: 0.8}},
	{Transmission: &asset.Transmission{Strength: 1, Thickness: 0.8, AttenuationColor: asset.SRGB(255, 180, 60), AttenuationDistance: 0.8}},
}

func main() {
	scene, ball := frontend.NewScene(), asset.Sphere(0.5, 96)
	for i, finish := range finishes {
		row := float64(i / 4)
		scene.Spawn(components.Drawable{Mesh: ball, Material: asset.NewMaterial(finish)}, components.At(1.25*(float64(i%4)-1.5+row/2), 0.5, 1.2*row))
	}
	scene.Spawn(components.Drawable{Mesh: asset.Plane(12, 12), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.ShadowOnly})})

	target := mgl64.Vec3{0, 0.4, 0.6}
	camera := scene.Spawn(components.Camera{FOV: 0.28}, components.LookAt(mgl64.Vec3{0, 3.4, 8.5}, target), frontend.Orbit{Target: target})
	scene.SpawnChild(camera, studio.Sun())
	scene.SpawnChild(camera, studio.Environment())
	if err := scene.SetFrameGraph(framegraph.DefaultWith(framegraph.DefaultOptions{Background: new(asset.SRGB(232, 234, 238)), AmbientOcclusion: true})); err != nil {
		log.Fatal(err)
	}
	app.Main("Showroom", scene)
}
