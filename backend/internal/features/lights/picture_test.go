package lights_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestLampsFallOffAsGLTFSays(t *testing.T) {
	place := components.LookAt(mgl64.Vec3{-1, 1.5, 0.5}, mgl64.Vec3{})
	for name, lamp := range map[string]components.SpotLight{
		"point": {Candela: 6}, "point with a range": {Candela: 6, Range: 3},
		"spot": {Candela: 8, Inner: 0.3, Outer: 0.6}, "wide spot": {Candela: 8, Outer: math.Pi / 2, Range: 4},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.FloorFromAbove(6)
			f.AddLamp(lamp, place)
			f.ExpectLux(t, stage.Render(t, f.Scene), func(at mgl64.Vec3) float64 { return stage.LampLux(lamp, place, at) })
		})
	}
}

func TestClustersLoseNoLamp(t *testing.T) {
	for name, f := range map[string]stage.Floor{
		"from above": stage.FloorFromAbove(40),
		"among them": stage.NewFloor(components.Camera{FOV: 1.4}, components.LookAt(mgl64.Vec3{3, 0.8, 5}, mgl64.Vec3{-2, 0, 0})),
		"from afar":  stage.NewFloor(components.Camera{FOV: 0.2}, components.LookAt(mgl64.Vec3{60, 70, 90}, mgl64.Vec3{})),
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(4, 1))
			near := func() float64 { return 40*random.Float64() - 20 }
			lamps, places := make([]components.SpotLight, 300), make([]components.Transform, 300)
			for i := range lamps {
				lamps[i] = components.SpotLight{Candela: 1.5, Range: 0.5 + 4*random.Float64(), Outer: float64(i%2) * (0.2 + random.Float64())}
				places[i] = components.LookAt(mgl64.Vec3{near(), 0.3 + random.Float64(), near()}, mgl64.Vec3{near(), -30, near()})
				f.AddLamp(lamps[i], places[i])
			}
			stage.SetGraph(t, f.Scene, fg.Forward())
			f.ExpectLux(t, stage.Image(t, stage.NewEngine(t, f.Scene, diorama.Options{Width: 128, Height: 128})), func(at mgl64.Vec3) (lux float64) {
				for i := range lamps {
					lux += stage.LampLux(lamps[i], places[i], at)
				}
				return lux
			})
		})
	}
}

func TestALightOfAnImpossibleSizeIsAProblem(t *testing.T) {
	for _, size := range []float64{-0.1, math.NaN(), math.Inf(1)} {
		for want, light := range map[string]any{
			"an Angle from 0 to 1": components.DirectionalLight{Angle: size}, "a finite Radius": components.PointLight{Radius: size}, "Radius of 0 or more": components.SpotLight{Radius: size},
		} {
			f := stage.FloorFromAbove(2)
			f.Spawn(light, components.At(0, 1, 0))
			_, err := stage.NewEngine(t, f.Scene, diorama.Options{}).Image(t.Context())
			testkit.ExpectError(t, err, want)
		}
	}
}

func TestALampThatCannotShineIsAProblem(t *testing.T) {
	for want, lamp := range map[string]components.SpotLight{
		"Inner ≤ Outer": {Inner: 1, Outer: 0.5}, "negative Range": {Range: -1}, "not finite": {Candela: float32(math.NaN())},
	} {
		f := stage.FloorFromAbove(2)
		f.Spawn(lamp, components.At(0, 1, 0))
		_, err := stage.NewEngine(t, f.Scene, diorama.Options{}).Image(t.Context())
		testkit.ExpectError(t, err, want)
	}
}

