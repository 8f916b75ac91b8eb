package aids_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/aids"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

var (
	nan = math.NaN()
	gap = mgl64.Vec3{nan, 0, 0}
)

func drawableOf(scene *frontend.Scene, e ecs.Entity) components.Drawable {
	return ecs.Get[components.Drawable](scene.World(), e)
}

func geometryOf(aid aids.Aid) asset.Geometry {
	scene := frontend.NewScene()
	g, _ := drawableOf(scene, testkit.Must(aids.Add(scene, 0, aid))).Mesh.Geometry()
	return g
}

func someVector(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

func TestAxesAreRedGreenAndBlueUnderTheirParent(t *testing.T) {
	scene, _ := stage.New(t)
	parent := scene.Spawn(stage.Turned(components.At(0, 0, 0), 0.6, -0.7, 0))
	testkit.Must(aids.Add(scene, parent, aids.Axes{Length: 0.9}))
	const side = 256
	img := stage.RenderSized(t, scene, side, side)
	for axis := range 3 {
		for along, drawn := range map[float64]bool{0.3: true, 0.8: true, 0.95: false} {
			at := scene.WorldMatrix(parent).Col(axis).Mul(along)
			c := img.NRGBAAt(int(side/2*(1+at.X())), int(side/2*(1-at.Y())))
			if rgb := []uint8{c.R, c.G, c.B}; drawn != (rgb[axis] > 120 && rgb[axis] == slices.Max(rgb)) {
				t.Errorf("%v along axis %d shows %v", along, axis, c)
			}
		}
	}
}

func TestAxesOfOneLengthAreOneDraw(t *testing.T) {
	scene, _ := stage.New(t)
	for i := range 200 {
		testkit.Must(aids.Add(scene, 0, aids.Axes{Length: float64(1+i%2) / 2}))
	}
	engine := stage.NewEngine(t, scene, diorama.Options{})
	if stage.Image(t, engine); engine.Stats().DrawCalls != 2 {
		t.Errorf("they take %d draws", engine.Stats().DrawCalls)
	}
}

func TestArrowsReachFromTheirPositionsAlongTheirVectors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	a := aids.Arrows{Vectors: []mgl64.Vec3{{0, 1, 0}, {0, -1, 0}, {1e-9, -1, 0}, {1e-20, 0, 0}}}
	for range 100 {
		a.Vectors = append(a.Vectors, someVector(random))
	}
	a.Positions = make([]mgl64.Vec3, len(a.Vectors))
	for _, a.Scale = range []float64{1, 0.1, -3} {
		scene := frontend.NewScene()
		in := ecs.Get[components.Instances](scene.World(), testkit.Must(aids.Add(scene, 0, a)))
		for i, v := range a.Vectors {
			if tip := in.Rotations[i].Rotate(mgl64.Vec3{0, in.Scales[i].Y(), 0}); tip.Sub(v.Mul(a.Scale)).Len() > 1e-7*v.Len() || in.Scalars[i] != float32(v.Len()) {
				t.Fatalf("at scale %v, the arrow of %v ends at %v, and has the number %v", a.Scale, v, tip, in.Scalars[i])
			}
		}
	}
}

func TestArrowsAreColouredByLengthAndPickedByIndex(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(components.AmbientLight{Sky: asset.White(), Ground: asset.White()})
	e, engine := scene.Spawn(), stage.NewEngine(t, scene, diorama.Options{})
	for _, count := range []int{6, 3000, 30_000} {
		a := aids.Arrows{Positions: make([]mgl64.Vec3, count), Vectors: make([]mgl64.Vec3, count), ColorScale: asset.ColorScale{Min: 1, Max: 1.8}}
		a.Positions[count-1], a.Vectors[count-1] = mgl64.Vec3{-0.5, -0.9, 0}, mgl64.Vec3{0, 1.8, 0}
		a.Positions[1], a.Vectors[1] = mgl64.Vec3{0.5, 0.5, 0}, mgl64.Vec3{0, -1, 0}
		a.Positions[2], a.Vectors[2], a.Vectors[3], a.Vectors[4] = gap, mgl64.Vec3{1, 0, 0}, gap, mgl64.Vec3{math.Inf(1), 0, 0}
		testkit.OK(t, aids.Set(scene, e, a))
		img := stage.Image(t, engine)
		for index, at := range map[int]image.Point{count - 1: {16, 18}, 1: {48, 38}} {
			stage.ExpectNear(t, img, at.X, at.Y, a.ColorScale.At(a.Vectors[index].Len()), 2)
			if hit, _ := scene.Pick(float64(at.X), float64(at.Y)); hit.Entity != e || hit.Instance != index {
				t.Errorf("arrow %d is picked as %+v", index, hit)
			}
		}
		if s := engine.Stats(); s.Drawn != 2 || count > 20_000 && s.Triangles != 2*7 {
			t.Errorf("of %d, %d are drawn with %d triangles", count, s.Drawn, s.Triangles)
		}
	}
}

