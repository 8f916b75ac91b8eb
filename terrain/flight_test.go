package terrain_test

import (
	"context"
	"errors"
	"image"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// gapUnderGround finds a magenta pixel below the first that is not, or at the foot of a column.
func gapUnderGround(picture *image.NRGBA) (at image.Point, found bool) {
	for x := range picture.Rect.Dx() {
		ground := false
		for y := range picture.Rect.Dy() {
			is := picture.NRGBAAt(x, y) == magenta
			if is && (ground || y == picture.Rect.Dy()-1) {
				return image.Pt(x, y), true
			}
			ground = ground || !is
		}
	}
	return at, false
}

func TestADescentNeverShowsTheBackgroundUnderTheHorizon(t *testing.T) {
	const frames = 150
	slow := formula[float32]{
		grid: geo.Grid{Width: 1 << 16, Height: 1 << 15}, low: -1500, high: 1500,
		at: func(x, y float64) float32 {
			return float32(1000*math.Sin(x/300)*math.Cos(y/200) + 500*math.Sin(x/9+y/7))
		},
		before: func(context.Context, int) error {
			time.Sleep(8 * time.Millisecond) // as a distant server would
			return nil
		},
	}
	land := build(t, terrain.Options{Elevation: slow, Radius: terrain.EarthRadius, Roughness: 1, Grid: 4, CacheBytes: 1 << 20, TilesPerFrame: 3, Detail: 6})
	scene := frontend.NewScene()
	testkit.OK(t, scene.SetFrameGraph(fg.Clear(asset.RGB(1, 0, 1), fg.Forward(), fg.Capture("frame"))))
	land.Spawn(scene)
	// The way down ends by a corner of the cube, in a valley that the coarser levels fill.
	site, camera := groundAt(t, land, mgl64.Vec3{1, 1, 1}), scene.Spawn(components.Camera{}, components.Transform{})
	for step := range 100 {
		if spot := groundAt(t, land, mgl64.Vec3{1, 1, 1 + 1e-4*float64(step)}); spot.Height < site.Height {
			site = spot
		}
	}
	ahead := site.Up.Cross(mgl64.Vec3{0, 1, 0}).Normalize()

	ctx, stop := testkit.Context(t)
	var checked, late, tight, deepest int
	scene.AddSystem(func(tick frontend.Tick) {
		height := 2e6 * math.Pow(1e-6, min(1.2*float64(tick.Frame)/frames, 1))
		pose := components.Transform{Position: site.Point.Add(site.Up.Mul(height))}.WithDefaults()
		pose.Face(pose.Position.Add(ahead).Sub(site.Up.Mul(0.2+height/1e6)), site.Up)
		ecs.Set(scene.World(), camera, pose)
		scene.Capture("frame", func(picture *image.NRGBA, err error) {
			if err != nil || checked == frames {
				return
			}
			if at, found := gapUnderGround(picture); found {
				t.Errorf("frame %d, %.0f m up, shows the background at %v", tick.Frame, height, at)
			}
			s := land.Stats()
			late, tight, deepest = late+min(s.Loading, 1), tight+int(math.Ceil(1-s.Detail)), max(deepest, s.Level)
			if checked++; checked == frames {
				stop()
			}
		})
	})
	testkit.OK(t, start(t, scene, 200, 150).Run(ctx))
	if late == 0 || tight == 0 || deepest < 3 {
		t.Errorf("%d frames lacked tiles, %d lacked memory, and the finest level was %d", late, tight, deepest)
	}
}

func TestAFailingSourceLeavesCoarserGround(t *testing.T) {
	var failing atomic.Bool
	source := bumps()
	source.before = func(context.Context, int) error {
		if failing.Load() {
			return errors.New("the share is gone")
		}
		return nil
	}
	land, scene := build(t, terrain.Options{Elevation: source}), newScene(t)
	land.Spawn(scene)
	camera := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 6000, 0}, mgl64.Vec3{}))
	engine := start(t, scene, 100, 100)
	testkit.OK(t, engine.Step(t.Context(), 0))
	testkit.OK(t, engine.Flush(t.Context()))

	failing.Store(true)
	ecs.Set(scene.World(), camera, components.LookAt(mgl64.Vec3{0, 400, 0}, mgl64.Vec3{}))
	picture, err := engine.Image(t.Context())
	coarse := land.Stats().Level
	if err == nil || !strings.Contains(err.Error(), "the share is gone") || !testkit.Extent(picture, testkit.Is(magenta)).Empty() {
		t.Errorf("got %v, with gaps in %v", err, testkit.Extent(picture, testkit.Is(magenta)))
	}
	failing.Store(false)
	if _, err = engine.Image(t.Context()); err != nil || land.Stats().Level <= coarse {
		t.Errorf("with the source back it gives %v and %+v", err, land.Stats())
	}
}

