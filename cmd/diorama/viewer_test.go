package main

import (
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// viewing is a viewer with no window.
type viewing struct {
	*viewer
	t *testing.T
}

func view(t *testing.T, file string) viewing {
	v, err := newViewer(t.Context(), &staging{Files: []string{file}, Size: app.Size{Width: 8, Height: 8}, FOV: 35, PointBudget: 1, Plain: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.close)
	return viewing{v, t}
}

// cubes returns the sum of the places of all that is drawn.
func (v viewing) cubes() (sum mgl64.Vec3) {
	for rows := range ecs.NewQuery[components.Drawable](v.scene.World()).All() {
		for _, e := range rows.Entities {
			sum = sum.Add(v.scene.WorldPosition(e))
		}
	}
	return sum
}

func (v viewing) until(what string, done func() bool) {
	v.t.Helper()
	testkit.Eventually(v.t, what, func() error {
		if v.scene.Update(0); !done() {
			return fmt.Errorf("the cubes are at %v", v.cubes())
		}
		return nil
	})
}

func (v viewing) expect(what string, x, y float64) {
	v.t.Helper()
	v.until(what, func() bool { return v.cubes().Sub(mgl64.Vec3{x, y, 0}).Len() < 1e-6 })
}

func (v viewing) tap(key frontend.Key) {
	v.scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: key})
	v.scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: key})
	v.scene.Update(0)
}

func cubeAtX(x float64) string { return boxGLTF(mgl64.Vec3{1, 1, 1}, mgl64.Vec3{x, 0, 0}) }

func overwrite(t *testing.T, file, gltf string) {
	t.Helper()
	if err := os.Rename(save(t, gltf), file); err != nil {
		t.Fatal(err)
	}
}

func TestTheViewerPlaysClips(t *testing.T) {
	file := save(t, movingGLTF())
	v := view(t, file)
	v.scene.Update(1250 * time.Millisecond)
	v.expect("the first clip, looped", 1, 0)
	v.tap(frontend.KeySpace)
	v.scene.Update(time.Second / 2)
	v.expect("a pause", 1, 0)
	v.tap(frontend.KeyN)
	v.scene.Update(time.Second / 2)
	v.expect("the next clip", 0, 2)

	overwrite(t, file, movingGLTF())
	v.expect("a reload", 0, 0)
	v.scene.Update(time.Second / 4)
	v.expect("the same clip", 0, 1)
}

func TestTheViewerReloadsAndKeepsItsCamera(t *testing.T) {
	file := save(t, cubeAtX(1))
	v := view(t, file)
	v.scene.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: 3})
	v.expect("the model", 1, 0)
	eye, entities := v.scene.WorldPosition(v.shown.studio.Camera), v.scene.World().Len()
	for _, x := range []float64{2, 3} {
		overwrite(t, file, cubeAtX(x))
		v.expect("a reload", x, 0)
	}
	if now := v.scene.WorldPosition(v.shown.studio.Camera); now != eye || v.scene.World().Len() != entities {
		t.Errorf("the eye went from %v to %v, and %d entities became %d", eye, now, entities, v.scene.World().Len())
	}
}

func TestTheViewerTakesDroppedFiles(t *testing.T) {
	v := view(t, save(t, cubeAtX(1)))
	drop := func(paths ...string) {
		for _, path := range paths {
			v.scene.HandleEvent(frontend.Event{Kind: frontend.Drop, Path: path})
		}
		v.scene.Update(0)
	}
	drop(save(t, "{"))
	v.until("a failure", func() bool { return !v.dropping })
	v.expect("the old model", 1, 0)

	dropped := save(t, cubeAtX(100))
	drop(dropped, save(t, cubeAtX(104)))
	v.expect("both files", 204, 0)
	if target := ecs.Mut[frontend.Orbit](v.scene.World(), v.shown.studio.Camera).Target; math.Abs(target.X()-102) > 1 {
		t.Errorf("the camera looks at %v", target)
	}
	overwrite(t, dropped, cubeAtX(101))
	v.expect("a reload of one", 205, 0)
}
