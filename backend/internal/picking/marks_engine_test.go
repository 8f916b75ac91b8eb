package picking_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func marks(topology asset.Topology, thickness float32, positions ...mgl32.Vec3) components.Drawable {
	return stage.Made(testkit.Must(asset.AdoptMesh(asset.Geometry{Topology: topology, Positions: positions})), asset.MaterialOptions{Thickness: thickness})
}

// at returns the place that the stage's camera sees at a pixel.
func at(x, y, z float32) mgl32.Vec3 { return mgl32.Vec3{x/32 - 1, 1 - y/32, z} }

func build(tb testing.TB, scene *frontend.Scene) *diorama.Engine {
	e := stage.NewEngine(tb, scene, diorama.Options{NoGPU: true})
	stage.Step(tb, e, 1)
	return e
}

func expectPick(t *testing.T, scene *frontend.Scene, what string, x, y float64, e ecs.Entity, index int) {
	t.Helper()
	if hit, _ := scene.Pick(x, y); hit.Entity != e || hit.Index != index {
		t.Errorf("%s: picked %+v, want number %d of %v", what, hit, index, e)
	}
}

func TestPicksOfPointsAndLinesAgreeWithPixels(t *testing.T) {
	for n, lens := range []components.Camera{{}, {Orthographic: true, Height: 5}} {
		scene, random := frontend.NewScene(), rand.New(rand.NewPCG(3, 4))
		root := scene.Spawn(components.At(3.2e6, 4.1e6, -3.7e6))
		scene.SpawnChild(root, lens, components.LookAt(mgl64.Vec3{2, 3, 5}, mgl64.Vec3{}))
		scene.SpawnChild(root, stage.Made(asset.Box(1.5, 1.5, 1.5), asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Blue}))
		for _, topology := range []asset.Topology{asset.Lines, asset.Points} {
			g := asset.Geometry{Topology: topology}
			for i := range 16 * int(topology) {
				g.Positions = append(g.Positions, mgl32.Vec3{4*random.Float32() - 2, 4*random.Float32() - 2, 4*random.Float32() - 2})
				g.Colors = append(g.Colors, asset.SRGB(uint8(100*topology), uint8(5*(i/(3-int(topology)))), 0))
			}
			scene.SpawnChild(root, stage.Made(testkit.Must(asset.NewMesh(g)), asset.MaterialOptions{Shading: asset.Unlit, Thickness: 5 * float32(topology)}))
		}
		stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Viewport(fg.Rect{X: 0.1, Y: 0.2, Width: 0.9, Height: 0.8}, fg.Forward())))
		img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: 120, Height: 100}))
		drawn, wrong := 0, 0
		for i := range 120 * 100 {
			if c := img.NRGBAAt(i%120, i/120); c.R > 0 {
				hit, _ := scene.Pick(float64(i%120)+0.5, float64(i/120)+0.5)
				if drawn++; int(hit.Topology) != (int(c.R)+2)/100 || hit.Index != (int(c.G)+2)/5 {
					wrong++
				}
			}
		}
		// A rasterizer snaps corners to a grid, and a line's depth is found another way where two cross.
		if wrong > drawn/50 || drawn < 1500 {
			t.Errorf("camera %d: %d of %d pixels disagree", n, wrong, drawn)
		}
	}
}

