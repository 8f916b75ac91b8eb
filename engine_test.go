package diorama_test

import (
	"context"
	"errors"
	"image"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestFramesYieldsEveryFrameInOrderEvenAfterABreak(t *testing.T) {
	scene, _ := stage.New(t)
	dot := scene.Spawn(stage.Card(2.0/stage.Side, stage.Unlit(stage.Red)), components.Transform{})
	frame := 0
	scene.AddSystem(func(tick frontend.Tick) {
		frame = int(tick.Frame)
		ecs.Set(scene.World(), dot, components.At((math.Round(tick.Time)+0.5)/32-1, -1.0/stage.Side, 0))
	})
	e := stage.NewEngine(t, scene, diorama.Options{})
	for range e.Frames(t.Context(), 10, time.Second) {
		break
	}
	first, x := frame, frame
	for img, err := range e.Frames(t.Context(), 20, time.Second) {
		x++
		stage.ExpectExtent(t, stage.Keep(t, img, err), stage.Red, image.Rect(x, 32, x+1, 33))
	}
	if x != first+20 || frame != x {
		t.Errorf("from frame %d, the pictures reached %d and the scene %d", first, x, frame)
	}
}

func TestTheSceneRunsAheadByTheFramesInFlightAndNoMore(t *testing.T) {
	for _, inFlight := range []int{1, 2, 3, 5} {
		scene, _ := stage.New(t)
		e := stage.NewEngine(t, scene, diorama.Options{NoGPU: true, FramesInFlight: inFlight})
		for frame := 1; frame < 20; frame++ {
			if err := e.Step(t.Context(), time.Second); err != nil {
				t.Fatal(err)
			}
			if got, want := int(e.Stats().Frame), max(0, frame-inFlight+1); got != want {
				t.Fatalf("with %d in flight, step %d has finished frame %d, want %d", inFlight, frame, got, want)
			}
		}
	}
}

func TestEnginesShareADeviceAndAPool(t *testing.T) {
	pool := jobs.NewPool(3)
	defer pool.Close()
	mesh := asset.Box(2, 2, 2)
	var all sync.WaitGroup
	for i := range uint8(8) {
		all.Go(func() {
			scene, _ := stage.New(t)
			want := asset.SRGB(30*i, 200, 7)
			scene.Spawn(components.Drawable{Mesh: mesh, Material: stage.Unlit(want)})
			for range 5 {
				img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 9, Height: 9, Device: stage.Device(t), Jobs: pool})
				if err != nil {
					t.Error(err)
					return
				}
				stage.ExpectPixel(t, img, 4, 4, want)
			}
		})
	}
	all.Wait()
}

func TestCloseLeavesNoGoroutineOrGPUObject(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, asset.NewMaterial(asset.MaterialOptions{ColorMap: asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 8, 8)))}})))
	e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8})
	for range 5 {
		if err != nil {
			t.Fatal(err)
		}
		err = e.Step(t.Context(), time.Second)
	}
	// The engine's own device counts its objects as it closes.
	if err := errors.Join(err, e.Close(), e.Close()); err != nil {
		t.Fatal(err)
	}
	testkit.ExpectError(t, e.Step(t.Context(), 0), "closed")
}

// runInBubble runs an engine without a GPU, on the bubble's fake clock, until the test ends.
func runInBubble(t *testing.T, scene *frontend.Scene) (e *diorama.Engine, drawn func() []int) {
	var mu sync.Mutex
	var counts []int
	e = stage.NewEngine(t, scene, diorama.Options{NoGPU: true, OnFrame: func(s diorama.Stats) {
		mu.Lock()
		defer mu.Unlock()
		counts = append(counts, s.Drawn)
	}})
	ended := make(chan error)
	go func() { ended <- e.Run(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	// drawn returns the entities drawn in each frame of the next minute.
	return e, func() (since []int) {
		time.Sleep(time.Minute)
		mu.Lock()
		defer mu.Unlock()
		since, counts = counts, nil
		return since
	}
}

func TestAnIdleEngineSleepsUntilThereIsAReasonToDraw(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scene, _ := stage.New(t)
		material, updates := stage.Unlit(stage.Red), make(chan struct{}, 100)
		scene.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) { updates <- struct{}{} })
		e, drawn := runInBubble(t, scene)
		for _, step := range []struct {
			name string
			act  func()
			want []int
		}{
			{"starting", func() {}, []int{0}},
			{"a post", func() { scene.Post(func() { scene.Spawn(stage.Card(1, material)) }) }, []int{1}},
			{"a post that changes nothing", func() { scene.Post(func() {}) }, nil},
			{"a material's setter", func() { material.SetOptions(material.Options()) }, []int{1}},
			{"a resize", func() { _ = e.Resize(10, 10) }, []int{1}},
		} {
			step.act()
			if got := drawn(); !slices.Equal(got, step.want) {
				t.Errorf("%s drew %v, want %v", step.name, got, step.want)
			}
			before := len(updates)
			if got := drawn(); len(got) > 0 || len(updates) != before {
				t.Errorf("after %s, an idle minute had %d updates and %d frames", step.name, len(updates)-before, len(got))
			}
		}
	})
}

