package cluster_test

import (
	"image/color"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
)

// comet has a camera that follows a trail of particles, a red label in sight, and a green one inside a box.
func comet() *frontend.Scene {
	scene := frontend.NewScene()
	head := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: flat(asset.White())}, components.Emitter{Life: 2, Size: 0.2, LeftBehind: true})
	scene.AddSystem(func(t frontend.Tick) {
		ecs.Set(scene.World(), head, components.At(2*math.Sin(4*t.Time), 2*math.Cos(4*t.Time), 0))
	})
	scene.Spawn(components.Camera{}, camera.Follow{Entity: head, Offset: mgl64.Vec3{0, 0, 14}, Lag: 0.1})
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(3, 0, 0))
	for x, tint := range map[float64]asset.Color{-3: asset.RGB(1, 0, 0), 3: asset.RGB(0, 1, 0)} {
		scene.Spawn(components.At(x, 0, 0), overlay.Label{Text: "A", Occluded: true, Style: overlay.Style{Background: tint}})
	}
	return scene
}

func TestAWallHasTrailsAndHidesLabelsFromItsFirstPictureAndAfterJoiningLate(t *testing.T) {
	w := testkit.Must(wall.Grid(2, 1, 240, 150))
	w.Screens[1].Node = w.Screens[0].Node
	for _, steps := range []int{0, 30} {
		r, single := start(t, comet(), w, master.Options{}), alone(t, comet(), w.Size())
		for i := range steps + 1 {
			if i == steps {
				r.hostAll(node.Options{})
			}
			each := min(time.Duration(i), 1) * time.Second / 20
			testkit.OK(t, r.Engine().Step(t.Context(), each), single.Step(t.Context(), each))
		}
		got := pictureOf(t, r.Engine())
		expectAlike(t, "the wall", got, pictureOf(t, single))
		if testkit.Extent(got, testkit.Is(color.NRGBA{R: 255, A: 255})).Empty() || !testkit.Extent(got, testkit.Is(color.NRGBA{G: 255, A: 255})).Empty() {
			t.Errorf("after %d steps the wrong labels show", steps)
		}
	}
}
