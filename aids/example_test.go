package aids_test

import (
	"fmt"
	"log"
	"math"

	"github.com/diorama3d/diorama/aids"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func ExampleAdd() {
	scene := frontend.NewScene()
	robot := scene.Spawn(components.At(2, 0, 0))
	route := []mgl64.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {math.NaN()}, {2, 0, 1}, {3, 0, 1}}
	for _, aid := range []aids.Aid{aids.Axes{Length: 0.5}, aids.Lines{Points: route, Dash: 0.1}, aids.Tubes{Points: route, Radius: 0.02}} {
		e, err := aids.Add(scene, robot, aid)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(ecs.Get[components.Drawable](scene.World(), e).Material.Options().Name)
	}
	// Output:
	// axes
	// lines
	// tubes
}

func ExampleSet() {
	scene := frontend.NewScene()
	wind := aids.Arrows{Positions: []mgl64.Vec3{{0, 0, 0}, {1, 0, 0}}, Vectors: []mgl64.Vec3{{0, 2, 0}, {3, 4, 0}}, Scale: 0.1}
	e := scene.Spawn()
	if err := aids.Set(scene, e, wind); err != nil {
		log.Fatal(err)
	}
	fmt.Println(aids.ScaleOf(scene, e).Range())
	// Output: 2 5
}
