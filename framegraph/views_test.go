package framegraph_test

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestViewportsHaveTheirOwnClearsCamerasAndLayers(t *testing.T) {
	scene, front := stage.New(t)
	shifted := scene.Spawn(components.Camera{Orthographic: true, Height: 2}, components.At(0.5, 0, 10))
	const secret components.Layers = 2
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	scene.SpawnChild(scene.Spawn(secret), stage.Card(0.5, stage.Unlit(stage.Green)), components.At(0, 0, -1))
	grey := asset.SRGB(90, 90, 90)
	stage.SetGraph(t, scene, fg.Clear(stage.Black,
		fg.Viewport(fg.Rect{Width: 0.5, Height: 0.5}, fg.Camera(front, fg.Forward())),
		fg.Viewport(fg.Rect{Y: 0.5, Width: 1, Height: 0.5}, fg.Clear(stage.Blue,
			fg.Viewport(fg.Rect{X: 0.5, Width: 0.5, Height: 1}, fg.Clear(grey,
				fg.Camera(shifted, fg.Layers(fg.LayerFilter{Any: secret}, fg.Forward()))))))))
	img := stage.Render(t, scene)
	stage.ExpectExtent(t, img, stage.Black, image.Rect(0, 0, 64, 32))
	stage.ExpectExtent(t, img, stage.Red, image.Rect(8, 8, 24, 24))
	stage.ExpectExtent(t, img, stage.Blue, image.Rect(0, 32, 32, 64))
	stage.ExpectExtent(t, img, grey, image.Rect(32, 32, 64, 64))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(36, 44, 44, 52))
}

func TestClearDepthDrawsOverWhatIsNearer(t *testing.T) {
	for _, viewport := range []fg.Rect{{Width: 1, Height: 1}, {X: 0.25, Width: 0.5, Height: 1}} {
		scene, _ := stage.New(t)
		scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
		scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Green)), components.At(0, 0, -1), components.Layers(2))
		stage.SetGraph(t, scene, fg.Group(fg.Forward(), fg.Viewport(viewport, fg.ClearDepth(fg.Layers(fg.LayerFilter{Any: 2}, fg.Forward())))))
		img := stage.Render(t, scene)
		stage.ExpectExtent(t, img, stage.Green, image.Rect(24, 24, 40, 40))
		stage.ExpectPixel(t, img, 32, 2, stage.Red)
	}
}

func TestAntialiasingGivesAnEdgeItsCoverage(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Green)), components.At(1+1.0/stage.Side, 0, 0))
	stage.SetGraph(t, scene, fg.Antialias(fg.Forward()))
	img := stage.Render(t, scene)
	stage.ExpectPixel(t, img, 31, 10, asset.Color{})
	stage.ExpectPixel(t, img, 32, 10, stage.Green.WithAlpha(0.5))
	stage.ExpectPixel(t, img, 33, 10, stage.Green)
}

func TestCaptureSeesItsViewportAsItsChildrenLeftIt(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	corner := fg.Viewport(fg.Rect{X: 0.5, Width: 0.5, Height: 0.5}, fg.Capture("corner", fg.Clear(stage.Blue, fg.Forward())))
	stage.SetGraph(t, scene, fg.Antialias(corner, fg.Clear(stage.Green)))
	e := stage.NewEngine(t, scene, diorama.Options{})

	answers := 0
	scene.Capture("corner", func(img *image.NRGBA, err error) {
		answers++
		stage.ExpectExtent(t, stage.Keep(t, img, err), stage.Blue, image.Rect(0, 0, 32, 32))
		stage.ExpectExtent(t, img, stage.Red, image.Rect(8, 8, 24, 24))
	})
	scene.Capture("Corner", func(_ *image.NRGBA, err error) {
		answers++
		testkit.ExpectError(t, err, `no Capture node called "Corner"`)
	})
	stage.ExpectExtent(t, stage.Image(t, e), stage.Green, image.Rect(0, 0, stage.Side, stage.Side))
	scene.Capture("corner", func(_ *image.NRGBA, err error) { answers++; testkit.ExpectError(t, err, "stopped") })
	if err := e.Close(); err != nil || answers != 3 {
		t.Errorf("%d answers, and Close said %v", answers, err)
	}
}

func TestALinearPictureHoldsTheValuesThemselves(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, stage.Unlit(asset.RGB(0.2, 0.4, 0.6))))
	stage.SetGraph(t, scene, fg.Linear(fg.Clear(asset.RGB(0.8, 0.4, 0).WithAlpha(0.5), fg.Forward())))
	img := stage.Render(t, scene)
	stage.ExpectPixel(t, img, 32, 32, asset.SRGB(51, 102, 153))
	stage.ExpectPixel(t, img, 0, 0, asset.SRGB(204, 102, 0).WithAlpha(0.5))
}

func TestAWindowWithNoSurfaceCanBeCapturedAndPicked(t *testing.T) {
	scene, _ := stage.New(t)
	box := scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	stage.SetGraph(t, scene, fg.Group(fg.Clear(stage.Black), fg.Window(fg.WindowOptions{Name: "side", Width: 32, Height: 16}, fg.Capture("shot", fg.Clear(stage.Blue, fg.Forward())))))
	var shot *image.NRGBA
	scene.Capture("shot", func(img *image.NRGBA, err error) { shot = stage.Keep(t, img, err) })
	stage.ExpectPixel(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), 32, 32, stage.Black)
	stage.ExpectExtent(t, shot, stage.Red, image.Rect(12, 4, 20, 12))
	hit, _ := scene.PickIn("side", 16, 8)
	if _, inMain := scene.Pick(32, 32); hit.Entity != box || inMain {
		t.Errorf("picked %v in the side window, and %v in the main one", hit.Entity, inMain)
	}
}
