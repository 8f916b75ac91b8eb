package tiles_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

// withGain starts a terrain with a layer that hands down a parameter from the root, one that has nothing to do with it, and one that reads it.
func withGain(t *testing.T, o terrain.Options, engine diorama.Options) *rig {
	o.Producers = []terrain.Producer{
		{Name: "gain", Shader: asset.NewShader("gain", `var<uniform> gain: f32;
			fn produce(at: Texel) -> vec4f { return select(inherited(at), vec4f(gain), at.level == 0); }`)},
		{Name: "other", Shader: asset.NewShader("other", "fn produce(at: Texel) -> vec4f { return vec4f(); }")},
		{Name: "copy", Shader: asset.NewShader("copy", "fn produce(at: Texel) -> vec4f { return tile_gain(at); }")},
	}
	o.Surface = asset.NewShader("surface", "@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return vec4f(0.0, tile_copy(in).g, 0.0, 1.0); }")
	r := start(t, o, engine)
	r.land.ProducerMaterial("gain").SetParam("gain", asset.Float(0))
	return r
}

func TestAStillShowsANewParameterEverywhere(t *testing.T) {
	r, random := withGain(t, hills, diorama.Options{Width: 32, Height: 32}), rand.New(rand.NewPCG(1, 2))
	gain, at := float32(0), mgl64.Vec3{}
	for frame := range 30 {
		if at = at.Add(mgl64.Vec3{random.NormFloat64(), 0, random.NormFloat64()}.Mul(25)); frame%3 == 0 {
			gain = float32(random.IntN(6)) / 5
			r.land.ProducerMaterial("gain").SetParam("gain", asset.Float(gain))
		}
		r.stand(at, 60, mgl64.Vec3{0.1, -1, 0})
		picture := r.picture()
		for i := 0; i < 32*32 && !t.Failed(); i++ {
			stage.ExpectPixel(t, picture, i%32, i/32, asset.RGB(0, gain, 0))
		}
	}
}

func TestAWindowSpreadsANewParameterOverFrames(t *testing.T) {
	options := hills
	options.TilesPerFrame = 1
	r := withGain(t, options, diorama.Options{Width: 32, Height: 32})
	r.stand(mgl64.Vec3{}, 60, mgl64.Vec3{0.1, -1, 0})
	r.picture()
	// Heights, normals and colours come before the three, of which two are made again.
	const layers, perFrame = 6, 3
	sweep := r.land.Stats().Used/perFrame + 1
	r.spy.live = true
	run := func(frames int, gain func(frame int) float32) (picture *image.NRGBA) {
		for frame := range frames {
			r.land.ProducerMaterial("gain").SetParam("gain", asset.Float(gain(frame)))
			// One may be a new tile.
			if picture = r.picture(); len(r.spy.steps) > 2*layers {
				t.Fatalf("a frame took %d steps", len(r.spy.steps))
			}
		}
		return picture
	}
	// The finest tiles get their turn although the root is outdated in every frame.
	moving := run(2*sweep, func(frame int) float32 { return 0.5 + float32(frame)/1e6 })
	settled := run(2*sweep, func(int) float32 { return 1 })
	for i := 0; i < 32*32 && !t.Failed(); i++ {
		stage.ExpectPixel(t, moving, i%32, i/32, asset.RGB(0, 0.5, 0))
		stage.ExpectPixel(t, settled, i%32, i/32, asset.RGB(0, 1, 0))
	}
}

func TestOnlyTheLayersThatDependOnAParameterAreMadeAgain(t *testing.T) {
	r := withGain(t, hills, diorama.Options{NoGPU: true})
	r.stand(mgl64.Vec3{}, 20, mgl64.Vec3{1, -0.2, 0})
	r.step()
	fetched := len(r.fetched)
	r.land.ProducerMaterial("gain").SetParam("gain", asset.Float(1))
	if r.step(); len(r.spy.steps) != 2*r.land.Stats().Used || len(r.fetched) != fetched {
		t.Errorf("%d tiles took %d steps and %d requests", r.land.Stats().Used, len(r.spy.steps), len(r.fetched)-fetched)
	}
	if r.step(); len(r.spy.steps) != 0 {
		t.Errorf("the next frame took %d steps", len(r.spy.steps))
	}
}