func TestAPickTakesTheNearestMarkThatShows(t *testing.T) {
	scene, _ := stage.New(t)
	card := scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.Pane(1)))})
	nan := float32(math.NaN())
	points := scene.Spawn(marks(asset.Points, 1, mgl32.Vec3{nan}, at(8, 8, 0), at(10, 8, 1), at(32, 24, -1), at(15, 24, -1), at(17, 24, -1)))
	wide := scene.Spawn(marks(asset.Points, 10, at(56, 8, 0)))
	line := scene.Spawn(marks(asset.Lines, 1, at(0, 60, 0), at(64, 60, 0), at(20, 40, 0), at(44, 40, 0)))
	many := scene.Spawn(marks(asset.Points, 2, at(56, 32, 0)), components.Instances{Positions: []mgl64.Vec3{{}, {0, -0.25}, {0, -0.5}}})
	g := asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{at(4, 40, 0), at(4, 50, 0)}}
	lazy := scene.Spawn(components.Drawable{Mesh: asset.LazyMesh("points", func(context.Context) (asset.Geometry, error) { return g, nil })})
	g.Indices, g.Targets = []uint32{1, 0}, []asset.MorphTarget{{Positions: []mgl32.Vec3{{0.25}, {}}}}
	ecs.Set(scene.World(), lazy, components.Morph{Weights: []float32{1}})
	scene.AddSystem(func(frontend.Tick) { scene.DebugLine(mgl64.Vec3{-1, 0, 2}, mgl64.Vec3{1, 0, 2}, stage.Red) })
	build(t, scene)

	expectPick(t, scene, "the nearer to the pointer", 8.7, 8, points, 1)
	expectPick(t, scene, "the other", 9.3, 8, points, 2)
	expectPick(t, scene, "just within reach", 8, 11.4, points, 1)
	expectPick(t, scene, "just beyond", 8, 11.6, 0, 0)
	expectPick(t, scene, "within reach of a thick one", 56, 15.9, wide, 0)
	expectPick(t, scene, "beyond that", 56, 16.1, 0, 0)
	expectPick(t, scene, "behind a surface", 32, 24, card, 0)
	expectPick(t, scene, "beside the surface", 17, 24, points, 4)
	expectPick(t, scene, "on the surface", 30, 42, line, 1)
	expectPick(t, scene, "a debug line", 32, 32, card, 0)
	expectPick(t, scene, "lazy, indexed and morphed", 12, 41, lazy, 1)
	if hit, _ := scene.Pick(55, 41); hit.Entity != many || hit.Instance != 1 {
		t.Errorf("picked %+v, want the second instance", hit)
	}
	hit, _ := scene.Pick(24, 42)
	if hit.Point.Sub(mgl64.Vec3{-0.25, -0.25}).Len() > 1e-9 || hit.Normal != (mgl64.Vec3{0, 0, 1}) || hit.Triangle != -1 || hit.Topology != asset.Lines {
		t.Errorf("the line's hit is %+v", hit)
	}
	if cast, _ := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{-0.25, -0.25, 5}, Direction: mgl64.Vec3{0, 0, -1}}); cast.Entity != card {
		t.Errorf("a ray hit %+v, want the surface", cast)
	}
	for radius, want := range map[float64]ecs.Entity{-1: card, 1: card, 0: line, math.NaN(): line, math.Inf(1): line} {
		scene.SetPickRadius(radius)
		if hit, _ := scene.Pick(30, 42); hit.Entity != want {
			t.Errorf("with a radius of %v, picked %+v, want %v", radius, hit, want)
		}
	}
	scene.SetPickRadius(0)
	scene.SetParent(line, scene.Spawn(frontend.Unpickable{}))
	expectPick(t, scene, "under an Unpickable", 30, 42, card, 0)
}

func TestALineOnASlantedFloorIsPickedAndOneUnderItIsNot(t *testing.T) {
	for depth, want := range map[float32]asset.Topology{0: asset.Lines, -0.2: asset.Triangles} {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 0.8, 5}, mgl64.Vec3{0, float64(depth), 0}))
		scene.Spawn(components.Drawable{Mesh: asset.Plane(100, 100)})
		scene.Spawn(marks(asset.Lines, 3, mgl32.Vec3{-1, depth, 0}, mgl32.Vec3{1, depth, 0}))
		build(t, scene)
		for y := 28.0; y <= 36; y++ {
			if hit, ok := scene.Pick(30, y); !ok || hit.Topology != want {
				t.Errorf("a line at %v: picked %+v at y = %v", depth, hit, y)
			}
		}
	}
}

func TestAWireframeHidesNoPointAndAClipCutsThem(t *testing.T) {
	scene, _ := stage.New(t)
	cage := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.Edges{Wireframe: true})
	points := scene.Spawn(marks(asset.Points, 1, at(31, 32, 0), at(33, 32, 0)), components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{-1}))
	build(t, scene)
	expectPick(t, scene, "on the point that is cut away", 31, 32, points, 1)
	expectPick(t, scene, "beside them", 24, 32, cage, 0)
}

func TestMarksFollowTheFrameGraph(t *testing.T) {
	scene, _ := stage.New(t)
	card, point := scene.Spawn(stage.Card(1, nil)), scene.Spawn(marks(asset.Points, 1, at(31, 32, -1)), components.Layers(2))
	only := func(layers components.Layers) fg.Node { return fg.Layers(fg.LayerFilter{Any: layers}, fg.Forward()) }
	e := build(t, scene)
	for name, c := range map[string]struct {
		graph []fg.Node
		want  ecs.Entity
	}{
		"sharing depth":    {[]fg.Node{only(1), only(2)}, card},
		"after ClearDepth": {[]fg.Node{only(1), fg.ClearDepth(only(2))}, point},
		"with no test":     {[]fg.Node{only(1), fg.State(asset.State{DepthTest: asset.Always}, only(2))}, point},
		"under NoPicking":  {[]fg.Node{fg.NoPicking(only(2))}, 0},
		"cleared":          {[]fg.Node{only(2), fg.Viewport(stage.LeftHalf, fg.Clear(stage.Black))}, 0},
	} {
		stage.SetGraph(t, scene, fg.Clear(stage.Black, c.graph...))
		stage.Step(t, e, 1)
		expectPick(t, scene, name, 33, 32, c.want, 0)
	}
}

// ball returns points at random on a unit sphere, so that each page of them spans it all.
func ball(random *rand.Rand, count int) []mgl32.Vec3 {
	positions := make([]mgl32.Vec3, count)
	for i := range positions {
		positions[i] = mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Normalize()
	}
	return positions
}

