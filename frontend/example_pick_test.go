package frontend_test

import (
	"context"
	"fmt"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// crateScene returns a crate in the middle of a picture 100 pixels and 10 metres
// square, once an engine has been given its first frame.
func crateScene() (_ *frontend.Scene, crate ecs.Entity, stop func()) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true}, components.At(0, 0, 10))
	crate = scene.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 2)}, components.Transform{})
	return scene, crate, firstFrame(scene)
}

func firstFrame(scene *frontend.Scene) (stop func()) {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	engine, err := diorama.NewEngine(scene, &diorama.Options{Width: 100, Height: 100, NoGPU: true})
	check(err)
	check(engine.Step(context.Background(), 0))
	return func() { check(engine.Close()) }
}

func ExampleScene_Pick() {
	scene, crate, stop := crateScene()
	defer stop()
	if hit, ok := scene.Pick(55, 45); ok {
		fmt.Printf("%v %.1f\n", hit.Entity == crate, hit.Point)
	}
	// Output: true [0.5 0.5 1.0]
}

func ExampleScene_SetPickRadius() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true}, components.At(0, 0, 10))
	cloud, _ := asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{-2, 0, 0}, {2, 0, 0}}})
	scene.Spawn(components.Drawable{Mesh: cloud})
	defer firstFrame(scene)()

	scene.SetPickRadius(12) // This suits a finger.
	hit, _ := scene.Pick(60, 50)
	fmt.Println("point", hit.Index, "at", hit.Point)
	// Output: point 1 at [2 0 0]
}

func ExampleUnpickable() {
	scene, crate, stop := crateScene()
	defer stop()
	ecs.Set(scene.World(), crate, frontend.Unpickable{})
	_, ok := scene.Pick(50, 50)
	fmt.Println(ok)
	// Output: false
}

func ExampleScene_Raycast() {
	scene, _, stop := crateScene()
	defer stop()
	if hit, ok := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{0, 5, 0}, Direction: mgl64.Vec3{0, -1, 0}}); ok {
		fmt.Println(hit.Distance, "metres to fall")
	}
	// Output: 4 metres to fall
}

func ExampleScene_OnPointer() {
	scene, crate, stop := crateScene()
	defer stop()
	scene.OnPointer(crate, func(e frontend.PointerEvent) {
		if e.Kind == frontend.Click {
			fmt.Println("clicked at", e.Pointer)
		}
	})
	scene.HandleEvent(frontend.Event{Kind: frontend.PointerMove, X: 50, Y: 50})
	scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
	scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft})
	scene.Update(0)
	// Output: clicked at [50 50]
}

// The crate follows the pointer, at the distance where it was grasped.
func ExampleScene_OnDrag() {
	scene, crate, stop := crateScene()
	defer stop()
	var offset mgl64.Vec3
	scene.OnDrag(crate, func(e frontend.PointerEvent) {
		grasp := e.Ray.Origin.Add(e.Ray.Direction.Mul(e.Hit.Distance))
		t := ecs.Mut[components.Transform](scene.World(), crate)
		if e.Kind == frontend.DragStart {
			offset = t.Position.Sub(grasp)
		}
		t.Position = grasp.Add(offset)
	})
	scene.HandleEvent(frontend.Event{Kind: frontend.PointerMove, X: 50, Y: 50})
	scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
	scene.HandleEvent(frontend.Event{Kind: frontend.PointerMove, X: 80, Y: 30})
	scene.Update(0)
	fmt.Printf("%.1f\n", scene.WorldPosition(crate))
	// Output: [3.0 2.0 0.0]
}

func ExampleScene_Project() {
	scene, crate, stop := crateScene()
	defer stop()
	x, y, ok := scene.Project(mgl64.Vec3{0.5, 0.8, 1})
	hit, _ := scene.Pick(x, y)
	fmt.Printf("%v at %.0f, %.0f; on the crate: %v\n", ok, x, y, hit.Entity == crate)

	_, _, beside := scene.Project(mgl64.Vec3{6, 0, 0})
	_, _, behind := scene.Project(mgl64.Vec3{0, 0, 11})
	fmt.Println(beside, behind)
	// Output:
	// true at 55, 42; on the crate: true
	// false false
}
