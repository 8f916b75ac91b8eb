package framegraph_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestBlitStretchesPartOfATargetThatFollowsThePicturesSize(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	small := fg.Target(fg.TargetOptions{Name: "small", Scale: 0.25}, fg.Capture("small", fg.Clear(stage.Blue, fg.Forward())))
	stage.SetGraph(t, scene, fg.Group(small, fg.Blit(asset.Attachment{Target: "small", Nearest: true}, fg.Rect{X: 0.5, Width: 0.5, Height: 0.5})))
	e := stage.NewEngine(t, scene, diorama.Options{})
	for _, size := range []int{64, 128} {
		if err := e.Resize(size, size); err != nil {
			t.Fatal(err)
		}
		var captured *image.NRGBA
		scene.Capture("small", func(img *image.NRGBA, err error) { captured = stage.Keep(t, img, err) })
		stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rect(0, size/2, size/2, size))
		stage.ExpectExtent(t, captured, stage.Blue, image.Rect(0, 0, size/4, size/4))
	}
}

func TestLayersFloatsAndDepthCanBeRead(t *testing.T) {
	scene, camera := stage.New(t)
	ecs.Mut[components.Camera](scene.World(), camera).Far = 40
	scene.Spawn(stage.Card(2, nil))
	layers := fg.TargetOptions{Name: "layers", Colors: []fg.Format{fg.Float32}, Layers: 3, Width: 4, Height: 4, NoDepth: true}
	show := stage.Custom(stage.FragmentShader(`
		var layers: texture_2d_array<f32>;
		var depth: texture_depth_2d;
		var compare: sampler_comparison;`,
		`vec4f(textureLoad(layers, vec2i(), 2, 0).r / 1000 + textureLoad(layers, vec2i(), 1, 0).r,
			textureLoad(depth, vec2i(9), 0), textureSampleCompare(depth, compare, vec2f(0.5), 0.8), 1)`),
		asset.Params{"layers": asset.Attachment{Target: "layers"}, "depth": asset.Attachment{Target: "depth", Depth: true}})
	for _, state := range []asset.State{{}, {Stencil: asset.Stencil{OnPass: asset.StencilIncrement}}} {
		stage.SetGraph(t, scene, fg.Group(
			fg.Target(layers, fg.Layer(2, fg.Fullscreen(stage.Custom(stage.FragmentShader("", "vec4f(500)"), nil)))),
			fg.Target(fg.TargetOptions{Name: "depth", DepthOnly: true}, fg.State(state, fg.Opaque())),
			fg.Fullscreen(show)))
		stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, asset.RGB(0.5, 0.75, 1))
	}
}

func TestAChainOfTargetsSharesTwoSetsOfImages(t *testing.T) {
	bytesFor := func(length int) int {
		scene, _ := stage.New(t)
		steps := []fg.Node{fg.Target(fg.TargetOptions{Name: "0"}, fg.Clear(stage.Green))}
		for i := range length {
			// Each covers less, so that what a pooled image held before would show.
			copied := fg.Viewport(fg.Rect{Width: 1 - float64(i)/16, Height: 1}, fg.Blit(asset.Attachment{Target: fmt.Sprint(i), Nearest: true}, fg.Rect{}))
			steps = append(steps, fg.Target(fg.TargetOptions{Name: fmt.Sprint(i + 1)}, copied))
		}
		stage.SetGraph(t, scene, fg.Group(append(steps, fg.Blit(asset.Attachment{Target: fmt.Sprint(length)}, fg.Rect{}))...))
		e := stage.NewEngine(t, scene, diorama.Options{})
		img := stage.Image(t, e)
		stage.ExpectPixel(t, img, 2, 2, stage.Green)
		stage.ExpectPixel(t, img, 62, 2, asset.Color{})
		return e.Stats().TargetBytes
	}
	if short, long := bytesFor(2), bytesFor(8); short != 2*stage.Side*stage.Side*8 || long != short {
		t.Errorf("a chain of 2 takes %d bytes and one of 8 takes %d", short, long)
	}
}

