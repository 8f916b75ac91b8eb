package scenes_test

import (
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestPerspectivePutsThingsWhereGeometrySays(t *testing.T) {
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.Camera{FOV: math.Pi / 2, Near: 1, Far: 9})
	// At a distance of 8, the picture's 32 pixels from the middle are 8 metres.
	scene.Spawn(stage.Card(4, stage.Unlit(stage.Red)), components.At(4, 2, 2))
	scene.Spawn(stage.Card(40, stage.Unlit(stage.Green)), components.At(0, 0, 0.9))
	scene.Spawn(stage.Card(40, stage.Unlit(stage.Blue)), components.At(0, 0, 9.1))
	e := stage.NewEngine(t, scene, diorama.Options{Width: 2 * stage.Side, Height: stage.Side})
	img := stage.Image(t, e)
	stage.ExpectExtent(t, img, stage.Red, image.Rect(72, 16, 88, 32))
	stage.ExpectPixel(t, img, 0, 0, stage.Black)

	ecs.Mut[components.Camera](scene.World(), camera).Far = math.Inf(1)
	stage.ExpectPixel(t, stage.Image(t, e), 0, 0, stage.Green)
}

func TestReversedDepthPartsAMetreAtAThousandKilometres(t *testing.T) {
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.Camera{}.WithDefaults())
	scene.Spawn(stage.Card(1e6, stage.Unlit(stage.Green)), components.At(0, 0, -1e6))
	scene.Spawn(stage.Card(1e6, stage.Unlit(stage.Red)), components.At(0, 0, -1e6-1))
	if img := stage.Render(t, scene); !stage.Extent(img, stage.Red).Empty() || stage.Extent(img, stage.Green) != img.Rect {
		t.Error("the farther card shows through")
	}
}

func TestTheDefaultCameraIsTheOldest(t *testing.T) {
	scene, first := stage.New(t)
	lens := ecs.Get[components.Camera](scene.World(), first)
	scene.Spawn(lens, components.At(0, 0, 10))
	scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
	scene.Destroy(first)
	scene.Spawn(lens, components.At(50, 0, 10)) // takes the first one's index
	stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Red)
}

func TestAnOrthographicViewOfASmallPartPartsItsDepths(t *testing.T) {
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.Camera{}.WithDefaults())
	lens := ecs.Mut[components.Camera](scene.World(), camera)
	lens.Orthographic, lens.Height = true, 0.01
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Green)), components.At(0, 0, 0.0001))
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Red)))
	stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Green)
}