func TestASystemThatWaitsForATimeKeepsTheEngineTicking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scene, _ := stage.New(t)
		scene.AddSystemWith(frontend.SystemOptions{Step: 25 * time.Second}, func(frontend.Tick) { scene.Spawn(stage.Card(1, nil)) })
		if _, drawn := runInBubble(t, scene); !slices.Equal(drawn(), []int{0, 1, 2}) {
			t.Error("want a first frame, and one for each of two spawns")
		}
	})
}

func triangle() asset.Geometry {
	return asset.Geometry{Positions: []mgl32.Vec3{{-3, -1, 0}, {3, -1, 0}, {0, 5, 0}}}
}

func TestALazyMeshNeverHoldsUpARunningEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scene, _ := stage.New(t)
		arrive := make(chan struct{})
		scene.Spawn(stage.Card(1, nil))
		scene.Spawn(components.Drawable{Mesh: asset.LazyMesh("slow", func(context.Context) (asset.Geometry, error) {
			<-arrive
			return triangle(), nil
		})})
		_, drawn := runInBubble(t, scene)
		before := drawn()
		close(arrive)
		if after := drawn(); !slices.Equal(before, []int{1}) || !slices.Equal(after, []int{2}) {
			t.Errorf("drew %v while it loaded and %v after", before, after)
		}
	})
}

func TestAStillWaitsForALazyMeshAndThenFreesIt(t *testing.T) {
	scene, _ := stage.New(t)
	var loaded weak.Pointer[mgl32.Vec3]
	scene.Spawn(components.Drawable{Material: stage.Unlit(stage.Red), Mesh: asset.LazyMesh("triangle", func(context.Context) (asset.Geometry, error) {
		g := triangle()
		loaded = weak.Make(&g.Positions[0])
		return g, nil
	})})
	e := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
	if runtime.GC(); loaded.Value() != nil {
		t.Error("the geometry is still in memory after its upload")
	}
}

func TestAPictureAfterAStepIsThatStepsOwn(t *testing.T) {
	// The shader counts its runs, and the picture's red shows the count.
	runs := asset.Params{"runs": asset.NewBuffer(make([]byte, 4))}
	running := func(source string) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("runs", source)), Params: runs})
	}
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Group(
		fg.Compute(running("var<storage, read_write> runs: u32; @compute @workgroup_size(1) fn compute_main() { runs++; }"), 1, 1, 1),
		fg.Fullscreen(running("var<storage> runs: u32; @fragment fn fragment_main() -> @location(0) vec4f { return vec4f(f32(runs) / 8.0, 0.0, 0.0, 1.0); }")),
		fg.Forward()))
	box, frames := scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Green))), 0
	engine := stage.NewEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) { frames++ }})
	for step := 1; step <= 3; step++ {
		testkit.OK(t, engine.Step(t.Context(), time.Second))
		if stage.ExpectPixel(t, stage.Image(t, engine), 0, 0, asset.RGB(float32(step)/8, 0, 0)); frames != step {
			t.Errorf("%d steps and pictures drew %d frames", step, frames)
		}
	}

	testkit.OK(t, engine.Step(t.Context(), time.Second))
	crop, err := engine.Crop(t.Context(), image.Rect(20, 30, 30, 34))
	stage.ExpectExtent(t, stage.Keep(t, crop, err), stage.Green, image.Rect(4, 0, 10, 4))

	testkit.OK(t, engine.Step(t.Context(), time.Second))
	ecs.Set(scene.World(), box, components.At(0.5, 0, 0))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Green, image.Rect(40, 24, 56, 40))

	testkit.OK(t, engine.Step(t.Context(), time.Second))
	testkit.OK(t, engine.Resize(32, 32))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Green, image.Rect(20, 12, 28, 20))
}

func TestASystemThatGivesUpOnACancelledFrameDoesNotStopTheEngine(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
	ctx, cancel := context.WithCancel(t.Context())
	runs := 0
	scene.AddExtension(extension.Extension{Name: "patient", NewSystem: func() extension.System {
		return func(f extension.Frame) error {
			runs++
			cancel()
			return f.Context().Err()
		}
	}})
	engine := stage.NewEngine(t, scene, diorama.Options{FramesInFlight: 1})
	if err := engine.Step(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if stage.ExpectPixel(t, stage.Image(t, engine), 32, 32, stage.Red); runs != 2 {
		t.Errorf("the system ran %d times; the frame that was cut short must be drawn again", runs)
	}
}

func TestAShaderThatReadsTheTimeKeepsTheEngineAwake(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Custom(stage.FragmentShader("", "vec4f(fract(view . time))"), nil)))
	ctx, stop := testkit.Context(t)
	const wanted = 8
	frames := 0
	engine := stage.NewEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) {
		if frames++; frames == wanted {
			stop()
		}
	}})
	if err := engine.Run(ctx); err != nil || frames < wanted {
		t.Errorf("it drew %d frames, and gave %v", frames, err)
	}
}

func TestResizingDownToOnePixel(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(100, stage.Unlit(stage.Red)))
	stage.SetGraph(t, scene, fg.Group(fg.Forward(), fg.Viewport(fg.Rect{Width: 0.01, Height: 0.01}, fg.Clear(stage.Blue, fg.Forward()))))
	e := stage.NewEngine(t, scene, diorama.Options{})
	for _, size := range []image.Point{{33, 7}, {1, 1}, {5, 300}} {
		if err := e.Resize(size.X, size.Y); err != nil {
			t.Fatal(err)
		}
		stage.ExpectExtent(t, stage.Image(t, e), stage.Red, image.Rectangle{Max: size})
	}
}
