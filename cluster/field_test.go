//go:build cgo

package cluster_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

func TestAFieldTakesANodesTypingRepeatsAndClipboard(t *testing.T) {
	t.Parallel()
	d, scene, heard, text := testkit.StartDisplay(t), frontend.NewScene(), &testkit.Log{}, ""
	scene.Spawn(components.Camera{})
	scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) {
		overlay.Of(scene).Panel(overlay.PanelOptions{Width: 180}, func(p *overlay.Panel) {
			if p.TextField("", &text) {
				_, _ = fmt.Fprintf(heard, "%q\n", text)
			}
		})
	})
	r := start(t, scene, testkit.Must(wall.Grid(1, 1, 200, 80)), master.Options{})
	r.run()
	r.open(d, "r1c1")
	id, ink := d.FindWindow("r1c1"), color.NRGBA{232, 235, 240, 255}
	d.Expect(id, "the field", covers(color.NRGBA{14, 16, 21, 255}, image.Rect(19, 40, 181, 59)))
	d.Do("windowfocus --sync %s mousemove --window %[1]s 90 50 click 1 key a B c", id)
	heard.Expect(t, `"aBc"`)
	// The text arrives ahead of the frame that shows the cut.
	d.Do("key ctrl+a ctrl+x")
	d.Expect(id, "the caret alone", covers(ink, image.Rect(23, 41, 24, 58)))
	d.Do("key 1 ctrl+v ctrl+v")
	heard.Expect(t, `"1aBcaBc"`)
	d.Do("key 2 Left keydown BackSpace")
	heard.Expect(t, `"2"`)
}

func TestACopyGoesOnlyToTheNodeThatAsked(t *testing.T) {
	t.Parallel()
	scene, heard := frontend.NewScene(), &testkit.Log{}
	scene.Spawn(components.Camera{})
	scene.Intercept(func(e frontend.Event) bool {
		if e.Kind == frontend.Type {
			_, _ = fmt.Fprintf(heard, "<%s>", e.Text)
		}
		if e.Kind == frontend.Type && e.Text == "1" {
			scene.Copy("secret")
			scene.Spawn(components.At(0, 0, -1), components.Drawable{Mesh: asset.Box(9, 9, 0.1), Material: flat(asset.RGB(1, 0, 0))})
		}
		return false
	})
	r := start(t, scene, testkit.Must(wall.Grid(2, 1, 160, 80)), master.Options{})
	r.run()
	displays, ids := [2]*testkit.Display{}, [2]string{}
	for i, name := range []string{"r1c1", "r1c2"} {
		displays[i] = testkit.StartDisplay(t)
		r.open(displays[i], name)
		ids[i] = displays[i].FindWindow(name)
		displays[i].Do("windowfocus --sync %s", ids[i])
	}
	displays[0].Do("key 1")
	for i, d := range displays {
		d.Expect(ids[i], "the frame after the copy", covers(color.NRGBA{R: 255, A: 255}, image.Rect(0, 0, 80, 80)))
	}
	displays[1].Do("key ctrl+v 2")
	heard.Expect(t, "<1><2>")
	displays[0].Do("key ctrl+v")
	heard.Expect(t, "<1><2><secret>")
}
