package extension_test

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	heat struct {
		On      bool
		Degrees float64
	}
	tag struct{}
)

func heating(run extension.System) extension.Extension {
	return extension.Extension{
		Name:       "heating",
		Components: []extension.Component{extension.Mirror[tag]("tag"), extension.Mirror[heat]("heat")},
		NewSystem:  func() extension.System { return run },
	}
}

func start(t *testing.T, scene *frontend.Scene, framesInFlight int) *diorama.Engine {
	t.Helper()
	engine, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true, FramesInFlight: framesInFlight, Logger: slog.New(slog.DiscardHandler)})
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, engine.Close()) })
	return engine
}

func TestChangesKeepAMirror(t *testing.T) {
	scene := frontend.NewScene()
	w, mirror, rows := scene.World(), map[ecs.Entity]heat{}, 0
	scene.AddExtension(heating(func(f extension.Frame) error {
		delta := extension.Changes[heat](f)
		for _, e := range delta.Removed {
			delete(mirror, e)
		}
		for i, e := range delta.Entities {
			mirror[e] = delta.Values[i]
		}
		rows = len(delta.Entities)
		return nil
	}))
	engine := start(t, scene, 1)
	step := func(wantRows int, want map[ecs.Entity]heat) {
		t.Helper()
		testkit.OK(t, engine.Step(t.Context(), time.Second))
		if rows != wantRows || !maps.Equal(mirror, want) {
			t.Fatalf("%d rows made %v, want %d and %v", rows, mirror, wantRows, want)
		}
	}
	a, b := scene.Spawn(heat{true, 1}), scene.Spawn(heat{false, 2})
	step(2, map[ecs.Entity]heat{a: {true, 1}, b: {false, 2}})
	step(0, map[ecs.Entity]heat{a: {true, 1}, b: {false, 2}})
	ecs.Mut[heat](w, b).Degrees = 3
	step(1, map[ecs.Entity]heat{a: {true, 1}, b: {false, 3}})
	ecs.Remove[heat](w, a)
	scene.Destroy(b)
	c := scene.Spawn(heat{true, 4})
	step(1, map[ecs.Entity]heat{c: {true, 4}})
}

func TestFrameIsUpToDate(t *testing.T) {
	scene := frontend.NewScene()
	parent := scene.Spawn(components.At(1, 2, 3).Scaled(2, 2, 2))
	child := scene.SpawnChild(scene.SpawnChild(parent), components.At(0, 1, 0))
	var pool *jobs.Pool
	var now float64
	world := scene.WorldMatrix(child)
	scene.AddExtension(heating(func(f extension.Frame) error {
		pool, now, world = f.Jobs(), f.Time(), f.WorldMatrix(child)
		return nil
	}))
	engine := start(t, scene, 1)
	for i := 1.0; i <= 3; i++ {
		ecs.Mut[components.Transform](scene.World(), parent).RotateZ(0.5)
		testkit.OK(t, engine.Step(t.Context(), time.Second))
		if want := scene.WorldMatrix(child); pool == nil || now != i || !world.ApproxEqualThreshold(want, 1e-12) {
			t.Fatalf("at %v s, want %v: got %v, want %v", now, i, world, want)
		}
	}
}

func TestRepliesArriveOnAFixedFrame(t *testing.T) {
	for run := range 20 {
		inFlight := 1 + run%4
		scene, updates := frontend.NewScene(), 0
		scene.AddSystem(func(frontend.Tick) { updates++ })
		buffer := make([]byte, 1)
		echo := heating(func(f extension.Frame) error {
			buffer[0] = byte(f.Time())
			f.Reply(buffer)
			buffer[0] = 0
			return nil
		})
		var got, want [][2]int
		echo.OnReply = func(data []byte) { got = append(got, [2]int{int(data[0]), updates}) }
		scene.AddExtension(echo)
		unheard := heating(func(f extension.Frame) error { f.Reply([]byte{99}); return nil })
		unheard.Name = "unheard"
		scene.AddExtension(unheard)

		engine := start(t, scene, inFlight)
		for frame := 1; frame <= 10; frame++ {
			testkit.OK(t, engine.Step(t.Context(), time.Second))
			want = append(want, [2]int{frame, min(frame+inFlight-1, 10)})
		}
		testkit.OK(t, engine.Flush(t.Context()))
		if !slices.Equal(got, want) {
			t.Fatalf("with %d in flight, [frame, update] = %v, want %v", inFlight, got, want)
		}
	}
}

func TestFirstFrameListsEverything(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(tag{})
	scene.Spawn(tag{}, heat{})
	engine := start(t, scene, 3)
	var tags []int
	for frame := range 6 {
		if frame == 3 {
			scene.AddExtension(heating(func(f extension.Frame) error {
				tags = append(tags, len(extension.Changes[tag](f).Values))
				return nil
			}))
		}
		testkit.OK(t, engine.Step(t.Context(), 0))
	}
	testkit.OK(t, engine.Close())
	testkit.OK(t, start(t, scene, 1).Step(t.Context(), 0))
	if want := []int{2, 0, 0, 2}; !slices.Equal(tags, want) {
		t.Errorf("added late, and then in a second engine, it saw %v, want %v", tags, want)
	}
}

func TestFailureStopsTheEngine(t *testing.T) {
	broken := errors.New("broken")
	for name, c := range map[string]struct {
		run      extension.System
		text     string
		panicked bool
	}{
		"error":        {func(extension.Frame) error { return broken }, "broken", false},
		"panic":        {func(extension.Frame) error { panic(broken) }, "broken", true},
		"not mirrored": {func(f extension.Frame) error { extension.Changes[int](f); return nil }, "int is not mirrored", true},
	} {
		t.Run(name, func(t *testing.T) {
			scene := frontend.NewScene()
			scene.AddExtension(heating(c.run))
			engine := start(t, scene, 1)
			err := engine.Step(t.Context(), 0)
			_, panicked := errors.AsType[*jobs.PanicError](err)
			if text := fmt.Sprint(err); panicked != c.panicked || !strings.Contains(text, c.text) || !strings.Contains(text, "heating") {
				t.Fatalf("got %v", err)
			}
			if errors.Is(err, broken) != (c.text == "broken") || !errors.Is(engine.Step(t.Context(), 0), err) {
				t.Errorf("%v lost its cause, or did not last", err)
			}
		})
	}
}

func TestMisusePanics(t *testing.T) {
	add := func(edit func(*extension.Extension)) func() {
		return func() {
			scene, second := frontend.NewScene(), heating(nil)
			scene.AddExtension(heating(nil))
			second.Name = "second"
			edit(&second)
			scene.AddExtension(second)
		}
	}
	for i, c := range []struct {
		misuse func()
		want   string
	}{
		{func() { extension.Mirror[string]("x") }, "cannot be mirrored"},
		{func() { extension.Mirror[uintptr]("x") }, "cannot be mirrored"},
		{func() { extension.Mirror[any]("x") }, "cannot be mirrored"},
		{func() { extension.Mirror[struct{ A [2]struct{ P *int } }]("x") }, "cannot be mirrored"},
		{add(func(e *extension.Extension) { e.Name = "" }), "a name of its own"},
		{add(func(e *extension.Extension) { e.Name = "heating" }), "a name of its own"},
		{add(func(e *extension.Extension) { e.NewSystem = nil }), "NewSystem"},
		{add(func(e *extension.Extension) { e.Components[0] = extension.Mirror[int]("heat") }), `called "heat"`},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.want) {
					t.Errorf("case %d: panic %q lacks %q", i, got, c.want)
				}
			}()
			c.misuse()
		}()
	}
}
