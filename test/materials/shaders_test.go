package materials_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

func TestEveryTypeOfParameterReachesItsField(t *testing.T) {
	texel := image.NewGray(image.Rect(0, 0, 1, 1))
	texel.Pix[0] = 51
	texture := asset.Map{Texture: asset.NewTexture(texel)}
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Custom(stage.FragmentShader(`
		struct P { a: f32, b: vec3<f32>, c: i32, d: vec2f, e: mat4x4f, f: u32, g: vec4f, h: vec3f }
		var<uniform> p: P; /* var<uniform> /* not */ this: f32; */
		var<storage> list: array<u32>;
		var numbers: texture_2d<f32>;
		var colors: texture_2d<f32>;`,
		`vec4f(f32(p.a == 1 && p.b.z == 4 && p.c == -5 && p.d.y == 7 && p.e[3].x == 8 && p.f == 9 && p.g.w == 13 && p.h.y == 15 && list[1] == 16),
			textureLoad(numbers, vec2i(), 0).r, textureLoad(colors, vec2i(), 0).r, 1)`),
		asset.Params{
			"a": asset.Float(1), "b": asset.Vec3{2, 3, 4}, "c": asset.Int(-5), "d": asset.Vec2{6, 7}, "e": asset.Mat4(mgl32.Translate3D(8, 0, 0)),
			"f": asset.Int(9), "g": asset.Vec4{10, 11, 12, 13}, "h": asset.RGB(14, 15, 0), "list": asset.NewBuffer([]byte{4: 16}),
			"numbers": asset.Values(texture), "colors": texture,
		})))
	stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, asset.RGB(1, 0.2, asset.SRGB(51, 0, 0).R))
}

func TestParametersWinFromTheGraphDownToThePass(t *testing.T) {
	shader := asset.NewShader("levels", stage.FragmentShader("var<uniform> level: f32;", "vec4f(vec3f(level), 1)"))
	// The levels, highest first: the inner and the outer override, the material, the effect, the technique and the pass.
	for highest := range 6 {
		var levels [6]asset.Params
		for i := highest; i < len(levels); i++ {
			levels[i] = asset.Params{"level": asset.Float(i+1) / 8}
		}
		scene, _ := stage.New(t)
		scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Params: levels[2], Effect: asset.Effect{
			Params: levels[3], Techniques: []asset.Technique{{Params: levels[4], Passes: []asset.Pass{{Shader: shader, Params: levels[5]}}}},
		}})))
		inner, outer := asset.NewMaterial(asset.MaterialOptions{Params: levels[0]}), asset.NewMaterial(asset.MaterialOptions{Params: levels[1]})
		stage.SetGraph(t, scene, fg.Group(fg.Forward(), fg.Viewport(fg.Rect{Width: 0.5, Height: 1}, fg.Override(outer, fg.Override(inner, fg.Forward())))))
		e := stage.NewEngine(t, scene, diorama.Options{})
		img := stage.Image(t, e)
		stage.ExpectPixel(t, img, 10, 32, stage.Grey(float64(highest+1)/8))
		stage.ExpectPixel(t, img, 50, 32, stage.Grey(float64(max(highest, 2)+1)/8))
		inner.SetParam("level", asset.Float(1))
		stage.ExpectPixel(t, stage.Image(t, e), 10, 32, stage.Grey(1))
	}
}

func TestTechniquesAndPassesAreChosenByTheirKeys(t *testing.T) {
	adds := func(color string, keys ...string) asset.Pass {
		return asset.Pass{Keys: keys, Shader: asset.NewShader(color, stage.FragmentShader("", color)), State: asset.State{Blending: asset.BlendAdd}}
	}
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Effect: asset.Effect{Techniques: []asset.Technique{
		{Keys: []string{"day"}, Passes: []asset.Pass{adds("vec4f(1, 0, 0, 0)", "base"), adds("vec4f(0, 1, 0, 0)", "glow")}},
		{Keys: []string{"night", "day"}, Passes: []asset.Pass{adds("vec4f(0, 0, 1, 0)")}},
	}}})))
	for want, view := range map[asset.Color]fg.Node{
		asset.RGB(1, 1, 0): fg.Opaque(), stage.Green: fg.Pass("glow", fg.Opaque()), stage.Red: fg.Technique("day", fg.Pass("base", fg.Opaque())),
		stage.Blue: fg.Technique("night", fg.Technique("day", fg.Opaque())), stage.Black: fg.Technique("dusk", fg.Opaque()),
	} {
		stage.SetGraph(t, scene, fg.Clear(stage.Black, view))
		stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, want)
	}
}

