package diorama_test

import (
	"bytes"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

func TestATransformWithOnlyAPositionIsDrawnHoweverItIsWritten(t *testing.T) {
	scene, camera := newStage(t)
	w, parent := scene.World(), scene.Spawn(components.Transform{})
	leaf := scene.Spawn(card(0.5, unlit(red)), components.Transform{})
	scene.SpawnChild(parent, card(0.5, unlit(green)))
	scene.SetHidden(camera, true)
	setGraph(t, scene, fg.Camera(camera, fg.Clear(black, fg.Forward())))
	e := newEngine(t, scene, diorama.Options{})
	picture := func(place func(mgl64.Vec3) components.Transform) []byte {
		for entity, at := range map[ecs.Entity]mgl64.Vec3{camera: {0, 0.25, 10}, leaf: {-0.5, 0, 0}, parent: {0.5, 0, 0}} {
			*ecs.Mut[components.Transform](w, entity) = place(at)
		}
		img, err := e.Image(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return img.Pix
	}
	want := picture(func(at mgl64.Vec3) components.Transform { return components.At(at.Elem()) })
	got := picture(func(at mgl64.Vec3) components.Transform { return components.Transform{Position: at} })
	if !bytes.Equal(got, want) || bytes.Count(got, []byte{255, 0, 0, 255}) < side*side/16 {
		t.Error("the picture is not that of components.At, or lacks the red card")
	}
}
