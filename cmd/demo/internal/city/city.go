// Package city is a demo scene of 100,000 entities: blocks of towers and parks,
// traffic between them, sun shadows, and a minimap.
package city

import (
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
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

// The layers. The minimap leaves out the details, and only it shows the map layer. The street view
// draws each of the rest in its own way.
const (
	detailLayer components.Layers = 2 << iota
	mapLayer
	trafficLayer
	shadyLayer
	pavementLayer
	roadLayer
)

// sunlight is the way that it travels.
var sunlight = mgl64.Vec3{0.62, -0.76, 0.16}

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
	b.scene.Spawn(components.DirectionalLight{Direction: sunlight, Color: asset.RGB(1, 0.93, 0.8), Lux: 2.5, Shadows: true})
	b.scene.Spawn(components.AmbientLight{Sky: asset.RGB(0.4, 0.48, 0.64), Ground: asset.RGB(0.5, 0.44, 0.36)})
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
