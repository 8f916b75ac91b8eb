package detail_test

import (
	"context"
	"image"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/replay"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 192

func meshOf(g asset.Geometry) *asset.Mesh { return testkit.Must(asset.NewMesh(g)) }

// newScene shows a drawable from some distance, in front of black.
func newScene(t *testing.T, d components.Drawable, distance float64) (*frontend.Scene, ecs.Entity) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, distance))
	stage.SetGraph(t, scene, fg.Antialias(fg.Clear(stage.Black, fg.Opaque())))
	return scene, scene.Spawn(d)
}

func newEngine(t *testing.T, scene *frontend.Scene, options diorama.Options) *diorama.Engine {
	options.Width, options.Height = side, side
	return stage.NewEngine(t, scene, options)
}

// whole returns the picture with every triangle drawn.
func whole(t *testing.T, scene *frontend.Scene, e *diorama.Engine) *image.NRGBA {
	stage.SetGraph(t, scene, fg.Detail(0, fg.Antialias(fg.Clear(stage.Black, fg.Opaque()))))
	img := stage.Image(t, e)
	if s := e.Stats(); s.Simplified > 0 {
		t.Errorf("%d are simplified under Detail(0)", s.Simplified)
	}
	return img
}

// light adds up a picture's red, in linear light.
func light(img *image.NRGBA) (sum float64) {
	for i := 0; i < len(img.Pix); i += 4 {
		sum += float64(asset.SRGB(img.Pix[i], 0, 0).R)
	}
	return sum
}

func TestFartherMeshesHaveFewerTrianglesAndLookTheSame(t *testing.T) {
	for _, mesh := range []*asset.Mesh{meshOf(shapes.Lump(100)), meshOf(shapes.Lump(300))} {
		g, _ := mesh.Geometry()
		before := g.Primitives()
		for _, distance := range []float64{7, 16, 40} {
			scene, lump := newScene(t, components.Drawable{Mesh: mesh}, distance)
			e := newEngine(t, scene, diorama.Options{})
			got, stats, verdict := stage.Image(t, e), e.Stats(), scene.Explain(lump)[0]
			if stats.Triangles > before*3/4 || stats.Drawn != 1 || stats.Simplified != 1 || verdict.Triangles != stats.Triangles ||
				math.Abs(float64(verdict.Level)-math.Log2(float64(g.Primitives())/float64(stats.Triangles))) > 1 || !strings.Contains(verdict.String(), "drawn at level") {
				t.Errorf("at %g m, after %d triangles: %+v, and %v", distance, before, stats, verdict)
			}
			want := whole(t, scene, e)
			if d := dioramatest.Compare(got, want, 48); d.Share > 0.004 || math.Abs(light(got)/light(want)-1) > 0.04 {
				t.Errorf("at %g m, %.2f%% of the pixels differ, and there is %.3f of the light", distance, 100*d.Share, light(got)/light(want))
			}
			before = stats.Triangles
		}
	}
}

func TestFoliageCoversAsMuchFromAnyDistance(t *testing.T) {
	leaves := components.Drawable{Mesh: meshOf(shapes.Leaves(4000, 0.03)), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, DoubleSided: true})}
	for _, distance := range []float64{20, 40, 90} {
		scene, tree := newScene(t, leaves, distance)
		var places []mgl64.Vec3
		for i := range 36 {
			places = append(places, mgl64.Vec3{float64(i%6) - 2.5, float64(i/6) - 2.5, 0}.Mul(2.31))
		}
		ecs.Set(scene.World(), tree, components.Instances{Positions: places})
		e := newEngine(t, scene, diorama.Options{})
		got, triangles := light(stage.Image(t, e)), e.Stats().Triangles
		if share := got / light(whole(t, scene, e)); math.Abs(share-1) > 0.1 || triangles > e.Stats().Triangles*3/4 {
			t.Errorf("at %g m, %d of %d triangles cover %.2f as much", distance, triangles, e.Stats().Triangles, share)
		}
	}
}

func TestAPosedMeshIsSimplifiedAndBendsAsItDid(t *testing.T) {
	g := shapes.Grid(60)
	g.Targets = make([]asset.MorphTarget, 1)
	for _, p := range g.Positions {
		share := mgl32.Clamp(4*p[1]-2, 0, 1)
		g.Joints, g.Weights = append(g.Joints, [4]uint16{0, 1}), append(g.Weights, mgl32.Vec4{1 - share, share})
		g.Targets[0].Positions = append(g.Targets[0].Positions, mgl32.Vec3{-0.4 * float32(math.Exp(-float64(60*(p[1]-0.25)*(p[1]-0.25)))), 0, 0})
	}
	scene, sheet := newScene(t, components.Drawable{Mesh: meshOf(g), Material: stage.Unlit(asset.White())}, 5)
	joints := []ecs.Entity{scene.Spawn(components.Transform{}), scene.Spawn(components.At(0.3, 0, 0))}
	ecs.Set(scene.World(), sheet, components.Skin{Joints: joints, InverseBinds: stage.Identities(2)})
	ecs.Set(scene.World(), sheet, components.Morph{Weights: []float32{1}})
	e := newEngine(t, scene, diorama.Options{})
	got, triangles := stage.Image(t, e), e.Stats().Triangles
	if d := dioramatest.Compare(got, whole(t, scene, e), 140); d.Share > 0 || triangles > g.Primitives()/8 {
		t.Errorf("with %d triangles, %.2f%% of the pixels differ, by up to %d", triangles, 100*d.Share, d.Largest)
	}
}

