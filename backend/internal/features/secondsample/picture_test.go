package secondsample_test

import (
	"encoding/binary"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 128

var (
	red   = asset.RGB(1, 0, 0)
	draws = fg.Clear(stage.Black, fg.Forward())
)

func twoSided(c asset.Color) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: c, DoubleSided: true})
}

func points(at ...mgl32.Vec3) components.Drawable {
	return components.Drawable{Mesh: testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: at})), Material: stage.Unlit(red)}
}

// bush fills most of the picture with white leaves, a few pixels wide.
func bush(t *testing.T) (*frontend.Scene, *diorama.Engine, *asset.Mesh) {
	scene, _ := stage.New(t)
	mesh := testkit.Must(asset.NewMesh(shapes.Leaves(1500, 0.05)))
	scene.Spawn(components.Drawable{Mesh: mesh, Material: twoSided(asset.White())})
	stage.SetGraph(t, scene, fg.SmoothEdges(draws))
	return scene, stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side}), mesh
}

func picture(t *testing.T, scene *frontend.Scene, e *diorama.Engine, graph fg.Node) *image.NRGBA {
	t.Helper()
	stage.SetGraph(t, scene, graph)
	return stage.Image(t, e)
}

// both draws a graph with a second sample and without.
func both(t *testing.T, scene *frontend.Scene, e *diorama.Engine, graph fg.Node) (with, without *image.NRGBA) {
	t.Helper()
	if without = picture(t, scene, e, fg.SecondSample(false, graph)); e.Stats().Resampled > 0 {
		t.Error("the switch does not turn it off")
	}
	return picture(t, scene, e, graph), without
}

func expectSame(t *testing.T, got, want *image.NRGBA, part image.Rectangle) {
	t.Helper()
	if d := dioramatest.Compare(got.SubImage(part), want.SubImage(part), 0); d.Share > 0 {
		t.Errorf("in %v, %.2f%% of the pixels differ, by up to %d", part, 100*d.Share, d.Largest)
	}
}

// covered returns the share of each pixel that the leaves cover, from 64 points in it.
func covered(g asset.Geometry) (shares [side * side]float64) {
	const fine = 8 * side
	hit := map[image.Point]bool{}
	for corners := g.Positions; len(corners) > 0; corners = corners[4:] {
		at := func(i int) mgl32.Vec2 { return mgl32.Vec2{corners[i][0] + 1, 1 - corners[i][1]}.Mul(fine / 2) }
		from := at(0)
		toLeaf := mgl32.Mat2FromCols(at(1).Sub(from), at(3).Sub(from)).Inv()
		for y := max(int(from[1])-40, 0); y < min(int(from[1])+40, fine); y++ {
			for x := max(int(from[0])-40, 0); x < min(int(from[0])+40, fine); x++ {
				if p := toLeaf.Mul2x1(mgl32.Vec2{float32(x) + 0.5, float32(y) + 0.5}.Sub(from)); min(p[0], p[1]) > 0 && max(p[0], p[1]) < 1 {
					hit[image.Pt(x, y)] = true
				}
			}
		}
	}
	for at := range hit {
		shares[at.Y/8*side+at.X/8] += 1.0 / 64
	}
	return shares
}

func TestLeavesComeNearTheirTrueCoverage(t *testing.T) {
	scene, e, mesh := bush(t)
	g, _ := mesh.Geometry()
	want := covered(g)
	light := func(img *image.NRGBA, at int) float64 { return float64(asset.SRGB(img.Pix[4*at], 0, 0).R) }
	wrong := func(img *image.NRGBA, share func(*image.NRGBA, int) float64) (mean float64) {
		for at := range want {
			mean += math.Abs(share(img, at)-want[at]) / side / side
		}
		return mean
	}
	channel := func(n int) func(*image.NRGBA, int) float64 {
		return func(img *image.NRGBA, at int) float64 { return float64(img.Pix[4*at+n]) / 255 }
	}
	four, hdr := wrong(picture(t, scene, e, fg.Antialias(draws)), light), fg.HDROptions{ToneMap: fg.Clip}
	for name, c := range map[string]struct {
		graph fg.Node
		share func(*image.NRGBA, int) float64
	}{
		"the picture":       {fg.SmoothEdges(draws), light},
		"cleared before it": {fg.Clear(stage.Black, fg.SmoothEdges(fg.Forward())), light},
		"linear":            {fg.Linear(fg.SmoothEdges(draws)), channel(0)},
		"transparent":       {fg.SmoothEdges(fg.Clear(asset.Color{}, fg.Forward())), channel(3)},
		"inside HDR":        {fg.HDR(hdr, fg.SmoothEdges(draws)), light},
		"outside HDR":       {fg.SmoothEdges(fg.HDR(hdr, draws)), light},
	} {
		with, without := both(t, scene, e, c.graph)
		if got, alone := wrong(with, c.share), wrong(without, c.share); got > 1.6*four || got > 0.7*alone || e.Stats().Resampled != 1 || e.Stats().Drawn != 1 {
			t.Errorf("%s: the error is %.4f, against %.4f without it and %.4f with four samples: %+v", name, got, alone, four, e.Stats())
		}
	}
}

