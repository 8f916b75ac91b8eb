package glass_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// headOn is the share of light that goes through an index of 1.5, by the fit that the engine has.
const headOn = 0.955

// behindGlass returns a scene with no light, whose left half is one colour and whose right is another.
func behindGlass(t *testing.T, left, right asset.Color) *frontend.Scene {
	scene, _ := stage.New(t)
	scene.Spawn(components.AmbientLight{Sky: stage.Black})
	scene.Spawn(stage.Card(2, stage.Unlit(left)), components.At(-1, 0, -2))
	scene.Spawn(stage.Card(2, stage.Unlit(right)), components.At(1, 0, -2))
	return scene
}

func pane(side float32, o asset.MaterialOptions) components.Drawable {
	return stage.Made(testkit.Must(asset.NewMesh(stage.Pane(side))), o)
}

func clearGlass(tint asset.Color) asset.MaterialOptions {
	return asset.MaterialOptions{Color: tint, Transmission: &asset.Transmission{Strength: 1}}
}

var graphs = map[string]fg.Node{
	"plain": fg.Clear(stage.Black, fg.Forward()), "default": fg.Default(), "four samples": fg.Antialias(fg.Default()),
	"HDR": fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, fg.Default()),
}

func TestAPaneTintsWhatIsBehindIt(t *testing.T) {
	shader := asset.NewShader("glass", "fn surface(in: Fragment) -> Surface { engine_extensions.transmission = 1.0; return standard_surface(in); }")
	tint := asset.RGB(1, 0.5, 0.25)
	for name, graph := range graphs {
		for _, o := range []asset.MaterialOptions{clearGlass(tint), {Color: tint, Effect: asset.EffectOf(shader)}} {
			t.Run(name, func(t *testing.T) {
				scene := behindGlass(t, asset.White(), stage.Grey(0.5))
				stage.SetGraph(t, scene, graph)
				scene.Spawn(pane(1, o))
				img := stage.Render(t, scene)
				stage.ExpectNear(t, img, 24, 32, asset.RGB(headOn, headOn/2, headOn/4), 2)
				stage.ExpectNear(t, img, 40, 32, asset.RGB(headOn/2, headOn/4, headOn/8), 2)
				stage.ExpectPixel(t, img, 4, 32, asset.White())
			})
		}
	}
}

func TestASolidAbsorbsByItsThicknessInTheWorld(t *testing.T) {
	scene := behindGlass(t, asset.White(), asset.White())
	solid := &asset.Transmission{Strength: 1, Thickness: 0.5, AttenuationColor: asset.RGB(1, 0.5, 0), AttenuationDistance: 0.5}
	scene.Spawn(pane(0.5, asset.MaterialOptions{Transmission: solid}), components.At(0, 0, 0).Scaled(2, 2, 2))
	stage.ExpectNear(t, stage.Render(t, scene), 32, 32, asset.RGB(headOn, headOn/4, 0), 2)
}

// edge returns where a row turns from dark to bright in one channel, in pixels.
func edge(img *image.NRGBA, channel func(asset.Color) float32) float64 {
	bright, at := float64(channel(stage.Light(img, 160, 128))), 160.0
	for x := 96; x < 160; x++ {
		at -= float64(channel(stage.Light(img, x, 128))) / bright
	}
	return at
}

func TestASolidBendsEachColourBySnellsLaw(t *testing.T) {
	const tilt, thickness, ior, dispersion = 0.7, 0.5, 1.6, 8
	scene := behindGlass(t, stage.Black, asset.White())
	solid := &asset.Transmission{Strength: 1, Thickness: thickness, Dispersion: dispersion}
	scene.Spawn(pane(2, asset.MaterialOptions{IOR: ior, Transmission: solid}), stage.Turned(components.At(0, 0, 0), 0, tilt, 0))
	img := stage.RenderSized(t, scene, 256, 256)
	for i, channel := range []func(asset.Color) float32{
		func(c asset.Color) float32 { return c.R }, func(c asset.Color) float32 { return c.G }, func(c asset.Color) float32 { return c.B },
	} {
		index := ior + float64(i-1)*(ior-1)*dispersion/40
		if got, want := edge(img, channel), 128+128*thickness*math.Sin(tilt-math.Asin(math.Sin(tilt)/index)); math.Abs(got-want) > 0.3 {
			t.Errorf("channel %d has its edge at %.2f, want %.2f", i, got, want)
		}
	}
}

