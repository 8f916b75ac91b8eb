package overlay_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/replay"
	"github.com/go-gl/mathgl/mgl64"
)

var (
	green, blue = color.NRGBA{G: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	redFill     = overlay.ShapeStyle{Fill: asset.RGB(1, 0, 0)}
	halfWhite   = asset.White().WithAlpha(0.4)
)

func (s *stage) paint(draw func(c overlay.Canvas)) *image.NRGBA {
	s.draw = func() { draw(s.Picture()) }
	return s.picture()
}

// expectCover checks a picture of halfWhite on black, against how much of each pixel is covered.
func expectCover(t *testing.T, what any, got *image.NRGBA, cover func(middle mgl64.Vec2) float64) {
	t.Helper()
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			want := 0.4 * mgl64.Clamp(cover(mgl64.Vec2{float64(x) + 0.5, float64(y) + 0.5}), 0, 1)
			if light := float64(asset.SRGB(got.NRGBAAt(x, y).R, 0, 0).R); math.Abs(light-want) > 0.008 {
				t.Fatalf("%+v: the pixel %d, %d has %.3f, want %.3f", what, x, y, light, want)
			}
		}
	}
}

func TestRectanglesCoverWhatTheirDistanceSays(t *testing.T) {
	s, random := newStage(t, &diorama.Options{Width: 61, Height: 47}), rand.New(rand.NewPCG(1, 2))
	for range 40 {
		whole := func(n int) float64 { return float64(random.IntN(n)) }
		box := overlay.Box{X: whole(60) - 10, Y: whole(50) - 10, Width: whole(40) + 1, Height: whole(40) + 1}
		style, half := overlay.ShapeStyle{Color: halfWhite, Width: whole(8) + 1, Radius: whole(3) * whole(12)}, mgl64.Vec2{box.Width / 2, box.Height / 2}
		middle, radius, width := half.Add(mgl64.Vec2{box.X, box.Y}), min(style.Radius, half[0], half[1]), style.Width
		if random.IntN(3) == 0 {
			style.Color, style.Fill, width = asset.Color{}, halfWhite, 99
			box.X, box.Width = box.X+box.Width, -box.Width
		}
		expectCover(t, []any{box, style}, s.paint(func(c overlay.Canvas) { c.Rect(box, style) }), func(p mgl64.Vec2) float64 {
			x, y := math.Abs(p[0]-middle[0])-half[0]+radius, math.Abs(p[1]-middle[1])-half[1]+radius
			depth := radius - math.Hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)
			return min(depth+0.5, 1) - max(depth+0.5-width, 0)
		})
	}
}

func distanceTo(points []mgl64.Vec2, p mgl64.Vec2) float64 {
	least := p.Sub(points[0]).Len()
	for i, to := range points[1:] {
		step, from := to.Sub(points[i]), p.Sub(points[i])
		least = min(least, from.Sub(step.Mul(mgl64.Clamp(from.Dot(step)/step.Dot(step), 0, 1))).Len())
	}
	return least
}

func TestLinesAreSmoothAndTheirJoinsAreBlendedOnce(t *testing.T) {
	s, random := newStage(t, &diorama.Options{Width: 61, Height: 47}), rand.New(rand.NewPCG(3, 4))
	lines := [][]mgl64.Vec2{{{-1e12, -5e11 + 10}, {1e12, 5e11 + 10}}, nil}
	for x := 0.0; x < 60; x += 0.3 {
		lines[1] = append(lines[1], mgl64.Vec2{x, 20 + 10*math.Sin(x/15)})
	}
	for i := range 30 {
		line := make([]mgl64.Vec2, 1+i%3)
		for j := range line {
			line[j] = mgl64.Vec2{random.Float64() * 60, random.Float64() * 46}
		}
		lines = append(lines, line)
	}
	for i, points := range lines {
		width := []float64{4, 2, 0.5, 9.5}[i%4]
		got := s.paint(func(c overlay.Canvas) { c.Line(overlay.ShapeStyle{Color: halfWhite, Width: width}, points...) })
		expectCover(t, i, got, func(p mgl64.Vec2) float64 { return min(max(width, 1)/2+0.5-distanceTo(points, p), 1) * min(width, 1) })
	}
}

