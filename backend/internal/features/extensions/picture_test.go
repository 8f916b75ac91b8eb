package extensions_test

import (
	"context"
	"image"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestASystemWritesComputesAndDrawsWithItsOwnResources(t *testing.T) {
	swap := asset.NewShader("swap", `
var source: texture_2d<f32>;
var result: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(1)
fn compute_main() { textureStore(result, vec2u(), textureLoad(source, vec2u(), 0).bgra); }`)
	tiles := asset.NewShader("tiles", `
var<storage> shifts: array<f32>;
var<uniform> layer: i32;
var tiles: texture_2d_array<f32>;
fn displace(v: Vertex) -> Vertex { var moved = v; moved.position.x += shifts[v.instance]; return moved; }
fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.color = textureLoad(tiles, vec2u(), layer, 0).rgb; return s; }`)

	scene, _ := stage.New(t)
	anchor := scene.Spawn(components.At(-1, 0, 0), components.Drawable{Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Effect: asset.EffectOf(tiles)})})
	stage.AddBackendSystem(scene, func(f extension.Frame) error {
		square := testkit.Must(f.NewMesh(asset.Geometry{Positions: []mgl32.Vec3{{0, 0, 0}, {0.5, 0, 0}, {0.5, 0.5, 0}, {0, 0.5, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3}}))
		texture, shifts := testkit.Must(f.NewTexture(extension.TextureOptions{Format: fg.Linear8, Width: 1, Height: 1, Layers: 2})), testkit.Must(f.NewBuffer(8))
		first, second := extension.Layer{Texture: texture}, extension.Layer{Texture: texture, Index: 1}
		f.WriteTexture(first, []byte{255, 0, 0, 255})
		f.WriteBuffer(shifts, 4, []byte{0, 0, 0x80, 0x3f}) // 1.0
		f.Dispatch(extension.Dispatch{Shader: swap, Resources: extension.Resources{"source": first, "result": second}})
		for _, view := range f.Views(anchor) {
			f.Draw(extension.Draw{View: view, Mesh: square, Instances: 2, Params: asset.Params{"layer": asset.Int(1)}, Resources: extension.Resources{"shifts": shifts, "tiles": texture}})
		}
		for _, handle := range []extension.Handle{square, texture, shifts} {
			f.Release(handle)
		}
		return nil
	})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for range 3 {
		img := stage.Image(t, engine)
		stage.ExpectExtent(t, img, stage.Blue, image.Rect(0, 16, 48, 32))
		stage.ExpectPixel(t, img, 24, 24, stage.Black)
	}
}

func TestASystemsFaultsAreReported(t *testing.T) {
	needy := asset.NewShader("needy", "var<uniform> gain: f32;\n@compute @workgroup_size(1) fn compute_main() { _ = gain; }")
	broken := asset.NewShader("broken", "@compute @workgroup_size(1) fn compute_main() {\nlet x: f32 = true;\n}")
	for want, run := range map[string]func(extension.Frame){
		"gain":         func(f extension.Frame) { f.Dispatch(extension.Dispatch{Shader: needy}) },
		"broken:2":     func(f extension.Frame) { f.Dispatch(extension.Dispatch{Shader: broken}) },
		"out of seeds": func(f extension.Frame) { f.Problem(0, "out of seeds") },
		"this GPU's":   func(f extension.Frame) { testkit.Must(f.NewBuffer(1 << 50)) },
		"was released": func(f extension.Frame) {
			b := testkit.Must(f.NewBuffer(4))
			f.Release(b)
			f.WriteBuffer(b, 0, make([]byte, 4))
		},
		"frame's Views": func(f extension.Frame) { f.Draw(extension.Draw{Instances: 1}) },
	} {
		scene, _ := stage.New(t)
		stage.AddBackendSystem(scene, func(f extension.Frame) error { run(f); return nil })
		_, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)})
		testkit.ExpectError(t, err, want)
	}
}