func TestRoughnessBlursUnlessTheIndexIsOne(t *testing.T) {
	beside := func(roughness, ior float32) float32 {
		scene, o := behindGlass(t, stage.Black, asset.White()), clearGlass(asset.White())
		o.Roughness, o.IOR = roughness, ior
		scene.Spawn(pane(2, o))
		return stage.Light(stage.RenderSized(t, scene, 256, 256), 124, 128).G
	}
	if smooth, air, some, more := beside(0, 1.5), beside(0.6, 1), beside(0.4, 1.5), beside(0.6, 1.5); smooth != 0 || air != 0 || some < 0.02 || more < some+0.05 || more > 0.5 {
		t.Errorf("beside the edge there is %v, %v, %v and %v", smooth, air, some, more)
	}
}

func TestGlassShowsGlassAndWhatBlendsBehindIt(t *testing.T) {
	for name, graph := range graphs {
		t.Run(name, func(t *testing.T) {
			scene := behindGlass(t, asset.White(), asset.White())
			stage.SetGraph(t, scene, graph)
			scene.Spawn(pane(1.6, clearGlass(asset.RGB(1, 1, 0.5))))
			scene.Spawn(pane(0.3, clearGlass(asset.RGB(0.5, 1, 1))), components.At(0, 0.5, -1))
			// This goes through the glass, in front of it on the left. Another is hidden by the backdrop.
			scene.Spawn(pane(0.6, veil), stage.Turned(components.At(0, -0.3, 0), 0, 0.5, 0))
			scene.Spawn(pane(2, veil), components.At(0, 0, -3))
			img := stage.Render(t, scene)
			stage.ExpectNear(t, img, 32, 16, asset.RGB(headOn*headOn/2, headOn*headOn, headOn*headOn/2), 3)
			stage.ExpectNear(t, img, 27, 42, asset.RGB(headOn/2, headOn/2, 0.5+headOn/4), 3)
			stage.ExpectNear(t, img, 37, 42, asset.RGB(headOn/2, headOn/2, headOn/2), 3)
			stage.ExpectNear(t, img, 12, 20, asset.RGB(headOn, headOn, headOn/2), 3)
		})
	}
}

func TestGlassOverNothingIsMostlyTransparent(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Forward())
	scene.Spawn(components.AmbientLight{Sky: asset.White()})
	scene.Spawn(pane(0.5, clearGlass(asset.White())), components.At(-0.5, 0, 0))
	scene.Spawn(pane(0.5, clearGlass(stage.Red)), components.At(0.5, 0, 0))
	img := stage.Render(t, scene)
	if plain, red := img.NRGBAAt(16, 32), img.NRGBAAt(48, 32); plain.A < 5 || plain.A > 20 || red.R < 250 || red.G > 70 || red.A < 250 || img.NRGBAAt(32, 32) != (color.NRGBA{}) {
		t.Errorf("the plain pane is %v, and the red one %v", plain, red)
	}
}

func TestALampGlowsThroughFrostedGlassUnlessItIsShaded(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Shadows(fg.ShadowOptions{}, fg.Forward())))
	frosted := clearGlass(asset.White())
	frosted.Roughness = 0.6
	scene.Spawn(pane(2, frosted))
	scene.Spawn(components.PointLight{Candela: 2, Shadows: true}, components.At(0, 0, -2))
	if img := stage.Render(t, scene); stage.Light(img, 32, 32).G < 0.2 || stage.Light(img, 4, 4).G > stage.Light(img, 32, 32).G/2 {
		t.Errorf("its middle is %v, and its corner %v", img.NRGBAAt(32, 32), img.NRGBAAt(4, 4))
	}
	scene.Spawn(stage.Card(3, stage.Unlit(stage.Black)), components.At(0, 0, -1))
	stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Black)
}