func TestAScaleWithNoRangeTakesThatOfTheNumbers(t *testing.T) {
	scene, numbers := frontend.NewScene(), []float32{float32(nan), -2, 0.5, 8, float32(math.Inf(1))}
	e := testkit.Must(aids.Add(scene, 0, aids.Tubes{}))
	material := drawableOf(scene, e).Material
	for given, want := range map[asset.ColorScale][2]float64{{}: {-2, 8}, {Log: true}: {0.5, 8}, {Max: 3}: {0, 3}} {
		testkit.OK(t, aids.Set(scene, e, aids.Lines{Points: coil(5), Scalars: numbers, ColorScale: given}))
		if s := material.Options().ColorScale; [2]float64{s.Min, s.Max} != want {
			t.Errorf("%+v became %+v", given, s)
		}
	}
}

func TestAPointThatIsNotFiniteBreaksAStrip(t *testing.T) {
	points := []mgl64.Vec3{gap, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, gap, {math.Inf(1)}, {3, 3, 3}, gap, {1, 1, 1}, {2, 2, 2}, gap}
	for closed, want := range map[bool][]uint32{false: {1, 2, 2, 3, 8, 9}, true: {1, 2, 2, 3, 3, 1, 8, 9}} {
		g := geometryOf(aids.Lines{Points: points, Closed: closed})
		if !slices.Equal(g.Indices, want) || len(g.Positions) != len(points) || g.Positions[0] != g.Positions[1] {
			t.Errorf("closed %v: %v", closed, g)
		}
	}
	for _, empty := range [][]mgl64.Vec3{nil, {gap}, {{1, 2, 3}}, {{1, 2, 3}, gap, {}}} {
		if lines, tubes := geometryOf(aids.Lines{Points: empty, Closed: true}), geometryOf(aids.Tubes{Points: empty, Closed: true}); len(lines.Positions)+len(tubes.Positions) > 0 {
			t.Errorf("%v makes %v and %v", empty, lines, tubes)
		}
	}
}

func TestPathsFarFromTheOriginLookTheSame(t *testing.T) {
	draw := func(far float64) *image.NRGBA {
		scene, camera := stage.New(t)
		ecs.Set(scene.World(), camera, components.At(far, far, 10))
		points := []mgl64.Vec3{{far - 0.81, far - 0.52, 0}, {far + 0.13, far + 0.71, 0}, {far + 0.77, far - 0.31, 0}}
		testkit.Must(aids.Add(scene, 0, aids.Tubes{Points: points[:2], Radius: 0.1, Color: stage.Blue}))
		testkit.Must(aids.Add(scene, 0, aids.Lines{Points: points[1:], Thickness: 5, Dash: 0.2, Colors: []asset.Color{stage.Red, stage.Green.WithAlpha(0.5)}}))
		return stage.Render(t, scene)
	}
	near := draw(0)
	if stage.ExpectSame(t, "far away", draw(6e6), near, 1); near.NRGBAAt(44, 22).R < 128 || near.NRGBAAt(20, 29).B < 64 {
		t.Error("the paths are missing")
	}
}

func TestWrongAidsAreRefusedAndChangeNothing(t *testing.T) {
	scene, two := frontend.NewScene(), []mgl64.Vec3{{}, {1, 0, 0}}
	e, dead := testkit.Must(aids.Add(scene, 0, aids.Lines{Points: two})), scene.Spawn()
	scene.Destroy(dead)
	zigzag := slices.Repeat(two, 10_000)
	for phrase, wrong := range map[string]aids.Aid{
		"nil": nil, "Length": aids.Axes{Length: nan}, "1 Vectors for 2": aids.Arrows{Positions: two, Vectors: two[:1]},
		"Scale": aids.Arrows{Scale: math.Inf(-1)}, "1 Colors for 2": aids.Arrows{Positions: two, Vectors: two, Colors: make([]asset.Color, 1)},
		"3 Scalars for 2": aids.Lines{Points: two, Scalars: make([]float32, 3)}, "both": aids.Lines{Points: two, Scalars: make([]float32, 2), Colors: make([]asset.Color, 2)},
		"Thickness": aids.Lines{Thickness: 2000}, "Dash": aids.Lines{Dash: -1}, "Gap": aids.Lines{Gap: float32(nan)},
		"Radius": aids.Tubes{Radius: -1}, "Radii": aids.Tubes{Points: two, Radii: []float64{1}}, "2 Sides": aids.Tubes{Sides: 2},
		"vertices": aids.Tubes{Points: zigzag, Sides: 256},
	} {
		_, err := aids.Add(scene, 0, wrong)
		testkit.ExpectError(t, err, phrase)
		testkit.ExpectError(t, aids.Set(scene, e, wrong), phrase)
	}
	_, err := aids.Add(scene, dead, aids.Axes{})
	testkit.ExpectError(t, err, "not alive")
	testkit.ExpectError(t, aids.Set(scene, dead, aids.Axes{}), "not alive")
	if vertices, _ := drawableOf(scene, e).Mesh.Len(); vertices != 2 || scene.World().Len() != 1 || aids.ScaleOf(scene, dead) != (asset.ColorScale{}) {
		t.Errorf("it has %d vertices, among %d entities", vertices, scene.World().Len())
	}
}