func TestADrawHasAnOriginAFirstInstanceAndATag(t *testing.T) {
	tagged := asset.NewShader("tagged", `
fn displace(v: Vertex) -> Vertex { var moved = v; moved.tag.x = v.instance + 0x80000000u; return moved; }
fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.color = vec3f(0.0, 0.0, f32(in.tag.x == 0x80000007u)); return s; }`)
	scene, _ := stage.New(t)
	anchor := scene.Spawn(components.At(-1e9, 0, 0), components.Drawable{Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Effect: asset.EffectOf(tagged)})})
	var square extension.Mesh
	origin := mgl64.Vec3{1e9 - 1, 0, 0}
	stage.AddBackendSystem(scene, func(f extension.Frame) error {
		if square == 0 {
			square = testkit.Must(f.NewMesh(asset.Geometry{Positions: []mgl32.Vec3{{0, 0, 0}, {0.5, 0, 0}, {0.5, 0.5, 0}, {0, 0.5, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3}}))
		}
		f.Draw(extension.Draw{View: f.Views(anchor)[0], Mesh: square, First: 7, Instances: 1, Origin: origin})
		origin[0] += 0.5
		return nil
	})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for _, left := range []int{0, 16, 32} {
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(left, 16, left+16, 32))
	}
}

func TestABackgroundJobFetchesAndWakesAWindow(t *testing.T) {
	scene, _ := stage.New(t)
	ctx, stop := testkit.Context(t)
	release, fetched, frames, got := make(chan struct{}), make(chan []byte, 1), 0, ""
	var system extension.System = func(f extension.Frame) error {
		if frames++; frames == 1 && !f.Still() {
			f.Background("load", 0, func(ctx context.Context, fetch extension.Fetch) error {
				fetched <- testkit.Must(fetch(ctx, []byte("tile")))
				return nil
			})
			f.Background("endless", 0, func(ctx context.Context, _ extension.Fetch) error { <-ctx.Done(); return nil })
			f.Reply(nil)
		}
		if len(fetched) > 0 {
			f.Reply(<-fetched)
		}
		return nil
	}
	scene.AddExtension(extension.Extension{
		Name: "loader", NewSystem: func() extension.System { return system },
		Serve: func(_ context.Context, request []byte) ([]byte, error) { <-release; return append(request, '!'), nil },
		OnReply: func(data []byte) {
			if got = string(data); got == "" {
				close(release)
			} else {
				stop()
			}
		},
	})
	live := false
	scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(tick frontend.Tick) { live = tick.Live })
	if err := stage.NewEngine(t, scene, diorama.Options{}).Run(ctx); got != "tile!" || !live {
		t.Errorf("got %q, live %v, and %v", got, live, err)
	}
	if scene.Update(0); live {
		t.Error("an update after Run is live")
	}
}

func TestPicksHitWhatAnExtensionDraws(t *testing.T) {
	scene, _ := stage.New(t)
	wall := scene.Spawn(components.At(0, 0, -1).Scaled(2, 2, 2), components.Drawable{Material: asset.NewMaterial(asset.MaterialOptions{})})
	scene.AddExtension(extension.Extension{
		Name: "wall", NewSystem: func() extension.System { return func(f extension.Frame) error { f.Views(wall); return nil } },
		Raycast: func(_ ecs.Entity, ray extension.Ray) (extension.Hit, bool) {
			at := (-1 - ray.Origin.Z()) / ray.Direction.Z()
			return extension.Hit{T: at, Normal: mgl64.Vec3{0, 0, 1}}, at >= 0 && at <= ray.Reach
		},
	})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for _, hidden := range []bool{false, true} {
		scene.SetHidden(wall, hidden)
		stage.Image(t, engine)
		hit, ok := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{5, 0, 1}, Direction: mgl64.Vec3{0, 0, -3}})
		if ok == hidden || ok && (hit.Entity != wall || hit.Distance != 4 || hit.Point != mgl64.Vec3{5, 0, -3} || hit.Normal != mgl64.Vec3{0, 0, 1}) {
			t.Errorf("hidden %v: got %+v, %v", hidden, hit, ok)
		}
	}
}