func TestALargeMeshIsCulledByPartsAndCropsAndReplaysMatch(t *testing.T) {
	scene, lump := newScene(t, components.Drawable{Mesh: meshOf(shapes.Lump(400))}, 0)
	ecs.Set(scene.World(), lump, stage.Turned(components.At(0.5, -0.35, -0.9), -1.3, 0, 0))
	path := filepath.Join(t.TempDir(), "lump.rec")
	e := newEngine(t, scene, diorama.Options{Record: path})
	stage.Step(t, e, 1)
	want, all := stage.Image(t, e), e.Stats()
	if all.DrawCalls < 3 || all.Triangles > 320_000/2 || all.Drawn != 1 {
		t.Errorf("it is not drawn in parts: %+v", all)
	}
	if hit, ok := scene.Pick(side/2, side*3/4); !ok || hit.Entity != lump || hit.Triangle >= 320_000 {
		t.Errorf("a pick gives %+v, %v", hit, ok)
	}
	for _, part := range []image.Rectangle{image.Rect(0, 0, 64, side), image.Rect(64, 120, side, side)} {
		got := testkit.Must(e.Crop(t.Context(), part))
		if d := dioramatest.Compare(got, want.SubImage(part), 2); d.Share > 0.001 {
			t.Errorf("in %v, %.2f%% of the pixels differ", part, 100*d.Share)
		}
	}
	testkit.OK(t, e.Close())
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.OK(t, r.Close()) }()
	if d := dioramatest.Compare(testkit.Must(r.Image(t.Context(), 1, 0, 0)), want, 0); d.Share > 0 {
		t.Errorf("in the replay, %.2f%% of the pixels differ", 100*d.Share)
	}
}

func TestALampCastsNoSpecksOnWhatIsSimplified(t *testing.T) {
	scene, _ := newScene(t, components.Drawable{Mesh: asset.Sphere(3, 128)}, 60)
	scene.Spawn(components.PointLight{Candela: 20, Range: 6, Shadows: true}, components.At(0.5, 0.5, 5))
	e := newEngine(t, scene, diorama.Options{})
	var sums [2]float64
	for i, graph := range []fg.Node{fg.Opaque(), fg.Shadows(fg.ShadowOptions{}, fg.Opaque())} {
		stage.SetGraph(t, scene, graph)
		sums[i] = light(stage.Image(t, e))
	}
	if sums[1] < 0.995*sums[0] || e.Stats().Simplified == 0 {
		t.Errorf("shadows leave %.1f of %.1f, with %+v", sums[1], sums[0], e.Stats())
	}
}

func TestWhatLiesOnALargeFlatMeshStaysOnTop(t *testing.T) {
	g := shapes.Grid(140)
	g.Colors = slices.Repeat([]asset.Color{stage.Black}, len(g.Positions))
	road := uint32(len(g.Positions))
	g.Positions, g.Indices = append(g.Positions, mgl32.Vec3{}, mgl32.Vec3{1, 0.9, 0}, mgl32.Vec3{0.9, 1, 0}), append(g.Indices, road, road+1, road+2)
	g.Colors, g.Normals, g.UVs[0] = append(g.Colors, asset.White(), asset.White(), asset.White()), nil, nil
	scene, _ := stage.New(t)
	scene.Spawn(components.Drawable{Mesh: meshOf(g), Material: stage.Unlit(asset.White())})
	stage.SetGraph(t, scene, fg.Antialias(fg.Clear(stage.Black, fg.Opaque())))
	e := newEngine(t, scene, diorama.Options{})
	got, simplified := light(stage.Image(t, e)), e.Stats().Simplified
	if want := light(whole(t, scene, e)); math.Abs(got/want-1) > 0.01 || simplified != 1 {
		t.Errorf("the road covers %.1f pixels, not %.1f", got, want)
	}
}

func TestASortedCrowdTakesADrawForEachLevel(t *testing.T) {
	ball := components.Drawable{Mesh: asset.Sphere(1, 32)}
	scene, _ := newScene(t, ball, 30)
	for i := range 500 {
		scene.Spawn(ball, components.At(0, 0, -float64(i*37%200)))
	}
	stage.SetGraph(t, scene, fg.Sort([]fg.SortKey{fg.ByMaterial}, fg.Opaque()))
	e := newEngine(t, scene, diorama.Options{NoGPU: true})
	stage.Step(t, e, 1)
	if testkit.OK(t, e.Flush(t.Context())); e.Stats().DrawCalls < 2 || e.Stats().DrawCalls > 8 {
		t.Errorf("%+v", e.Stats())
	}
}

