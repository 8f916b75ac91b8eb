//go:build cgo

package cluster_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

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
	// The frame that shows the cut also brings its text.
	d.Do("key ctrl+a ctrl+x")
	d.Expect(id, "the caret alone", covers(ink, image.Rect(23, 41, 24, 58)))
	d.Do("key 1 ctrl+v ctrl+v")
	heard.Expect(t, `"1aBcaBc"`)
	d.Do("key 2 Left keydown BackSpace")
	heard.Expect(t, `"2"`)
}