func TestCropsMatchTheWholePicture(t *testing.T) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(3, 4))
	scene.Spawn(components.Camera{}, components.At(0, 0, 10))
	leaves := components.Drawable{Mesh: testkit.Must(asset.NewMesh(shapes.Leaves(200, 0.1))), Material: twoSided(asset.White())}
	for range 40 {
		size := 0.1 + random.Float64()*random.Float64()
		scene.Spawn(leaves, components.At(8*random.Float64()-4, 8*random.Float64()-4, 4*random.Float64()).Scaled(size, size, size))
	}
	scene.Spawn(stage.Card(2, stage.Unlit(red)), components.At(1, 1, 6))
	// The sphere of these points reaches behind the camera, and only some crops see it.
	scene.Spawn(points(mgl32.Vec3{0, -2, 0}, mgl32.Vec3{0, 2, 0}), components.At(2.3, 0, 8.5))
	e := stage.NewEngine(t, scene, diorama.Options{Width: 256, Height: 256})
	want := stage.Image(t, e)
	if e.Stats().Resampled < 10 {
		t.Fatalf("%d objects were drawn again", e.Stats().Resampled)
	}
	for range 12 {
		part := image.Rect(0, 0, 60, 45).Add(image.Pt(random.IntN(197), random.IntN(212)))
		if d := dioramatest.Compare(testkit.Must(e.Crop(t.Context(), part)), want.SubImage(part), 0); d.Share > 0 {
			t.Errorf("in %v, %.2f%% of the pixels differ", part, 100*d.Share)
		}
	}
}

func TestPlainShapesTakeOneSample(t *testing.T) {
	scene, _ := stage.New(t)
	for i := range 20 {
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(0.8, 24)}, components.At(0, 0, float64(-i)))
	}
	e := stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side})
	if picture(t, scene, e, fg.OcclusionCulling(false, fg.Default())); e.Stats().Resampled > 0 {
		t.Errorf("%d balls were drawn again", e.Stats().Resampled)
	}
}

func TestCutOutsTakeOneSample(t *testing.T) {
	scene, e, mesh := bush(t)
	scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Mask})}, components.Layers(2))
	if picture(t, scene, e, fg.SmoothEdges(fg.Layers(fg.LayerFilter{Any: 2}, draws))); e.Stats().Resampled > 0 || e.Stats().Drawn != 1 {
		t.Errorf("%d of %d objects were drawn again", e.Stats().Resampled, e.Stats().Drawn)
	}
}

// Were only the leaves moved aside, they would sink into the slope in one sample.
func TestLeavesThatLieOnASlopeStayAboveIt(t *testing.T) {
	scene, _ := stage.New(t)
	g := shapes.Leaves(30_000, 0.05)
	for i := range g.Positions {
		g.Positions[i][2] = 0.006 // The card reaches 0.005.
	}
	slope := scene.Spawn(stage.Turned(components.At(0, 0, 0), -1, 0, 0))
	scene.SpawnChild(slope, stage.Card(4, stage.Unlit(red)))
	scene.SpawnChild(slope, components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: twoSided(asset.White())})
	e := stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side})
	got := picture(t, scene, e, fg.Detail(0, fg.SmoothEdges(draws)))
	if stage.ExpectPixel(t, got, side/2, side/2, asset.White()); e.Stats().Resampled != 2 {
		t.Errorf("%d objects were drawn again", e.Stats().Resampled)
	}
	stage.ExpectPixel(t, got, 4, 4, red)
}