func TestOneAidTakesThePlaceOfAnother(t *testing.T) {
	// A mesh that has just changed is drawn in full, and so the fresh one must be.
	detailed := func() *frontend.Scene {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, framegraph.Detail(0, framegraph.Clear(stage.Black, framegraph.Forward())))
		return scene
	}
	scene := detailed()
	e, engine := scene.Spawn(), stage.NewEngine(t, scene, diorama.Options{})
	path := []mgl64.Vec3{{-0.5, 0, 0}, {0.5, 0.5, 0}}
	for _, aid := range []aids.Aid{aids.Arrows{Positions: path, Vectors: path}, aids.Tubes{Points: path}, aids.Arrows{Positions: path, Vectors: path, Color: stage.Red}, aids.Axes{}, aids.Arrows{}, aids.Lines{Points: path}} {
		testkit.OK(t, aids.Set(scene, e, aid))
		fresh := detailed()
		testkit.Must(aids.Add(fresh, 0, aid))
		stage.ExpectSame(t, "the next aid", stage.Image(t, engine), stage.Render(t, fresh), 0)
	}
}

func TestPlanesCutDashesAndSensorsSeeThem(t *testing.T) {
	scene, _ := stage.New(t)
	e := testkit.Must(aids.Add(scene, 0, aids.Lines{Points: []mgl64.Vec3{{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}}, Dash: 0.25, Color: stage.Red}))
	ecs.Set(scene.World(), e, components.ClipPlane(mgl64.Vec3{0.125, 0, 0}, mgl64.Vec3{1, 0, 0}))
	pictures := testkit.Must(sensor.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)}))
	for x := 1; x < stage.Side; x++ {
		if want := x%16 < 8 && x < 36; x != 35 && (pictures.Color.NRGBAAt(x, 32).R == 255 != want || pictures.IDs[32*stage.Side+x] != 0 != want) {
			t.Errorf("column %d should be drawn: %v", x, want)
		}
	}
}

func TestWhatIsNotDrawnHasNoSayInTheRangeOrTheBlending(t *testing.T) {
	points, scalars := []mgl64.Vec3{{0, 0, 0}, {1, 0, 0}, gap, {0, 1, 0}, {1, 1, 0}}, []float32{300, 310, 0, 305, 320}
	colors := []asset.Color{stage.Red, stage.Red, {}, stage.Blue, stage.Blue}
	for _, pair := range [][2]aids.Aid{
		{aids.Lines{Points: points, Scalars: scalars}, aids.Lines{Points: points, Colors: colors}},
		{aids.Tubes{Points: points, Scalars: scalars}, aids.Tubes{Points: points, Colors: colors}},
		{aids.Arrows{Positions: points, Vectors: make([]mgl64.Vec3, 5), Scalars: scalars}, aids.Arrows{Positions: make([]mgl64.Vec3, 5), Vectors: points, Colors: colors}},
	} {
		scene := frontend.NewScene()
		if s := aids.ScaleOf(scene, testkit.Must(aids.Add(scene, 0, pair[0]))); s.Min != 300 || s.Max != 320 {
			t.Errorf("%T has the range %v to %v", pair[0], s.Min, s.Max)
		}
		if mode := drawableOf(scene, testkit.Must(aids.Add(scene, 0, pair[1]))).MaterialOptions().AlphaMode; mode != asset.Opaque {
			t.Errorf("%T has the alpha mode %v", pair[1], mode)
		}
	}
}

func TestUnitVectorsHaveOneColour(t *testing.T) {
	scene, arrows := frontend.NewScene(), aids.Arrows{Positions: make([]mgl64.Vec3, 3), Vectors: []mgl64.Vec3{{1, 0, 0}, {0, 1 - 1e-7, 0}, {0, 0, 1 + 2e-7}}}
	e := testkit.Must(aids.Add(scene, 0, arrows))
	for _, length := range ecs.Get[components.Instances](scene.World(), e).Scalars {
		if got, want := aids.ScaleOf(scene, e).At(float64(length)), (asset.ColorScale{}).At(0.5); got != want {
			t.Errorf("a length of %v has the colour %v, want %v", length, got, want)
		}
	}
}
