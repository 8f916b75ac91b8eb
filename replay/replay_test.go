package replay_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/terrain"
)

const step = time.Second / 50

var green = color.NRGBA{G: 255, A: 255}

// record saves some frames of 80×40, and returns the pictures of those that are kept.
func record(t testing.TB, scene *frontend.Scene, frames int, keep func(frame int) bool) (path string, pictures map[int]*image.NRGBA) {
	path, pictures = filepath.Join(t.TempDir(), "run.rec"), map[int]*image.NRGBA{}
	e := testkit.Must(diorama.NewEngine(scene, &diorama.Options{Width: 80, Height: 40, Record: path, NoGPU: keep == nil, Logger: new(testkit.Log).Logger()}))
	for frame := 1; frame <= frames; frame++ {
		if keep == nil || !keep(frame) {
			testkit.OK(t, e.Step(t.Context(), step))
			continue
		}
		for picture, err := range e.Frames(t.Context(), 1, step) {
			pictures[frame] = testkit.Must(picture, err)
		}
	}
	testkit.OK(t, e.Close())
	return path, pictures
}

func open(t testing.TB, path string, extensions ...extension.Extension) (*replay.Recording, *testkit.Log) {
	t.Helper()
	log := &testkit.Log{}
	r, err := replay.Open(path, &replay.Options{Extensions: extensions, Logger: log.Logger()})
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, r.Close()) })
	return r, log
}

// slider has a green box of 10 pixels, whose left edge is at the frame's number, up to 60.
func slider() *frontend.Scene {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true, Height: 40}, components.At(0, 0, 20))
	box := scene.Spawn(components.Drawable{Mesh: asset.Box(10, 10, 10), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(0, 1, 0)})})
	scene.AddSystem(func(t frontend.Tick) { ecs.Set(scene.World(), box, components.At(float64(t.Frame%60)-35, 0, 0)) })
	return scene
}

func boxAt(frame int) image.Rectangle { return image.Rect(frame%60, 15, frame%60+10, 25) }

func expectBox(t *testing.T, r *replay.Recording, frame int) {
	t.Helper()
	picture, err := r.Image(t.Context(), frame, 0, 0)
	testkit.OK(t, err)
	if got := testkit.Extent(picture, testkit.Is(green)); got != boxAt(frame) {
		t.Errorf("in frame %d the box covers %v, want %v", frame, got, boxAt(frame))
	}
}

func TestAnyFrameIsAsItWasInWhateverOrder(t *testing.T) {
	c, order := churn.New(4, 60), []int{309, 302, 302, 5, 1, 303, 301}
	c.Scene.AddSystem(func(t frontend.Tick) {
		if t.Frame < 6 || t.Frame > 296 {
			c.Edit(6)
			c.Vary(12)
		}
		c.MoveAll()
		ecs.Set(c.Scene.World(), c.Camera, components.At(0, 0, 22))
	})
	path, want := record(t, c.Scene, 310, func(frame int) bool { return frame < 6 || frame > 300 })
	r, _ := open(t, path, churn.Gauges())
	for _, frame := range order {
		if got := testkit.Must(r.Image(t.Context(), frame, 0, 0)); dioramatest.Compare(got, want[frame], 0).Share > 0 || dioramatest.Compare(got, want[2], 3).Share < 0.05 {
			t.Errorf("frame %d differs from what was drawn, or hardly from frame 2", frame)
		}
	}
	bare, _ := open(t, path)
	if _, err := bare.Image(t.Context(), 1, 0, 0); err == nil || !strings.Contains(err.Error(), `version 3 of the extension "gauges"`) {
		t.Errorf("without the extension, got %v", err)
	}
}

