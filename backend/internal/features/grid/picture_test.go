package grid_test

import (
	"fmt"
	"image"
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
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 128

var red = components.Grid{Color: stage.Red}

// ruled returns a red grid on black. Its entity is placed so, with the camera as its child.
func ruled(t *testing.T, lens components.Camera, eye, place components.Transform) (*frontend.Scene, ecs.Entity) {
	scene := frontend.NewScene()
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward()))
	grid := scene.Spawn(red, place)
	scene.SpawnChild(grid, lens, eye)
	return scene, grid
}

func draw(t *testing.T, scene *frontend.Scene) *image.NRGBA {
	return stage.RenderSized(t, scene, side, side)
}

func someEye(random *rand.Rand) components.Transform {
	at := mgl64.Vec3{random.NormFloat64(), 0.2 + 2*random.Float64(), 2 + random.Float64()}
	return components.LookAt(at, mgl64.Vec3{random.Float64(), 0, -random.Float64()})
}

var lenses = []components.Camera{{}, {Orthographic: true, Height: 3}}

func TestEachPixelHasTheLinesThatPassThroughIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 8 {
		lens, eye := lenses[n%2].WithDefaults(), someEye(random)
		scene, _ := ruled(t, lens, eye, components.Transform{})
		img, lit := draw(t, scene), 0
		shown := func(x, y float64) (at mgl64.Vec2, sine float64) {
			across := mgl64.Vec3{2*x/side - 1, 1 - 2*y/side, 0}
			from, along := eye.Position, eye.Rotation.Rotate(across.Mul(math.Tan(lens.FOV/2)).Sub(mgl64.Vec3{0, 0, 1}))
			if lens.Orthographic {
				from, along = from.Add(eye.Rotation.Rotate(across.Mul(lens.Height/2))), eye.Front()
			}
			hit := from.Sub(along.Mul(from.Y() / along.Y()))
			return mgl64.Vec2{hit.X(), hit.Z()}, -along.Y()
		}
		for i := range side * side {
			const step = 1e-4
			x, y := float64(i%side)+0.5, float64(i/side)+0.5
			at, sine := shown(x, y)
			right, _ := shown(x+step, y)
			down, _ := shown(x, y+step)
			perPixel := mgl64.Vec2{math.Hypot(right[0]-at[0], down[0]-at[0]), math.Hypot(right[1]-at[1], down[1]-at[1])}.Mul(1 / step)
			want := 0.0
			for power := -3; power < 6 && sine > 0; power++ {
				apart := math.Pow10(power)
				off := min(math.Abs(math.Remainder(at[0], apart))/perPixel[0], math.Abs(math.Remainder(at[1], apart))/perPixel[1])
				// Lines that are under four pixels apart, and so could make a moiré, do not show at all.
				strength := mgl64.Clamp(math.Log10(apart/max(perPixel[0], perPixel[1])/4)/2, 0, 1)
				want = max(want, max(1-off, 0)*math.Pow(strength, 1.5))
			}
			got := float64(stage.Light(img, i%side, i/side).R)
			if got > want+0.01 || sine > 0.03 && got < want-0.01 {
				t.Fatalf("view %d: pixel %v, %v has %.3f, want %.3f", n, x, y, got, want)
			}
			if got > 0.1 {
				lit++
			}
		}
		if lit < side {
			t.Errorf("view %d has only %d pixels of lines", n, lit)
		}
	}
}

func TestItLooksTheSameAtAnyScaleInAnyPlaneAndFarAway(t *testing.T) {
	eye := components.LookAt(mgl64.Vec3{0.3, 0.7, 2.1}, mgl64.Vec3{})
	for _, lens := range lenses {
		scene, _ := ruled(t, lens, eye, components.Transform{})
		want := draw(t, scene)
		scene, _ = ruled(t, lens, eye, stage.Turned(components.At(6e6, -2e6, 1e6), 1, 2, 3))
		stage.ExpectSame(t, "turned", draw(t, scene), want, 2)
		for _, c := range []struct{ scale, away float64 }{{1e-3, 0}, {1e-3, 6e6}, {1, 6e6}, {1e4, 0}} {
			scaled, moved := lens, eye
			scaled.Height, moved.Position = lens.Height*c.scale, eye.Position.Mul(c.scale).Add(mgl64.Vec3{c.away, 0, -c.away})
			scene, _ = ruled(t, scaled, moved, components.Transform{})
			stage.ExpectSame(t, fmt.Sprint(c, lens.Orthographic), draw(t, scene), want, 2)
		}
	}
}

