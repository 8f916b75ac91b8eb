package outlines_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

var red = components.Outline{Color: stage.Red}

// square is blue, and this many of the stage's pixels wide.
func square(pixels float32) components.Drawable {
	return components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.Pane(pixels / 32))), Material: stage.Unlit(stage.Blue)}
}

// at is a pixel's corner, on the stage.
func at(x, y, z float64) components.Transform { return components.At(x/32-1, 1-y/32, z) }

func TestTheBandIsEvenAndHasRoundCorners(t *testing.T) {
	scene, _ := stage.New(t)
	random, shape := rand.New(rand.NewPCG(1, 2)), scene.Spawn(square(24))
	e := stage.NewEngine(t, scene, diorama.Options{})
	var sum, border float64
	for round := range 20 {
		width, angle := 1+14*random.Float64()*random.Float64(), random.Float64()*math.Pi
		x0, y0 := 30+4*random.Float64(), 30+4*random.Float64()
		ecs.Set(scene.World(), shape, stage.Turned(at(x0, y0, 0), 0, 0, angle))
		ecs.Set(scene.World(), shape, components.Outline{Color: stage.Red, Width: float32(width)})
		img, worst := stage.Image(t, e), 0.0
		for i := range stage.Side * stage.Side {
			x, y := i%stage.Side, i/stage.Side
			p := mgl64.Rotate2D(angle).Mul2x1(mgl64.Vec2{float64(x) + 0.5 - x0, float64(y) + 0.5 - y0})
			u, v := math.Abs(p[0])-12, math.Abs(p[1])-12
			distance := math.Hypot(max(u, 0), max(v, 0)) + min(max(u, v), 0)
			bare := mgl64.Clamp(distance+0.5, 0, 1)
			want := mgl64.Clamp(min(bare*(2-bare), width-distance+0.5), 0, 1)
			miss := math.Abs(float64(stage.Light(img, x, y).R) - want)
			if worst = max(worst, miss); want > 0 && want < 1 && min(u, v) < -4 {
				sum, border = sum+miss, border+1
			}
		}
		// The pixels' middles can miss a corner by most of a pixel.
		if worst > 0.9 {
			t.Errorf("round %d, width %.1f, angle %.2f: it misses by %.2f of a pixel", round, width, angle, worst)
		}
	}
	// Sides that followed whole pixels would miss by twice as much.
	if sum/border > 0.09 {
		t.Errorf("the sides miss by %.2f of a pixel, on average", sum/border)
	}
}

// disc is blue, with a radius in the stage's pixels.
func disc(radius float64) components.Drawable {
	var g asset.Geometry
	for i := range 96 {
		y0, x0 := math.Sincos(float64(i) * math.Pi / 48)
		y1, x1 := math.Sincos(float64(i+1) * math.Pi / 48)
		r := radius / 32
		g.Positions = append(g.Positions, mgl32.Vec3{}, mgl32.Vec3{float32(r * x0), float32(r * y0)}, mgl32.Vec3{float32(r * x1), float32(r * y1)})
	}
	return components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: stage.Unlit(stage.Blue)}
}

func TestADiagonalSideIsSmooth(t *testing.T) {
	scene, _ := stage.New(t)
	shape, e := scene.Spawn(square(200), red), stage.NewEngine(t, scene, diorama.Options{})
	for _, degrees := range []float64{35, 41, 43, 48, 131, 222} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		ecs.Set(scene.World(), shape, stage.Turned(at(32.3-100*cos, 32+100*sin, 0), 0, 0, degrees*math.Pi/180))
		img, worst := stage.Image(t, e), 0.0
		for i := range 32 * 32 {
			x, y := 16+i%32, 16+i/32
			if distance := (float64(x)+0.5-32.3)*cos - (float64(y)+0.5-32)*sin; distance > 2 {
				worst = max(worst, math.Abs(float64(stage.Light(img, x, y).R)-mgl64.Clamp(3.5-distance, 0, 1)))
			}
		}
		if worst > 0.2 {
			t.Errorf("at %v degrees it misses by %.2f of a pixel", degrees, worst)
		}
	}
}

