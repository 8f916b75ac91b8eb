package overlay_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
)

func ExampleInstanceLabels() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 9))
	// The second crate is behind the first.
	crates := components.Instances{Positions: []mgl64.Vec3{{0, 0, 0}, {0, 0, -5}, {2, 0, -5}}}
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, crates, overlay.InstanceLabels{Occluded: true, Text: func(i int) string {
		fmt.Println("labelling", i)
		return fmt.Sprint("Crate ", i)
	}})
	engine, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(engine.Step(context.Background(), 0), engine.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// labelling 0
	// labelling 2
}
