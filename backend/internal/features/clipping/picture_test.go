package clipping_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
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

var (
	// front cuts away what is between the middle and the camera of stage.New, and right the right half of its picture.
	front = components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{0, 0, 1})
	right = components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{1, 0, 0})
	// A unit cube covers middle, and what right leaves of that is left.
	middle, left = image.Rect(16, 16, 48, 48), image.Rect(16, 16, 32, 48)
)

func painted(c components.Clip, color asset.Color) components.Clip {
	c.CapColor = color
	return c
}

func meshOf(g asset.Geometry) *asset.Mesh { return testkit.Must(asset.NewMesh(g)) }

func unitCube() asset.Geometry {
	g, _ := asset.Box(1, 1, 1).Geometry()
	return g
}

func cube(side float32, c asset.Color) components.Drawable {
	return components.Drawable{Mesh: asset.Box(side, side, side), Material: stage.Unlit(c)}
}

// yard is a lit floor, with a ball for a cap to hide and be shaded by.
type yard struct {
	graph    fg.DefaultOptions
	lens     components.Camera
	material asset.MaterialOptions
	at       mgl64.Vec3
	mirrored bool
}

// with returns the scene with a box on the floor, and its entity.
func (y yard) with(t *testing.T, mesh *asset.Mesh, more ...any) (*frontend.Scene, ecs.Entity) {
	scene := frontend.NewScene()
	y.graph.Shadows.Size = 256
	stage.SetGraph(t, scene, fg.DefaultWith(y.graph))
	root := scene.Spawn(components.At(y.at.Elem()))
	y.lens.Near, y.lens.Far = 1, 20
	scene.SpawnChild(root, y.lens, components.LookAt(mgl64.Vec3{2, 3, 4}, mgl64.Vec3{0, 0.5, 0}))
	scene.SpawnChild(root, components.DirectionalLight{Direction: mgl64.Vec3{1, -1, -1}, Lux: 3, Shadows: true}, components.AmbientLight{})
	scene.SpawnChild(root, components.Drawable{Mesh: asset.Plane(9, 9)})
	scene.SpawnChild(root, components.Drawable{Mesh: asset.Sphere(0.3, 12)}, components.At(-0.6, 1.3, 0.6))
	place := components.At(0, 1.01, 0).WithDefaults()
	if y.mirrored {
		place.Scale[0] = -1
	}
	return scene, scene.SpawnChild(root, append(more, stage.Made(mesh, y.material), place)...)
}

// corner is what is left of a cube with sides of 2, once it is cut at x = 0.5, y = 0 and z = 0.25.
func corner() (*asset.Mesh, components.Clip) {
	g, most := unitCube().Clone(), mgl32.Vec3{0.5, 0, 0.25}
	for i, p := range g.Positions {
		g.Positions[i] = mgl32.Vec3{min(2*p[0], most[0]), min(2*p[1], most[1]), min(2*p[2], most[2])}
	}
	return meshOf(g), components.ClipBox(asset.Bounds{Min: mgl64.Vec3{math.Inf(-1), -9, -9}, Max: mgl64.Vec3{0.5, 0, 0.25}})
}

func TestACutBoxLooksLikeASmallerOne(t *testing.T) {
	jagged, orange := fg.DefaultOptions{Edges: fg.Jagged}, asset.MaterialOptions{Shading: asset.Lambert, Color: asset.RGB(1, 0.4, 0.1)}
	blended := asset.MaterialOptions{Shading: asset.Lambert, Color: asset.RGB(0, 0.4, 1).WithAlpha(0.5), AlphaMode: asset.Blend, DoubleSided: true}
	for name, y := range map[string]yard{
		"lit and shaded":      {graph: jagged, material: orange},
		"mirrored":            {graph: jagged, material: orange, mirrored: true},
		"far from the origin": {graph: jagged, material: orange, at: mgl64.Vec3{6e6, -3e6, 1e6}},
		"orthographic":        {graph: jagged, material: orange, lens: components.Camera{Orthographic: true, Height: 4}},
		"with four samples":   {graph: fg.DefaultOptions{Edges: fg.FourSamples}, material: orange},
		"blended":             {graph: jagged, material: blended},
	} {
		t.Run(name, func(t *testing.T) {
			smaller, clip := corner()
			want, _ := y.with(t, smaller)
			got, _ := y.with(t, asset.Box(2, 2, 2), clip)
			if d := dioramatest.Compare(stage.RenderSized(t, want, 96, 96), stage.RenderSized(t, got, 96, 96), 8); d.Share > 0.002 {
				t.Errorf("%.2f%% of the pixels differ, by up to %d", 100*d.Share, d.Largest)
			}
		})
	}
}