func TestWhatMustStaySharpDoes(t *testing.T) {
	middle, own := image.Rect(56, 56, 72, 72), components.Layers(2)
	leaves, rest := fg.Layers(fg.LayerFilter{None: own}, fg.Forward()), fg.Layers(fg.LayerFilter{Any: own}, fg.Forward())
	card := stage.Card(0.25, stage.Unlit(red))
	dots := points(mgl32.Vec3{0.15, 0.15}, mgl32.Vec3{0.01, 0.01}, mgl32.Vec3{-0.15, -0.15})
	for name, c := range map[string]struct {
		components.Drawable
		graph fg.Node
		part  image.Rectangle
	}{
		"what came before": {card, fg.Clear(stage.Black, rest, fg.SmoothEdges(leaves)), middle.Inset(-2)},
		"what comes after": {card, fg.Clear(stage.Black, fg.SmoothEdges(leaves), rest), middle},
		"points":           {dots, fg.SmoothEdges(draws), middle.Inset(4)},
	} {
		t.Run(name, func(t *testing.T) {
			scene, e, _ := bush(t)
			scene.Spawn(c.Drawable, components.At(0, 0, 2), own)
			with, without := both(t, scene, e, c.graph)
			expectSame(t, with, without, c.part)
		})
	}
}

func TestNeighbouringViewportsDoNotMix(t *testing.T) {
	scene, e, _ := bush(t)
	right := fg.Rect{X: 0.5, Width: 0.5, Height: 1}
	for name, graph := range map[string]fg.Node{
		"together":       fg.Group(fg.Viewport(stage.LeftHalf, fg.SmoothEdges(draws)), fg.Viewport(right, fg.SmoothEdges(fg.Clear(red)))),
		"cleared before": fg.Clear(stage.Black, fg.Viewport(right, fg.Clear(red)), fg.Viewport(stage.LeftHalf, fg.SmoothEdges(fg.Forward()))),
	} {
		got := picture(t, scene, e, graph)
		stage.ExpectExtent(t, got, red, image.Rect(side/2, 0, side, side))
		for y := range side {
			if last := got.NRGBAAt(side/2-1, y); last.R != last.G || e.Stats().Resampled != 1 {
				t.Fatalf("%s: row %d ends in %v, and %d objects were drawn again", name, y, last, e.Stats().Resampled)
			}
		}
	}
}

func TestWhatIsClearedAwayChangesNothing(t *testing.T) {
	scene, e, _ := bush(t)
	inset := fg.Rect{X: 0.1, Y: 0.1, Width: 0.8, Height: 0.8}
	for name, c := range map[string]struct {
		graph fg.Node
		part  image.Rectangle
	}{
		"all":            {fg.SmoothEdges(draws), image.Rect(0, 0, side, side)},
		"cleared before": {fg.Clear(stage.Black, fg.SmoothEdges(fg.Forward())), image.Rect(0, 0, side, side)},
		"an inset":       {fg.Viewport(inset, fg.SmoothEdges(draws)), image.Rect(0, 0, side, side).Inset(16)},
	} {
		t.Run(name, func(t *testing.T) {
			want := picture(t, scene, e, c.graph)
			if expectSame(t, picture(t, scene, e, fg.Group(draws, c.graph)), want, c.part); e.Stats().Resampled != 1 {
				t.Errorf("%d objects were drawn again", e.Stats().Resampled)
			}
		})
	}
}

