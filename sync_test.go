package diorama_test

import (
	"encoding/binary"
	"image"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSyncUpdatesRaysAndRunsNoStepTwice(t *testing.T) {
	scene, _ := stage.New(t)
	total := asset.NewBuffer(make([]byte, 4))
	adding := stage.Custom(`var<storage, read_write> total: f32;
@compute @workgroup_size(1) fn compute_main() { total += 1; }`, asset.Params{"total": total})
	stage.SetGraph(t, scene, framegraph.Clear(stage.Black, framegraph.Compute(adding, 1, 1, 1), framegraph.Opaque(), framegraph.CaptureBuffer("total", total), framegraph.Capture("all")))
	card, answers := scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Red))), 0
	scene.AddSystem(func(tick frontend.Tick) {
		ecs.Set(scene.World(), card, components.At(0, 0, -tick.Time))
		scene.CaptureBuffer("total", func(data []byte, err error) {
			if got := math.Float32frombits(binary.LittleEndian.Uint32(testkit.Must(data, err))); got != float32(tick.Frame) {
				t.Errorf("by frame %d the compute step has run %v times", tick.Frame, got)
			}
		})
		scene.Capture("all", func(img *image.NRGBA, err error) {
			stage.ExpectExtent(t, testkit.Must(img, err), stage.Red, image.Rect(24, 24, 40, 40))
			answers++
		})
		scene.Sync()
		if hit, ok := scene.Raycast(frontend.Ray{Direction: mgl64.Vec3{0, 0, -1}}); !ok || math.Abs(hit.Distance-tick.Time) > 0.1 {
			t.Errorf("at %v s the ray meets %+v", tick.Time, hit)
		}
	})
	log, frames := &testkit.Log{}, 0
	engine := stage.NewEngine(t, scene, diorama.Options{Logger: log.Logger(), OnFrame: func(diorama.Stats) { frames++ }})
	for range 3 {
		testkit.OK(t, engine.Step(t.Context(), time.Second))
	}
	if testkit.OK(t, engine.Flush(t.Context())); answers != 3 || frames != 3 || log.String() != "" {
		t.Errorf("there were %d captures and %d frames, and the log says %q", answers, frames, log)
	}
}

func TestASyncLeavesASingleStillAsItWas(t *testing.T) {
	var stats [2]diorama.Stats
	var pictures [2]*image.NRGBA
	for i := range stats {
		scene, _ := stage.New(t)
		dense := asset.LazyMesh("ball", asset.Sphere(0.9, 200).Load)
		if scene.Spawn(components.Drawable{Mesh: dense}, components.At(0, 0, -2)); i == 1 {
			scene.OnShow(scene.Sync)
		}
		options := diorama.Options{Device: stage.Device(t), Width: 32, Height: 32, OnFrame: func(s diorama.Stats) { stats[i] = s }}
		pictures[i] = testkit.Must(diorama.Render(t.Context(), scene, &options))
	}
	stage.ExpectSame(t, "the still", pictures[1], pictures[0], 0)
	if with, without := stats[1], stats[0]; with.Triangles == 0 || with.Triangles != without.Triangles || with.Simplified != 0 {
		t.Errorf("it drew %d triangles and simplified %d meshes, and with no sync %d", with.Triangles, with.Simplified, without.Triangles)
	}
}

func TestASyncDrawsNothingIntoAKeptTarget(t *testing.T) {
	var pictures [2]*image.NRGBA
	for i := range pictures {
		scene, _ := stage.New(t)
		sum := framegraph.Target(framegraph.TargetOptions{Name: "sum", Keep: true}, framegraph.Blended())
		stage.SetGraph(t, scene, framegraph.Group(sum, framegraph.Blit(asset.Attachment{Target: "sum"}, framegraph.Rect{})))
		veil := scene.Spawn(components.Drawable{Mesh: asset.Box(9, 9, 0.1), Material: asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(1, 0, 0).WithAlpha(0.1), Shading: asset.Unlit, AlphaMode: asset.Blend})})
		scene.AddSystem(func(tick frontend.Tick) {
			if ecs.Set(scene.World(), veil, components.At(0, 0, -1-tick.Time)); i == 1 {
				scene.Sync()
			}
		})
		for picture, err := range stage.NewEngine(t, scene, diorama.Options{}).Frames(t.Context(), 3, time.Second/10) {
			pictures[i] = testkit.Must(picture, err)
		}
	}
	if stage.ExpectSame(t, "the sum of three frames", pictures[1], pictures[0], 0); pictures[0].NRGBAAt(5, 5).R < 100 {
		t.Errorf("the sum is %v", pictures[0].NRGBAAt(5, 5))
	}
}
