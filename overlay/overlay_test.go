package overlay_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var black, red = color.NRGBA{A: 255}, color.NRGBA{R: 255, A: 255}

// stage is a black scene of 320×180, in which a metre is a pixel.
type stage struct {
	*frontend.Scene
	*overlay.Overlay
	t      testing.TB
	engine *diorama.Engine
	camera ecs.Entity
	// draw is called in each update.
	draw func()
}

func newStage(t testing.TB, options *diorama.Options) *stage {
	s := &stage{Scene: frontend.NewScene(), t: t, draw: func() {}}
	s.Overlay, s.camera = overlay.Of(s.Scene), s.Spawn(components.Camera{Orthographic: true, Height: 180}, components.At(0, 0, 50))
	s.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) { s.draw() })
	s.setGraph(framegraph.Forward())
	s.engine = dioramatest.NewEngine(t, s.Scene, options)
	return s
}

func (s *stage) setGraph(nodes ...framegraph.Node) {
	testkit.Must(0, s.SetFrameGraph(framegraph.Clear(asset.RGB(0, 0, 0), nodes...)))
}

func (s *stage) step() { testkit.Must(0, s.engine.Step(s.t.Context(), 0)) }

func (s *stage) picture() *image.NRGBA {
	s.step()
	return testkit.Must(s.engine.Image(s.t.Context()))
}

func (s *stage) text(text string, style overlay.Style) *image.NRGBA {
	s.draw = func() { s.Text(overlay.Place{}, text, style) }
	return s.picture()
}

func inked(picture *image.NRGBA) image.Rectangle {
	return testkit.Extent(picture, func(c color.NRGBA) bool { return c != black })
}

func TestTextIsAsAnotherRasterizerDrawsIt(t *testing.T) {
	const text = "Größe Ωж 1½"
	s := newStage(t, nil)
	for _, ttf := range [][]byte{goregular.TTF, gomono.TTF} {
		got, want := s.text(text, overlay.Style{Size: 32, Font: testkit.Must(overlay.ParseFont(ttf))}), image.NewNRGBA(image.Rect(0, 0, 320, 180))
		for i := 3; i < len(want.Pix); i += 4 {
			want.Pix[i] = 255
		}
		face := testkit.Must(opentype.NewFace(testkit.Must(opentype.Parse(ttf)), &opentype.FaceOptions{Size: 32, DPI: 72, Hinting: font.HintingFull}))
		(&font.Drawer{Dst: want, Src: image.White, Face: face, Dot: fixed.P(10, 60)}).DrawString(text)
		// Only edges may differ, since those are blended in linear light.
		if d := dioramatest.Compare(got.SubImage(inked(got)), want.SubImage(inked(want)), 48); d.Share > 0 || inked(got).Min.X != inked(want).Min.X {
			t.Errorf("the text covers %v, want %v; %.1f%% differs, by up to %d", inked(got), inked(want), 100*d.Share, d.Largest)
		}
	}
}

func TestTextAsPeopleTypeItReadsAsCleanTextDoes(t *testing.T) {
	s := newStage(t, nil)
	want := s.text("é    a\nb\uFFFD", overlay.Style{})
	if got := s.text("\uFEFFe\u0301\ta\r\nb\xff", overlay.Style{}); dioramatest.Compare(got, want, 0).Share > 0 || inked(want).Dy() < 25 {
		t.Errorf("it covers %v, want %v", inked(got), inked(want))
	}
	if inked(s.text("語", overlay.Style{})).Empty() {
		t.Error("a character that the font lacks leaves no sign")
	}
	for _, size := range []float64{math.NaN(), -3, math.Inf(1), 1e-9} {
		s.text(strings.Repeat("wide ", 1e5), overlay.Style{Size: size})
	}
}

func TestOpenTypeOutlinesAndFallback(t *testing.T) {
	cantarell.read(t)
	s, otf, mono := newStage(t, nil), testkit.Must(overlay.LoadFont(cantarell.path)), testkit.Must(overlay.ParseFont(gomono.TTF))
	same := func(text string, a, b *overlay.Font) bool {
		x, y := s.text(text, overlay.Style{Font: a, Size: 40}), s.text(text, overlay.Style{Font: b, Size: 40})
		return !inked(x).Empty() && dioramatest.Compare(x.SubImage(inked(x)), y.SubImage(inked(y)), 0).Share == 0
	}
	if same("Ago", otf, nil) || !same("Ago", otf.Or(mono), otf) || !same("♠♣", otf, nil) || !same("♠♣", otf.Or(mono), mono) {
		t.Error("a character comes from the wrong font")
	}
	if _, err := overlay.LoadFont("overlay.go"); err == nil || !strings.Contains(err.Error(), "overlay.go: it is not a TTF or OTF") {
		t.Errorf("got %v", err)
	}
}

