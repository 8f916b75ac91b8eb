package diorama_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
	"go.uber.org/goleak"
)

func TestBadOptionsAreErrorsAndLeaveTheSceneFree(t *testing.T) {
	scene, _ := newStage(t)
	for want, options := range map[string]diorama.Options{
		"cannot draw 0×5":         {Height: 5, Device: device},
		"cannot draw -1×-1":       {Width: -1, Height: -1, Device: device},
		"cannot draw 1000000×1":   {Width: 1e6, Height: 1},
		"FramesInFlight is -1":    {FramesInFlight: -1},
		"cannot have a Device":    {NoGPU: true, Device: device},
		"NoGPU makes no pictures": {NoGPU: true},
	} {
		_, err := diorama.Render(t.Context(), scene, &options)
		expectError(t, err, want)
	}
	e := newEngine(t, scene, diorama.Options{})
	expectError(t, e.Resize(0, 0), "cannot draw 0×0")
	_, err := diorama.NewEngine(scene, nil)
	expectError(t, err, "already has an engine")
	expect(t, imageOf(t, e), 0, 0, black)
}

func TestABrokenTransformHidesOnlyItsSubtreeAndIsReportedOnce(t *testing.T) {
	for name, breakIt := range map[string]func(*components.Transform){
		"NaN position":   func(t *components.Transform) { t.Position[1] = math.NaN() },
		"infinite scale": func(t *components.Transform) { t.Scale[2] = math.Inf(1) },
		"NaN rotation":   func(t *components.Transform) { t.Rotation.V[0] = math.NaN() },
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := newStage(t)
			root := scene.Spawn(card(2, unlit(green)))
			arm := scene.SpawnChild(root, components.Transform{}, components.Name("arm"))
			scene.SpawnChild(arm, card(1, unlit(red)), components.At(0, 0, 1))
			var log bytes.Buffer
			e := newEngine(t, scene, diorama.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})

			breakIt(ecs.Mut[components.Transform](scene.World(), arm))
			for img, err := range e.Frames(t.Context(), 5, time.Second) {
				expect(t, keep(t, img, err), 32, 32, green)
			}
			if p := e.Problems(); len(p) != 1 || p[0].Entity != arm || strings.Count(log.String(), `\"arm\"`) != 1 {
				t.Errorf("problems: %v\nlog: %s", p, &log)
			}
			var problem diorama.Problem
			if img, err := e.Image(t.Context()); img == nil || !errors.As(err, &problem) || problem.Entity != arm {
				t.Errorf("Image said %v", err)
			}

			ecs.Set(scene.World(), arm, components.At(0, 0, 0))
			expect(t, imageOf(t, e), 32, 32, red)
		})
	}
}

func TestWhatThePictureLacksIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*frontend.Scene, ecs.Entity){
		"the scene has no camera": func(s *frontend.Scene, camera ecs.Entity) { s.Destroy(camera) },
		"every camera is hidden":  func(s *frontend.Scene, camera ecs.Entity) { s.SetHidden(camera, true) },
		"radians, not 60": func(s *frontend.Scene, camera ecs.Entity) {
			ecs.Set(s.World(), camera, components.Camera{FOV: 60}.WithDefaults())
		},
		"Near below Far": func(s *frontend.Scene, camera ecs.Entity) { ecs.Mut[components.Camera](s.World(), camera).Far = -1 },
		"has no extent": func(s *frontend.Scene, camera ecs.Entity) {
			ecs.Mut[components.Transform](s.World(), camera).Scale = mgl64.Vec3{}
		},
		`Camera("chase")/Forward/Opaque draws nothing`: func(s *frontend.Scene, _ ecs.Entity) {
			setGraph(t, s, framegraph.Camera(s.Spawn(), framegraph.Forward()).Named("chase"))
		},
		"not finite": func(s *frontend.Scene, _ ecs.Entity) { s.Spawn(components.DirectionalLight{Lux: float32(math.NaN())}) },
		`material "rust": roughness has a NaN`: func(s *frontend.Scene, _ ecs.Entity) {
			s.Spawn(card(1, asset.NewMaterial(asset.MaterialOptions{Name: "rust", Roughness: float32(math.NaN())})))
		},
		"nowhere.glb": func(s *frontend.Scene, _ ecs.Entity) { s.Spawn(components.Drawable{Mesh: gltf.Mesh("nowhere.glb")}) },
	} {
		scene, camera := newStage(t)
		spoil(scene, camera)
		e := newEngine(t, scene, diorama.Options{})
		_, err := e.Image(t.Context())
		if expectError(t, err, want); len(e.Problems()) != 1 {
			t.Errorf("want one problem, got %v", e.Problems())
		}
	}
}