func TestKeptShadowsAndCropsFollowAMovingPlane(t *testing.T) {
	y := yard{graph: fg.DefaultOptions{Edges: fg.Jagged}, material: asset.MaterialOptions{Shading: asset.Lambert}}
	scene, box := y.with(t, asset.Torus(0.8, 0.4, 16), components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{1, 1, 1}))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	last := stage.Image(t, engine)
	for _, at := range []float64{0.6, -0.7, 9, -9, 0} {
		ecs.Mut[components.Clip](scene.World(), box).Planes[0].Point[0] = at
		fresh, _ := y.with(t, asset.Torus(0.8, 0.4, 16), components.ClipPlane(mgl64.Vec3{at}, mgl64.Vec3{1, 1, 1}))
		got := stage.Image(t, engine)
		if stage.ExpectSame(t, "a kept frame and a fresh one", got, stage.ExpectSeamless(t, fresh, stage.Side, stage.Side, 0.002), 0); slices.Equal(got.Pix, last.Pix) {
			t.Errorf("moving the plane to %v changed nothing", at)
		}
		last = got
	}
	if stage.Image(t, engine); engine.Stats().KeptCasters == 0 {
		t.Error("no shadow is kept under a plane that is still")
	}
}

func TestEverythingIsCut(t *testing.T) {
	red := asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red}
	thick, pane := red, meshOf(stage.Pane(1))
	thick.Thickness = 4
	line := meshOf(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{-0.5, 0.01, 0}, {0.5, 0.01, 0}}})
	points := meshOf(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{-0.49, 0.01, 0}, {-0.01, 0.01, 0}, {0.01, 0.01, 0}}})
	custom := func(source string) components.Drawable {
		return components.Drawable{Mesh: pane, Material: stage.Custom(source, nil)}
	}
	const reddens = "fn surface(in: Fragment) -> Surface { return Surface(vec3f(), 1.0, in.normal, 1.0, 1.0, 0.0, vec3f(1.0, 0.0, 0.0)); }\n"
	for name, c := range map[string]struct {
		components []any
		want       image.Rectangle
	}{
		"triangles":    {[]any{stage.Made(pane, red)}, left},
		"lines":        {[]any{stage.Made(line, red)}, image.Rect(16, 31, 32, 32)},
		"thick lines":  {[]any{stage.Made(line, thick)}, image.Rect(14, 30, 32, 34)},
		"points":       {[]any{stage.Made(points, red)}, image.Rect(16, 31, 32, 32)},
		"thick points": {[]any{stage.Made(points, thick)}, image.Rect(14, 30, 34, 34)},
		"instances":    {[]any{stage.Made(pane, red), components.Instances{Positions: []mgl64.Vec3{{}, {0.6, 0.5}, {-0.5, -0.5}}}}, image.Rect(0, 16, 32, 64)},
		"a billboard":  {[]any{stage.Made(pane, asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red, Billboard: asset.FaceCamera})}, left},
		"blended":      {[]any{stage.Made(pane, asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red, AlphaMode: asset.Blend})}, left},
		"displaced":    {[]any{custom(reddens + "fn displace(v: Vertex) -> Vertex { var w = v; w.position.x += 0.25; return w; }")}, image.Rect(24, 16, 32, 48)},
		"own vertices": {[]any{custom(reddens + "@vertex fn vertex_main(in: Attributes) -> Fragment { return place_vertex(in); }")}, left},
		"own stage":    {[]any{custom("@fragment fn fragment_main(f: Fragment) -> @location(0) vec4f { return f.color * vec4f(1.0, 0.0, 0.0, 1.0); }")}, left},
		"no input":     {[]any{custom(stage.FragmentShader("", "vec4f(1.0, 0.0, 0.0, 1.0)"))}, left},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(append(c.components, right)...)
			stage.ExpectExtent(t, stage.Render(t, scene), stage.Red, c.want)
		})
	}
}

func TestWhatAnExtensionDrawsIsCut(t *testing.T) {
	scene, _ := stage.New(t)
	anchor := scene.Spawn(components.Drawable{Material: stage.Unlit(stage.Red)}, right)
	stage.AddBackendSystem(scene, func(f extension.Frame) error {
		pane, err := f.NewMesh(stage.Pane(1))
		for _, view := range f.Views(anchor) {
			f.Draw(extension.Draw{View: view, Mesh: pane, Instances: 1})
		}
		f.Release(pane)
		return err
	})
	stage.ExpectExtent(t, stage.Render(t, scene), stage.Red, left)
}

