package terrain_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
)

func TestCancellingWhileTilesLoadLosesNothing(t *testing.T) {
	whole := newScene(t)
	build(t, terrain.Options{Elevation: bumps()}).Spawn(whole)
	overhead(whole, 300)
	want := render(t, whole, 96, 96)
	for name, call := range map[string]func(context.Context, *diorama.Engine) error{
		"Step":  func(ctx context.Context, e *diorama.Engine) error { return errors.Join(e.Step(ctx, 0), e.Flush(ctx)) },
		"Image": func(ctx context.Context, e *diorama.Engine) error { _, err := e.Image(ctx); return err },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			var holding atomic.Bool
			source, release := bumps(), make(chan struct{})
			source.before = func(context.Context, int) error {
				if holding.Load() {
					cancel()
					<-release
				}
				return nil
			}
			scene := newScene(t)
			build(t, terrain.Options{Elevation: source}).Spawn(scene)
			overhead(scene, 300)
			engine := start(t, scene, 96, 96)
			holding.Store(true)
			if err := call(ctx, engine); !errors.Is(err, context.Canceled) {
				t.Errorf("the cancelled call gave %v", err)
			}
			err := engine.Flush(t.Context())
			close(release)
			testkit.OK(t, err)
			got, err := engine.Image(t.Context())
			testkit.OK(t, err)
			if d := dioramatest.Compare(got, want, 0); d.Share > 0 {
				t.Errorf("afterwards %.1f%% of the picture differs", 100*d.Share)
			}
		})
	}
}

func TestAPictureAfterAStepThatLoadedTilesDrawsNoFurtherFrame(t *testing.T) {
	scene, frames := newScene(t), 0
	build(t, terrain.Options{Elevation: bumps()}).Spawn(scene)
	overhead(scene, 3000)
	engine := dioramatest.NewEngine(t, scene, &diorama.Options{Width: 64, Height: 64, Device: stage.Device(t), OnFrame: func(diorama.Stats) { frames++ }})
	testkit.OK(t, engine.Step(t.Context(), 0))
	_, err := engine.Image(t.Context())
	if testkit.OK(t, err); frames != 1 {
		t.Errorf("it took %d frames", frames)
	}
}