func TestABadShaderDrawsMagentaSaysWhereAndCanBeMended(t *testing.T) {
	for want, source := range map[string]string{
		"paint.wgsl:3:12: no definition in scope for identifier: `tnit`": stage.FragmentShader("", "tnit"),
		"paint.wgsl:1:":                     "fn surface(in: Fragment) -> Surface { return in.color; }",
		"paint.wgsl:2: this \"(\" is never": "\nfn surface(",
		"paint.wgsl, where the engine's":    "fn surface() {}",
		"paint.wgsl must define a function": "fn surfase() {}",
		"paint.wgsl:1: speed has no value":  stage.FragmentShader("var<uniform> speed: f32;", "vec4f()"),
		"paint.wgsl:2: level is a vec2f, which takes an asset.Vec2, but the material gives it an asset.Float": stage.FragmentShader("\nvar<uniform> level: vec2f;", "vec4f()"),
		"paint.wgsl:1: leave out @group":      stage.FragmentShader("@group(1) @binding(0) var<uniform> level: f32;", "vec4f()"),
		"paint.wgsl:1: sky is a texture_cube": stage.FragmentShader("var sky: texture_cube<f32>;", "vec4f()"),
		"more than 11 uniforms":               stage.FragmentShader(strings.Repeat("var<uniform> level: f32;", 12), "vec4f()"),
		"paint.wgsl:1: name the sampler":      stage.FragmentShader("var smooth_one: sampler;", "vec4f()"),
		"paint.wgsl:3: a shader may nest":     stage.FragmentShader("", "vec4f(0"+strings.Repeat("+1", 50_000)+")"),
		"paint.wgsl: Error matching":          "@fragment fn fragment_main(@location(9) x: f32) -> @location(0) vec4f { return vec4f(x); }",
	} {
		scene, _ := stage.New(t)
		material := stage.Custom(source, asset.Params{"level": asset.Float(1)})
		scene.Spawn(stage.Card(1, material))
		scene.Spawn(stage.Card(2, stage.Unlit(stage.Blue)), components.At(0, 0, -1))
		e := stage.NewEngine(t, scene, diorama.Options{})
		for range 2 {
			img, err := e.Image(t.Context())
			if testkit.ExpectError(t, err, want); img == nil {
				t.FailNow()
			}
			stage.ExpectExtent(t, img, stage.Magenta, image.Rect(16, 16, 48, 48))
			stage.ExpectPixel(t, img, 0, 0, stage.Blue)
		}
		material.Options().Effect.Techniques[0].Passes[0].Shader.SetSource(stage.FragmentShader("var<uniform> level: f32;", "vec4f(0, level, 0, 1)"))
		stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Green)
	}
}

func TestAMistypedParameterIsReported(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, asset.NewMaterial(asset.MaterialOptions{Name: "paint", Params: asset.Params{"colour": stage.Red}})))
	_, err := stage.NewEngine(t, scene, diorama.Options{}).Image(t.Context())
	testkit.ExpectError(t, err, `the material "paint": the material has a parameter "colour", which no shader declares`)
}

func TestAShaderFileIsReadAgainWhenItIsSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "paint.wgsl")
	save := func(color string) {
		text := "\ufeff" + strings.ReplaceAll(stage.FragmentShader("// Größe", color), "\n", "\r\n")
		if err := os.WriteFile(path+"~", []byte(text), 0o600); err != nil || os.Rename(path+"~", path) != nil {
			t.Fatal("cannot save the shader")
		}
	}
	save("vec4f(1, 0, 0, 1)")
	shader, err := asset.LoadShader(path)
	if err != nil {
		t.Fatal(err)
	}
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(shader)})))
	// The save must wake a sleeping engine, whose next frame ends the run.
	ctx, drawn := testkit.Context(t)
	frames := 0
	e := stage.NewEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) {
		if frames++; frames == 2 {
			drawn()
		}
	}})
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
	save("vec4f(0, 1, 0, 1)")
	if err := e.Run(ctx); err != nil || frames != 2 {
		t.Fatalf("%d frames, and %v", frames, err)
	}
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Green)
}

func TestCullingAllowsForDisplacement(t *testing.T) {
	scene, _ := stage.New(t)
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Green, Effect: asset.EffectOf(asset.NewShader("shift",
		"fn displace(given: Vertex) -> Vertex { var v = given; v.position.x -= 10; return v; }"))})
	scene.Spawn(stage.Card(1, material), components.At(10, 0, 0))
	e := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Black)
	options := material.Options()
	options.Displacement = 10
	material.SetOptions(options)
	stage.ExpectExtent(t, stage.Image(t, e), stage.Green, image.Rect(16, 16, 48, 48))
}

func TestStatesLieOverTheDefaults(t *testing.T) {
	for name, c := range map[string]struct {
		state asset.State
		want  asset.Color
	}{
		"none":             {asset.State{}, stage.Red},
		"depth stays on":   {asset.State{Cull: asset.CullNone}, stage.Red},
		"no depth test":    {asset.State{DepthTest: asset.Always}, stage.Grey(0.5)},
		"only what's hid":  {asset.State{DepthTest: asset.Greater, Blending: asset.BlendMultiply}, asset.RGB(0.5, 0, 0)},
		"no colour":        {asset.State{DepthTest: asset.Always, ColorWrite: asset.Off}, stage.Red},
		"biased":           {asset.State{DepthBias: 1000}, stage.Grey(0.5)},
		"stencil is clear": {asset.State{DepthTest: asset.Always, Stencil: asset.Stencil{Test: asset.Equal, Value: 1}}, stage.Red},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
			scene.Spawn(stage.Card(2, stage.Unlit(stage.Grey(0.5))), components.At(0, 0, -0.1), components.Layers(2))
			stage.SetGraph(t, scene, fg.Group(fg.Opaque(), fg.State(c.state, fg.Layers(fg.LayerFilter{Any: 2}, fg.Opaque()))))
			stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, c.want)
		})
	}
}