func TestTimesSizesAndLimits(t *testing.T) {
	path, _ := record(t, slider(), 30, nil)
	r, log := open(t, path)
	if r.Len() != 30 || r.Time(10).Round(time.Microsecond) != 10*step || r.FrameAt(10*step+step/2) != 10 || r.FrameAt(0) != 1 || r.FrameAt(time.Hour) != 30 {
		t.Errorf("%d frames, with the tenth at %v", r.Len(), r.Time(10))
	}
	if got := testkit.Extent(testkit.Must(r.Image(t.Context(), 7, 160, 80)), testkit.Is(green)); got != image.Rect(14, 30, 34, 50) || log.String() != "" {
		t.Errorf("at twice the size the box covers %v; the log has %q", got, log)
	}
	for phrase, ask := range map[string][3]int{"no frame 0": {0, 0, 0}, "it has 1 to 30": {31, 0, 0}, "at least 1": {1, 5, 0}, "this GPU takes": {1, 100_000, 9}} {
		if _, err := r.Image(t.Context(), ask[0], ask[1], ask[2]); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
	expectBox(t, r, 30)
}

func TestAKeptTargetHoldsEveryFrameBefore(t *testing.T) {
	scene := slider()
	testkit.OK(t, scene.SetFrameGraph(framegraph.Group(
		framegraph.Target(framegraph.TargetOptions{Name: "trail", Keep: true}, framegraph.ClearDepth(framegraph.Forward())),
		framegraph.Blit(asset.Attachment{Target: "trail"}, framegraph.Rect{Width: 1, Height: 1}))))
	path, _ := record(t, scene, 20, nil)
	r, _ := open(t, path)
	for _, frame := range []int{20, 8, 8, 9} {
		if got := testkit.Extent(testkit.Must(r.Image(t.Context(), frame, 0, 0)), testkit.Is(green)); got != boxAt(1).Union(boxAt(frame)) {
			t.Errorf("in frame %d the trail covers %v", frame, got)
		}
	}
}

func TestARecordingThatIsCutOffOrDamagedOpensUpToThere(t *testing.T) {
	path, _ := record(t, slider(), 12, nil)
	whole, last := testkit.Must(os.ReadFile(path)), 0
	for size := range whole {
		testkit.OK(t, os.WriteFile(path, whole[:size], 0o600))
		log := &testkit.Log{}
		r, err := replay.Open(path, &replay.Options{Logger: log.Logger()})
		if err != nil {
			if last > 0 || !strings.Contains(err.Error(), "not a recording") && !strings.Contains(err.Error(), "no whole frame") {
				t.Fatalf("at %d bytes: %v", size, err)
			}
			continue
		}
		if r.Len() < last || r.Len() > last+1 || !strings.Contains(log.String(), "cut off") {
			t.Fatalf("at %d bytes it has %d frames, after %d, and says %q", size, r.Len(), last, log)
		}
		if r.Len() > last && r.Len()%6 == 0 {
			expectBox(t, r, r.Len())
		}
		last = r.Len()
		testkit.OK(t, r.Close())
	}
	if last != 12 {
		t.Errorf("all but its last byte hold %d frames", last)
	}

	clear(whole[len(whole)-110:])
	testkit.OK(t, os.WriteFile(path, whole, 0o600))
	r, log := open(t, path)
	if expectBox(t, r, r.Len()); r.Len() < 9 || r.Len() > 11 || !strings.Contains(log.String(), "damaged") {
		t.Errorf("with zeros at its end it has %d frames, and says %q", r.Len(), log)
	}
}

func TestAFullDiskStopsTheRecordingAndNotTheRun(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	log := &testkit.Log{}
	e := testkit.Must(diorama.NewEngine(slider(), &diorama.Options{NoGPU: true, Record: "/dev/full", Logger: log.Logger()}))
	for range 40 {
		testkit.OK(t, e.Step(t.Context(), step))
	}
	if err := e.Close(); err == nil || !strings.Contains(err.Error(), "no space left") || strings.Count(log.String(), "has stopped") != 1 {
		t.Errorf("got %v, and the log has %q", err, log)
	}
}

// The file holds slider for 305 frames, with a snapshot. Behind the camera are a terrain
// and a varied random scene. It must always open, and never change.
func TestVersion1(t *testing.T) {
	r, log := open(t, "testdata/version1.rec", churn.Gauges(), terrain.Extension())
	for _, frame := range []int{1, 299, 305, 17} {
		expectBox(t, r, frame)
	}
	if r.Len() != 305 || strings.Contains(log.String(), "terrain") {
		t.Errorf("it has %d frames, and says %q", r.Len(), log)
	}

	later, path := testkit.Must(os.ReadFile("testdata/version1.rec")), filepath.Join(t.TempDir(), "later.rec")
	later[bytes.IndexByte(later, 0)+1] = 9
	testkit.OK(t, os.WriteFile(path, later, 0o600))
	if _, err := replay.Open(path, nil); err == nil || !strings.Contains(err.Error(), "version 9, and this release reads up to 8") {
		t.Errorf("a later version gave %v", err)
	}
	if _, err := replay.Open(t.TempDir(), nil); err == nil || errors.Is(err, os.ErrNotExist) {
		t.Errorf("a folder gave %v", err)
	}
}
