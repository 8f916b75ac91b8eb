package diorama_test

import (
	"context"
	"errors"
	"image"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
)

func TestAPictureAfterAStepIsThatStepsOwn(t *testing.T) {
	// The shader counts its runs, and the picture's red shows the count.
	runs := asset.Params{"runs": asset.NewBuffer(make([]byte, 4))}
	running := func(source string) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("runs", source)), Params: runs})
	}
	scene, _ := newStage(t)
	setGraph(t, scene, fg.Group(
		fg.Compute(running("var<storage, read_write> runs: u32; @compute @workgroup_size(1) fn compute_main() { runs++; }"), 1, 1, 1),
		fg.Fullscreen(running("var<storage> runs: u32; @fragment fn fragment_main() -> @location(0) vec4f { return vec4f(f32(runs) / 8.0, 0.0, 0.0, 1.0); }")),
		fg.Forward()))
	box, frames := scene.Spawn(card(0.5, unlit(green))), 0
	engine := newEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) { frames++ }})
	for step := 1; step <= 3; step++ {
		ok(t, engine.Step(t.Context(), time.Second))
		if expect(t, imageOf(t, engine), 0, 0, asset.RGB(float32(step)/8, 0, 0)); frames != step {
			t.Errorf("%d steps and pictures drew %d frames", step, frames)
		}
	}

	ok(t, engine.Step(t.Context(), time.Second))
	crop, err := engine.Crop(t.Context(), image.Rect(20, 30, 30, 34))
	expectExtent(t, keep(t, crop, err), green, image.Rect(4, 0, 10, 4))

	ok(t, engine.Step(t.Context(), time.Second))
	ecs.Set(scene.World(), box, components.At(0.5, 0, 0))
	expectExtent(t, imageOf(t, engine), green, image.Rect(40, 24, 56, 40))

	ok(t, engine.Step(t.Context(), time.Second))
	ok(t, engine.Resize(32, 32))
	expectExtent(t, imageOf(t, engine), green, image.Rect(20, 12, 28, 20))
}

func TestASystemThatGivesUpOnACancelledFrameDoesNotStopTheEngine(t *testing.T) {
	scene, _ := newStage(t)
	scene.Spawn(card(2, unlit(red)))
	ctx, cancel := context.WithCancel(t.Context())
	runs := 0
	scene.AddExtension(extension.Extension{Name: "patient", NewSystem: func() extension.System {
		return func(f extension.Frame) error {
			runs++
			cancel()
			return f.Context().Err()
		}
	}})
	engine := newEngine(t, scene, diorama.Options{FramesInFlight: 1})
	if err := engine.Step(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if expect(t, imageOf(t, engine), 32, 32, red); runs != 2 {
		t.Errorf("the system ran %d times; the frame that was cut short must be drawn again", runs)
	}
}

func TestAShaderThatReadsTheTimeKeepsTheEngineAwake(t *testing.T) {
	scene, _ := newStage(t)
	scene.Spawn(card(2, custom(painting("", "vec4f(fract(view . time))"), nil)))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	const wanted = 8
	frames := 0
	engine := newEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) {
		if frames++; frames == wanted {
			stop()
		}
	}})
	if err := engine.Run(ctx); err != nil || frames < wanted {
		t.Errorf("it drew %d frames, and gave %v", frames, err)
	}
}
