package city

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// drive is a vehicle's way across the city, which it repeats.
type drive struct {
	entry, heading mgl64.Vec3
	// start is how far along it is at time zero, in metres; speed is in metres a second.
	start, speed float64
}

const (
	// The inner streets have two lanes each way, and run in two directions.
	lanes     = (blocks - 1) * 4 * 2
	laneWidth = 3.1
)

var paints = []asset.Color{
	asset.SRGB(226, 56, 44), asset.SRGB(250, 200, 40), asset.SRGB(244, 244, 244), asset.SRGB(40, 110, 214),
	asset.SRGB(190, 196, 204), asset.SRGB(36, 160, 140), asset.SRGB(244, 130, 36),
}

// traffic spends exactly this many entities on vehicles: cars of two, a body and
// its cabin, and a van of one if that leaves one over.
func (b *builder) traffic(entities int) {
	vehicles := (entities + 1) / 2
	gap := citySide / math.Ceil(float64(vehicles)/lanes)
	glass := components.Tint(asset.SRGB(44, 56, 72))
	for i := range vehicles {
		d := lane(i % lanes)
		d.start = (float64(i/lanes) + b.between(0, 0.8)) * gap
		place := components.LookAt(mgl64.Vec3{}, d.heading).Scaled(2, 1.1, 4.6)
		body := b.scene.Spawn(b.kit.box, place, b.oneOf(paints), d, detailLayer|trafficLayer)
		if 2*i+1 < entities {
			b.scene.SpawnChild(body, b.kit.box, components.At(0, 0.75, 0.06).Scaled(0.86, 0.55, 0.5), glass, detailLayer|trafficLayer)
		}
	}

	driving := ecs.NewQuery2[components.Transform, drive](b.scene.World())
	b.scene.AddSystem(func(t frontend.Tick) {
		driving.Parallel(t.Jobs, func(rows ecs.Rows2[components.Transform, drive]) {
			places := rows.A.Write()
			for i, d := range rows.B.Read() {
				travelled := d.start + d.speed*t.Time
				travelled -= citySide * math.Floor(travelled/citySide)
				places[i].Position = d.entry.Add(d.heading.Mul(travelled))
			}
		})
	})
}

// lane returns lane n, on the right of its street. All in a lane keep one speed,
// so none runs into the one ahead.
func lane(n int) drive {
	heading := [...]mgl64.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}[n%4]
	right := heading.Cross(mgl64.Vec3{0, 1, 0})
	outer, street := float64(n/4%2), float64(n/8+1)*pitch-citySide/2
	entry := heading.Mul(-citySide / 2).Add(right.Mul(street + (outer+0.6)*laneWidth))
	return drive{entry: entry.Add(mgl64.Vec3{0, 0.7, 0}), heading: heading, speed: 15 - 5*outer + float64(n%3)}
}
