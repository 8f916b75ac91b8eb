//go:build cgo

package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/nats-io/nats.go"
)

var red, green = color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255}

func (r *rig) open(d *testkit.Display, name string, env ...string) *testkit.Process {
	return nodeProgram.With(append(env, d.Env)...).Start(r.t, "node", name, "--nats", r.URL(), "--cache-size", "0")
}

// run has the engine run in real time until the test ends.
func (r *rig) run() {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := r.Engine().Run(ctx); err != nil {
			r.t.Error(err)
		}
	}()
	r.t.Cleanup(func() { cancel(); <-ended })
}

func covers(c color.NRGBA, want image.Rectangle) func(*image.NRGBA) error {
	return func(picture *image.NRGBA) error {
		if got := testkit.Extent(picture, testkit.Is(c)); got != want {
			return fmt.Errorf("%v covers %v, want %v", c, got, want)
		}
		return nil
	}
}

func TestNoScreenShowsAFrameUntilAllHaveItAndEachKeepsItsLast(t *testing.T) {
	t.Parallel()
	d, closed, scene := testkit.StartDisplay(t), filepath.Join(t.TempDir(), "gate"), frontend.NewScene()
	w, whole := testkit.Must(wall.Grid(2, 1, 200, 80)), image.Rect(0, 0, 100, 80)
	w.Deadline = time.Minute
	scene.AddExtension(gate())
	testkit.OK(t, scene.SetFrameGraph(framegraph.Clear(asset.RGB(1, 0, 0))))
	r := start(t, scene, w, master.Options{})
	r.open(d, "r1c1")
	r.open(d, "r1c2", "GATE="+closed)
	r.await(master.InStep, r.step)
	quick, slow := d.FindWindow("r1c1"), d.FindWindow("r1c2")
	d.Expect(quick, "red", covers(red, whole))

	testkit.OK(t, os.WriteFile(closed, nil, 0o600))
	testkit.OK(t, scene.SetFrameGraph(framegraph.Clear(asset.RGB(0, 1, 0))))
	before := r.status("r1c1").Frame
	testkit.OK(t, r.Engine().Step(t.Context(), step))
	testkit.Eventually(t, "the quick node", func() error {
		if s := r.status("r1c1"); s.Frame == before {
			return fmt.Errorf("%+v", s)
		}
		return nil
	})
	// Beacons come meanwhile, and must not pass for a swap.
	beacons := make(chan *nats.Msg, 3)
	testkit.Must(connect(t, r.URL()).ChanSubscribe(link.SubjectsOf("").Beacon(), beacons))
	for range cap(beacons) {
		testkit.Receive(t, "a beacon", beacons)
	}
	d.Expect(quick, "still red", covers(red, whole))
	testkit.OK(t, os.Remove(closed))
	d.Expect(quick, "green", covers(green, whole))
	d.Expect(slow, "green", covers(green, whole))

	testkit.OK(t, r.Close())
	d.Do("windowunmap --sync %s windowmap --sync %[1]s", slow)
	d.Expect(slow, "green with no master", covers(green, whole))
}

func TestInputComesFromAnyNodeAndEndsWithIt(t *testing.T) {
	t.Parallel()
	d, scene, heard := testkit.StartDisplay(t), frontend.NewScene(), &testkit.Log{}
	scene.Spawn(components.Camera{Orthographic: true, Height: 8}, components.At(0, 0, 9))
	box := scene.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 2), Material: flat(asset.RGB(1, 0, 0))}, components.At(5, 1, 0))
	scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(t frontend.Tick) {
		if at := t.Input.Pointer(); t.Input.Pressed(frontend.MouseLeft) {
			hit, _ := scene.Pick(at.X(), at.Y())
			_, _ = fmt.Fprintf(heard, "click at %.0f on the box: %v\n", at, hit.Entity == box)
		}
		_, _ = fmt.Fprintf(heard, "W pressed %v released %v\n", t.Input.Pressed(frontend.KeyW), t.Input.Released(frontend.KeyW))
	})
	r := start(t, scene, testkit.Must(wall.Grid(2, 1, 200, 80)), master.Options{})
	r.run()
	r.open(d, "r1c1")
	victim := r.open(d, "r1c2")
	right := d.FindWindow("r1c2")
	d.Expect(right, "the box", covers(red, image.Rect(40, 20, 60, 40)))
	d.Do("mousemove --window %s 50 30 click 1", right)
	heard.Expect(t, "click at [150 30] on the box: true")

	d.Do("windowfocus --sync %s keydown w", right)
	heard.Expect(t, "W pressed true")
	testkit.OK(t, victim.Kill())
	heard.Expect(t, "released true")
}

func TestStereoFillsItsMonitorWithAnEyeInEachHalf(t *testing.T) {
	t.Parallel()
	d, scene := testkit.StartDisplay(t), frontend.NewScene()
	d.StartWindowManager()
	w := testkit.Must(wall.Grid(1, 1, 800, 600))
	w.Viewer = &wall.Viewer{Position: mgl64.Vec3{0.4, -0.3, 1}, EyeSeparation: 0.2}
	w.Screens[0].Eye, w.Screens[0].Position, w.Screens[0].GPU = wall.SideBySide, nil, "0"
	scene.Spawn(components.Camera{})
	// Its face is 2 m away, so on the screen it is half as large, and 5 cm towards each eye's side.
	scene.Spawn(components.Drawable{Mesh: asset.Box(0.4, 0.4, 1e-4), Material: flat(asset.RGB(1, 0, 0))}, components.At(0, 0, -2))
	r := start(t, scene, w, master.Options{})
	r.run()
	r.open(d, "r1c1")
	d.Expect(d.FindWindow("r1c1"), "two boxes", func(picture *image.NRGBA) error {
		half := func(x int) *image.NRGBA { return picture.SubImage(image.Rect(x, 0, x+400, 600)).(*image.NRGBA) }
		return errors.Join(covers(red, image.Rect(125, 200, 225, 400))(half(0)), covers(red, image.Rect(575, 200, 675, 400))(half(400)))
	})
}

func TestANodeSaysWhichMonitorsAndGPUsItHas(t *testing.T) {
	t.Parallel()
	d, w := testkit.StartDisplay(t), testkit.Must(wall.Grid(2, 1, 200, 80))
	w.Screens[0].Monitor, w.Screens[1].GPU = "7", "Voodoo"
	r := start(t, frontend.NewScene(), w, master.Options{})
	r.open(d, "r1c1").Fails(`screen "r1c1": there is no monitor "7"`, `this machine has 0 "`)
	r.open(d, "r1c2").Fails(`screen "r1c2": gpu: there is no GPU "Voodoo"`, `this machine has 0 "llvmpipe`)
	r.await(master.Failed, nil)
}