func TestViewsWithShadowsOfTheirOwnAreEachAsIfAlone(t *testing.T) {
	scene, _ := stage.New(t)
	matte := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, DoubleSided: true})
	scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(shapes.Leaves(1500, 0.05))), Material: matte})
	e := stage.NewEngine(t, scene, diorama.Options{Width: 2 * side, Height: side})
	backdrop := fg.Fullscreen(stage.Custom(stage.FragmentShader("", "vec4f(0.0, 0.0, 1.0, 1.0)"), nil))
	view := func(x float64, size int) fg.Node {
		shaded := fg.Shadows(fg.ShadowOptions{Size: 256, Cascades: 1, Distance: float64(size), Redraw: true}, fg.Forward())
		return fg.Viewport(fg.Rect{X: x, Width: 0.5, Height: 1}, fg.SmoothEdges(fg.Clear(stage.Black, backdrop, shaded)))
	}
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, -1}, Lux: 3, Shadows: true})
	got := picture(t, scene, e, fg.Group(view(0, 12), view(0.5, 40)))
	if e.Stats().Resampled != 2 {
		t.Errorf("%d objects were drawn again", e.Stats().Resampled)
	}
	expectSame(t, got, picture(t, scene, e, view(0, 12)), image.Rect(0, 0, side, side))
	expectSame(t, got, picture(t, scene, e, view(0.5, 40)), image.Rect(side, 0, 2*side, side))
}

func TestWhatAShaderPlacesIsDrawnAgainWhereItShows(t *testing.T) {
	scene, e, _ := bush(t)
	// The card's bounds are in a corner. It is drawn in the middle, and fades by the column from green to red.
	placing := stage.Custom(`
@vertex fn vertex_main(in: Attributes) -> Fragment {
    var out = place_vertex(in);
    out.clip = vec4f(in.position.xy * 10.0, 1.0, 1.0);
    return out;
}
@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let share = saturate((in.clip.x - view.viewport.x - 56.0) / 16.0);
    return vec4f(share, 1.0 - share, 0.0, 1.0);
}`, nil)
	scene.Spawn(stage.Card(0.05, placing), components.At(-0.96, 0.96, 0))
	got := picture(t, scene, e, fg.Linear(fg.SmoothEdges(draws)))
	if middle := got.NRGBAAt(side/2, side/2); middle.B > 0 || math.Abs(float64(middle.R)-255*8.5/16) > 1.5 || e.Stats().Resampled != 2 {
		t.Errorf("the middle is %v, and %d objects were drawn again", middle, e.Stats().Resampled)
	}
}

func TestAShaderThatWritesABufferRunsOnce(t *testing.T) {
	scene, e, _ := bush(t)
	count := asset.NewBuffer(make([]byte, 4))
	counting := stage.Custom(stage.FragmentShader("var<storage, read_write> count: atomic<u32>;", "vec4f(f32(atomicAdd(&count, 1u)))"), asset.Params{"count": count})
	scene.Spawn(stage.Card(0.25, counting), components.At(0, 0, 2))
	var got uint32
	scene.CaptureBuffer("count", func(data []byte, err error) { testkit.OK(t, err); got = binary.LittleEndian.Uint32(data) })
	picture(t, scene, e, fg.Group(fg.SmoothEdges(draws), fg.CaptureBuffer("count", count)))
	resampled := e.Stats().Resampled
	if stage.Step(t, e, 1); got != 16*16 || resampled != 1 {
		t.Errorf("it ran for %d pixels, and %d objects were drawn again", got, resampled)
	}
}

func TestThePictureHasNoHistory(t *testing.T) {
	scene, e, mesh := bush(t)
	want := picture(t, scene, e, fg.SmoothEdges(fg.Clear(stage.Black, fg.Capture("half", fg.Opaque()), fg.Opaque())))
	scene.Capture("half", func(_ *image.NRGBA, err error) { testkit.OK(t, err) })
	expectSame(t, stage.Image(t, e), want, want.Rect)

	testkit.OK(t, mesh.Edit(0, asset.Geometry{Positions: []mgl32.Vec3{{}}}))
	edited := stage.Image(t, e)
	testkit.OK(t, e.Close())
	expectSame(t, edited, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side})), want.Rect)
}

func TestAFrameAllocatesNothing(t *testing.T) {
	scene, e, _ := bush(t)
	testkit.OK(t, e.Close())
	var stats diorama.Stats
	e = stage.NewEngine(t, scene, diorama.Options{NoGPU: true, FramesInFlight: 1, Width: side, Height: side, OnFrame: func(s diorama.Stats) { stats = s }})
	stage.Step(t, e, 3)
	if allocs := testing.AllocsPerRun(10, func() { testkit.OK(t, e.Step(t.Context(), 0)) }); allocs > 0 || stats.Resampled == 0 {
		t.Errorf("a frame allocates %g times, and draws %d objects again", allocs, stats.Resampled)
	}
}