func TestBandsOfAnyWidthsMakeAUnion(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, widest := range []float64{3, 6, 12, 13, 25, 45} {
		scene, _ := stage.New(t)
		var discs [5]struct{ x, y, radius, width float64 }
		for i := range discs {
			d := &discs[i]
			d.x, d.y, d.radius, d.width = 8+48*random.Float64(), 8+48*random.Float64(), 3+4*random.Float64(), max(widest/float64(1+i*i), 1)
			scene.Spawn(disc(d.radius), at(d.x, d.y, float64(-i)), components.Outline{Color: stage.Red, Width: float32(d.width), Behind: 1})
		}
		img, wrong := stage.Render(t, scene), 0
		for i := range stage.Side * stage.Side {
			x, y, nearest, beyond := i%stage.Side, i/stage.Side, math.Inf(1), math.Inf(1)
			for _, d := range discs {
				distance := math.Hypot(float64(x)+0.5-d.x, float64(y)+0.5-d.y) - d.radius
				nearest, beyond = min(nearest, distance), min(beyond, distance-d.width)
			}
			if nearest > 1 && math.Abs(float64(stage.Light(img, x, y).R)-mgl64.Clamp(0.5-beyond, 0, 1)) > 0.6 {
				wrong++
			}
		}
		if wrong > 0 {
			t.Errorf("with widths of up to %v, %d pixels are wrong", widest, wrong)
		}
	}
}

func TestItHasItsExactColourInAnyGraph(t *testing.T) {
	through := func(o fg.TargetOptions) fg.Node {
		o.Name = "between"
		return fg.Clear(stage.Black, fg.Target(o, fg.Clear(stage.Black, fg.Forward())), fg.Blit(asset.Attachment{Target: o.Name}, fg.Rect{}))
	}
	color := asset.SRGB(250, 240, 30)
	for name, graph := range map[string]fg.Node{
		"default":      fg.Default(),
		"four samples": fg.DefaultWith(fg.DefaultOptions{Edges: fg.FourSamples, ToneMap: fg.ACES, AmbientOcclusion: true}),
		"HDR":          fg.Antialias(fg.Clear(stage.Black, fg.HDR(fg.HDROptions{ToneMap: fg.ACES, Exposure: -1}, fg.Forward()))),
		"a target":     through(fg.TargetOptions{}),
		"no depth":     through(fg.TargetOptions{NoDepth: true, Pickable: true}),
		"a larger one": through(fg.TargetOptions{Scale: 2, Pickable: true}),
		"a stencil":    fg.Clear(stage.Black, fg.State(asset.State{Stencil: asset.Stencil{Value: 1, OnPass: asset.StencilReplace}}, fg.Forward())),
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			stage.SetGraph(t, scene, graph)
			scene.Spawn(square(16), components.Outline{Color: color, Width: 4})
			if name != "no depth" {
				scene.Spawn(square(16), at(40, 24, 1))
			}
			img := stage.Render(t, scene)
			stage.ExpectExtent(t, img, color, image.Rect(20, 20, 44, 44))
			if got := stage.Light(img, 42, 28); name != "no depth" && math.Abs(float64(got.R-0.35*color.R)) > 0.02 {
				t.Errorf("the hidden part is %v", got)
			}
		})
	}
}

func TestItIsUnderLaterViewportsAndOverlaysAndInCaptures(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(square(16), red)
	bottom, top := fg.Rect{Y: 0.55, Width: 1, Height: 0.45}, fg.Rect{Width: 1, Height: 0.45}
	stage.SetGraph(t, scene, fg.Capture("all", fg.SmoothEdges(fg.Clear(stage.Black, fg.Forward(), fg.Viewport(bottom, fg.Clear(stage.Green))))))
	e := stage.NewEngine(t, scene, diorama.Options{})
	var captured *image.NRGBA
	scene.Capture("all", func(img *image.NRGBA, err error) { captured = stage.Keep(t, img, err) })
	stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rect(21, 21, 43, 35))
	stage.ExpectExtent(t, captured, stage.Red, image.Rect(21, 21, 43, 35))
	paint := stage.Custom(stage.FragmentShader("", "vec4f(0.0, 1.0, 0.0, 1.0)"), nil)
	testkit.OK(t, scene.SetOverlay("bar", fg.Viewport(top, fg.Fullscreen(paint))))
	stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rect(21, 29, 43, 35))
}

