package camera_test

import (
	"fmt"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func ExampleFrame() {
	scene := frontend.NewScene()
	eye := scene.Spawn(components.Camera{Orthographic: true}, camera.Frame{From: mgl64.Vec3{0, 0, 1}, Fill: 0.5})
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 3, 1)})
	scene.Update(0)
	fmt.Printf("%.1f\n", ecs.Get[components.Camera](scene.World(), eye).Height)
	// Output: 6.0
}

func ExampleFlyTo() {
	scene := frontend.NewScene()
	eye := scene.Spawn(components.Camera{}, components.At(0, 0, 900), frontend.Orbit{})
	ecs.Set(scene.World(), eye, camera.FlyTo{Eye: mgl64.Vec3{3, 2, 5}, Seconds: 2, Done: func(err error) {
		fmt.Printf("%.1f %v\n", scene.WorldPosition(eye), err)
	}})
	scene.Update(2 * time.Second)
	// Output: [3.0 2.0 5.0] <nil>
}

func ExampleFollow() {
	scene := frontend.NewScene()
	truck := scene.Spawn(components.At(100, 0, 50))
	eye := scene.Spawn(components.Camera{}, camera.Follow{Entity: truck, Offset: mgl64.Vec3{1, 3, -8}, Heading: true, Lag: 0.3})
	scene.Update(0)
	fmt.Printf("%.1f\n", scene.WorldPosition(eye))
	// Output: [101.0 3.0 42.0]
}

func ExamplePath() {
	scene := frontend.NewScene()
	corners := []mgl64.Vec3{{9, 2, 9}, {9, 2, -9}, {-9, 2, -9}, {-9, 2, 9}}
	eye := scene.Spawn(components.Camera{}, camera.Path{Points: corners, Targets: []mgl64.Vec3{{}}, Seconds: 20, Loop: true})
	scene.Update(25 * time.Second)
	fmt.Printf("%.1f\n", scene.WorldPosition(eye))
	// Output: [9.0 2.0 -9.0]
}
