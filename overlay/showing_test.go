package overlay_test

import (
	"bytes"
	"image"
	"image/color"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/replay"
	"github.com/go-gl/mathgl/mgl64"
)

func TestALabelShowsWithNoOtherCall(t *testing.T) {
	whole := image.Rect(0, 0, 320, 180)
	labelled := func() (*frontend.Scene, ecs.Entity) {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{Orthographic: true, Height: 180}, components.At(0, 0, 50))
		return scene, scene.Spawn(redLabel("here"), components.At(20, 10, 0))
	}
	scene, _ := labelled()
	if got := foot(testkit.Must(diorama.Render(t.Context(), scene, &diorama.Options{Width: 320, Height: 180})), whole); got != image.Pt(180, 80) {
		t.Errorf("from Render, it stands at %v", got)
	}
	scene, e := labelled()
	engine := dioramatest.NewEngine(t, scene, nil)
	if got := foot(testkit.Must(engine.Image(t.Context())), whole); got != image.Pt(180, 80) {
		t.Errorf("before any update, it stands at %v", got)
	}
	ecs.Set(scene.World(), e, components.At(-20, 0, 0))
	if got := foot(testkit.Must(engine.Image(t.Context())), whole); got != image.Pt(140, 90) {
		t.Errorf("moved with no update, it stands at %v", got)
	}
}

// annotate shows a number as text, in a panel, and as a line.
func (s *stage) annotate(number int, clicks *int) {
	s.Text(overlay.Place{X: 0.5}, string(rune('0'+number)), overlay.Style{Size: 40, Color: asset.White().WithAlpha(0.5)})
	s.Panel(overlay.PanelOptions{Title: "Panel", Width: 100}, func(p *overlay.Panel) {
		if p.Button(string(rune('0' + number))) {
			*clicks++
		}
	})
	s.DebugLine(mgl64.Vec3{float64(number) + 0.5, -80, 0}, mgl64.Vec3{float64(number) + 0.5, -40, 0}, asset.White())
}

func TestWhatAFixedSystemShowsLastsUntilItsNextStep(t *testing.T) {
	fixed, plain := newStage(t, nil), newStage(t, nil)
	var steps, clicks int
	system := fixed.AddSystemWith(frontend.SystemOptions{Step: time.Second}, func(frontend.Tick) {
		steps++
		fixed.annotate(steps, &clicks)
	})
	plain.draw = func() { plain.annotate(steps, new(int)) }
	// Each has text from an earlier system, which must stay beneath.
	for _, s := range []*stage{fixed, plain} {
		s.AddSystemWith(frontend.SystemOptions{Order: -1}, func(frontend.Tick) { s.Text(overlay.Place{}, "beneath", overlay.Style{Size: 40}) })
	}
	for _, seconds := range []time.Duration{4, 1, 1, 2, 9, 1} {
		testkit.Must(0, fixed.engine.Step(t.Context(), seconds*time.Second/4))
		if !bytes.Equal(testkit.Must(fixed.engine.Image(t.Context())).Pix, plain.picture().Pix) {
			t.Fatalf("after %d steps, it is not what a system with no Step shows", steps)
		}
	}
	dioramatest.Click(fixed.Scene, 60, 50)
	for _, seconds := range []time.Duration{0, 3} {
		testkit.Must(0, fixed.engine.Step(t.Context(), seconds*time.Second))
	}
	system.Remove()
	if plain.draw = func() {}; clicks != 1 || !bytes.Equal(fixed.picture().Pix, plain.picture().Pix) {
		t.Errorf("a click counted %d times, or something outlasts its system", clicks)
	}
}

func TestWhatIsAskedForBetweenUpdatesShowsInAPicture(t *testing.T) {
	between, during := newStage(t, nil), newStage(t, nil)
	between.step()
	for number := range 2 {
		between.annotate(number, new(int))
		during.draw = func() { during.annotate(number, new(int)) }
		if !bytes.Equal(testkit.Must(between.engine.Image(t.Context())).Pix, during.picture().Pix) {
			t.Errorf("picture %d is not what a system shows", number)
		}
	}
}

func TestACaptureAroundTheWholeGraphHasTheOverlay(t *testing.T) {
	s, shots := newStage(t, nil), map[string]*image.NRGBA{}
	forward := framegraph.Forward()
	s.setGraph(framegraph.Capture("first", forward), framegraph.Capture("whole", framegraph.HDR(framegraph.HDROptions{}, forward)), framegraph.Capture("bare"))
	for _, name := range []string{"whole", "first", "bare"} {
		s.Capture(name, func(img *image.NRGBA, err error) { shots[name] = testkit.Must(img, err) })
	}
	want := s.text("Hi", overlay.Style{})
	if inked(want).Empty() || !bytes.Equal(shots["whole"].Pix, want.Pix) || !inked(shots["first"]).Empty() || !inked(shots["bare"]).Empty() {
		t.Errorf("the text covers %v, and %v, %v and %v of the captures", inked(want), inked(shots["whole"]), inked(shots["first"]), inked(shots["bare"]))
	}
}

func TestAReplayHasTheOverlayAtTheSizeThatSuitsIt(t *testing.T) {
	style, path := overlay.Style{Size: 20, Background: asset.RGB(1, 0, 0)}, filepath.Join(t.TempDir(), "run.rec")
	recorded := newStage(t, &diorama.Options{Width: 320, Height: 180, Record: path})
	recorded.text("HHH", style)
	testkit.Must(0, recorded.engine.Close())
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.Must(0, r.Close()) }()
	for _, height := range []int{720, 2160} {
		want, got := newStage(t, &diorama.Options{Width: 160, Height: height}).text("HHH", style), testkit.Must(r.Image(t.Context(), 1, 160, height))
		// The letters are white, and the box has no green.
		for _, part := range []func(color.NRGBA) bool{testkit.Is(red), func(c color.NRGBA) bool { return c.G > 128 }} {
			if got, want := testkit.Extent(got, part), testkit.Extent(want, part); want.Empty() || !got.In(want.Inset(-4)) || !want.In(got.Inset(-4)) {
				t.Errorf("at a height of %d a part covers %v, want %v", height, got, want)
			}
		}
	}
}