// BenchmarkLamps reports the time of a frame with 1,000 lamps over that of one with
// 10. In both, each point of a floor that fills the picture is in reach of about three.
func BenchmarkLamps(b *testing.B) {
	var engines [2]*diorama.Engine
	for i, count := range [...]int{10, 1000} {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{FOV: 2 * math.Atan(0.5)}, components.LookAt(mgl64.Vec3{0, 9, 1e-3}, mgl64.Vec3{}))
		scene.Spawn(components.Drawable{Mesh: asset.Plane(20, 20), Material: asset.NewMaterial(asset.MaterialOptions{Roughness: 0.5})})
		reach := math.Sqrt(3 * 16 * 9 / float64(count) / math.Pi)
		for n := range count {
			_, z := math.Modf(float64(n) * math.Phi)
			scene.Spawn(components.PointLight{Range: reach, Candela: float32(reach * reach / 10)}, components.At(16*(float64(n)+0.5)/float64(count)-8, reach/4, 9*z-4.5))
		}
		err := scene.SetFrameGraph(fg.Forward())
		if err == nil {
			engines[i], err = diorama.NewEngine(scene, &diorama.Options{Device: stage.Device(b), Width: 1280, Height: 720})
		}
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = engines[i].Close() })
	}
	var spent [2]time.Duration
	frames := func() {
		for i, e := range engines {
			start := time.Now()
			if err := errors.Join(e.Step(b.Context(), time.Second/60), e.Flush(b.Context())); err != nil {
				b.Fatal(err)
			}
			spent[i] += time.Since(start)
		}
	}
	frames()
	for spent = [2]time.Duration{}; b.Loop(); {
		frames()
	}
	b.ReportMetric(spent[0].Seconds()*1e3/float64(b.N), "ms/10")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "1000÷10")
}

func TestLambertFollowsTheCosineUnderAnyScale(t *testing.T) {
	toSun := mgl64.Vec3{2, 3, 6}.Mul(1.0 / 7)
	for _, scale := range []mgl64.Vec3{{1, 1, 1}, {1, 0.5, 3}, {-1, 0.6, 1}, {-1, -1, -2}} {
		scene, _ := stage.New(t)
		scene.Spawn(components.DirectionalLight{Direction: toSun.Mul(-1), Lux: math.Pi / 2})
		scene.Spawn(components.AmbientLight{Sky: stage.Grey(0.2), Ground: stage.Grey(0.1)})
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 256), Material: stage.Lambert()}, components.Transform{Scale: scale})
		img := stage.Render(t, scene)
		for _, pixel := range []image.Point{{32, 32}, {44, 26}, {20, 36}} {
			x, y := (float64(pixel.X)+0.5)/32-1, 1-(float64(pixel.Y)+0.5)/32
			a, b, c := scale.Elem()
			z := math.Abs(c) * math.Sqrt(1-x*x/(a*a)-y*y/(b*b))
			normal := mgl64.Vec3{x / (a * a), y / (b * b), z / (c * c)}.Normalize()
			stage.ExpectPixel(t, img, pixel.X, pixel.Y, stage.Grey(0.15+0.05*normal.Y()+0.5*max(0, normal.Dot(toSun))))
		}
	}
}

func TestASceneWithoutLightsIsLitAndAHiddenLightIsOff(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, nil))
	if got := stage.Render(t, scene).NRGBAAt(32, 32); got.R < 128 {
		t.Errorf("with no light and no material, the card is %v", got)
	}
	scene.SpawnChild(scene.Spawn(components.Hidden{}), components.DirectionalLight{})
	stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Black)
}

func TestAModelsInstancesShareItsSun(t *testing.T) {
	down := mgl64.Vec3{0, -1, 0}
	m := &model.Model{Roots: []*model.Node{
		{DirectionalLight: &components.DirectionalLight{Direction: down, Lux: math.Pi / 4}},
		{DirectionalLight: &components.DirectionalLight{Direction: down, Lux: math.Pi / 4}},
	}}
	f := stage.FloorFromAbove(4)
	var roots []ecs.Entity
	for i := range 100 {
		roots = append(roots, f.Instantiate(m, components.At(float64(i), 0, 0)))
	}
	stage.ExpectPixel(t, stage.Render(t, f.Scene), 32, 32, stage.Grey(0.5))
	f.Destroy(roots[0])
	f.SetHidden(roots[1], true)
	stage.ExpectPixel(t, stage.Render(t, f.Scene), 32, 32, stage.Grey(0.5))
}

