package framegraph_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// manyViews returns a box on a floor, and a grid of views of it that each have a camera.
func manyViews(count int, shadows bool, view func() fg.Node) (*frontend.Scene, []fg.Node) {
	scene, matte := frontend.NewScene(), stage.Lambert()
	scene.Spawn(components.DirectionalLight{Shadows: shadows})
	scene.Spawn(components.Drawable{Mesh: asset.Plane(4, 4), Material: matte})
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: matte}, components.At(0, 0.5, 0))
	across := int(math.Ceil(math.Sqrt(float64(count))))
	var grid []fg.Node
	for i := range count {
		sin, cos := math.Sincos(float64(i))
		camera, side := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{5 * sin, 3, 5 * cos}, mgl64.Vec3{})), 1/float64(across)
		grid = append(grid, fg.Viewport(fg.Rect{X: float64(i%across) * side, Y: float64(i/across) * side, Width: side, Height: side}, fg.Camera(camera, view())))
	}
	return scene, grid
}

func TestFiltersThatWaitGiveThePictureOfThoseThatDoNot(t *testing.T) {
	var pictures [2]*image.NRGBA
	for i := range pictures {
		scene, grid := manyViews(70, true, func() fg.Node {
			// A step in another target keeps a filter from waiting for the next.
			other := [...]fg.Node{{}, fg.Target(fg.TargetOptions{Name: "other", Width: 1, Height: 1}, fg.Clear(stage.Black))}
			return fg.Group(fg.SmoothEdges(fg.Clear(stage.Blue, fg.Shadows(fg.ShadowOptions{Size: 256}, fg.Forward()))), other[i])
		})
		inset := fg.Viewport(fg.Rect{X: 0.3, Y: 0.7, Width: 0.3, Height: 0.2}, fg.SmoothEdges(fg.ClearDepth(fg.Forward())))
		root := fg.Group(fg.Group(grid...), inset)
		resolved, err := fg.Resolve(root)
		testkit.OK(t, err)
		runs, copying := 0, false
		for line := range strings.Lines(resolved.String()) {
			was := copying
			if copying = strings.Contains(line, "copies"); copying && !was {
				runs++
			}
		}
		if want := [...]int{3, 71}[i]; runs != want {
			t.Errorf("the copies are in %d runs, want %d", runs, want)
		}
		stage.SetGraph(t, scene, root)
		pictures[i] = stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: 200, Height: 150}))
	}
	if !bytes.Equal(pictures[0].Pix, pictures[1].Pix) {
		t.Error("the pictures differ")
	}
}

func TestManyViewsShareTheirShadowMapsAndAllocateNothing(t *testing.T) {
	scene, grid := manyViews(100, true, fg.Default)
	stage.SetGraph(t, scene, fg.Group(grid...))
	var stats diorama.Stats
	e := stage.NewEngine(t, scene, diorama.Options{NoGPU: true, FramesInFlight: 1, OnFrame: func(s diorama.Stats) { stats = s }})
	stage.Step(t, e, 3)
	if allocs := testing.AllocsPerRun(10, func() { testkit.OK(t, e.Step(t.Context(), 0)) }); allocs > 0 || stats.GPUBytes > 80<<20 {
		t.Errorf("a frame allocates %g times, and takes %d MiB of the GPU", allocs, stats.GPUBytes>>20)
	}
}

// BenchmarkManyViews times a frame, and resolving its graph. Ten times the views should cost ten times as much.
func BenchmarkManyViews(b *testing.B) {
	for _, kind := range []struct {
		name    string
		shadows bool
		view    func() fg.Node
	}{
		{"Forward", false, fg.Forward}, {"Default", false, fg.Default}, {"DefaultWithSun", true, fg.Default},
		{"HDR", false, func() fg.Node { return fg.HDR(fg.HDROptions{}, fg.Forward()) }},
	} {
		for _, count := range []int{10, 100, 1000} {
			for _, what := range []string{"Resolve", "NoGPU", "GPU"} {
				b.Run(fmt.Sprintf("%s/%s/%d", what, kind.name, count), func(b *testing.B) {
					scene, grid := manyViews(count, kind.shadows, kind.view)
					run, stats := func() { stage.SetGraph(b, scene, fg.Group(grid...)) }, diorama.Stats{}
					if run(); what != "Resolve" {
						e := stage.NewEngine(b, scene, diorama.Options{Width: 1280, Height: 720, NoGPU: what == "NoGPU", FramesInFlight: 1, OnFrame: func(s diorama.Stats) { stats = s }})
						stage.Step(b, e, 2)
						run = func() { stage.Step(b, e, 1) }
					}
					for b.ReportAllocs(); b.Loop(); {
						run()
					}
					b.ReportMetric(float64(stats.GPUBytes)/(1<<20), "GPU-MiB")
				})
			}
		}
	}
}

// BenchmarkRemovingCameras times a frame in which all of a scene's cameras are replaced.
func BenchmarkRemovingCameras(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			scene := frontend.NewScene()
			e, root := stage.NewEngine(b, scene, diorama.Options{NoGPU: true, FramesInFlight: 1}), scene.Spawn()
			for b.Loop() {
				scene.Destroy(root)
				root = scene.Spawn()
				for range count {
					scene.SpawnChild(root, components.Camera{})
				}
				stage.Step(b, e, 1)
			}
		})
	}
}
