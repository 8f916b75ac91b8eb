package sensor_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/sensor"
)

func ExampleRender() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 3))
	scene.Spawn(components.Name("crate"), components.Drawable{Mesh: asset.Box(1, 1, 1)})
	p, err := sensor.Render(context.Background(), scene, &diorama.Options{Width: 64, Height: 48})
	if err != nil {
		log.Fatal(err)
	}
	object, _ := p.ObjectAt(32, 24)
	fmt.Printf("%s, %.1f m ahead, facing %.0f\n", object.Name, p.DepthAt(32, 24), p.NormalAt(32, 24))
	// Output: crate, 2.5 m ahead, facing [0 0 1]
}

func ExampleSensor_Frames() {
	scene := frontend.NewScene()
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)})
	camera := scene.Spawn(components.Camera{})
	scene.AddSystem(func(t frontend.Tick) { ecs.Set(scene.World(), camera, components.At(0, 0, 2+t.Time)) })
	engine, err := diorama.NewEngine(scene, &diorama.Options{Width: 64, Height: 48})
	if err != nil {
		log.Fatal(err)
	}
	var s sensor.Sensor
	for p, err := range s.Frames(context.Background(), engine, 3, time.Second) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.1f\n", p.DepthAt(32, 24))
	}
	if err := engine.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2.5
	// 3.5
	// 4.5
}
