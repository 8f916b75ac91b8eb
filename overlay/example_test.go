package overlay_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
)

// A caption on a red box, in the top left corner of a saved picture.
func ExampleOverlay_Text() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{})
	hud := overlay.Of(scene)
	scene.AddSystem(func(t frontend.Tick) {
		hud.Text(overlay.Place{}, fmt.Sprint("Frame ", t.Frame), overlay.Style{Size: 24, Background: asset.RGB(1, 0, 0)})
	})

	picture, err := diorama.Render(context.Background(), scene, &diorama.Options{Width: 160, Height: 90})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(12, 20))
	// Output: {255 0 0 255}
}

// A checkbox changes the caller's own variable.
func ExampleOverlay_Panel() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{})
	hud, wireframe := overlay.Of(scene), false
	scene.AddSystem(func(frontend.Tick) {
		hud.Panel(overlay.PanelOptions{Title: "Settings"}, func(p *overlay.Panel) {
			if p.Checkbox("Wireframe", &wireframe) {
				fmt.Println("wireframe:", wireframe)
			}
		})
	})

	engine, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true})
	if err != nil {
		log.Fatal(err)
	}
	if err := engine.Step(context.Background(), 0); err != nil {
		log.Fatal(err)
	}
	dioramatest.Click(scene, 60, 48) // on the first row
	fmt.Println(engine.Step(context.Background(), 0), engine.Close())
	// Output:
	// wireframe: true
	// <nil> <nil>
}

// A red box is drawn around where a point of the world is seen, with a name on top.
func ExampleOverlay_Picture() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	hud := overlay.Of(scene)
	scene.AddSystemWith(frontend.SystemOptions{Late: true}, func(frontend.Tick) {
		if x, y, ok := scene.Project(mgl64.Vec3{}); ok {
			c := hud.Picture()
			c.Rect(overlay.Box{X: x - 20, Y: y - 20, Width: 40, Height: 40}, overlay.ShapeStyle{Color: asset.RGB(1, 0, 0)})
			c.Text(mgl64.Vec2{x, y - 20}, mgl64.Vec2{0.5, 1}, "origin", overlay.Style{})
		}
	})

	picture, err := diorama.Render(context.Background(), scene, &diorama.Options{Width: 160, Height: 90})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(60, 45))
	// Output: {255 0 0 255}
}

// A camera's frame is shown in the top right corner, with a line across it.
func ExampleOverlay_Canvas() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{})
	hud, frame := overlay.Of(scene), asset.NewTexture(&image.Gray{Pix: []byte{128}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	scene.AddSystem(func(frontend.Tick) {
		c := hud.Canvas(overlay.Place{X: 1}, 64, 48)
		c.Texture(c.Bounds(), frame, overlay.ImageStyle{})
		c.Line(overlay.ShapeStyle{}, mgl64.Vec2{0, 24}, mgl64.Vec2{64, 24})
	})

	picture, err := diorama.Render(context.Background(), scene, &diorama.Options{Width: 160, Height: 90})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(120, 20), picture.At(120, 34))
	// Output: {128 128 128 255} {255 255 255 255}
}

// A test types into a field, and picks from a choice.
func ExamplePanel_TextField() {
	scene := frontend.NewScene()
	hud, name, unit, units := overlay.Of(scene), "Pump", 0, []string{"bar", "kPa", "psi"}
	scene.AddSystem(func(frontend.Tick) {
		hud.Panel(overlay.PanelOptions{Title: "Gauge"}, func(p *overlay.Panel) {
			p.TextField("Name", &name)
			p.Choice("Unit", &unit, units)
		})
	})

	engine, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true})
	if err != nil {
		log.Fatal(err)
	}
	if err := engine.Step(context.Background(), 0); err != nil {
		log.Fatal(err)
	}
	dioramatest.Click(scene, 250, 48) // on the first row
	dioramatest.Type(scene, " 3")
	dioramatest.Click(scene, 250, 73)
	dioramatest.Press(scene, frontend.KeyDown)
	dioramatest.Press(scene, frontend.KeyEnter)
	fmt.Println(engine.Step(context.Background(), 0), engine.Close())
	fmt.Println(name, units[unit])
	// Output:
	// <nil> <nil>
	// Pump 3 kPa
}
