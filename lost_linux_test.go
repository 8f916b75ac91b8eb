package diorama_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/replay"
	"go.uber.org/goleak"
)

func TestADeviceLostInsideTheLibraryIsAnErrorAndLosesNothing(t *testing.T) {
	driver := testkit.UseFaultyDriver(t)
	for _, call := range []string{"vkWaitSemaphores", "vkGetSemaphoreCounterValue", "vkQueueSubmit"} {
		t.Run(call, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			scene, _ := stage.New(t)
			scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
			path := filepath.Join(t.TempDir(), "run.rec")
			e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8, Record: path})
			if err != nil {
				t.Fatal(err)
			}
			stage.Step(t, e, 5)
			if err := e.Flush(t.Context()); err != nil {
				t.Fatal(err)
			}

			stop := driver.Start(call)
			testkit.ExpectError(t, errors.Join(e.Step(t.Context(), time.Second), e.Flush(t.Context())), "the device is lost", "open new ones")
			if err := e.Close(); err != nil {
				t.Error(err)
			}
			stop()

			img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 8, Height: 8})
			stage.ExpectPixel(t, stage.Keep(t, img, err), 4, 4, stage.Red)
			log := &testkit.Log{}
			recording, err := replay.Open(path, &replay.Options{Logger: log.Logger()})
			if err != nil {
				t.Fatal(err)
			}
			img, err = recording.Image(t.Context(), 5, 0, 0)
			stage.ExpectPixel(t, stage.Keep(t, img, errors.Join(err, recording.Close())), 4, 4, stage.Red)
			if log.String() != "" {
				t.Errorf("the recording is not whole: %s", log)
			}
		})
	}
}

func TestALostDeviceIsAnErrorAndTheSceneDrawsOnAnother(t *testing.T) {
	driver := testkit.UseFaultyDriver(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
	doomed, err := diorama.OpenDevice(nil)
	if err != nil {
		t.Fatal(err)
	}
	e, err := diorama.NewEngine(scene, &diorama.Options{Width: 8, Height: 8, Device: doomed})
	if err != nil {
		t.Fatal(err)
	}
	stage.Step(t, e, 5)

	stop := driver.Start("vkQueueSubmit")
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Red))) // An unchanged scene would sleep, and never find out.
	ctx, _ := testkit.Context(t)
	testkit.ExpectError(t, e.Run(ctx), "the device is lost", "open new ones")
	if err := errors.Join(e.Close(), doomed.Close()); err != nil {
		t.Error(err)
	}
	stop()
	img, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 8, Height: 8})
	stage.ExpectPixel(t, stage.Keep(t, img, err), 4, 4, stage.Red)
}
