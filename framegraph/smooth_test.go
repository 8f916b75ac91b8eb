package framegraph_test

import (
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

// slope is that of the edge of tilted, which is white below it.
const slope = 0.15

func tilted(t *testing.T, graph fg.Node) (*frontend.Scene, *diorama.Engine) {
	scene, _ := stage.New(t)
	turn := scene.Spawn(stage.Turned(components.At(0, 0, 0), 0, 0, math.Atan(slope)))
	scene.SpawnChild(turn, stage.Card(4, stage.Unlit(asset.White())), components.At(0, -2, 0))
	stage.SetGraph(t, scene, graph)
	return scene, stage.NewEngine(t, scene, diorama.Options{})
}

// edgeError returns the mean error along the edge, in pixels, against the share of each pixel that is under it.
func edgeError(img *image.NRGBA, linear bool) (mean float64) {
	const half, margin = stage.Side / 2, 8
	for x := margin; x < stage.Side-margin; x++ {
		for y := range stage.Side {
			got := float64(asset.SRGB(img.NRGBAAt(x, y).R, 0, 0).R)
			if linear {
				got = float64(img.NRGBAAt(x, y).R) / 255
			}
			mean += math.Abs(got-min(max(float64(y+1-half)+slope*(float64(x-half)+0.5), 0), 1)) / (stage.Side - 2*margin)
		}
	}
	return mean
}

func TestSmoothEdgesComesNearTheTrueCoverage(t *testing.T) {
	draws := fg.Clear(stage.Black, fg.Forward())
	_, e := tilted(t, draws)
	jagged, smooth := edgeError(stage.Image(t, e), false), fg.SmoothEdges(draws)
	into := func(o fg.TargetOptions) fg.Node {
		o.Name = "own"
		return fg.Group(fg.Target(o, smooth), fg.Blit(asset.Attachment{Target: "own"}, fg.Rect{}))
	}
	for name, graph := range map[string]fg.Node{
		"the picture": smooth, "linear": fg.Linear(smooth), "twice": fg.SmoothEdges(smooth), "a target": into(fg.TargetOptions{}),
		"inside HDR": fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, smooth), "outside HDR": fg.SmoothEdges(fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, draws)),
	} {
		_, e := tilted(t, graph)
		if got := edgeError(stage.Image(t, e), name == "linear"); got > jagged/2.5 {
			t.Errorf("%s: the error is %.3f pixels, and %.3f without it", name, got, jagged)
		}
	}
}

func TestSmoothEdgesLeavesSquareCornersAndWhatComesAfterItAlone(t *testing.T) {
	scene, _ := stage.New(t)
	red, green := asset.RGB(1, 0, 0), asset.RGB(0, 1, 0)
	scene.Spawn(stage.Card(1, stage.Unlit(red)))
	scene.Spawn(stage.Card(1.5, stage.Unlit(green)), stage.Turned(components.At(0, 0, -1), 0, 0, 0.3), components.Layers(2))
	first, second := fg.Layers(fg.LayerFilter{None: 2}, fg.Clear(stage.Black, fg.Forward())), fg.Layers(fg.LayerFilter{Any: 2}, fg.Forward())
	stage.SetGraph(t, scene, fg.Group(first, second))
	want := stage.Render(t, scene)
	stage.SetGraph(t, scene, fg.Group(fg.SmoothEdges(first), second))
	got := stage.Render(t, scene)
	stage.ExpectExtent(t, got, red, image.Rect(stage.Side/4, stage.Side/4, stage.Side*3/4, stage.Side*3/4))
	if d := dioramatest.Compare(got, want, 0); d.Share > 0 {
		t.Errorf("%.2f%% of the pixels differ", 100*d.Share)
	}
}

func TestSmoothEdgesIsSeamlessInCropsAndStaysInItsViewport(t *testing.T) {
	scene, e := tilted(t, fg.Default())
	want := stage.Image(t, e)
	for _, part := range []image.Rectangle{image.Rect(0, 0, 29, stage.Side), image.Rect(29, 31, 41, 50)} {
		if d := dioramatest.Compare(testkit.Must(e.Crop(t.Context(), part)), want.SubImage(part), 0); d.Share > 0 {
			t.Errorf("in %v, %.2f%% of the pixels differ", part, 100*d.Share)
		}
	}
	blue := asset.RGB(0, 0, 1)
	stage.SetGraph(t, scene, fg.Clear(blue, fg.Viewport(stage.LeftHalf, fg.Default())))
	got := stage.Image(t, e)
	stage.ExpectExtent(t, got, blue, image.Rect(stage.Side/2, 0, stage.Side, stage.Side))
	stage.ExpectPixel(t, got, stage.Side/2-1, stage.Side-1, asset.White())
}

func TestWhereThereIsNoFilter(t *testing.T) {
	own := func(o fg.TargetOptions, child fg.Node) fg.Node {
		o.Name = "own"
		return fg.Target(o, child)
	}
	smooth := fg.SmoothEdges(fg.Opaque())
	for name, graph := range map[string]fg.Node{
		"four samples": fg.Group(smooth, fg.Antialias(fg.Blended())), "four in HDR": fg.HDR(fg.HDROptions{}, fg.Antialias(smooth)),
		"four in a target": own(fg.TargetOptions{Antialias: true}, smooth), "floats": own(fg.TargetOptions{Colors: []fg.Format{fg.Float32}}, smooth),
		"depth": own(fg.TargetOptions{DepthOnly: true}, smooth), "the default graph in a target": own(fg.TargetOptions{}, fg.Default()), "no drawing": fg.NoDraw(smooth),
	} {
		for _, step := range resolve(t, graph) {
			if step.Action == plan.CopyColor {
				t.Errorf("%s: %s smooths", name, step.Path)
			}
		}
	}
}
