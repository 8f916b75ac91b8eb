package framegraph_test

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestToneMapsFollowTheirCurvesAndLeaveTheBackgroundAlone(t *testing.T) {
	background := asset.SRGB(48, 64, 96)
	for name, c := range map[string]struct {
		options     fg.HDROptions
		light, want asset.Color
	}{
		"neutral takes off 4%": {fg.HDROptions{}, asset.RGB(0.54, 0.24, 0.14), asset.RGB(0.5, 0.2, 0.1)},
		"neutral in the dark":  {fg.HDROptions{}, stage.Grey(0.04), stage.Grey(0.01)},
		// The peak of 2.44 becomes 1 - 0.24²/1.92 = 0.97, and keeps 1/1.2205 of its colour.
		"neutral rolls off": {fg.HDROptions{}, asset.RGB(2.48, 1.26, 0.65), asset.RGB(0.97, 0.5726, 0.3739)},
		"ACES":              {fg.HDROptions{ToneMap: fg.ACES}, stage.Grey(1 / 0.6), stage.Grey(2.54 / 3.16)},
		"exposure":          {fg.HDROptions{ToneMap: fg.Clip, Exposure: -3}, asset.RGB(4, 16, 1), asset.RGB(0.5, 1, 0.125)},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(stage.Card(1, stage.Unlit(c.light)))
			stage.SetGraph(t, scene, fg.Clear(background, fg.Viewport(fg.Rect{X: 0.5, Width: 0.5, Height: 0.5}, fg.HDR(c.options, fg.Forward()))))
			img := stage.Render(t, scene)
			stage.ExpectPixel(t, img, 40, 8, c.want)
			stage.ExpectPixel(t, img, 55, 23, c.want)
			stage.ExpectPixel(t, img, 39, 8, background)
			stage.ExpectPixel(t, img, 56, 24, background)
		})
	}
}

func TestBloomSpreadsItsShareOfTheLightAndMakesNone(t *testing.T) {
	const size, lamp, bloom = 512, 8.0, 0.25
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2*16.0/size, stage.Unlit(stage.Grey(lamp))))
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Black)), components.At(0, 0, -1))
	stage.SetGraph(t, scene, fg.HDR(fg.HDROptions{ToneMap: fg.Clip, Exposure: -3, Bloom: bloom}, fg.Forward()))
	img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: size, Height: size}))
	total := 0.0
	for i := 0; i < len(img.Pix); i += 4 {
		total += float64(asset.SRGB(img.Pix[i], 0, 0).R)
	}
	if math.Abs(total/(16*16)-1) > 0.03 {
		t.Errorf("the picture holds the light of %.1f pixels, want 256", total)
	}
	for x := size/2 + 8; x < size/2+40; x++ {
		if here, next, opposite := img.NRGBAAt(x, 256), img.NRGBAAt(x+1, 256), img.NRGBAAt(size-1-x, 256); here.R == 0 || next.R > here.R || testkit.Distance(here, opposite) > 1 {
			t.Fatalf("the glow is %v at x = %d, %v beyond that and %v opposite", here, x, next, opposite)
		}
	}
}

func TestAntialiasReachesIntoHDRFromEitherSide(t *testing.T) {
	clip := fg.HDROptions{ToneMap: fg.Clip}
	for _, graph := range []fg.Node{fg.Antialias(fg.HDR(clip, fg.Forward())), fg.HDR(clip, fg.Antialias(fg.Forward()))} {
		scene, _ := stage.New(t)
		scene.Spawn(stage.Card(1+2.0/stage.Side, stage.Unlit(stage.Red)))
		stage.SetGraph(t, scene, fg.Clear(stage.Black, graph))
		stage.ExpectPixel(t, stage.Render(t, scene), 15, 32, asset.RGB(0.5, 0, 0))
	}
}

func TestBloomKeepsAFlatViewportFlatAndSpreadsNoNaN(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(9, stage.Unlit(stage.Grey(0.5))), components.At(0, 0, -1))
	scene.Spawn(stage.Card(0.01, asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("NaN",
		"@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return vec4f(vec3f(bitcast<f32>(0x7fc00000u + u32(view.time))), 1.0); }"))})))
	stage.SetGraph(t, scene, fg.Viewport(fg.Rect{X: 0.3, Width: 0.41, Height: 1}, fg.HDR(fg.HDROptions{ToneMap: fg.Clip, Bloom: 0.5}, fg.Forward())))
	img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: 500, Height: 500}))
	for _, at := range [][2]int{{150, 0}, {354, 499}, {252, 200}} {
		stage.ExpectPixel(t, img, at[0], at[1], stage.Grey(0.5))
	}
	if got := img.NRGBAAt(252, 250); got.R > 150 {
		t.Errorf("the NaN shows as %v", got)
	}
}

func TestWhatFollowsHDRLiesOverItAndIsPickedSo(t *testing.T) {
	const hud components.Layers = 2
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
	behind := scene.Spawn(stage.Card(1, stage.Unlit(stage.Green)), components.At(0, 0, -1), hud)
	stage.SetGraph(t, scene, fg.Group(fg.HDR(fg.HDROptions{}, fg.Forward()), fg.Layers(fg.LayerFilter{Any: hud}, fg.Forward())))
	stage.ExpectPixel(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), 32, 32, stage.Green)
	if hit, _ := scene.Pick(32, 32); hit.Entity != behind {
		t.Errorf("picked %v, want %v", hit.Entity, behind)
	}
}
