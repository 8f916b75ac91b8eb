// Outline rings whatever is clicked: a whole cart, or one bead of many instances.
package main

import (
	"math"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

func main() { app.Main("Outline", build()) }

func paint(mesh *asset.Mesh, r, g, b uint8) components.Drawable {
	return components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Color: asset.SRGB(r, g, b), Roughness: 0.5})}
}

func build() *frontend.Scene {
	scene := frontend.NewScene()
	camera := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{2, 2.5, 5}, mgl64.Vec3{}), frontend.Orbit{})
	scene.SpawnChild(camera, studio.Sun())
	scene.SpawnChild(camera, components.AmbientLight{})

	cart := scene.Spawn(components.Outline{})
	scene.SpawnChild(cart, paint(asset.Box(2, 0.5, 1), 60, 120, 220))
	scene.SpawnChild(cart, paint(asset.Box(0.8, 0.5, 0.9), 220, 225, 230), components.At(0.4, 0.5, 0))
	for _, at := range [][2]float64{{-0.6, -0.6}, {0.6, -0.6}, {-0.6, 0.6}, {0.6, 0.6}} {
		place := components.At(at[0], -0.3, at[1])
		place.RotateX(math.Pi / 2)
		scene.SpawnChild(cart, paint(asset.Torus(0.22, 0.1, 0), 70, 70, 75), place)
	}
	var ring components.Instances
	for i := range 12 {
		x, z := math.Sincos(float64(i) * math.Pi / 6)
		ring.Positions = append(ring.Positions, mgl64.Vec3{2.2 * x, 0, 2.2 * z})
	}
	beads := scene.Spawn(paint(asset.Sphere(0.25, 0), 200, 70, 90), ring)

	selected := cart
	click := func(e frontend.PointerEvent) {
		if e.Kind == frontend.Click {
			ecs.Remove[components.Outline](scene.World(), selected)
			selected = e.Entity
			ecs.Set(scene.World(), selected, components.Outline{Instances: []int{e.Hit.Instance}})
		}
	}
	scene.OnPointer(cart, click)
	scene.OnPointer(beads, click)
	return scene
}