func TestItFollowsWhatIsDrawn(t *testing.T) {
	made := func(g asset.Geometry, o asset.MaterialOptions) components.Drawable {
		return stage.Made(testkit.Must(asset.NewMesh(g)), o)
	}
	half := asset.Map{Texture: asset.NewTexture(&image.Alpha{Pix: []byte{255, 0}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}), Sampler: asset.Sampler{NearestMag: true}}
	morphed, cloud := stage.Pane(0.5), asset.Geometry{Topology: asset.Points}
	morphed.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {0.25}, {0.25}, {}}}}
	for i := range 160 * 160 {
		cloud.Positions = append(cloud.Positions, mgl32.Vec3{(float32(i%160)+0.5)/320 - 0.25, (float32(i/160)+0.5)/320 - 0.25})
	}
	three := components.Instances{Positions: []mgl64.Vec3{{-0.5}, {}, {0.5}}}
	swell := stage.Custom("fn displace(given: Vertex) -> Vertex { var v = given; v.position.x *= 2.0; return v; }", nil)
	whole, left, wide := image.Rect(24, 24, 40, 40), image.Rect(24, 24, 32, 40), image.Rect(16, 24, 48, 40)
	for name, c := range map[string]struct {
		parts []any
		want  image.Rectangle
	}{
		"a cut-out":       {[]any{made(stage.Pane(0.5), asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: half})}, left},
		"a sprite":        {[]any{made(stage.Pane(0.5), asset.MaterialOptions{AlphaMode: asset.Blend, DoubleSided: true, ColorMap: half})}, left},
		"glass":           {[]any{made(stage.Pane(0.5), asset.MaterialOptions{Transmission: &asset.Transmission{Strength: 1}})}, whole},
		"a morph":         {[]any{made(morphed, asset.MaterialOptions{}), components.Morph{Weights: []float32{1}}}, image.Rect(24, 24, 48, 40)},
		"a shader":        {[]any{components.Drawable{Mesh: square(16).Mesh, Material: swell}}, wide},
		"a line":          {[]any{made(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{-0.25}, {0.25}}}, asset.MaterialOptions{Thickness: 16})}, wide},
		"a cloud":         {[]any{made(cloud, asset.MaterialOptions{})}, whole},
		"a wireframe":     {[]any{square(16), components.Edges{Wireframe: true}}, whole},
		"a clipped solid": {[]any{components.Drawable{Mesh: asset.Box(0.5, 0.5, 0.5)}, components.ClipBox(asset.Bounds{Min: mgl64.Vec3{-1, -1, -1}, Max: mgl64.Vec3{0, 1, 0}})}, left},
		"instances":       {[]any{square(8), three}, image.Rect(12, 28, 52, 36)},
		"one instance":    {[]any{square(8), three, components.Outline{Color: stage.Red, Instances: []int{7, 2, -1}}}, image.Rect(44, 28, 52, 36)},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.SpawnChild(scene.SpawnChild(scene.Spawn(red)), c.parts...)
			img := stage.Render(t, scene)
			if got := testkit.Extent(img, func(c color.NRGBA) bool { return c.R > 200 && c.G == 0 }); got != c.want.Inset(-3) {
				t.Errorf("it covers %v, want %v", got, c.want.Inset(-3))
			}
			if middle := c.want.Min.Add(c.want.Max).Div(2); stage.Light(img, middle.X, middle.Y) == stage.Red {
				t.Error("it covers the middle")
			}
		})
	}
}

func TestTheNearerOutlineLiesOverTheFartherObject(t *testing.T) {
	scene, _ := stage.New(t)
	far := scene.Spawn(square(24), components.Outline{Color: stage.Green, Width: 6})
	scene.SpawnChild(far, square(16), components.At(0.5, 0, 1), components.Outline{Color: stage.Red, Width: 2})
	scene.SpawnChild(far, square(8), components.At(-0.75, 0.75, 0), components.Outline{Width: -1})
	img := stage.Render(t, scene)
	stage.ExpectExtent(t, img, stage.Red, image.Rect(38, 22, 58, 42))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(14, 14, 50, 50))
	for x, want := range map[int]asset.Color{37: stage.Blue, 38: stage.Red, 39: stage.Red, 40: stage.Blue, 46: stage.Blue} {
		stage.ExpectPixel(t, img, x, 32, want)
	}
}

func TestOddValuesAndChanges(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Default())
	shape := scene.Spawn(square(16))
	// This is large enough to have what is behind it dropped.
	scene.Spawn(stage.Card(3, stage.Unlit(stage.Black)), components.At(0, 0, 2))
	e, nan := stage.NewEngine(t, scene, diorama.Options{}), float32(math.NaN())
	stage.Image(t, e)
	bare, orange := e.Stats(), asset.SRGB(255, 160, 32)
	for _, c := range []struct {
		components.Outline
		x    int
		want asset.Color
	}{
		{components.Outline{Behind: 1}, 21, orange},
		{components.Outline{Behind: 1}, 20, stage.Black},
		{components.Outline{Behind: 9, Color: asset.RGB(nan, 0, 0), Width: float32(math.Inf(1))}, 0, orange},
		{components.Outline{Behind: 1, Color: asset.RGB(7, -1, 0).WithAlpha(0.5)}, 22, asset.RGB(0.5, 0, 0)},
		{red, 22, asset.RGB(0.35, 0, 0)},
		{components.Outline{Behind: -1}, 22, stage.Black},
		{components.Outline{Behind: nan}, 22, stage.Black},
		{components.Outline{Width: nan}, 23, stage.Black},
		{components.Outline{Instances: []int{1}}, 23, stage.Black},
	} {
		ecs.Set(scene.World(), shape, c.Outline)
		stage.ExpectPixel(t, stage.Image(t, e), c.x, 32, c.want)
	}
	ecs.Remove[components.Outline](scene.World(), shape)
	stage.Image(t, e)
	if got := e.Stats(); got.DrawCalls != bare.DrawCalls || got.TargetBytes != bare.TargetBytes || got.Hidden != 1 {
		t.Errorf("without it the frame has %+v, want %+v", got, bare)
	}
}

