package tonemap_test

import (
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// neutralGrey is Khronos's PBR Neutral, for a grey above 0.08.
func neutralGrey(light float64) asset.Color {
	if light -= 0.04; light > 0.76 {
		light = 1 - 0.24*0.24/(light-0.52)
	}
	return stage.Grey(light)
}

// sunlit returns a scene with the default graph, and a white card that fills the middle of its picture.
func sunlit(t *testing.T, light float64) (*frontend.Scene, ecs.Entity) {
	scene, camera := stage.New(t)
	stage.SetGraph(t, scene, fg.Default())
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, 0, -1}, Lux: float32(light * math.Pi)})
	scene.Spawn(stage.Card(1, stage.Lambert()))
	return scene, camera
}

func TestTheDefaultGraphMapsLightOnce(t *testing.T) {
	floats := fg.TargetOptions{Name: "light", Colors: []fg.Format{fg.Float16}}
	for _, light := range []float64{0.3, 1, 2} {
		for _, c := range []struct {
			graph fg.Node
			want  asset.Color
		}{
			{fg.Default(), neutralGrey(light)}, {fg.Antialias(fg.Default()), neutralGrey(light)}, {fg.HDR(fg.HDROptions{}, fg.Default()), neutralGrey(light)},
			{fg.ToneMapping(fg.Neutral, fg.Forward()), neutralGrey(light)}, {stage.Unmapped(), stage.Grey(light)}, {fg.Forward(), stage.Grey(light)},
			{fg.Group(fg.Target(floats, fg.Default()), fg.Blit(asset.Attachment{Target: "light"}, fg.Rect{})), stage.Grey(light)},
		} {
			scene, _ := sunlit(t, light)
			stage.SetGraph(t, scene, c.graph)
			stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, c.want)
		}
	}
}

func TestUnlitClearAndFogColoursStayExact(t *testing.T) {
	scene, camera := sunlit(t, 1)
	ecs.Mut[components.Camera](scene.World(), camera).Exposure = 3
	scene.Spawn(stage.Card(0.4, stage.Unlit(asset.SRGB(255, 39, 188))), components.At(0.75, 0, 0))
	img := stage.Render(t, scene)
	stage.ExpectNear(t, img, 56, 32, asset.SRGB(255, 39, 188), 0)
	stage.ExpectNear(t, img, 2, 2, asset.SRGB(38, 42, 51), 0)
	scene.Spawn(components.Fog{Color: asset.SRGB(38, 42, 51), Distance: 0.1})
	stage.ExpectNear(t, stage.Render(t, scene), 32, 32, asset.SRGB(38, 42, 51), 0)
}

func TestWhatIsDrawnAfterTheDefaultGraphIsTestedAgainstIt(t *testing.T) {
	const later components.Layers = 2
	scene, _ := sunlit(t, 1)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)), components.At(0, 0, -1), later)
	stage.SetGraph(t, scene, fg.Group(fg.Layers(fg.LayerFilter{None: later}, fg.Default()), fg.Layers(fg.LayerFilter{Any: later}, fg.Forward())))
	img := stage.Render(t, scene)
	stage.ExpectPixel(t, img, 32, 32, neutralGrey(1))
	stage.ExpectPixel(t, img, 4, 4, stage.Red)
}

func TestARealSunAndSkyNeedOnlyAnExposure(t *testing.T) {
	const sun, sky = 100_000 / math.Pi, 8000
	for _, graph := range []fg.Node{fg.Default(), fg.HDR(fg.HDROptions{}, fg.Default())} {
		scene, camera := sunlit(t, sun)
		scene.Spawn(components.Environment{Panorama: asset.NewPanorama(8, func(mgl64.Vec3) asset.Color { return asset.White() }), Strength: sky})
		stage.SetGraph(t, scene, graph)
		e := stage.NewEngine(t, scene, diorama.Options{})
		for _, stops := range []float64{-16, -15.5, -14} {
			ecs.Mut[components.Camera](scene.World(), camera).Exposure = float32(stops)
			img := stage.Image(t, e)
			stage.ExpectPixel(t, img, 32, 32, neutralGrey((sun+sky)*math.Exp2(stops)))
			stage.ExpectPixel(t, img, 2, 2, neutralGrey(sky*math.Exp2(stops)))
		}
		ecs.Mut[components.Camera](scene.World(), camera).Exposure = float32(math.NaN())
		if _, err := e.Image(t.Context()); err == nil || !strings.Contains(err.Error(), "Exposure") {
			t.Errorf("with NaN: %v", err)
		}
	}
}
