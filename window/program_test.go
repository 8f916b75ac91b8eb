//go:build cgo

package window_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/window"
	"go.uber.org/goleak"
)

// Without a desktop, Mesa's choice of device prints errors that mean nothing.
var boxes = testkit.Program{Name: "boxes", Env: []string{"NODEVICE_SELECT=1"}}

func TestMain(m *testing.M) {
	testkit.Main(m, func() {
		// An engine's own device reports leaked GPU objects through Run.
		if err := errors.Join(showBoxes(), goleak.Find()); err != nil {
			fmt.Fprintln(os.Stderr, "boxes: error:", err)
			os.Exit(1)
		}
	})
}

func showBoxes() error {
	flags := flag.NewFlagSet("boxes", flag.ExitOnError)
	width := flags.Int("width", 320, "the window's width")
	windows := flags.Int("windows", 1, "how many to open, one after another")
	busy := flags.Bool("busy", false, "draw without a pause")
	panics := flags.Bool("panic", false, "panic in a system")
	button := flags.Bool("button", false, "show a button that removes the big box")
	field := flags.Bool("field", false, "show a text field, and end at Escape")
	if err := flags.Parse(os.Args[1:]); err != nil {
		return err
	}
	scene, box := boxScene()
	if *busy {
		scene.AddSystem(func(frontend.Tick) { ecs.Mut[components.Transform](scene.World(), box) })
	}
	if *panics {
		scene.AddSystem(func(frontend.Tick) { panic("out of boxes") })
	}
	if *button {
		scene.Spawn(overlay.Label{Text: "label", Style: overlay.Style{Background: asset.RGB(0, 0, 1)}}, components.At(0, -2, 0))
		scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) {
			overlay.Of(scene).Panel(overlay.PanelOptions{Title: "Box", Width: 100}, func(p *overlay.Panel) {
				if p.Button("Remove") {
					scene.Destroy(box)
				}
			})
		})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *field {
		addField(scene, stop)
	}
	for n := range *windows {
		options := window.Options{Title: fmt.Sprint("Boxes ", n+1), Engine: diorama.Options{Width: *width, Height: 240}}
		if err := errors.Join(window.Check(), window.Run(ctx, scene, &options)); err != nil {
			return err
		}
	}
	return nil
}

// addField prints its text at each Enter.
func addField(scene *frontend.Scene, quit func()) {
	text := ""
	scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(t frontend.Tick) {
		if t.Input.Pressed(frontend.KeyEscape) {
			quit()
		}
		overlay.Of(scene).Panel(overlay.PanelOptions{Width: 100}, func(p *overlay.Panel) {
			if p.TextFieldWith(overlay.TextFieldOptions{OnEnter: true}, "", &text) {
				fmt.Println(text)
			}
		})
	})
}

// boxScene has a 2 m box at the origin, blue while Space is held and otherwise
// red, and a green 1 m box against its left side. The camera is 5 m in front,
// and at any distance it sees a height equal to that distance.
func boxScene() (scene *frontend.Scene, box ecs.Entity) {
	unlit := func(side float32, color asset.Color) components.Drawable {
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: color})
		return components.Drawable{Mesh: asset.Box(side, side, side), Material: material}
	}
	released, held := unlit(2, asset.RGB(1, 0, 0)), unlit(2, asset.RGB(0, 0, 1))
	scene = frontend.NewScene()
	scene.Spawn(components.Camera{FOV: 2 * math.Atan(0.5)}, components.At(0, 0, 5), frontend.Orbit{})
	scene.Spawn(unlit(1, asset.RGB(0, 1, 0)), components.At(-1.5, 0, 0))
	box = scene.Spawn(released, components.At(0, 0, 0))
	scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(t frontend.Tick) {
		if t.Input.Down(frontend.KeySpace) {
			ecs.Set(scene.World(), box, held)
		} else if t.Input.Released(frontend.KeySpace) {
			ecs.Set(scene.World(), box, released)
		}
	})
	return scene, box
}
