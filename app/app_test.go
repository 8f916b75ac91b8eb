package app_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
)

var slider = testkit.Program{Name: "slider"}

func TestMain(m *testing.M) {
	testkit.Main(m, func() {
		if os.Getenv("OWN_FLAGS") != "" {
			app.Execute(&ownFlags{}, "")
			return
		}
		if os.Getenv("OWN_DEPTH") != "" {
			app.Execute(&ownDepth{}, "")
			return
		}
		scene := sliderScene()
		if os.Getenv("ANNOUNCE") != "" {
			fmt.Fprintln(os.Stderr, "main")
		}
		if os.Getenv("EXTENSIONS") != "" {
			scene.AddExtension(churn.Gauges())
		}
		app.Main("Slider", scene)
	})
}

var green = color.NRGBA{G: 255, A: 255}

// sliderScene is 40 m high, with a 10 m green box that moves right at 60 m/s.
func sliderScene() *frontend.Scene {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true, Height: 40}, components.At(0, 0, 20))
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(0, 1, 0)})
	box := scene.Spawn(components.Drawable{Mesh: asset.Box(10, 10, 10), Material: material})
	scene.AddSystem(func(t frontend.Tick) { ecs.Set(scene.World(), box, components.At(60*t.Time, 0, 0)) })
	return scene
}

func TestMainSavesTheLastFrame(t *testing.T) {
	for flags, want := range map[string]image.Rectangle{
		"":                                   image.Rect(568, 270, 748, 450),
		"--size 80x40":                       image.Rect(36, 15, 46, 25),
		"--size 80x40 --frames 1 --software": image.Rect(36, 15, 46, 25),
		"--size 80X40 --frames 12":           image.Rect(47, 15, 57, 25),
	} {
		output := filepath.Join(t.TempDir(), "out.png")
		o := slider.Start(t, append(strings.Fields(flags), "-o", output)...).Succeeds()
		if got := testkit.Extent(testkit.ReadPNG(t, output), testkit.Is(green)); got != want || o.Stdout+o.Stderr != "" {
			t.Errorf("%q: the box covers %v, want %v; it said %q", flags, got, want, o.Stdout+o.Stderr)
		}
	}
}

func TestMainStats(t *testing.T) {
	o := slider.Start(t, "-o", filepath.Join(t.TempDir(), "out.png"), "--size", "80x40", "--frames", "3", "--stats").Succeeds()
	for _, want := range []string{"frame 3 on ", "2 entities", "1 drawn in 2 draw calls, 12 triangles", "cull "} {
		if !strings.Contains(o.Stderr, want) {
			t.Errorf("%q is missing from:\n%s", want, o.Stderr)
		}
	}
}

func TestMainRefusesBadFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("folder.png", 0o777); err != nil {
		t.Fatal(err)
	}
	for flags, phrase := range map[string]string{
		"":                              "-o OUT.png",
		"--frames 3":                    "--frames needs -o",
		"-o a.png --frames 0":           "at least 1",
		"-o a.png --frames many":        "--frames",
		"-o a.png --size 0x0":           "not a size",
		"-o a.png --size 1x999999":      "each side",
		"-o a.png --trace a.txt":        "must end in .json",
		"-o a.png --trace no/such.json": "no folder",
		"--fps 30":                      "--fps needs -o",
		"-o a.mp4 --fps 0":              "--fps is 0",
		"-o a.mp4 --fps nan":            "--fps is NaN",
		"-o a.mp4 --size 81x40":         "must be even",
		"-o a%d.mp4":                    "a frame number too many",
		"-o a%d-%04d.png":               "a frame number too many",
		"-o a.png --gpu Voodoo":         "there is no GPU",
		"-o a.png --gpu 0 --software":   "cannot go with",
		"-o a.bmp":                      "must end in .png",
		"-o a.jpg --size 70000x2":       "at most 65535",
		"-o a.gif --fps 60":             "to 50",
		"-o a%d.gif":                    "a frame number too many",
		"-o no/such.png":                "no folder",
		"-o folder.png":                 "it is a folder",
	} {
		slider.Start(t, strings.Fields(flags)...).Fails(phrase)
		if left, err := os.ReadDir("."); err != nil || len(left) != 1 {
			t.Fatalf("%q left %v (%v)", flags, left, err)
		}
	}
}

func TestShowReportsProblems(t *testing.T) {
	scene := sliderScene()
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(math.NaN(), 0, 0))
	output := filepath.Join(t.TempDir(), "out.png")
	flags := app.Flags{Output: app.Output(output), Size: app.Size{Width: 80, Height: 40}}
	if err := flags.Show(t.Context(), "Slider", scene); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("got %v, want the problem", err)
	}
	if testkit.Extent(testkit.ReadPNG(t, output), testkit.Is(green)).Empty() {
		t.Error("the rest of the scene was not saved")
	}
}

func TestShowSavesNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scene := sliderScene()
	scene.AddSystem(func(frontend.Tick) { cancel() })
	output := filepath.Join(t.TempDir(), "out.png")
	flags := app.Flags{Output: app.Output(output), Size: app.Size{Width: 8, Height: 8}, Frames: new(1000)}
	if err := flags.Show(ctx, "Slider", scene); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("a picture was saved")
	}
}
