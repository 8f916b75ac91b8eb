package diorama_test

import (
	"cmp"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestCropsMatchTheWholeWithEveryEffect(t *testing.T) {
	f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{0, 3, 7}, mgl64.Vec3{0, 1, 0}))
	f.Spawn(components.DirectionalLight{Shadows: true, Lux: 1})
	f.Spawn(components.Environment{Strength: 0.3})
	f.Spawn(components.Fog{Distance: 40, Height: 3})
	f.Spawn(components.PointLight{Candela: 20, Range: 6, Shadows: true}, components.At(1, 2.5, 1))
	facing := asset.NewMaterial(asset.MaterialOptions{Billboard: asset.FaceCamera, Color: stage.Green})
	f.Spawn(stage.Card(1, facing), components.At(3, 1, 0), components.LOD{From: 5, BySize: true})
	for i := range 5 {
		f.Spawn(components.Drawable{Mesh: asset.Torus(0.5, 0.2, 0)}, components.At(float64(i)*1.5-4, 0.6, math.Sin(float64(i))))
		f.Spawn(stage.Card(0.1, stage.Unlit(asset.RGB(200, 90, 20))), components.At(float64(i)*2-4, 1.5+math.Cos(float64(i)), 0))
	}
	lit := fg.HDR(fg.HDROptions{Bloom: 0.1}, fg.Shadows(fg.ShadowOptions{Size: 512}, fg.Opaque(), fg.Sky()))
	stage.SetGraph(t, f.Scene, fg.Antialias(lit, fg.Viewport(fg.Rect{X: 0.7, Y: 0.1, Width: 0.25, Height: 0.3}, fg.Clear(stage.Blue, fg.Forward()))))

	engine := stage.NewEngine(t, f.Scene, diorama.Options{Width: 1001, Height: 563})
	whole, memory := stage.Image(t, engine), engine.Stats().TargetBytes
	for _, part := range []image.Rectangle{image.Rect(0, 0, 333, 200), image.Rect(433, 251, 570, 390), image.Rect(750, 100, 1001, 563)} {
		crop, err := engine.Crop(t.Context(), part)
		if err != nil {
			t.Fatal(err)
		}
		// Rounding may move a sample across a triangle's edge.
		off := 0
		for y := range part.Dy() {
			for x := range part.Dx() {
				if testkit.Distance(crop.NRGBAAt(x, y), whole.NRGBAAt(part.Min.X+x, part.Min.Y+y)) > 1 {
					off++
				}
			}
		}
		if used := engine.Stats().TargetBytes; off > part.Dx()*part.Dy()/1000 || used >= memory {
			t.Errorf("%d pixels of %v differ; it took %d bytes, and the whole %d", off, part, used, memory)
		}
	}
	_, err := engine.Crop(t.Context(), image.Rect(900, 0, 1100, 10))
	testkit.ExpectError(t, err, "outside the picture")
}

func TestAPosterIsWiderThanAnyTexture(t *testing.T) {
	const width, height = 40_000, 16
	scene, _ := stage.New(t)
	scene.Spawn(components.Drawable{Mesh: asset.Box(4500, 1, 1), Material: stage.Unlit(stage.Red)})
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Switch("once", fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, fg.Forward()))))
	scene.SwitchOnce("once")
	img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: width, Height: height, Device: stage.Device(t)})
	stage.ExpectExtent(t, stage.Keep(t, img, err), stage.Red, image.Rect(2000, 4, 38_000, 12))

	stage.SetGraph(t, scene, fg.Group(fg.Target(fg.TargetOptions{Name: "mirror"}, fg.Forward()), fg.Blit(asset.Attachment{Target: "mirror"}, fg.Rect{})))
	_, err = diorama.Render(t.Context(), scene, &diorama.Options{Width: width, Height: height, Device: stage.Device(t)})
	testkit.ExpectError(t, err, `"mirror" is not Croppable`)
}

func TestACaptureThatACaptureAsksForIsWhole(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Capture("all", fg.Clear(stage.Blue, fg.Forward())))
	var sizes []image.Point
	var again func(*image.NRGBA, error)
	again = func(img *image.NRGBA, err error) {
		if sizes = append(sizes, stage.Keep(t, img, err).Rect.Size()); len(sizes) < 3 {
			scene.Capture("all", again)
		}
	}
	scene.Capture("all", again)
	engine, whole := stage.NewEngine(t, scene, diorama.Options{Width: 64, Height: 48}), image.Pt(64, 48)
	for range 3 {
		_, err := engine.Crop(t.Context(), image.Rect(0, 0, 8, 8))
		testkit.OK(t, err)
	}
	if !slices.Equal(sizes, []image.Point{whole, whole, whole}) {
		t.Errorf("the captures are of %v", sizes)
	}
}

func TestACaptureIsWholeInAPosterAndBesideACrop(t *testing.T) {
	const wide = 40_000
	for name, draw := range map[string]func(*diorama.Engine) error{
		"a step": func(e *diorama.Engine) error { return cmp.Or(e.Step(t.Context(), 0), e.Flush(t.Context())) },
		"a crop": func(e *diorama.Engine) error { _, err := e.Crop(t.Context(), image.Rect(0, 0, 4, 4)); return err },
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			right := fg.Rect{X: 0.5, Width: 0.5, Height: 1}
			stage.SetGraph(t, scene, fg.Viewport(right, fg.Capture("right", fg.Clear(stage.Blue, fg.Forward()))))
			scene.Spawn(components.Drawable{Mesh: asset.Box(2000, 1, 1), Material: stage.Unlit(stage.Red)})
			var captures []*image.NRGBA
			scene.Capture("right", func(img *image.NRGBA, err error) { captures = append(captures, stage.Keep(t, img, err)) })
			scene.Capture("none", func(_ *image.NRGBA, err error) { testkit.ExpectError(t, err, "no Capture node") })
			if testkit.OK(t, draw(stage.NewEngine(t, scene, diorama.Options{Width: wide, Height: 8}))); len(captures) != 1 {
				t.Fatalf("%d captures came", len(captures))
			}
			stage.ExpectExtent(t, captures[0], stage.Blue, image.Rect(0, 0, wide/2, 8))
			stage.ExpectExtent(t, captures[0], stage.Red, image.Rect(wide/4-4000, 2, wide/4+4000, 6))
		})
	}
}