func TestABufferTooShortForItsTypeIsAProblemHoweverTheTypeIsWritten(t *testing.T) {
	for name, types := range map[string]string{
		"an alias":      "alias Four = array<vec4f, 4>; alias List = array<Four>; alias Data = List;",
		"an attribute":  "struct Data { a: f32, @align(32) @size(32) b: f32 }",
		"an expression": "const N = 2; alias Data = array<vec4f, max(N * 2, 1)>;",
	} {
		for _, computes := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", computes), func(t *testing.T) {
				use := map[string]string{"an alias": "data[0][3].w", "an attribute": "data.b", "an expression": "data[3].w"}[name]
				source := stage.FragmentShader(types+"var<storage> data: Data;", "vec4f("+use+", 1, 0, 1)")
				if computes {
					source = types + "var<storage, read_write> data: Data; @compute @workgroup_size(1) fn compute_main() { " + use + " = 1.0; }"
				}
				scene, _ := stage.New(t)
				material := stage.Custom(source, asset.Params{"data": asset.NewBuffer(make([]byte, 60))})
				if computes {
					stage.SetGraph(t, scene, fg.Clear(stage.Green, fg.Compute(material, 1, 1, 1)))
				} else {
					scene.Spawn(stage.Card(2, material))
				}
				e := stage.NewEngine(t, scene, diorama.Options{})
				img, err := e.Image(t.Context())
				if testkit.ExpectError(t, err, "data has 60 bytes; its type needs"); img == nil {
					t.FailNow()
				}
				stage.ExpectPixel(t, img, 32, 32, map[bool]asset.Color{false: stage.Magenta, true: stage.Green}[computes])
				material.SetParam("data", asset.NewBuffer(make([]byte, 64)))
				stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Green)
			})
		}
	}
}

func TestShadersThatBranchOnUniformsAreRightAndLeakNothing(t *testing.T) {
	// The branches that are not taken are most of the shader, which is when lavapipe compiles it again.
	const busy = "for (var i = 0; i < 8; i++) { c = fract(sin(c.yzxw * 3.7 + f32(i)) * cos(c.zxyw + exp(c.wzyx))); }"
	const declarations = "struct Knobs { mode: u32, level: f32 } var<uniform> knobs: Knobs; var < uniform > gain : f32;\n"
	body := func(seed string) string {
		return "var c = vec4f(0.0, knobs.level * gain, 0.0, 1.0); if knobs.mode == 1u { c += " + seed + "; " + busy + " } if view.time < 0.0 { " + busy + " }"
	}
	params := asset.Params{"mode": asset.Int(0), "level": asset.Float(0), "gain": asset.Float(0.5)}
	drawing := stage.Custom(declarations+`fn displace(given: Vertex) -> Vertex { `+body("given.color")+` var v = given; v.color = c; return v; }
		@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { `+body("in.clip")+` return (c + in.color) / 2.0; }`, params)
	computing := stage.Custom(declarations+`var<storage, read_write> result: vec4f;
		@compute @workgroup_size(1) fn compute_main() { `+body("result")+` result = c; }`, params)
	computing.SetParam("result", asset.NewBuffer(make([]byte, 16)))
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, drawing))
	stage.SetGraph(t, scene, fg.Group(fg.Compute(computing, 1, 1, 1), fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, fg.Forward())))
	e := stage.NewEngine(t, scene, diorama.Options{})
	testkit.ExpectFlatMemory(t, func() {
		for i := range 40 {
			drawing.SetParam("level", asset.Float(i)/20)
			testkit.OK(t, e.Step(t.Context(), time.Second))
			stage.ExpectPixel(t, stage.Image(t, e), 32, 32, asset.RGB(0, float32(i)/40, 0))
		}
	})
}

func TestAShortBufferIsAProblemAndTheEngineGoesOn(t *testing.T) {
	scene, _ := stage.New(t)
	buffer := asset.NewBuffer(make([]byte, 16))
	scene.Spawn(stage.Card(1, asset.NewMaterial(asset.MaterialOptions{Params: asset.Params{"pair": buffer}, Effect: asset.EffectOf(asset.NewShader("short",
		"var<storage> pair: array<vec4f, 2>;\n@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return pair[1] + 1.0; }"))})))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	_, err := engine.Image(t.Context())
	testkit.ExpectError(t, err, "short:1: pair has 16 bytes; its type needs at least 32")
	buffer.SetBytes(make([]byte, 32))
	stage.ExpectPixel(t, stage.Image(t, engine), 32, 32, asset.White())
}
