package sensor_test

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
)

func mesh(g asset.Geometry) *asset.Mesh { return testkit.Must(asset.NewMesh(g)) }

// halfClear is clear on its left, and white on its right.
func halfClear() *asset.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	for i := range 32 * 16 {
		img.SetNRGBA(16+i%16, i/16, color.NRGBA{255, 255, 255, 255})
	}
	return asset.NewTexture(img)
}

func effect(source string) asset.Effect { return asset.EffectOf(asset.NewShader("own.wgsl", source)) }

// drawsNothing is a view that keeps those after it from filling the pictures as they shade.
func drawsNothing() framegraph.Node {
	return framegraph.NoPicking(framegraph.Technique("none", framegraph.Opaque()))
}

// bothWays runs a test where the colour's own view fills the pictures, and where it is drawn again for them.
func bothWays(t *testing.T, name string, test func(*testing.T, *frontend.Scene, ecs.Entity)) {
	for way, before := range map[string]framegraph.Node{"shared": {}, "again": drawsNothing()} {
		t.Run(name+" "+way, func(t *testing.T) {
			scene, camera := stage.New(t)
			stage.SetGraph(t, scene, framegraph.Clear(stage.Black, before, framegraph.PointBudget(1000, framegraph.Forward())))
			test(t, scene, camera)
		})
	}
}

// A thing is seen in the pictures at just the pixels where it hides the black behind it.
func TestPicturesCoverWhatTheColourDoes(t *testing.T) {
	random, pane := rand.New(rand.NewPCG(1, 2)), mesh(stage.Pane(1.3))
	scatter := func(topology asset.Topology, count int) *asset.Mesh {
		g := asset.Geometry{Topology: topology}
		for range count {
			g.Positions = append(g.Positions, mgl32.Vec3{random.Float32()*1.6 - 0.8, random.Float32()*1.6 - 0.8, 0})
		}
		return mesh(g)
	}
	const disc = "if length(in.uv0 - 0.5) > 0.4 { discard; }"
	for name, c := range map[string]struct {
		mesh    *asset.Mesh
		options asset.MaterialOptions
	}{
		"cut-out":      {mesh: pane, options: asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: asset.Map{Texture: halfClear()}}},
		"billboard":    {mesh: pane, options: asset.MaterialOptions{Billboard: asset.FaceUpright}},
		"thin lines":   {mesh: scatter(asset.Lines, 12)},
		"thick lines":  {mesh: scatter(asset.Lines, 12), options: asset.MaterialOptions{Thickness: 5}},
		"thick points": {mesh: scatter(asset.Points, 30), options: asset.MaterialOptions{Thickness: 7}},
		"cloud":        {mesh: scatter(asset.Points, 70_000)},
		"displace":     {mesh: pane, options: asset.MaterialOptions{Effect: effect("fn displace(given: Vertex) -> Vertex { var v = given; v.position.x *= v.uv0.y; return v; }")}},
		"surface":      {mesh: pane, options: asset.MaterialOptions{Effect: effect("fn surface(in: Fragment) -> Surface { " + disc + " return standard_surface(in); }")}},
		"own fragments": {mesh: pane, options: asset.MaterialOptions{Effect: effect(
			"@fragment fn fragment_main(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> { " + disc + " return vec4f(1.0); }")}},
		"own samples": {mesh: pane, options: asset.MaterialOptions{Effect: effect(
			"@fragment fn fragment_main(in: Fragment, @builtin(sample_mask) mask: u32) -> @location(0) vec4f { " + disc + " return vec4f(f32(mask)); }")}},
		"own alpha": {mesh: pane, options: asset.MaterialOptions{AlphaMode: asset.Blend, Effect: effect(
			"@fragment fn fragment_main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(step(30.0, at.x)); }")}},
	} {
		bothWays(t, name, func(t *testing.T, scene *frontend.Scene, _ ecs.Entity) {
			c.options.Shading = asset.Unlit
			e := scene.Spawn(stage.Made(c.mesh, c.options), components.At(0, 0, 3))
			p, covered := take(t, scene, 64, 64), 0
			for i, depth := range p.Depth {
				o, seen := p.ObjectAt(i%64, i/64)
				if seen {
					covered++
				}
				if seen != (p.Color.Pix[4*i] > 0) || seen != (o.Entity == e) || seen != (math.Abs(float64(depth)-7) < 1e-5) {
					t.Fatalf("pixel (%d, %d) has %+v at %v, and the colour %v", i%64, i/64, o, depth, p.Color.NRGBAAt(i%64, i/64))
				}
			}
			if covered < 100 {
				t.Errorf("it covers only %d pixels", covered)
			}
		})
	}
}

