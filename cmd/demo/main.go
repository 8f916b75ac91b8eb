// Demo shows Diorama's example scenes, in a window or as a picture.
package main

import (
	"context"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/cmd/demo/internal/city"
	"github.com/diorama3d/diorama/cmd/demo/internal/crowd"
	"github.com/diorama3d/diorama/cmd/demo/internal/flight"
	"github.com/diorama3d/diorama/cmd/demo/internal/lights"
	"github.com/diorama3d/diorama/cmd/demo/internal/materials"
	"github.com/diorama3d/diorama/cmd/demo/internal/trails"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/inspector"
)

var scenes = map[string]func() (*frontend.Scene, error){
	"city": city.New, "crowd": crowd.New, "lights": lights.New, "materials": materials.New,
	"planet": flight.Planet, "terrain": flight.Mountains, "trails": trails.New,
}

type command struct {
	Scene string `arg:"" enum:"city,crowd,lights,materials,planet,terrain,trails" help:"The scene: ${enum}."`
	app.Flags
}

const description = `Show an example scene.

  city       100,000 entities, traffic and a minimap
  crowd      hundreds of people who walk, run, wave and cheer
  lights     a thousand lamps at night, with shadows, fog and bloom
  materials  metals, plastics, maps and shaders in daylight
  planet     a descent from orbit to the ground, in 40 seconds
  terrain    a flight among mountains and lakes
  trails     light cycles that leave walls, in split screen

Drag to turn, drag with the right button to pan, and scroll to zoom. F1 opens the inspector.

In planet and terrain, any steering ends the flight. Drag to pull the ground along,
drag with the right button to look around, and scroll or use W, A, S, D, Q and E to move.

In trails the cycles drive themselves until you steer: the left one with A and D,
the right one with the arrow keys. S and the down arrow hand them back.

Examples:

  demo city
  demo city --frames 120 -o city.png --size 1920x1080
  demo city --wall 2x2`

func main() {
	diorama.KeepFreedMemory()
	app.Execute(&command{}, description)
}

func (c *command) Run(ctx context.Context) error {
	scene, err := scenes[c.Scene]()
	if err != nil {
		return err
	}
	inspector.Attach(scene)
	return c.Show(ctx, "Diorama: "+c.Scene, scene)
}