func TestAPanicInASystemComesBackWithItsStack(t *testing.T) {
	scene, _ := newStage(t)
	scene.AddSystem(func(frontend.Tick) { panic("out of cheese") })
	e := newEngine(t, scene, diorama.Options{})
	var caught *jobs.PanicError
	if err := e.Run(t.Context()); !errors.As(err, &caught) || !bytes.Contains(caught.Stack, []byte("faults_test.go")) {
		t.Fatalf("got %v", err)
	}
	expectError(t, e.Step(t.Context(), 0), "out of cheese")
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
		s.OnPointer(s.Spawn(card(2, nil), components.At(0, 0, 1)), func(frontend.PointerEvent) { explode() })
		s.HandleEvent(pointAt(4, 4))
	},
	"parallel job":   func(s *frontend.Scene) { s.AddSystem(func(t frontend.Tick) { explodeInAJob(t.Jobs) }) },
	"backend system": func(s *frontend.Scene) { addSystem(s, func(extension.Frame) error { explode(); return nil }) },
	"backend's parallel job": func(s *frontend.Scene) {
		addSystem(s, func(f extension.Frame) error { explodeInAJob(f.Jobs()); return nil })
	},
	"backend's background job": func(s *frontend.Scene) {
		addSystem(s, func(f extension.Frame) error {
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
			scene, _ := newStage(t)
			scene.Spawn(card(1, unlit(red)))
			// The engine's own device counts its objects as it closes.
			e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8})
			if err != nil {
				t.Fatal(err)
			}
			stepFrames(t, e, 2)
			plant(scene)
			testkit.Eventually(t, "a step to fail", func() error {
				if err = e.Step(t.Context(), time.Second); err == nil {
					return errors.New("none has")
				}
				return nil
			})
			if caught, ok := errors.AsType[*jobs.PanicError](err); !ok || caught.Value != "out of cheese" || !bytes.Contains(caught.Stack, []byte(".explode(")) {
				t.Errorf("got %v", err)
			}
			expectError(t, e.Step(t.Context(), 0), "out of cheese", ".explode(")
			if err := e.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAPanicInALoaderIsAProblemWithItsStack(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	scene, _ := newStage(t)
	scene.Spawn(card(2, unlit(red)))
	scene.Spawn(components.Drawable{Mesh: asset.LazyMesh("cheese", func(context.Context) (asset.Geometry, error) {
		explode()
		return triangle(), nil
	})})
	img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 8, Height: 8})
	expectError(t, err, "out of cheese", ".explode(")
	expect(t, img, 4, 4, red)
}

func TestALostDeviceIsAnErrorAndTheSceneDrawsOnAnother(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	scene, _ := newStage(t)
	scene.Spawn(card(2, unlit(red)))
	doomed, err := diorama.OpenDevice(nil)
	if err != nil {
		t.Fatal(err)
	}
	e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8, Device: doomed})
	if err != nil {
		t.Fatal(err)
	}
	stepFrames(t, e, 5)

	doomed.Lose()
	scene.Spawn(card(1, unlit(red))) // An unchanged scene would sleep, and never find out.
	expectError(t, e.Run(t.Context()), "the device is lost", "open new ones", "goroutine ")
	if err := errors.Join(e.Close(), doomed.Close()); err != nil {
		t.Error(err)
	}
	img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 8, Height: 8})
	expect(t, keep(t, img, err), 4, 4, red)
}

func TestCancellingAStepLosesNothing(t *testing.T) {
	scene, _ := newStage(t)
	ctx, cancel := context.WithCancel(t.Context())
	scene.Post(func() { scene.Spawn(card(2, unlit(red))); cancel() })
	e := newEngine(t, scene, diorama.Options{})
	if err := e.Step(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	expect(t, imageOf(t, e), 32, 32, red)
}

func TestSavePNGLeavesTheOldFileWhenItFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "picture.png")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectError(t, diorama.SavePNG(path, &image.NRGBA{}), path)
	if kept, _ := os.ReadFile(path); string(kept) != "old" {
		t.Errorf("the file now holds %q", kept)
	}
}

func TestAPanicInACallbackStillLetsTheEngineClose(t *testing.T) {
	scene, _ := newStage(t)
	for _, steps := range []int{0, 1} {
		e := newEngine(t, scene, diorama.Options{})
		scene.Capture("any", func(*image.NRGBA, error) { panic("out of film") })
		for range steps {
			if err := e.Step(t.Context(), 0); err != nil {
				t.Fatal(err)
			}
		}
		expectError(t, e.Close(), "out of film")
	}
	expect(t, render(t, scene), 0, 0, black)
}
