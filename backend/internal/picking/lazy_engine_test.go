package picking_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// lazyRing has a hole in the middle of the stage. It calls a function whenever it is loaded again.
func lazyRing(again func(context.Context)) components.Drawable {
	var loads atomic.Int32
	g, _ := asset.Torus(0.7, 0.3, 16).Geometry()
	g = g.Clone()
	for i, p := range g.Positions {
		g.Positions[i] = mgl32.Vec3{p[0], -p[2], p[1]}
	}
	g.Joints, g.Weights = make([][4]uint16, len(g.Positions)), slices.Repeat([]mgl32.Vec4{{1}}, len(g.Positions))
	return components.Drawable{Mesh: asset.LazyMesh("ring", func(ctx context.Context) (asset.Geometry, error) {
		if loads.Add(1) > 1 {
			again(ctx)
		}
		return g, nil
	})}
}

// run runs an engine until the test ends, and gives its result.
func run(t *testing.T, e *diorama.Engine) <-chan error {
	ctx, stop := testkit.Context(t)
	result, ended := make(chan error, 1), make(chan struct{})
	go func() { result <- e.Run(ctx); close(ended) }()
	t.Cleanup(func() { stop(); <-ended })
	return result
}

func TestThePointerLoadsOnlyWhatMayHideAHandler(t *testing.T) {
	scene, _ := stage.New(t)
	loads, clicks := 0, 0
	scene.Spawn(lazyRing(func(context.Context) { loads++ }))
	scene.OnPointer(scene.Spawn(stage.Card(1, nil), components.At(-0.5, 0.5, -2)), func(e frontend.PointerEvent) {
		if e.Kind == frontend.Click {
			clicks++
		}
	})
	e := build(t, scene)
	for _, c := range []struct {
		x, y          float64
		loads, clicks int
	}{{40, 40, 0, 0}, {30, 30, 1, 1}, {16, 16, 1, 1}} {
		scene.HandleEvent(stage.PointAt(c.x, c.y))
		scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
		scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft})
		if stage.Step(t, e, 2); loads != c.loads || clicks != c.clicks {
			t.Errorf("%d loads and %d clicks, want %+v", loads, clicks, c)
		}
	}
}

func TestARunningEnginesHoverDoesNotWaitForALazyMesh(t *testing.T) {
	for _, skinned := range []bool{false, true} {
		scene, _ := stage.New(t)
		proceed, events := make(chan struct{}), make(chan frontend.PointerKind, 8)
		ring := scene.Spawn(lazyRing(func(ctx context.Context) {
			select {
			case <-proceed:
			case <-ctx.Done():
			}
		}))
		if skinned {
			ecs.Set(scene.World(), ring, components.Skin{Joints: []ecs.Entity{scene.Spawn()}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}})
		}
		scene.OnPointer(ring, func(e frontend.PointerEvent) { events <- e.Kind })
		e := build(t, scene)
		scene.HandleEvent(stage.PointAt(32, 32))
		run(t, e)
		if kind := testkit.Receive(t, "the box to be entered", events); kind != frontend.Enter {
			t.Errorf("the first event is %v", kind)
		}
		close(proceed)
		if kind := testkit.Receive(t, "the loaded ring to wake the engine", events); kind != frontend.Leave {
			t.Errorf("the second event is %v", kind)
		}
	}
}

func TestAPanicInLoadingForAHoverStopsTheEngine(t *testing.T) {
	scene, _ := stage.New(t)
	scene.OnPointer(scene.Spawn(lazyRing(func(context.Context) { panic("no file") })), func(frontend.PointerEvent) {})
	e := build(t, scene)
	scene.HandleEvent(stage.PointAt(32, 32))
	if err, panicked := testkit.Receive(t, "the engine to stop", run(t, e)), (*jobs.PanicError)(nil); !errors.As(err, &panicked) {
		t.Errorf("it stopped with %v", err)
	}
}