func TestWhatIsNotFiniteIsNotDrawn(t *testing.T) {
	s, plain := newStage(t, nil), overlay.ShapeStyle{}
	a, b, c, d := mgl64.Vec2{10, 10}, mgl64.Vec2{50, 30}, mgl64.Vec2{90, 10}, mgl64.Vec2{99, 70}
	want := s.paint(func(k overlay.Canvas) {
		k.Line(plain, a, b)
		k.Line(plain, c, d)
	})
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		got := s.paint(func(k overlay.Canvas) {
			k.Line(overlay.ShapeStyle{Width: math.NaN(), Radius: bad}, a, b, mgl64.Vec2{bad, 5}, c, d)
			k.Line(plain)
			for _, box := range []overlay.Box{{X: bad, Width: 9, Height: 9}, {Width: 9, Height: bad}} {
				k.Rect(box, redFill)
				k.Image(box, filled(red, 2, 2), overlay.ImageStyle{})
			}
			k.Rect(overlay.Box{X: 5, Height: 9}, plain)
			k.Text(mgl64.Vec2{bad, 9}, mgl64.Vec2{}, "text", overlay.Style{})
			k.Text(a, mgl64.Vec2{0, bad}, "text", overlay.Style{})
			s.Canvas(overlay.Place{X: bad}, 9, 9).Rect(overlay.Box{Width: 9, Height: 9}, redFill)
			k.Image(k.Bounds(), nil, overlay.ImageStyle{})
			k.Image(k.Bounds(), &image.NRGBA{}, overlay.ImageStyle{})
			k.Texture(k.Bounds(), nil, overlay.ImageStyle{})
			k.Texture(k.Bounds(), &asset.Texture{}, overlay.ImageStyle{})
		})
		if inked(want).Empty() || !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("with %v the ink covers %v, want %v", bad, inked(got), inked(want))
		}
	}
}

func filled(c color.NRGBA, width, height int) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, width*height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

func noise(width, height int) *image.NRGBA {
	img, random := filled(black, width, height), rand.New(rand.NewPCG(5, 6))
	for i := range img.Pix {
		img.Pix[i] |= uint8(random.Uint32())
	}
	return img
}

func TestAnImageKeepsItsPixelsAndItsShape(t *testing.T) {
	s, img := newStage(t, nil), noise(30, 20)
	got := s.paint(func(c overlay.Canvas) {
		c.Image(overlay.Box{X: 7, Y: 9}, img, overlay.ImageStyle{})
		c.Image(overlay.Box{X: 200, Y: 50, Width: -90}, img, overlay.ImageStyle{Nearest: true})
	})
	for y := range 60 {
		for x := range 90 {
			if want := img.NRGBAAt(x/3, y/3); testkit.Distance(got.NRGBAAt(7+x/3, 9+y/3), want) > 1 || testkit.Distance(got.NRGBAAt(199-x, 50+y), want) > 1 {
				t.Fatalf("the texel %d, %d is wrong at its own size, or mirrored at three times that", x/3, y/3)
			}
		}
	}
	if inked(got) != image.Rect(7, 9, 200, 110) {
		t.Errorf("they cover %v", inked(got))
	}
	stripes := filled(black, 256, 8)
	for i := 0; i < len(stripes.Pix); i += 8 {
		stripes.Pix[i] = 255
	}
	got = s.paint(func(c overlay.Canvas) {
		c.Image(overlay.Box{Width: 32, Height: 8}, stripes, overlay.ImageStyle{Tint: asset.White().WithAlpha(0.8)})
	})
	expectCover(t, "stripes that are squeezed", got.SubImage(image.Rect(0, 0, 32, 8)).(*image.NRGBA), func(mgl64.Vec2) float64 { return 1 })
}

func TestImagesLieInOrderWithTheRestAndTexturesAreLive(t *testing.T) {
	s, live, own := newStage(t, nil), &asset.Texture{}, filled(green, 1, 1)
	at := func(x float64) overlay.Box { return overlay.Box{X: x, Width: 100, Height: 40} }
	s.paint(func(c overlay.Canvas) {
		c.Rect(at(0), redFill)
		c.Image(at(10), own, overlay.ImageStyle{})
		c.Text(mgl64.Vec2{20, 0}, mgl64.Vec2{}, "          ", overlay.Style{Background: asset.RGB(1, 0, 0)})
		c.Texture(at(30), live, overlay.ImageStyle{})
		c.Rect(at(40), redFill)
	})
	for _, c := range []color.NRGBA{blue, green} {
		live.SetImage(filled(c, 3, 3))
		got := s.picture()
		for i, want := range []color.NRGBA{red, own.NRGBAAt(0, 0), red, c, red} {
			if got.NRGBAAt(5+10*i, 10) != want {
				t.Errorf("layer %d is %v, want %v", i, got.NRGBAAt(5+10*i, 10), want)
			}
		}
		own.SetNRGBA(0, 0, blue)
	}
}

