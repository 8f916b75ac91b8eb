package skins_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
)

const crowdSize = 1000

// crowd is foxes that are all in view, each at its own time in a clip.
func crowd(tb testing.TB) *frontend.Scene {
	fox := testkit.Must(gltf.Load(tb.Context(), filepath.Join(testkit.Corpus(tb), "models/gltf/Fox/Fox.glb"), nil))
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Far: 1e5}, components.LookAt(mgl64.Vec3{0, 4000, 5000}, mgl64.Vec3{}))
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -2, -3}})
	for i := range crowdSize {
		root := scene.Instantiate(fox, components.At(float64(i%40-20)*100, 0, float64(i/40-12)*180))
		scene.PlayWith(frontend.PlayOptions{Loop: true, Start: float64(i) / 77}, root, fox.Clips[i%len(fox.Clips)])
	}
	return scene
}

func TestASkinnedCrowdIsOneDraw(t *testing.T) {
	scene := crowd(t)
	testkit.OK(t, scene.SetFrameGraph(framegraph.Forward()))
	engine := testkit.Must(diorama.NewEngine(scene, &diorama.Options{NoGPU: true}))
	defer func() { testkit.OK(t, engine.Close()) }()
	testkit.OK(t, engine.Step(t.Context(), time.Second/60))
	testkit.OK(t, engine.Flush(t.Context()))
	if s := engine.Stats(); s.Drawn != crowdSize || s.DrawCalls != 1 {
		t.Errorf("%d drawn in %d calls, want %d in one", s.Drawn, s.DrawCalls, crowdSize)
	}
}

// BenchmarkSkinnedCrowd gives the engine's time for a frame, as a multiple of that of
// copying a million transforms.
func BenchmarkSkinnedCrowd(b *testing.B) {
	engine := testkit.Must(diorama.NewEngine(crowd(b), &diorama.Options{NoGPU: true}))
	defer func() { _ = engine.Close() }()
	step := func() {
		if err := engine.Step(b.Context(), time.Second/60); err != nil {
			b.Fatal(err)
		}
	}
	for range 10 {
		step()
	}
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	frame := b.Elapsed().Seconds() / float64(b.N)

	from, to := slices.Repeat([][10]float64{{1}}, 1e6), slices.Repeat([][10]float64{{2}}, 1e6)
	copies := make([]float64, 21)
	for i := range copies {
		start := time.Now()
		copy(to, from)
		copies[i] = time.Since(start).Seconds()
	}
	slices.Sort(copies)
	b.ReportMetric(1e3*copies[10], "ms/copy")
	b.ReportMetric(frame/copies[10], "copies/frame")
}
