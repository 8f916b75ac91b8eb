package terrain_test

import (
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// painted shows red from a parameter of a root, which is inherited and then read by another layer;
// green from a texture; and blue from a third layer.
func painted(t *testing.T, green *asset.Texture) (*terrain.Terrain, *frontend.Scene, ecs.Entity) {
	plain := asset.NewShader("plain", `var<uniform> gain: f32;
		fn produce(at: Texel) -> vec4f { return select(inherited(at), vec4f(gain), at.level == 0); }`)
	land := build(t, terrain.Options{
		Elevation: bumps(),
		Producers: []terrain.Producer{
			{Name: "red", Shader: plain},
			{Name: "blue", Shader: plain},
			{Name: "both", Shader: asset.NewShader("both", `var green: texture_2d<f32>;
				fn produce(at: Texel) -> vec4f { return vec4f(tile_red(at).r, textureLoad(green, vec2i(), 0).g, 0.0, 0.0); }`)},
		},
		Surface: asset.NewShader("surface", `fn surface(in: Fragment) -> Surface {
			var s = terrain_surface(in);
			s.color = vec3f(tile_both(in).rg, tile_blue(in).b);
			return s;
		}`),
	})
	land.ProducerMaterial("red").SetParam("gain", asset.Float(0.2))
	land.ProducerMaterial("blue").SetParam("gain", asset.Float(0.4))
	land.ProducerMaterial("both").SetParam("green", asset.Values{Texture: green})
	scene := newScene(t)
	land.Spawn(scene)
	return land, scene, scene.Spawn(components.Camera{}, above(0))
}

func above(x float64) components.Transform {
	return components.LookAt(mgl64.Vec3{x, 400, 0}, mgl64.Vec3{x, 0, -10})
}

func flatImage(c color.NRGBA) image.Image {
	return &image.NRGBA{Pix: []byte{c.R, c.G, c.B, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
}

func expectAll(t *testing.T, img *image.NRGBA, want asset.Color) {
	t.Helper()
	for i := 0; i < img.Rect.Dx()*img.Rect.Dy() && !t.Failed(); i++ {
		stage.ExpectPixel(t, img, i%img.Rect.Dx(), i/img.Rect.Dx(), want)
	}
}

func TestAProducersParametersRemakeItsLayerAndThoseThatReadIt(t *testing.T) {
	green := asset.NewTexture(flatImage(color.NRGBA{}))
	land, scene, camera := painted(t, green)
	e := start(t, scene, 64, 64)
	expectAll(t, stage.Image(t, e), asset.RGB(0.2, 0, 0.4))
	ecs.Set(scene.World(), camera, above(3000))
	stage.Image(t, e)

	land.ProducerMaterial("red").SetParam("gain", asset.Float(0.6))
	expectAll(t, stage.Image(t, e), asset.RGB(0.6, 0, 0.4))
	green.SetImage(flatImage(color.NRGBA{G: 204}))
	expectAll(t, stage.Image(t, e), asset.RGB(0.6, 0.8, 0.4))
	before := land.Stats()
	land.ProducerMaterial("red").SetParam("gain", asset.Float(0.6))
	if stage.Image(t, e); land.Stats().Produced != before.Produced || before.Unused == 0 || before.Level < 3 {
		t.Errorf("the same value went from %+v to %+v", before, land.Stats())
	}
	// These tiles were in the cache, and out of sight.
	ecs.Set(scene.World(), camera, above(0))
	expectAll(t, stage.Image(t, e), asset.RGB(0.6, 0.8, 0.4))
}

func TestAReplayShowsEachFramesParametersAndField(t *testing.T) {
	land, scene, camera := painted(t, asset.NewTexture(flatImage(color.NRGBA{})))
	scene.AddSystem(func(tick frontend.Tick) {
		n := float32(tick.Frame)
		ecs.Set(scene.World(), camera, above(float64(150*n)))
		land.ProducerMaterial("red").SetParam("gain", asset.Float(n/10))
		testkit.OK(t, land.SetField(terrain.Field{Grid: geo.Grid{Width: 2, Height: 1}, Values: []float32{n / 10, 1}, Opacity: 0.5}))
	})
	path := filepath.Join(t.TempDir(), "run.rec")
	e := testkit.Must(diorama.NewEngine(scene, &diorama.Options{Width: 48, Height: 48, Device: stage.Device(t), Record: path}))
	var pictures []*image.NRGBA
	for picture, err := range e.Frames(t.Context(), 5, time.Second) {
		pictures = append(pictures, testkit.Must(picture, err))
	}
	testkit.OK(t, e.Close())
	r := testkit.Must(replay.Open(path, &replay.Options{Extensions: []extension.Extension{terrain.Extension()}}))
	defer func() { testkit.OK(t, r.Close()) }()
	for _, frame := range []int{5, 2, 3} {
		stage.ExpectSame(t, "the replay", testkit.Must(r.Image(t.Context(), frame, 0, 0)), pictures[frame-1], 0)
	}
}

func TestAProducersWrongParametersAreReported(t *testing.T) {
	land, scene, _ := painted(t, &asset.Texture{})
	e, m := start(t, scene, 16, 16), land.ProducerMaterial("red")
	for _, c := range []struct {
		phrase string
		spoil  func()
	}{
		{"gain has no value", func() { m.DeleteParam("gain") }},
		{`"gian", which no shader declares`, func() { m.SetParam("gain", asset.Float(1)); m.SetParam("gian", asset.Float(1)) }},
	} {
		c.spoil()
		if _, err := e.Image(t.Context()); err == nil || !strings.Contains(err.Error(), c.phrase) {
			t.Errorf("got %v, want an error with %q", err, c.phrase)
		}
	}
	m.DeleteParam("gian")
	expectAll(t, stage.Image(t, e), asset.RGB(1, 1, 0.4))
}