func TestWhatIsSeenOfASurfaceBeforeAWall(t *testing.T) {
	front, tilted := mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0.6, 0, 0.8}
	passes := func(states ...asset.State) asset.Effect {
		technique := asset.Technique{}
		for _, s := range states {
			technique.Passes = append(technique.Passes, asset.Pass{State: s})
		}
		return asset.Effect{Techniques: []asset.Technique{technique}}
	}
	for name, c := range map[string]struct {
		options asset.MaterialOptions
		// z and turn place the surface. Depth is 10 where the wall is seen, on the left and on the right.
		z, turn     float64
		left, right float32
		normal      mgl32.Vec3
	}{
		"faint":       {asset.MaterialOptions{AlphaMode: asset.Blend, Color: stage.Red.WithAlpha(0.1)}, 3, 0, 7, 7, front},
		"half clear":  {asset.MaterialOptions{AlphaMode: asset.Blend, ColorMap: asset.Map{Texture: halfClear()}}, 3, 0, 10, 7, front},
		"glass":       {asset.MaterialOptions{Transmission: &asset.Transmission{Strength: 1}}, 3, 0, 7, 7, front},
		"shadow only": {asset.MaterialOptions{Shading: asset.ShadowOnly}, 3, 0, 10, 10, front},
		"a back":      {asset.MaterialOptions{DoubleSided: true, AlphaMode: asset.Blend}, 3, math.Pi, 7, 7, front},
		"an X-ray":    {asset.MaterialOptions{Effect: passes(asset.State{}, asset.State{DepthTest: asset.Greater})}, -3, 0, 10, 10, front},
		"no colour":   {asset.MaterialOptions{Effect: passes(asset.State{ColorWrite: asset.Off, DepthWrite: asset.Off})}, 3, 0, 10, 10, front},
		"own normal": {asset.MaterialOptions{Effect: effect(
			"fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.normal = vec3f(3.0, 0.0, 4.0); return s; }")}, 3, 0, 7, 7, tilted},
		"own vertices": {asset.MaterialOptions{Effect: effect(
			"@vertex fn vertex_main(in: Attributes) -> Fragment { var out = place_vertex(in); out.clip.z = 0.75; return out; }")}, 3, 0, 5, 5, front},
		"own placing": {asset.MaterialOptions{Effect: effect(`@vertex fn vertex_main(in: Attributes) -> Fragment {
			var out: Fragment;
			out.clip = vec4f(in.position.xy, 0.75 - in.position.x * 0.0375, 1.0);
			if in.position.x > 0.0 { return out; }
			return (out); }`)}, 3, 0, 5 - 0.75*15.5/32, 5 + 0.75*16.5/32, tilted},
		"no attributes": {asset.MaterialOptions{Effect: effect(`@vertex fn vertex_main(@builtin(vertex_index) i: u32) -> Fragment {
			var out: Fragment;
			out.clip = vec4f(array(vec2f(-1.0), vec2f(1.0, -1.0), vec2f(1.0), vec2f(-1.0, 1.0))[i], 0.75, 1.0);
			return out; }`), DoubleSided: true}, 3, 0, 5, 5, front},
		"own depth": {asset.MaterialOptions{Effect: effect(`struct Out { @builtin(frag_depth) z: f32, @location(0) color: vec4f }
			@fragment fn fragment_main(in: Fragment) -> Out { return Out(select(0.25, 0.75, in.uv0.x > 0.5), vec4f(1.0)); }`)}, 3, 0, 10, 5, front},
	} {
		bothWays(t, name, func(t *testing.T, scene *frontend.Scene, camera ecs.Entity) {
			ecs.Mut[components.Camera](scene.World(), camera).Far = 20
			wall := scene.Spawn(components.Drawable{Mesh: mesh(stage.Pane(2))})
			scene.Spawn(stage.Made(mesh(stage.Pane(2)), c.options), stage.Turned(components.At(0, 0, c.z), 0, c.turn, 0))
			p := take(t, scene, 64, 64)
			for x, want := range map[int]float32{16: c.left, 48: c.right} {
				o, _ := p.ObjectAt(x, 32)
				if depth, n := p.DepthAt(x, 32), p.NormalAt(x, 32); math.Abs(float64(depth-want)) > 1e-4 || (o.Entity == wall) != (want == 10) || n.Sub(c.normal).Len() > 1e-4 {
					t.Errorf("column %d has %+v at %v with the normal %v, want %v and %v", x, o, depth, n, want, c.normal)
				}
			}
		})
	}
}