func TestWhichMeshesAreSimplified(t *testing.T) {
	g := shapes.Lump(170)
	for name, c := range map[string]struct {
		change      func(*frontend.Scene, *components.Drawable, func())
		singleStill bool
		want        int
	}{
		"a plain one": {want: 1},
		"a lazy one": {want: 1, change: func(_ *frontend.Scene, d *components.Drawable, _ func()) {
			d.Mesh = asset.LazyMesh("lump", func(context.Context) (asset.Geometry, error) { return g, nil })
		}},
		"one that a shader displaces": {change: func(_ *frontend.Scene, d *components.Drawable, _ func()) {
			d.Material = stage.Custom("fn displace(v: Vertex) -> Vertex { return v; }", nil)
		}},
		"one that has been edited": {change: func(_ *frontend.Scene, d *components.Drawable, step func()) {
			step()
			testkit.OK(t, d.Mesh.Edit(0, asset.Geometry{Positions: g.Positions[1:2]}))
		}},
		"one that keeps being replaced": {change: func(_ *frontend.Scene, d *components.Drawable, step func()) {
			step()
			testkit.OK(t, d.Mesh.SetGeometry(g))
		}},
		"one that takes the place of a short-lived one": {change: func(_ *frontend.Scene, d *components.Drawable, step func()) {
			step()
			d.Mesh = meshOf(g)
		}},
		"one that has settled": {want: 1, change: func(_ *frontend.Scene, d *components.Drawable, step func()) {
			for i := range 64 {
				if step(); i < 2 {
					testkit.OK(t, d.Mesh.SetGeometry(g))
				}
			}
		}},
		"a large one that blends": {change: func(scene *frontend.Scene, d *components.Drawable, _ func()) {
			scene.Spawn(components.Drawable{Mesh: d.Mesh, Material: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend})})
		}},
		"one that is seldom replaced": {want: 1, change: func(_ *frontend.Scene, d *components.Drawable, step func()) {
			for range 61 {
				step()
			}
			testkit.OK(t, d.Mesh.SetGeometry(g))
		}},
		"one in a single still": {singleStill: true},
		"many in a single still": {singleStill: true, want: 4, change: func(scene *frontend.Scene, d *components.Drawable, _ func()) {
			for i := range 3 {
				scene.Spawn(*d, components.At(float64(3*i-3), 3, 0))
			}
		}},
	} {
		scene, lump := newScene(t, components.Drawable{Mesh: meshOf(g)}, 30)
		e := newEngine(t, scene, diorama.Options{NoGPU: true, SingleStill: c.singleStill})
		if step := func() { stage.Step(t, e, 1) }; c.change != nil {
			d := *ecs.Mut[components.Drawable](scene.World(), lump)
			c.change(scene, &d, step)
			ecs.Set(scene.World(), lump, d)
		}
		stage.Step(t, e, 1)
		if testkit.OK(t, e.Flush(t.Context())); e.Stats().Simplified != c.want {
			t.Errorf("%s: %d are simplified, want %d", name, e.Stats().Simplified, c.want)
		}
	}
}

// newBackend returns what builds the next frame of a scene, and counts its simplified objects.
func newBackend(t *testing.T, scene *frontend.Scene, cache *backend.Cache) func(hurry bool) int {
	s := backendtest.NewSender(t, scene, 2)
	b := backend.New(s.Pool, backendtest.Roomy, cache, 0)
	t.Cleanup(b.Close)
	return func(hurry bool) int {
		var out backend.Output
		testkit.OK(t, b.Build(&backend.Request{Batch: s.Commit(), Width: side, Height: side, Hurry: hurry}, &out))
		return out.Counts.Simplified
	}
}

func TestAWindowDrawsAMeshWholeWhileItsLevelsAreMade(t *testing.T) {
	mesh := meshOf(shapes.Lump(200))
	for _, next := range []string{"hurries", "waits", "never comes"} {
		scene, _ := newScene(t, components.Drawable{Mesh: mesh}, 30)
		build := newBackend(t, scene, nil)
		if build(true) != 0 {
			t.Error("the first frame waited")
		}
		if next == "hurries" {
			testkit.Until(t, "the levels", func() bool { return build(true) == 1 })
		} else if next == "waits" && build(false) != 1 {
			t.Error("a still did not wait")
		}
	}
}

func TestEnginesOnADeviceShareLevelsUntilTheMeshGoes(t *testing.T) {
	var cache backend.Cache
	heap := func() (stats runtime.MemStats) {
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats
	}
	start := heap()
	t.Run("twice", func(t *testing.T) {
		mesh := meshOf(shapes.Lump(300))
		var allocated [2]uint64
		for i := range allocated {
			scene, _ := newScene(t, components.Drawable{Mesh: mesh}, 30)
			before := heap()
			if newBackend(t, scene, &cache)(false) != 1 {
				t.Error("it is not simplified")
			}
			allocated[i] = heap().TotalAlloc - before.TotalAlloc
		}
		if allocated[1] > allocated[0]/10 {
			t.Errorf("the engines allocated %v bytes", allocated)
		}
	})
	testkit.Until(t, "the levels to be freed", func() bool { return heap().HeapAlloc < start.HeapAlloc+1<<20 })
	runtime.KeepAlive(&cache)
}