func TestPlacesKeepABoxInsideAndScale(t *testing.T) {
	s := newStage(t, nil)
	boxAt := func(at overlay.Place) image.Rectangle {
		s.draw = func() { s.Text(at, "Box", overlay.Style{Background: asset.RGB(1, 0, 0)}) }
		return testkit.Extent(s.picture(), testkit.Is(red))
	}
	size := boxAt(overlay.Place{}).Size()
	for at, corner := range map[overlay.Place]image.Point{
		{}: {10, 10}, {X: 1, Y: 1}: image.Pt(310, 170).Sub(size), {X: 0.5, Offset: mgl64.Vec2{3, 40}}: {163 - size.X/2, 50},
		{Within: framegraph.Rect{X: 0.5, Y: 0.5, Width: 0.5, Height: 0.5}}: {170, 100},
	} {
		if got := boxAt(at); got != (image.Rectangle{corner, corner.Add(size)}) {
			t.Errorf("%+v gives %v, want %v at %v", at, got, size, corner)
		}
	}
	s.Scale = 2
	if got := boxAt(overlay.Place{}); got.Min != image.Pt(20, 20) || !got.Size().Sub(size.Mul(2)).In(image.Rect(-3, -3, 4, 4)) {
		t.Errorf("at twice the scale it covers %v", got)
	}
}

func TestItOutlastsGraphsCropsAsThePictureDoesAndLeavesNothing(t *testing.T) {
	s := newStage(t, nil)
	s.Spawn(overlay.Label{Text: "here"}, components.At(20, 10, 0))
	want := s.text("Over all\nof it", overlay.Style{Size: 40})
	s.setGraph(framegraph.Antialias(framegraph.HDR(framegraph.HDROptions{Exposure: -3}, framegraph.Forward())))
	if d := dioramatest.Compare(s.picture(), want, 1); d.Share > 0 {
		t.Errorf("after HDR, %.1f%% differs", 100*d.Share)
	}
	part := image.Rect(51, 33, 185, 77)
	if d := dioramatest.Compare(testkit.Must(s.engine.Crop(t.Context(), part)), want.SubImage(part), 1); d.Share > 0 {
		t.Errorf("in a crop, %.1f%% differs", 100*d.Share)
	}
	if s.picture(); s.engine.Stats().UploadedBytes > 8<<10 {
		t.Errorf("with no change, it uploads %d bytes", s.engine.Stats().UploadedBytes)
	}
	s.draw = func() {}
	s.setGraph()
	if !inked(s.picture()).Empty() || s.engine.Stats().DrawCalls > 0 {
		t.Error("with nothing to show, it still draws")
	}
}

func TestTheAtlasTakesAnyNumberOfSizes(t *testing.T) {
	s := newStage(t, nil)
	want := s.text("Hamburg", overlay.Style{})
	for size := 20; size < 400; size += 19 {
		if inked(s.text("Hamburgefonts", overlay.Style{Size: float64(size)})).Empty() {
			t.Fatalf("nothing is drawn at %d", size)
		}
	}
	if dioramatest.Compare(s.text("Hamburg", overlay.Style{}), want, 0).Share > 0 || s.engine.Stats().GPUBytes > 32<<20 {
		t.Errorf("the first text has changed, or the GPU holds %d bytes", s.engine.Stats().GPUBytes)
	}
}

func redLabel(text string) overlay.Label {
	return overlay.Label{Text: text, Style: overlay.Style{Background: asset.RGB(1, 0, 0)}}
}

// foot returns the middle of the lower edge of what is red, and the gap that a label leaves under it.
func foot(picture *image.NRGBA, within image.Rectangle) image.Point {
	box := testkit.Extent(picture.SubImage(within).(*image.NRGBA), testkit.Is(red))
	return image.Pt((box.Min.X+box.Max.X)/2, box.Max.Y+4)
}