func TestTheFrontOfADenseCloudIsPickedAsItIsEdited(t *testing.T) {
	scene, _ := stage.New(t)
	random := rand.New(rand.NewPCG(1, 1))
	cloud := marks(asset.Points, 1, ball(random, 20_000)...)
	scene.Spawn(cloud)
	e := build(t, scene)
	for round := range 300 {
		x, y := 16+32*random.Float64(), 16+32*random.Float64()
		hit, ok := scene.Pick(x, y)
		g, _ := cloud.Mesh.Geometry()
		if p := g.Positions[hit.Index]; !ok || p[2] < 0 || hit.Point != (mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}) {
			t.Fatalf("picked %+v at %v, %v", hit, x, y)
		}
		if round%30 == 29 {
			moved := random.IntN(20_000)
			testkit.OK(t, cloud.Mesh.Edit(moved, asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{at(2, 2+float32(round)/5, 2)}}))
			stage.Step(t, e, 1)
			expectPick(t, scene, "a point that has moved", 2, 2+float64(round)/5, hit.Entity, moved)
		}
	}
}

func TestACloudThatIsASpeckIsPicked(t *testing.T) {
	scene, _ := stage.New(t)
	cloud := scene.Spawn(marks(asset.Points, 1, ball(rand.New(rand.NewPCG(1, 1)), 200_000)...), components.At(0, 0, 0).Scaled(0.03, 0.03, 0.03))
	build(t, scene)
	for x := 29.0; x <= 35; x++ {
		if hit, _ := scene.Pick(x, 32); hit.Entity != cloud || hit.Point.Z() < 0 || hit.Point.X()*(x-32) < 0 {
			t.Errorf("picked %+v at %v", hit, x)
		}
	}
}

func TestThePointerPassesThroughMarksThatHaveNoHandler(t *testing.T) {
	scene, _ := stage.New(t)
	card, line := scene.Spawn(stage.Card(1, nil)), scene.Spawn(marks(asset.Lines, 1, at(0, 32, 1), at(64, 32, 1)))
	heard := map[frontend.PointerKind]ecs.Entity{}
	hear := func(e frontend.PointerEvent) { heard[e.Kind] = e.Hit.Entity }
	scene.OnPointer(card, hear)
	scene.OnDrag(card, hear)
	e := build(t, scene)
	press, release := frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft}, frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft}
	for _, clicked := range []ecs.Entity{card, line} {
		for _, event := range []frontend.Event{stage.PointAt(32, 33), press, release, press, stage.PointAt(42, 33), release} {
			scene.HandleEvent(event)
		}
		if stage.Step(t, e, 1); heard[frontend.Click] != clicked || heard[frontend.DragStart] != card {
			t.Errorf("heard %v, want a click on %v and a drag of %v", heard, clicked, card)
		}
		scene.OnPointer(line, hear)
	}
}

// BenchmarkPickScan times a pick on points in rows, as a scanner gives them.
func BenchmarkPickScan(b *testing.B) {
	for _, side := range []int{1000, 3163} {
		scene, random, positions := frontend.NewScene(), rand.New(rand.NewPCG(1, 1)), make([]mgl32.Vec3, side*side)
		for i := range positions {
			positions[i] = mgl32.Vec3{2*float32(i%side)/float32(side) - 1, 2*float32(i/side)/float32(side) - 1, random.Float32() / 100}
		}
		scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1, 1, 3}, mgl64.Vec3{}))
		scene.Spawn(marks(asset.Points, 1, positions...))
		stage.Step(b, stage.NewEngine(b, scene, diorama.Options{NoGPU: true, Width: 1280, Height: 720}), 1)
		pick := func() { scene.Pick(540+200*random.Float64(), 260+200*random.Float64()) }
		for range 2000 {
			pick()
		}
		b.Run(fmt.Sprintf("%d points", len(positions)), func(b *testing.B) {
			for b.Loop() {
				pick()
			}
		})
	}
}

// BenchmarkPickCloud times a pick on points in no order, the worst case: once their trees are built, and right after an edit.
func BenchmarkPickCloud(b *testing.B) {
	for _, count := range []int{1_000_000, 10_000_000} {
		scene, random := frontend.NewScene(), rand.New(rand.NewPCG(1, 1))
		positions := ball(random, count)
		cloud := marks(asset.Points, 1, positions...)
		scene.Spawn(components.Camera{}, components.At(0, 0, 3))
		scene.Spawn(cloud)
		e := stage.NewEngine(b, scene, diorama.Options{NoGPU: true, Width: 1280, Height: 720})
		stage.Step(b, e, 1)
		pick := func() { scene.Pick(440+400*random.Float64(), 160+400*random.Float64()) }
		for _, edited := range []int{0, 100_000, count} {
			b.Run(fmt.Sprintf("%d points, %d edited", count, edited), func(b *testing.B) {
				edit := func() {
					if edited > 0 {
						testkit.OK(b, cloud.Mesh.Edit(0, asset.Geometry{Topology: asset.Points, Positions: positions[:edited]}))
						stage.Step(b, e, 1)
						scene.RayAt(0, 0) // It waits until the frame is built.
					}
				}
				edit()
				for i := 0; i < 40 && edited < count; i++ {
					pick()
				}
				for b.Loop() {
					b.StopTimer()
					edit()
					b.StartTimer()
					pick()
				}
			})
		}
	}
}
