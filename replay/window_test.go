//go:build cgo

package replay_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

func TestMain(m *testing.M) { testkit.Main(m, func() { app.NodeMain() }) }

func TestTheWindowPlaysPausesStepsAndSeeks(t *testing.T) {
	d := testkit.StartDisplay(t)
	path, _ := record(t, slider(), 317, nil)
	program := testkit.Program{Name: "player", Env: []string{d.Env}}.Start(t, "replay", path, "--frame", "20")
	window := d.FindWindow("run.rec: frame 20 of 317, 0.4 s, paused")
	d.Do("windowfocus --sync %s", window)
	for _, move := range []struct {
		command string
		frame   int
	}{
		{"key Right Right", 22}, {"key Left", 21}, {"key Up", 271}, {"key Down", 21}, {"key End", 317}, {"key Home", 1},
		{"mousemove --window " + window + " 30 5 mousedown 1 mousemove --window " + window + " 70 5 mouseup 1", 281}, {"key space", 317},
	} {
		d.Do("%s", move.command)
		d.FindWindow(fmt.Sprintf("run.rec: frame %d of 317, .* s, paused", move.frame))
		d.Expect(window, move.command, func(picture *image.NRGBA) error {
			if got := testkit.Extent(picture, testkit.Is(green)); got != boxAt(move.frame) {
				return fmt.Errorf("the box covers %v, want %v", got, boxAt(move.frame))
			}
			return nil
		})
	}
	testkit.OK(t, program.Signal(os.Interrupt))
	program.Succeeds()
}

func TestOnADenseDisplayTheOverlayKeepsItsProportions(t *testing.T) {
	d, resources, scene := testkit.StartDisplay(t), filepath.Join(t.TempDir(), "resources"), frontend.NewScene()
	testkit.OK(t, os.WriteFile(resources, []byte("Xft.dpi: 192\n"), 0o600))
	scene.AddSystem(func(frontend.Tick) {
		overlay.Of(scene).Text(overlay.Place{}, "Hi", overlay.Style{Background: asset.RGB(0, 1, 0)})
	})
	path, pictures := record(t, scene, 1, func(int) bool { return true })
	box := testkit.Extent(pictures[1], testkit.Is(green))
	program := testkit.Program{Name: "player", Env: []string{d.Env, "XENVIRONMENT=" + resources}}.Start(t, "replay", path)
	d.Expect(d.FindWindow("run.rec: frame 1 of 1.*"), "the text", func(picture *image.NRGBA) error {
		if got := testkit.Extent(picture, testkit.Is(green)); box.Empty() || got != (image.Rectangle{box.Min.Mul(2), box.Max.Mul(2)}) {
			return fmt.Errorf("it covers %v, want twice %v", got, box)
		}
		return nil
	})
	testkit.OK(t, program.Signal(os.Interrupt))
	program.Succeeds()
}