func TestAMaterialCannotReadTheTargetThatItIsDrawnInto(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Custom(stage.FragmentShader("var glass: texture_2d<f32>;", "textureLoad(glass, vec2i(), 0)"), asset.Params{"glass": asset.Attachment{Target: "inner"}})))
	inner := fg.Target(fg.TargetOptions{Name: "inner"}, fg.Opaque())
	for want, graph := range map[string]fg.Node{
		`glass, in Group/Target("inner")/Opaque: the target "inner" is being drawn into`: fg.Group(inner, fg.Opaque()),
		`glass, in Group/Opaque: the target "inner" has not been drawn into yet`:         fg.Group(fg.Opaque(), inner),
	} {
		stage.SetGraph(t, scene, graph)
		img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)})
		testkit.ExpectError(t, err, want)
		stage.ExpectPixel(t, img, 32, 32, stage.Magenta)
	}
}

func TestAComputeShaderThatFailsIsSkipped(t *testing.T) {
	scene, _ := stage.New(t)
	counter := asset.NewBuffer([]byte{7})
	count := stage.Custom("var<storage, read_write> n: u32;\n@compute @workgroup_size(1) fn compute_main() { n += one; }", asset.Params{"n": counter})
	stage.SetGraph(t, scene, fg.Group(fg.Switch("count", fg.Compute(count, 1, 1, 1)), fg.CaptureBuffer("n", counter)))
	e := stage.NewEngine(t, scene, diorama.Options{})
	read := func() (n byte, err error) {
		scene.CaptureBuffer("n", func(data []byte, _ error) { n = data[0] })
		_, err = e.Image(t.Context())
		return n, err
	}
	scene.SwitchOnce("count")
	_, err := read()
	testkit.ExpectError(t, err, "paint.wgsl:2:")

	shader := count.Options().Effect.Techniques[0].Passes[0].Shader
	shader.SetSource(shader.Source() + "const one = 1u;")
	for i, step := range []struct {
		act  func()
		want byte
	}{
		{func() {}, 7}, {func() { scene.SwitchOnce("count") }, 8}, {func() {}, 8}, {func() { scene.Switch("count", true) }, 9}, {func() {}, 10},
		{func() { scene.Switch("count", false) }, 10}, {func() { counter.SetBytes([]byte{1}) }, 1},
	} {
		step.act()
		if n, err := read(); n != step.want || err != nil {
			t.Errorf("step %d: the count is %d, want %d; %v", i, n, step.want, err)
		}
	}
}

func TestNearKeepsWhatIsWithinReachOfALivingEntity(t *testing.T) {
	scene, _ := stage.New(t)
	for x := range 4 {
		scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Red)), components.At(float64(x)/2-0.75, 0, 0))
	}
	lamp := scene.Spawn(components.At(0.5, 0, 0))
	stage.SetGraph(t, scene, fg.Near(lamp, 0.3, fg.Forward()))
	e := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rect(32, 24, 64, 40))
	scene.Destroy(lamp)
	stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rectangle{})
}

func TestAKeptTargetIsBakedOnceAndSharesItsMemoryWithNoOther(t *testing.T) {
	scene, _ := stage.New(t)
	box := scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	stage.SetGraph(t, scene, fg.Group(
		fg.Target(fg.TargetOptions{Name: "alike"}, fg.Clear(stage.Blue)),
		fg.Switch("bake", fg.Target(fg.TargetOptions{Name: "baked", Keep: true}, fg.Forward())),
		fg.Target(fg.TargetOptions{Name: "alike too"}, fg.Clear(stage.Blue)),
		fg.Blit(asset.Attachment{Target: "baked"}, fg.Rect{})))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, engine), 32, 32, asset.Color{})
	if said := fmt.Sprint(scene.Explain(box)); !strings.Contains(said, `the Switch "bake" is off`) {
		t.Errorf("the explanation is %s", said)
	}
	scene.SwitchOnce("bake")
	for range 3 {
		img := stage.Image(t, engine)
		stage.ExpectPixel(t, img, 32, 32, stage.Red)
		stage.ExpectPixel(t, img, 2, 2, asset.Color{})
		scene.SetHidden(box, true)
	}
}