func TestAShaderThatWritesABufferRunsOnceAndHasItsHolesOrAProblem(t *testing.T) {
	bothWays(t, "counting", func(t *testing.T, scene *frontend.Scene, _ ecs.Entity) {
		count, runs := asset.NewBuffer(make([]byte, 4)), uint32(0)
		scene.Spawn(stage.Made(mesh(stage.Pane(2)), asset.MaterialOptions{Params: asset.Params{"count": count}, Effect: effect(`var<storage, read_write> count: atomic<u32>;
			fn surface(in: Fragment) -> Surface { atomicAdd(&count, 1u); if in.uv0.x < 0.5 { discard; } return standard_surface(in); }`)}))
		stage.SetGraph(t, scene, framegraph.Group(scene.FrameGraph(), framegraph.CaptureBuffer("count", count)))
		scene.CaptureBuffer("count", func(data []byte, err error) { testkit.OK(t, err); runs = binary.LittleEndian.Uint32(data) })
		engine := stage.NewEngine(t, scene, diorama.Options{Width: 64, Height: 64})
		p, err := new(sensor.Sensor).Take(t.Context(), engine)
		if strings.HasSuffix(t.Name(), "again") {
			if err == nil || !strings.Contains(err.Error(), "writes to a buffer") {
				t.Errorf("the error is %v", err)
			}
		} else if testkit.OK(t, err); p.DepthAt(16, 32) != 0 || p.DepthAt(48, 32) != 10 {
			t.Errorf("the depths are %v and %v", p.DepthAt(16, 32), p.DepthAt(48, 32))
		}
		if stage.Image(t, engine); runs != 64*64 || len(engine.Problems()) > 0 {
			t.Errorf("it ran %d times, and a frame with no sensor has the problems %v", runs, engine.Problems())
		}
	})
}

func TestPointsKeepTheirNormalsWhicheverWayThoseFace(t *testing.T) {
	scene, _ := stage.New(t)
	random, g := rand.New(rand.NewPCG(3, 4)), asset.Geometry{Topology: asset.Points}
	for i := range 64 * 64 {
		g.Positions = append(g.Positions, mgl32.Vec3{(float32(i%64)+0.5)/32 - 1, 1 - (float32(i/64)+0.5)/32, 0})
		g.Normals = append(g.Normals, mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Normalize())
	}
	copy(g.Normals, []mgl32.Vec3{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {}})
	scene.Spawn(components.Drawable{Mesh: mesh(g)})
	for i, got := range take(t, scene, 64, 64).Normals {
		if got.Sub(g.Normals[i]).Len() > 1e-4 {
			t.Fatalf("point %d has the normal %v, want %v", i, got, g.Normals[i])
		}
	}
}

func TestABrokenShaderIsAProblemAndKeepsItsShape(t *testing.T) {
	for _, source := range []string{"fn surface(in: Fragment) -> Surface { return nonsense; }", "fn surface( {"} {
		scene, _ := stage.New(t)
		e := scene.Spawn(stage.Made(mesh(stage.Pane(2)), asset.MaterialOptions{Effect: effect(source)}))
		p, err := new(sensor.Sensor).Take(t.Context(), stage.NewEngine(t, scene, diorama.Options{}))
		if _, ok := errors.AsType[diorama.Problem](err); !ok {
			t.Fatalf("the error is %v", err)
		}
		if len(p.Objects) != 1 || p.Objects[0].Entity != e || slices.Min(p.Depth) < 9.999 || slices.Max(p.Depth) > 10.001 {
			t.Errorf("%+v is seen, at %v", p.Objects, p.DepthAt(9, 9))
		}
	}
}