func TestGlassCastsAShadowWhereItStopsOrBendsMostLight(t *testing.T) {
	halves := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	halves.Pix = []uint8{0, 0, 0, 255, 255, 255, 255, 255}
	f, material := stage.FloorFromAbove(8), asset.NewMaterial(asset.MaterialOptions{})
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, 0}, Lux: math.Pi / math.Sqrt2, Shadows: true})
	f.Spawn(components.Drawable{Mesh: asset.Plane(2, 2), Material: material}, components.At(-3, 3, 0))
	e := stage.NewEngine(t, f.Scene, diorama.Options{})
	lit := stage.Grey(0.5)
	for _, c := range []struct {
		glass       asset.Transmission
		left, right asset.Color
	}{
		{asset.Transmission{Strength: 1}, lit, lit},
		{asset.Transmission{Strength: 0.1}, stage.Black, stage.Black},
		{asset.Transmission{Strength: 0.9}, lit, lit},
		{asset.Transmission{Strength: 1, Thickness: 1}, stage.Black, stage.Black},
		{asset.Transmission{Strength: 1, Map: asset.Map{Texture: asset.NewTexture(halves)}}, stage.Black, lit},
	} {
		material.SetOptions(asset.MaterialOptions{Transmission: &c.glass})
		img := stage.Image(t, e)
		stage.ExpectPixel(t, img, 28, 32, c.left)
		stage.ExpectPixel(t, img, 36, 32, c.right)
	}
}

func TestASolidShowsNothingThatIsInFrontOfIt(t *testing.T) {
	for name, graph := range graphs {
		scene := behindGlass(t, asset.White(), asset.White())
		stage.SetGraph(t, scene, graph)
		scene.Spawn(pane(2, asset.MaterialOptions{Transmission: &asset.Transmission{Strength: 1, Thickness: 1}}), stage.Turned(components.At(0, 0, 0), 0, 0.7, 0))
		scene.Spawn(stage.Card(0.125, stage.Unlit(stage.Red)), components.At(0, 0, 2))
		img := stage.Render(t, scene)
		for x := 12; x < 52; x++ {
			if c := stage.Light(img, x, 32); (x < 29 || x > 34) && c.G < 0.8*c.R {
				t.Errorf("%s: at %d there is %v", name, x, c)
			}
		}
	}
}

func TestAnExtensionCanDrawGlass(t *testing.T) {
	scene := behindGlass(t, asset.White(), stage.Grey(0.5))
	anchor := scene.Spawn(components.At(0, 0, 0), components.Drawable{Material: asset.NewMaterial(clearGlass(asset.RGB(1, 0.5, 0.25)))})
	stage.AddBackendSystem(scene, func(f extension.Frame) error {
		mesh := testkit.Must(f.NewMesh(stage.Pane(1)))
		for _, view := range f.Views(anchor) {
			f.Draw(extension.Draw{View: view, Mesh: mesh, Instances: 1})
		}
		f.Release(mesh)
		return nil
	})
	img := stage.Render(t, scene)
	stage.ExpectNear(t, img, 24, 32, asset.RGB(headOn, headOn/2, headOn/4), 2)
	stage.ExpectNear(t, img, 40, 32, asset.RGB(headOn/2, headOn/4, headOn/8), 2)
}

func TestGlassIsSeamless(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 1, 5}, mgl64.Vec3{}))
	for i := range 100 {
		scene.Spawn(stage.Card(0.5, stage.Unlit(asset.RGB(float32(i%3)/2, float32(i%4)/3, float32(i%7)/6))), components.At(float64(i%10)*0.8-3.6, float64(i/10)*0.6-3.5, -2))
	}
	for i, roughness := range []float32{0, 0.3, 0.8} {
		scene.Spawn(stage.Made(asset.Sphere(0.9, 48), asset.MaterialOptions{Roughness: roughness, Transmission: &asset.Transmission{Strength: 1, Thickness: 1.8, Dispersion: 1}}),
			components.At(1.3*float64(i-1), 0, -0.3*float64(i)))
	}
	stage.ExpectSeamless(t, scene, 800, 450, 0.002)
}