func TestAnyNumberOfSunsAddUp(t *testing.T) {
	f, lux := stage.FloorFromAbove(4), 0.0
	f.Spawn(components.PointLight{Range: 1}, components.At(-1.5, 0.5, -1.5))
	for i := range 11 {
		direction := mgl64.Vec3{float64(i) / 4, -1, 0}
		f.Spawn(components.DirectionalLight{Direction: direction, Lux: 0.3})
		lux -= 0.3 * direction.Normalize().Y()
	}
	img := stage.Render(t, f.Scene)
	stage.ExpectPixel(t, img, 32, 32, stage.Grey(lux/math.Pi))
	stage.ExpectPixel(t, img, 8, 8, asset.White())
}

func TestALampLightsASceneOfMicrometres(t *testing.T) {
	const scale = 1e-6
	scene := frontend.NewScene()
	stage.SetGraph(t, scene, stage.Unmapped())
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{3, 4, 6}.Mul(scale), mgl64.Vec3{}))
	scene.Spawn(components.Drawable{Mesh: asset.Plane(40, 40), Material: stage.Lambert()}, components.Transform{}.Scaled(scale, scale, scale))
	scene.Spawn(components.PointLight{Candela: 2 * math.Pi * scale * scale}, components.At(0, 2*scale, 0).Scaled(scale, scale, scale))
	img := stage.Render(t, scene)
	if want, _, _, _ := stage.Grey(0.5).SRGB(); math.Abs(float64(img.NRGBAAt(32, 32).R)-float64(want)) > 3 {
		t.Errorf("under the lamp it shows %v, want %d", img.NRGBAAt(32, 32), want)
	}
}

func TestOnlyTheLampsThatChangedAreUploaded(t *testing.T) {
	build := func() (*frontend.Scene, []ecs.Entity) {
		scene, _ := stage.New(t)
		scene.Spawn(stage.Card(2, stage.Lambert()))
		var lamps []ecs.Entity
		for i := range 900 {
			lamps = append(lamps, scene.Spawn(components.PointLight{Candela: 0.002, Range: 0.3}, components.At(float64(i%30)/15-1, float64(i/30)/15-1, 0.2)))
		}
		return scene, lamps
	}
	scene, lamps := build()
	engine := stage.NewEngine(t, scene, diorama.Options{})
	last := stage.Image(t, engine)
	all := engine.Stats().UploadedBytes
	if stage.Image(t, engine); engine.Stats().UploadedBytes > stage.FrameOverhead || all < 10*stage.FrameOverhead {
		t.Errorf("the first frame uploads %d bytes, and a still one %d", all, engine.Stats().UploadedBytes)
	}
	brighten := func(s *frontend.Scene, lamps []ecs.Entity) {
		ecs.Mut[components.PointLight](s.World(), lamps[100]).Candela = 0.1
		ecs.Mut[components.PointLight](s.World(), lamps[800]).Candela = 0.1
	}
	changes := []func(*frontend.Scene, []ecs.Entity){
		brighten,
		func(s *frontend.Scene, lamps []ecs.Entity) {
			ecs.Set(s.World(), lamps[100], components.At(0.5, 0, 0.2))
		},
		func(s *frontend.Scene, lamps []ecs.Entity) { s.Destroy(lamps[800]) },
		func(s *frontend.Scene, _ []ecs.Entity) {
			s.Spawn(components.PointLight{Candela: 0.1, Range: 9}, components.At(0, 0, 1))
		},
	}
	fresh, freshLamps := build()
	for i, change := range changes {
		change(scene, lamps)
		change(fresh, freshLamps)
		img := stage.Image(t, engine)
		if uploaded := engine.Stats().UploadedBytes; i == 0 && uploaded > stage.FrameOverhead {
			t.Errorf("brightening two lamps uploads %d bytes", uploaded)
		}
		if !slices.Equal(img.Pix, stage.Render(t, fresh).Pix) || slices.Equal(img.Pix, last.Pix) {
			t.Errorf("after change %d, the picture is not that of a new engine, or is the same as before", i)
		}
		last = img
	}
}
