package diorama_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/jobs"
	"go.uber.org/goleak"
)

func TestBadOptionsAreErrorsAndLeaveTheSceneFree(t *testing.T) {
	scene, _ := stage.New(t)
	for want, options := range map[string]diorama.Options{
		"cannot draw 0×5":         {Height: 5, Device: stage.Device(t)},
		"cannot draw -1×-1":       {Width: -1, Height: -1, Device: stage.Device(t)},
		"cannot draw 1000000×1":   {Width: 1e6, Height: 1},
		"FramesInFlight is -1":    {FramesInFlight: -1},
		"cannot have a Device":    {NoGPU: true, Device: stage.Device(t)},
		"NoGPU makes no pictures": {NoGPU: true},
	} {
		_, err := diorama.Render(t.Context(), scene, &options)
		testkit.ExpectError(t, err, want)
	}
	e := stage.NewEngine(t, scene, diorama.Options{})
	testkit.ExpectError(t, e.Resize(0, 0), "cannot draw 0×0")
	_, err := diorama.NewEngine(scene, nil)
	testkit.ExpectError(t, err, "already has an engine")
	stage.ExpectPixel(t, stage.Image(t, e), 0, 0, stage.Black)
}

func TestAPanicInASystemComesBackWithItsStack(t *testing.T) {
	scene, _ := stage.New(t)
	scene.AddSystem(func(frontend.Tick) { panic("out of cheese") })
	e := stage.NewEngine(t, scene, diorama.Options{})
	ctx, _ := testkit.Context(t)
	var caught *jobs.PanicError
	if err := e.Run(ctx); !errors.As(err, &caught) || !bytes.Contains(caught.Stack, []byte("faults_test.go")) {
		t.Fatalf("got %v", err)
	}
	testkit.ExpectError(t, e.Step(t.Context(), 0), "out of cheese")
}

// explode is what a panic's stack must name.
func explode() { panic("out of cheese") }

// explodeInAJob does so in the last piece of a parallel loop.
func explodeInAJob(pool *jobs.Pool) {
	pool.For(64, 1, func(_, end int) {
		if end == 64 {
			explode()
		}
	})
}

// panics plant one in each place where the user's code runs.
var panics = map[string]func(*frontend.Scene){
	"system": func(s *frontend.Scene) { s.AddSystem(func(frontend.Tick) { explode() }) },
	"late system": func(s *frontend.Scene) {
		s.AddSystemWith(frontend.SystemOptions{Late: true}, func(frontend.Tick) { explode() })
	},
	"posted function": func(s *frontend.Scene) { s.Post(explode) },
	"pointer handler": func(s *frontend.Scene) {
		s.OnPointer(s.Spawn(stage.Card(2, nil), components.At(0, 0, 1)), func(frontend.PointerEvent) { explode() })
		s.HandleEvent(stage.PointAt(4, 4))
	},
	"parallel job": func(s *frontend.Scene) { s.AddSystem(func(t frontend.Tick) { explodeInAJob(t.Jobs) }) },
	"backend system": func(s *frontend.Scene) {
		stage.AddBackendSystem(s, func(extension.Frame) error { explode(); return nil })
	},
	"backend's parallel job": func(s *frontend.Scene) {
		stage.AddBackendSystem(s, func(f extension.Frame) error { explodeInAJob(f.Jobs()); return nil })
	},
	"backend's background job": func(s *frontend.Scene) {
		stage.AddBackendSystem(s, func(f extension.Frame) error {
			f.Background("load", 0, func(context.Context, extension.Fetch) error { explode(); return nil })
			return nil
		})
	},
	"extension's NewSystem": func(s *frontend.Scene) {
		s.AddExtension(extension.Extension{Name: "test", NewSystem: func() extension.System { explode(); return nil }})
	},
	"extension's Serve": func(s *frontend.Scene) {
		s.AddExtension(extension.Extension{
			Name: "test", Serve: func(context.Context, []byte) ([]byte, error) { explode(); return nil, nil },
			NewSystem: func() extension.System {
				return func(f extension.Frame) error { _, err := f.Fetch(nil); return err }
			},
		})
	},
	"extension's OnReply": func(s *frontend.Scene) {
		s.AddExtension(extension.Extension{
			Name: "test", OnReply: func([]byte) { explode() },
			NewSystem: func() extension.System { return func(f extension.Frame) error { f.Reply(nil); return nil } },
		})
	},
}

func TestEveryPanicComesBackWithItsStackAndLeavesNothing(t *testing.T) {
	for name, plant := range panics {
		t.Run(name, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			scene, _ := stage.New(t)
			scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
			// The engine's own device counts its objects as it closes.
			e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8})
			if err != nil {
				t.Fatal(err)
			}
			stage.Step(t, e, 2)
			plant(scene)
			testkit.Until(t, "a step to fail", func() bool {
				err = e.Step(t.Context(), time.Second)
				return err != nil
			})
			if caught, ok := errors.AsType[*jobs.PanicError](err); !ok || caught.Value != "out of cheese" || !bytes.Contains(caught.Stack, []byte(".explode(")) {
				t.Errorf("got %v", err)
			}
			testkit.ExpectError(t, e.Step(t.Context(), 0), "out of cheese", ".explode(")
			if err := e.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAPanicInALoaderIsAProblemWithItsStack(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
	scene.Spawn(components.Drawable{Mesh: asset.LazyMesh("cheese", func(context.Context) (asset.Geometry, error) {
		explode()
		return triangle(), nil
	})})
	img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 8, Height: 8})
	testkit.ExpectError(t, err, "out of cheese", ".explode(")
	stage.ExpectPixel(t, img, 4, 4, stage.Red)
}

func TestCancellingAStepLosesNothing(t *testing.T) {
	scene, _ := stage.New(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	scene.Post(func() { scene.Spawn(stage.Card(2, stage.Unlit(stage.Red))); cancel(cause) })
	e := stage.NewEngine(t, scene, diorama.Options{})
	if err := e.Step(ctx, 0); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
}

func TestSavingLeavesTheOldFileWhenItFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "picture.png")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	testkit.ExpectError(t, diorama.SavePNG(path, &image.NRGBA{}), path)
	testkit.ExpectError(t, diorama.SaveJPEG(path, &image.NRGBA{}), path)
	testkit.ExpectError(t, diorama.SaveJPEG(path, image.NewGray(image.Rect(0, 0, 1<<16, 1))), "too large")
	if kept, _ := os.ReadFile(path); string(kept) != "old" {
		t.Errorf("the file now holds %q", kept)
	}
}

func TestAPanicInACallbackStillLetsTheEngineClose(t *testing.T) {
	scene, _ := stage.New(t)
	for _, steps := range []int{0, 1} {
		e := stage.NewEngine(t, scene, diorama.Options{})
		scene.Capture("any", func(*image.NRGBA, error) { panic("out of film") })
		for range steps {
			if err := e.Step(t.Context(), 0); err != nil {
				t.Fatal(err)
			}
		}
		testkit.ExpectError(t, e.Close(), "out of film")
	}
	stage.ExpectPixel(t, stage.Render(t, scene), 0, 0, stage.Black)
}
