// Package city is a demo scene of 100,000 entities: blocks of towers and parks,
// traffic between them, and a minimap.
package city

import (
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// Entities is the size of the scene.
const Entities = 100_000

// The plan of the city, in metres. Streets run along the multiples of pitch.
const (
	blocks    = 48
	pitch     = 64.0
	blockSide = 50.0
	citySide  = blocks * pitch
)

// The layers. What is on the default one shows in both views.
const (
	detailLayer components.Layers = 2 << iota
	mapLayer
)

type builder struct {
	scene  *frontend.Scene
	random *rand.Rand
	kit    kit
}

// New builds the city, the same every time.
func New() (*frontend.Scene, error) {
	b := builder{scene: frontend.NewScene(), random: rand.New(rand.NewPCG(3, 14))}
	var err error
	if b.kit, err = newKit(); err != nil {
		return nil, err
	}
	b.scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0.35, -0.62, -0.7}, Color: asset.RGB(1, 0.93, 0.8), Lux: 2.9})
	b.scene.Spawn(components.AmbientLight{Sky: asset.RGB(0.36, 0.43, 0.58), Ground: asset.RGB(0.16, 0.15, 0.15)})
	if err := b.views(); err != nil {
		return nil, err
	}
	b.streets()
	for row := range blocks {
		for column := range blocks {
			b.block((float64(column)+0.5)*pitch-citySide/2, (float64(row)+0.5)*pitch-citySide/2)
		}
	}
	b.traffic(Entities - b.scene.World().Len())
	return b.scene, nil
}

// between returns a random number in a range.
func (b *builder) between(low, high float64) float64 { return low + b.random.Float64()*(high-low) }

// oneOf returns one of the colours, as a tint.
func (b *builder) oneOf(colors []asset.Color) components.Tint {
	return components.Tint(colors[b.random.IntN(len(colors))])
}

// mapHeight is the number of metres from the minimap's top to its bottom.
const mapHeight = 480

// views adds a camera that the mouse steers, and a minimap that follows it.
func (b *builder) views() error {
	scene, world := b.scene, b.scene.World()
	target := mgl64.Vec3{-20, 0, -10}
	camera := scene.Spawn(components.Camera{FOV: 0.7, Near: 0.5}, components.LookAt(mgl64.Vec3{75, 165, 190}, target), frontend.Orbit{Target: target})

	// The minimap's camera and its marker hang from one entity, over the orbit's target.
	focus := scene.Spawn(components.Transform{})
	above := scene.SpawnChild(focus, components.Camera{Orthographic: true, Height: mapHeight}, components.LookAt(mgl64.Vec3{0, 500, 0}, mgl64.Vec3{}))
	scene.SpawnChild(focus, b.kit.marker, components.At(0, 400, 0).Scaled(50, 1, 50), components.Tint(asset.SRGB(255, 60, 60)), mapLayer)
	scene.AddSystem(func(frontend.Tick) {
		at := ecs.Get[frontend.Orbit](world, camera).Target
		ecs.Mut[components.Transform](world, focus).Position = mgl64.Vec3{at.X(), 0, at.Z()}
	})

	sky := asset.SRGB(168, 200, 232)
	street := fg.Camera(camera, fg.Layers(fg.LayerFilter{None: mapLayer}, fg.Clear(sky, fg.Forward())))
	overhead := fg.Camera(above, fg.Layers(fg.LayerFilter{None: detailLayer}, fg.Clear(sky, fg.Forward())))
	border := fg.Clear(asset.White(), fg.Viewport(fg.Rect{X: 0.012, Y: 0.015, Width: 0.976, Height: 0.97}, overhead))
	minimap := fg.Viewport(fg.Rect{X: 0.76, Y: 0.035, Width: 0.22, Height: 0.32}, border)
	return scene.SetFrameGraph(fg.Antialias(street.Named("street"), minimap.Named("minimap")))
}
