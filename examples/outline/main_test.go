package main

import (
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestAClickMovesTheOutlineFromTheCartToOneBead(t *testing.T) {
	scene, orange := build(), asset.SRGB(255, 160, 32)
	e := stage.NewEngine(t, scene, diorama.Options{Width: 320, Height: 180})
	cart := stage.Extent(stage.Image(t, e), orange)
	x := 319.0
	for _, ok := scene.Pick(x, 90); !ok && x > 0; _, ok = scene.Pick(x, 90) {
		x--
	}
	scene.HandleEvent(stage.PointAt(x, 90))
	scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
	scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft})
	stage.Step(t, e, 1)
	if bead := stage.Extent(stage.Image(t, e), orange); cart.Dx() < 70 || bead.Empty() || bead.Dx() > 35 || bead.Overlaps(cart) {
		t.Errorf("the outline covered %v, and then %v", cart, bead)
	}
}