func TestALabelStandsOnItsEntityInEachView(t *testing.T) {
	s, far := newStage(t, nil), mgl64.Vec3{6.4e6, 0, 0}
	ecs.Set(s.World(), s.camera, components.At(far.X(), 0, 50))
	other := s.Spawn(components.Camera{FOV: math.Pi / 2}, components.LookAt(far.Add(mgl64.Vec3{0, 0, -90}), far))
	left, right := framegraph.Rect{Width: 0.5, Height: 1}, framegraph.Rect{X: 0.5, Width: 0.5, Height: 1}
	s.setGraph(framegraph.Viewport(left, framegraph.Forward()), framegraph.Viewport(right, framegraph.Camera(other, framegraph.Layers(framegraph.LayerFilter{None: 2}, framegraph.Forward()))))
	parent, label := s.Spawn(components.At(far.X()+20, 0, 0)), redLabel("bus")
	label.Offset = mgl64.Vec3{0, 7, 0}
	s.SpawnChild(parent, components.At(10, 3, 0), label)
	if picture := s.picture(); foot(picture, left.Pixels(320, 180)) != image.Pt(110, 80) || foot(picture, right.Pixels(320, 180)) != image.Pt(210, 80) {
		t.Errorf("the labels stand at %v and %v", foot(picture, left.Pixels(320, 180)), foot(picture, right.Pixels(320, 180)))
	}
	if s.World().Add(parent, components.Layers(2)); inked(s.picture()).Max.X > 160 {
		t.Error("it shows in a view that drops its layer")
	}
	if s.SetHidden(parent, true); !inked(s.picture()).Empty() {
		t.Error("it shows though it is hidden")
	}
}

func TestCrowdedLabelsGiveWayInOrder(t *testing.T) {
	s := newStage(t, nil)
	behind, limited := s.Spawn(redLabel("behind"), components.At(0, 0, 0)), redLabel("out of range")
	s.Spawn(redLabel("before"), components.At(20, 5, 1))
	limited.Distance = 10
	s.Spawn(limited, components.At(-100, 0, 0))
	s.Spawn(redLabel("behind the camera"), components.At(100, 0, 60))
	whole := image.Rect(0, 0, 320, 180)
	if got := foot(s.picture(), whole); got != image.Pt(180, 85) {
		t.Errorf("the label stands at %v, want the nearest alone", got)
	}
	ecs.Mut[overlay.Label](s.World(), behind).Priority = 1
	if got := foot(s.picture(), whole); got != image.Pt(160, 90) {
		t.Errorf("the label stands at %v, want the one with priority alone", got)
	}
}

func TestTheLabelsThatAreShownAreSpreadOut(t *testing.T) {
	s := newStage(t, nil)
	reds := func() (n int) {
		for picture, i := s.picture(), 0; i < 320*180; i++ {
			if picture.NRGBAAt(i%320, i/320) == red {
				n++
			}
		}
		return n
	}
	s.Spawn(redLabel("x"), components.At(0, 0, 2))
	one := reds()
	for i := range 5000 {
		s.Spawn(redLabel("x"), components.At(float64(i%100*3-150), float64(i/100*3-80), 2))
	}
	many := reds()
	if s.MaxLabels = 10; many < 50*one || reds() != 10*one {
		t.Errorf("%d pixels are red in one label, %d with the usual limit, and %d with 10", one, many, reds())
	}
	if covered := inked(s.picture()); covered.Dx() < 160 || covered.Dy() < 90 {
		t.Errorf("ten labels keep to %v", covered)
	}
}

func BenchmarkLabels(b *testing.B) {
	const count = 50_000
	s := newStage(b, &diorama.Options{Width: 1280, Height: 720, NoGPU: true})
	for i := range count {
		s.Spawn(overlay.Label{Text: fmt.Sprint("vehicle ", i)}, components.At(float64(i%250)-125, float64(i/250)*0.8-80, float64(i*7919%41)))
	}
	s.step()
	for b.Loop() {
		s.Update(0)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/label")
}

func FuzzFont(f *testing.F) {
	f.Add(gomono.TTF[:1<<12], "Ag")
	f.Add(gomono.TTF, "é\n語")
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		if parsed, err := overlay.ParseFont(data); err == nil {
			s := newStage(t, &diorama.Options{NoGPU: true})
			s.draw = func() { s.Text(overlay.Place{}, text, overlay.Style{Font: parsed}) }
			s.step()
		}
	})
}

func TestAnOverlayThatASystemStartsShowsAtOnce(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{})
	scene.AddSystem(func(frontend.Tick) { overlay.Of(scene).Text(overlay.Place{}, "now", redLabel("").Style) })
	if testkit.Extent(dioramatest.Render(t, scene, nil), testkit.Is(red)).Empty() {
		t.Error("the first frame lacks it")
	}
}