func TestAFloorAtItsHeightHidesNoneOfIt(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := range 18 {
		place := stage.Turned(components.At(float64(n/9)*6e6, 0.3, 0), random.Float64(), random.Float64(), 0)
		scene, grid := ruled(t, lenses[n%2], someEye(random), place)
		stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{Background: &stage.Black, Edges: fg.Edges(n % 3), NoShadows: true}))
		want, size := draw(t, scene), float32(math.Pow10(n/3%3+1))
		scene.SpawnChild(grid, components.Drawable{Mesh: asset.Plane(size, size), Material: stage.Unlit(stage.Black)})
		stage.ExpectSame(t, fmt.Sprint("view ", n), draw(t, scene), want, 1)
	}
}

func TestWhatStandsOnItHidesItAndPicksPassThrough(t *testing.T) {
	for _, lens := range lenses {
		scene, grid := ruled(t, lens, components.LookAt(mgl64.Vec3{0, 3, 0}, mgl64.Vec3{}), components.Transform{})
		slab := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 0.1, 1), Material: stage.Unlit(stage.Blue)}, components.At(0, 0.05, 0))
		engine := stage.NewEngine(t, scene, diorama.Options{Width: side, Height: side})
		stage.ExpectPixel(t, stage.Image(t, engine), side/2, side/2, stage.Blue)

		ecs.Set(scene.World(), slab, components.At(0, -0.5, 0))
		if got := stage.Light(stage.Image(t, engine), side/2, side/2); got.R < 0.3 {
			t.Errorf("over what is under it, it shows %v", got)
		}
		if hit, _ := scene.Pick(side/2, side/2); hit.Entity != slab {
			t.Errorf("a pick hits %v, and the grid is %v", hit.Entity, grid)
		}
	}
}

func TestSpacingThicknessAndLayers(t *testing.T) {
	scene, _ := stage.New(t)
	grid := scene.Spawn(components.Grid{Color: stage.Red, Spacing: 100, Thickness: 4}, stage.Turned(components.At(0.5, 5, 0), math.Pi/2, 0, 0))
	stage.ExpectExtent(t, stage.Render(t, scene), stage.Red, image.Rect(46, 0, 50, stage.Side))

	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Layers(fg.LayerFilter{Any: components.DefaultLayer}, fg.Forward())))
	ecs.Set(scene.World(), grid, components.Layers(2))
	stage.ExpectExtent(t, stage.Render(t, scene), stage.Red, image.Rectangle{})
}

func TestCropsAreSeamless(t *testing.T) {
	for _, lens := range lenses {
		scene, _ := ruled(t, lens, components.LookAt(mgl64.Vec3{0.3, 0.7, 2.1}, mgl64.Vec3{}), components.Transform{})
		scene.Spawn(components.Fog{Distance: 5})
		stage.ExpectSeamless(t, scene, 160, 90, 0)
	}
}

func TestAWrongGridDrawsNothing(t *testing.T) {
	nan := math.NaN()
	for _, wrong := range []components.Grid{{Spacing: -1}, {Spacing: nan}, {Spacing: math.Inf(1)}, {Thickness: float32(nan)}, {Color: stage.Grey(nan)}} {
		scene, grid := ruled(t, lenses[0], components.LookAt(mgl64.Vec3{0, 3, 0}, mgl64.Vec3{}), components.Transform{})
		ecs.Set(scene.World(), grid, wrong)
		img, err := stage.NewEngine(t, scene, diorama.Options{}).Image(t.Context())
		testkit.ExpectError(t, err, "grid", "not drawn")
		stage.ExpectPixel(t, img, stage.Side/2, stage.Side/2, stage.Black)
	}
	blank := stage.Render(t, func() *frontend.Scene { scene, _ := stage.New(t); return scene }())
	for name, place := range map[string]components.Transform{"on edge": {}, "of no size": stage.Turned(components.At(0, 0, 0).Scaled(0, 1, 1), 1, 0, 0)} {
		scene, _ := stage.New(t)
		scene.Spawn(red, place)
		stage.ExpectSame(t, name, stage.Render(t, scene), blank, 0)
	}
}