func TestWhatIsCutAwayHidesNothing(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{Background: &stage.Black, Edges: fg.Jagged}))
	scene.Spawn(stage.Card(3, stage.Unlit(stage.Red)), right)
	scene.Spawn(cube(0.25, stage.Green), components.At(0.5, 0, -2))
	stage.ExpectExtent(t, stage.Render(t, scene), stage.Green, image.Rect(44, 28, 52, 36))
}

func TestAClipOfLayersCutsAllOnThemFromWhereItIs(t *testing.T) {
	scene, _ := stage.New(t)
	everything := right
	everything.Layers = components.DefaultLayer
	knife := scene.Spawn(everything, components.At(0.25, 0, 0))
	scene.Spawn(cube(1, stage.Red), components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{0, 1, 0}))
	scene.SpawnChild(knife, cube(1.5, stage.Green), components.At(0, 0, -3), components.Layers(2))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, engine)
	stage.ExpectExtent(t, img, stage.Red, image.Rect(16, 32, 40, 48))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(16, 8, 64, 56))
	scene.SetHidden(knife, true)
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(16, 32, 48, 48))
}

func TestAFaceOnThePlaneIsKept(t *testing.T) {
	scene, _ := stage.New(t)
	tilted := scene.Spawn(stage.Turned(components.At(0.1, 0, 0), 0.3, 0.4, 0), painted(components.ClipPlane(mgl64.Vec3{0, 0, 0.5}, mgl64.Vec3{0, 0, 1}), stage.Blue))
	scene.SpawnChild(tilted, cube(1, stage.Red))
	scene.SpawnChild(tilted, cube(1, stage.Green), components.At(0, 0, 1))
	got := stage.Render(t, scene)
	scene, _ = stage.New(t)
	scene.Spawn(stage.Turned(components.At(0.1, 0, 0), 0.3, 0.4, 0), cube(1, stage.Red))
	stage.ExpectSame(t, "a cube cut at its face", got, stage.Render(t, scene), 0)
}

func TestWrongPlanesCutNothingAndAreReported(t *testing.T) {
	nan, up := math.NaN(), mgl64.Vec3{0, 1, 0}
	for phrase, planes := range map[string][]components.Plane{
		"and [0 0 0]":   {{}},
		"and [NaN 1 0]": {{Normal: mgl64.Vec3{nan, 1}}},
		"has [+Inf 0 0": {{Point: mgl64.Vec3{math.Inf(1)}, Normal: up}},
		"can have 16":   append(slices.Repeat([]components.Plane{{Point: up, Normal: up}}, components.MaxPlanes-1), components.Plane{Normal: up}),
	} {
		scene, _ := stage.New(t)
		scene.Spawn(cube(1, stage.Red), components.Clip{Planes: append([]components.Plane{{Normal: mgl64.Vec3{1e-300}}}, planes...), CapColor: asset.Color{R: float32(nan)}})
		img, err := stage.NewEngine(t, scene, diorama.Options{}).Image(t.Context())
		testkit.ExpectError(t, err, phrase)
		stage.ExpectExtent(t, img, stage.Red, left)
	}
}

func TestShadersThatCannotBeCutAreReported(t *testing.T) {
	uniforms, params := "", asset.Params{}
	for _, name := range strings.Split("abcdefghijk", "") {
		uniforms, params[name] = uniforms+"var<uniform> "+name+": f32;", asset.Float(1)
	}
	for phrase, material := range map[string]*asset.Material{
		"must pass a Fragment":  stage.Custom("@fragment fn fragment_main(@location(4) uv: vec2f) -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }", nil),
		"more than 10 uniforms": stage.Custom(stage.FragmentShader(uniforms, "vec4f(a, 0.0, 0.0, k)"), params),
	} {
		scene, _ := stage.New(t)
		scene.Spawn(right, components.Drawable{Mesh: meshOf(stage.Pane(1)), Material: material})
		img, err := stage.NewEngine(t, scene, diorama.Options{}).Image(t.Context())
		testkit.ExpectError(t, err, "is not cut by its Clip", phrase)
		stage.ExpectExtent(t, img, stage.Red, middle)
	}
}

func TestNoCrackPartsACapFromItsSurface(t *testing.T) {
	const side = 400
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.Camera{FOV: 0.1})
	ball := scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 100), Material: stage.Unlit(stage.Red)})
	engine := stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side})
	for turn := range 8 {
		y, x := math.Sincos(float64(turn))
		ecs.Set(scene.World(), ball, components.Clip{Planes: []components.Plane{
			{Point: mgl64.Vec3{0, 0, 0.95}, Normal: mgl64.Vec3{x, y, 2}}, {Point: mgl64.Vec3{0, 0, 0.9}, Normal: mgl64.Vec3{y, -x, 3}},
		}})
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Black, image.Rectangle{})
	}
}