func TestACanvasAtAPlaceIsScaledAndTextIsMeasured(t *testing.T) {
	s, style := newStage(t, nil), overlay.Style{Background: asset.RGB(0, 1, 0)}
	s.Scale = 2
	s.draw = func() {
		c := s.Canvas(overlay.Place{X: 1, Y: 1}, 40, 30)
		c.Rect(c.Bounds(), redFill)
		c.Text(mgl64.Vec2{-5, 30}, mgl64.Vec2{1, 1}, "two\nlines", style)
	}
	got, size := s.picture(), s.Measure("two\nlines", style).Mul(s.PixelRatio())
	if box := testkit.Extent(got, testkit.Is(red)); box != image.Rect(220, 100, 300, 160) {
		t.Errorf("the canvas covers %v", box)
	}
	if box := testkit.Extent(got, testkit.Is(green)); box != image.Rect(210-int(size[0]), 160-int(size[1]), 210, 160) {
		t.Errorf("the text covers %v, and measures %v", box, size)
	}
}

func sampler(c overlay.Canvas) {
	c.Image(overlay.Box{X: 40, Y: 20, Width: 100}, noise(37, 23), overlay.ImageStyle{})
	c.Rect(overlay.Box{X: 30, Y: 40, Width: 90, Height: 80}, overlay.ShapeStyle{Color: halfWhite, Width: 5, Radius: 12})
	c.Line(overlay.ShapeStyle{Color: halfWhite, Width: 7}, mgl64.Vec2{0, 0}, mgl64.Vec2{100, 60}, mgl64.Vec2{300, 20})
	c.Text(mgl64.Vec2{60, 50}, mgl64.Vec2{}, "Text", overlay.Style{})
}

func TestShapesIgnoreTheGraphCropAsThePictureDoesAndRest(t *testing.T) {
	s := newStage(t, nil)
	want := s.paint(sampler)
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
}

func TestABoxStaysAroundItsThingInAReplayOfAnySize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.rec")
	s := newStage(t, &diorama.Options{Width: 320, Height: 180, Record: path})
	s.Spawn(components.Drawable{Mesh: asset.Box(40, 20, 1), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(0, 1, 0)})}, components.At(50, 30, 0))
	s.paint(func(c overlay.Canvas) {
		left, top, _ := s.Project(mgl64.Vec3{30, 40, 0})
		c.Rect(overlay.Box{X: left, Y: top, Width: 40, Height: 20}, overlay.ShapeStyle{Color: asset.RGB(1, 0, 0)})
		c.Text(mgl64.Vec2{left, top}, mgl64.Vec2{0, 1}, " ", overlay.Style{Background: asset.RGB(0, 0, 1)})
	})
	testkit.OK(t, s.engine.Close())
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.OK(t, r.Close()) }()
	for _, size := range []image.Point{{320, 180}, {400, 360}} {
		got := testkit.Must(r.Image(t.Context(), 1, size.X, size.Y))
		box, thing, tag := testkit.Extent(got, testkit.Is(red)), testkit.Extent(got, testkit.Is(green)), testkit.Extent(got, testkit.Is(blue))
		if thing.Dy() != size.Y/9-4 || box.Inset(2) != thing || image.Pt(tag.Min.X, tag.Max.Y) != box.Min {
			t.Errorf("at %v the box is %v, its tag %v, and the thing inside %v", size, box, tag, thing)
		}
	}
}

func TestPastItsLimitsItSaysSo(t *testing.T) {
	log, s, texture := logged(t), newBlindStage(t), asset.NewTexture(filled(red, 1, 1))
	zigzag := slices.Repeat([]mgl64.Vec2{{0, 0}, {9, 9}}, 1<<19+9)
	s.draw = func() {
		s.Picture().Line(overlay.ShapeStyle{}, zigzag...)
		for range 1030 {
			s.Picture().Texture(overlay.Box{}, texture, overlay.ImageStyle{})
		}
	}
	s.step()
	if said := log.String(); strings.Count(said, "\n") != 2 || !strings.Contains(said, "images\" limit=1024") || !strings.Contains(said, "shapes\" limit=1048576") {
		t.Errorf("it said %q", said)
	}
}

func TestStillShapesLetTheEngineSleepUntilATextureChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var frames atomic.Int64
		scene, texture, text := frontend.NewScene(), &asset.Texture{}, "text"
		scene.Spawn(components.Camera{})
		scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) {
			o := overlay.Of(scene)
			sampler(o.Picture())
			o.Picture().Texture(overlay.Box{}, texture, overlay.ImageStyle{})
			o.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) { p.TextField("", &text) })
		})
		engine := testkit.Must(diorama.NewEngine(scene, &diorama.Options{NoGPU: true, OnFrame: func(diorama.Stats) { frames.Add(1) }}))
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- engine.Run(ctx) }()
		for i, change := range []func(){
			func() {},
			func() { scene.Post(func() { dioramatest.Click(scene, 100, buttonY) }) },
			func() { texture.SetImage(filled(red, 1, 1)) },
		} {
			change()
			time.Sleep(time.Second)
			if drawn := frames.Swap(0); drawn == 0 || drawn > 4 {
				t.Errorf("after change %d it drew %d frames", i, drawn)
			}
		}
		stop()
		testkit.OK(t, <-ended, engine.Close())
	})
}