func TestEdgesDoNotHideTheirOwnObject(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1, 2, 3}, mgl64.Vec3{}))
	scene.Spawn(components.Drawable{Mesh: asset.Plane(9, 9), Material: stage.Unlit(stage.Black)}, components.At(0, -1, 0))
	ball := scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 8)}, components.Edges{Thickness: 2}, components.Outline{Behind: 1})
	want := stage.Render(t, scene)
	ecs.Set(scene.World(), ball, components.Outline{Behind: -1})
	stage.ExpectSame(t, "without the hidden part", stage.Render(t, scene), want, 0)
}

func TestViewportsEachHaveTheirOwn(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(square(48), red)
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Viewport(stage.LeftHalf, fg.Forward()), fg.Viewport(stage.RightHalf, fg.Forward())))
	img := stage.Render(t, scene)
	// The square goes on beyond each viewport's sides.
	for x := range stage.Side {
		stage.ExpectPixel(t, img, x, 6, stage.Red)
		stage.ExpectPixel(t, img, x, 32, stage.Blue)
	}
}

func TestSensorsSeeItOnlyInTheColour(t *testing.T) {
	scene, _ := stage.New(t)
	shape := scene.Spawn(square(16))
	options := &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)}
	want := testkit.Must(sensor.Render(t.Context(), scene, options))
	ecs.Set(scene.World(), shape, red)
	got := testkit.Must(sensor.Render(t.Context(), scene, options))
	stage.ExpectExtent(t, got.Color, stage.Red, image.Rect(21, 21, 43, 43))
	if !slices.Equal(got.Depth, want.Depth) || !slices.Equal(got.Normals, want.Normals) || !slices.Equal(got.IDs, want.IDs) || got.DepthAt(32, 32) == 0 {
		t.Error("it changes the depth, the normals or the entities")
	}
}

// crowd returns a scene of balls, far from the origin, and those balls.
func crowd(count int, radius float32) (*frontend.Scene, []ecs.Entity) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(3, 4))
	root, ball := scene.Spawn(components.At(3.2e6, 4.1e6, -3.7e6)), components.Drawable{Mesh: asset.Sphere(radius, 12)}
	scene.SpawnChild(root, components.Camera{}, components.At(0, 0, 10))
	balls := make([]ecs.Entity, count)
	for i := range balls {
		balls[i] = scene.SpawnChild(root, ball, components.At(14*random.Float64()-7, 8*random.Float64()-4, -4*random.Float64()))
	}
	return scene, balls
}

func TestCropsShowWhatTheWholeDoes(t *testing.T) {
	scene, balls := crowd(24, 0.6)
	for i, ball := range balls[:16] {
		ecs.Set(scene.World(), ball, components.Outline{Color: asset.RGB(1, float32(i)/16, 0), Width: float32(1 + i*i%23)})
	}
	stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{Edges: fg.Jagged}))
	stage.ExpectSeamless(t, scene, 400, 240, 0.0005)
}

// BenchmarkOutlines times a frame of 1280×720 pixels. A width of 0 has no outlines.
func BenchmarkOutlines(b *testing.B) {
	for _, c := range []struct {
		count         int
		radius, width float32
	}{{1, 2, 0}, {1, 2, 3}, {1, 2, 30}, {1000, 0.05, 0}, {1000, 0.05, 3}, {10_000, 0.05, 0}, {10_000, 0.05, 3}} {
		b.Run(fmt.Sprintf("%d balls, width %v", c.count, c.width), func(b *testing.B) {
			scene, balls := crowd(c.count, c.radius)
			for i := 0; i < len(balls) && c.width > 0; i++ {
				ecs.Set(scene.World(), balls[i], components.Outline{Color: asset.RGB(1, float32(i)/float32(c.count), 0), Width: c.width})
			}
			e := stage.NewEngine(b, scene, diorama.Options{Width: 1280, Height: 720})
			stage.Image(b, e)
			for b.Loop() {
				scene.Redraw()
				stage.Image(b, e)
			}
		})
	}
}
