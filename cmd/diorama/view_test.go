//go:build cgo

package main

import (
	"fmt"
	"image"
	"syscall"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// like checks that a screenshot is, or is not, the same as a picture.
func like(want *image.NRGBA, same bool) func(*image.NRGBA) error {
	return func(got *image.NRGBA) error {
		if got.Rect != want.Rect || got.NRGBAAt(0, 0) != want.NRGBAAt(0, 0) {
			return fmt.Errorf("the window is %v, on %v", got.Rect, got.NRGBAAt(0, 0))
		}
		differing := 0
		for y := range got.Rect.Dy() {
			for x := range got.Rect.Dx() {
				if colorDistance(got.NRGBAAt(x, y), want.NRGBAAt(x, y)) > 1 {
					differing++
				}
			}
		}
		if (differing == 0) != same {
			return fmt.Errorf("%d pixels differ", differing)
		}
		return nil
	}
}

func TestViewShowsWhatRenderSaves(t *testing.T) {
	t.Parallel()
	cube := save(t, cubeGLTF())
	saved := render(t, cube, "--size", "200x150")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			display := testkit.StartDisplay(t)
			process := program.With(display.Env).Start(t, "view", cube, "--size", "200x150")
			id := display.FindWindow("model.gltf")
			display.Expect(id, "the model", like(saved, true))
			wantPhrases(t, program.With(display.Env).Start(t, "doctor").Succeeds().Stdout, "ok window")

			display.Do("mousemove --window %s 50 70 mousedown 1 mousemove --window %[1]s 70 70 mouseup 1", id)
			display.Expect(id, "a turn", like(saved, false))
			if err := process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if said := process.Succeeds().Stderr; said != "" {
				t.Errorf("it said: %s", said)
			}
		})
	}
}

func TestASleepingViewWakesToReload(t *testing.T) {
	t.Parallel()
	file, display := save(t, cubeGLTF()), testkit.StartDisplay(t)
	flags := []string{"--size", "200x150", "--plain", "--eye", "2,2,6", "--target", "0,0,0"}
	program.With(display.Env).Start(t, append([]string{"view", file}, flags...)...)
	id := display.FindWindow("model.gltf")
	display.Expect(id, "the model", like(render(t, file, flags...), true))
	overwrite(t, file, cubeAtX(1))
	display.Expect(id, "the new model", like(render(t, file, flags...), true))
}