func TestAPilotsSpeedFollowsItsHeight(t *testing.T) {
	for _, o := range []terrain.Options{{Size: 1e5, Sea: true, SeaLevel: 3e4}, {Radius: 1e6, Sea: true, SeaLevel: 3e4}} {
		land, scene := build(t, o), frontend.NewScene()
		land.Spawn(scene, components.At(7, 8, 9))
		spot := groundAt(t, land, mgl64.Vec3{10, 20, 30})
		ahead := spot.Up.Cross(mgl64.Vec3{1, 0, 0}).Normalize()
		for _, height := range []float64{5, 5000} {
			from := components.Transform{Position: spot.Point.Add(spot.Up.Mul(height)).Add(mgl64.Vec3{7, 8, 9})}
			from.Face(from.Position.Add(ahead).Sub(spot.Up), spot.Up)
			pilot := scene.Spawn(from, terrain.Pilot{})
			fly := func(key frontend.Key, updates int) (moved mgl64.Vec3, above float64) {
				scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: key})
				for range updates {
					scene.Update(time.Second / 10)
				}
				scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: key})
				p := scene.WorldPosition(pilot).Sub(mgl64.Vec3{7, 8, 9})
				return scene.WorldPosition(pilot).Sub(from.Position), p.Sub(groundAt(t, land, p).Point).Len()
			}
			if moved, above := fly(frontend.KeyW, 10); math.Abs(moved.Dot(ahead)/height-1) > 0.05 || math.Abs(above/height-1) > 1e-3 {
				t.Errorf("from %v m up, a second of W went %v, to %v m up", height, moved, above)
			}
			if _, above := fly(frontend.KeyE, 10); math.Abs(above/height-math.E) > 0.01 {
				t.Errorf("from %v m up, a second of E went to %v m", height, above)
			}
			if _, above := fly(frontend.KeyQ, 200); math.Abs(above-1) > 2e-3 {
				t.Errorf("Q ended %v m up", above)
			}
			scene.Destroy(pilot)
		}
	}
}

func TestClearanceLiftsWhatIsUnderground(t *testing.T) {
	land, scene := build(t, terrain.Options{Elevation: ramp()}), frontend.NewScene()
	land.Spawn(scene)
	under := scene.SpawnChild(scene.Spawn(components.At(0, 100, 0)), components.At(0, 0, 0), terrain.Clearance{Height: 2})
	over, beside := scene.Spawn(components.At(0, 900, 0), terrain.Clearance{}), scene.Spawn(components.At(6000, 0, 0), terrain.Clearance{})
	scene.Update(0)
	for e, want := range map[ecs.Entity]mgl64.Vec3{under: {0, 677, 0}, over: {0, 900, 0}, beside: {6000, 0, 0}} {
		if got := scene.WorldPosition(e); got.Sub(want).Len() > 1e-3 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestClearanceGoesByTheTerrainThatItIsOver(t *testing.T) {
	scene := frontend.NewScene()
	build(t, terrain.Options{Elevation: ramp()}).Spawn(scene, components.At(0, -1000, 0))
	build(t, terrain.Options{Size: 100, Sea: true, SeaLevel: 300}).Spawn(scene, components.At(5050, 0, 0))
	e := scene.Spawn(components.At(5010, -100, 0), terrain.Clearance{})
	if scene.Update(0); math.Abs(scene.WorldPosition(e).Y()-301) > 1e-3 {
		t.Errorf("it is at %v", scene.WorldPosition(e))
	}
}

func TestClearanceInAWindowWaitsForTheTrueGround(t *testing.T) {
	// Only the finest level has the pit.
	source := ramp()
	source.low, source.at = 0, func(x, _ float64) float32 { return map[bool]float32{false: 500}[x != math.Floor(x)] }
	scene := frontend.NewScene()
	build(t, terrain.Options{Elevation: source}).Spawn(scene)
	e := scene.Spawn(components.At(0, -5, 0), terrain.Clearance{})
	ctx, cancel := testkit.Context(t)
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Order: math.MaxInt}, func(frontend.Tick) {
		if scene.WorldPosition(e).Y() > 0 {
			cancel()
		}
	})
	if testkit.OK(t, start(t, scene, 10, 10).Run(ctx)); math.Abs(scene.WorldPosition(e).Y()-1) > 1e-3 {
		t.Errorf("it is at %v", scene.WorldPosition(e))
	}
}

func TestAStepEndsWithItsContextWhileASourceHangs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	source := ramp()
	source.before = func(ctx context.Context, level int) error {
		if level == 0 {
			cancel()
			<-ctx.Done()
			return ctx.Err()
		}
		return nil
	}
	scene := frontend.NewScene()
	build(t, terrain.Options{Elevation: source}).Spawn(scene)
	scene.Spawn(components.At(0, 0, 0), terrain.Clearance{})
	if err := start(t, scene, 10, 10).Step(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAPilotDoesNotJumpAtFirstAndComesLevel(t *testing.T) {
	for _, o := range []terrain.Options{{Radius: 1e6, Sea: true, SeaLevel: 3e4}, {Size: 1e-3, Sea: true, SeaLevel: 3e-4}} {
		land, scene, size := build(t, o), frontend.NewScene(), o.Radius+o.Size
		land.Spawn(scene)
		spot := groundAt(t, land, mgl64.Vec3{1, 2, 3}.Mul(size/100))
		eye := spot.Point.Add(spot.Up.Mul(size / 50))
		from := components.LookAt(eye, spot.Point.Add(spot.Up.Cross(mgl64.Vec3{0, 1, 1}).Mul(size/20)))
		pilot := scene.Spawn(from, terrain.Pilot{})
		scene.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: 1})
		scene.Update(0)
		got := ecs.Get[components.Transform](scene.World(), pilot)
		if moved := got.Position.Sub(eye).Mul(50 / size); math.Abs(got.Rotation.Dot(from.Rotation)) < 1-1e-9 || moved.Sub(from.Front().Mul(1-math.Exp(-0.15))).Len() > 1e-6 {
			t.Errorf("over %g m, one notch took it from %v to %v", size, from, got)
		}
		scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.KeyS})
		for range 20 {
			scene.Update(time.Second / 10)
		}
		got = ecs.Get[components.Transform](scene.World(), pilot)
		if tilt := got.Rotation.Rotate(mgl64.Vec3{1, 0, 0}).Dot(groundAt(t, land, got.Position).Up); math.Abs(tilt) > 1e-3 {
			t.Errorf("over %g m, it is still tilted by %g", size, tilt)
		}
	}
}
