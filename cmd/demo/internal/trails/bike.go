package trails

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// bike shows a rider.
type bike struct {
	scene *frontend.Scene
	rider *rider
	color asset.Color
	wall  *wall
	// The blast is not the body's child, since it shows while that is hidden.
	body, blast ecs.Entity

	// shown is the rider as of the last move.
	shown rider
}

func newBike(scene *frontend.Scene, r *rider, color asset.Color) *bike {
	b := &bike{scene: scene, rider: r, color: color, wall: newWall(scene, color), body: spawnBody(scene, color)}
	b.blast = scene.Spawn(components.Name("blast"), components.Transform{}, spark, components.PointLight{Color: color, Range: 14})
	scene.SpawnChild(b.body, components.At(0, 0.08, 0.7), spark, tyreSparks(color))
	scene.SetHidden(b.body, true)
	scene.SetHidden(b.blast, true)
	return b
}

// followMove catches up with what the rider did in the move that began at a time.
func (b *bike) followMove(time float64) {
	was, now := b.shown, *b.rider
	b.shown = now
	switch {
	case was.state == waiting && now.state == riding:
		b.wall.begin(now.tail.position())
		b.scene.SetHidden(b.body, false)
		ecs.Set(b.scene.World(), b.wall.entity, components.At(0, 0, 0))
	case was.state == riding && was.middle.minus(was.tail) != was.heading():
		b.wall.bend(now.tail.position())
	case was.state == doomed:
		b.wall.stretch(now.middle.position())
		b.scene.SetHidden(b.body, true)
		b.scene.SetHidden(b.blast, false)
		ecs.Set(b.scene.World(), b.blast, components.At(now.nose.position().Add(mgl64.Vec3{0, 0.8, 0}).Elem()))
		ecs.Set(b.scene.World(), b.blast, crashSparks(b.color, time))
	case was.state == wrecked && now.state == waiting:
		b.wall.erase()
		b.scene.SetHidden(b.blast, true)
	}
}

// place shows the rider a fraction of the way through its move.
func (b *bike) place(fraction float64) {
	r, world := b.rider, b.scene.World()
	switch r.state {
	case riding, doomed:
		// Both ends keep to the grid, which swings the body round its corners.
		back, front := between(r.tail, r.middle, fraction), between(r.middle, r.nose, fraction)
		place := components.LookAt(back.Add(front).Mul(0.5), front)
		turn := r.middle.minus(r.tail).position().Cross(r.heading().position()).Y() / (cellSize * cellSize)
		place.Rotate(-0.5*turn*math.Sin(math.Pi*fraction), place.Front())
		ecs.Set(world, b.body, place)
		b.wall.stretch(back)
	case wrecked:
		left := 1 - (float64(r.sinceCrash)+fraction)/wreckMoves
		ecs.Mut[components.Transform](world, b.wall.entity).Scale[1] = min(1, 2*left)
		ecs.Mut[components.PointLight](world, b.blast).Candela = float32(300 * math.Pow(left, 4))
	}
}

func between(from, to cell, fraction float64) mgl64.Vec3 {
	return from.position().Add(to.minus(from).position().Mul(fraction))
}

// All bikes share these, so each is one draw call in a view.
var (
	shell = components.Drawable{Mesh: asset.Sphere(1, 24), Material: asset.NewMaterial(asset.MaterialOptions{Metallic: 0.4, Roughness: 0.3})}
	hoop  = components.Drawable{Mesh: asset.Torus(0.33, 0.025, 32), Material: neon(6)}
	strip = components.Drawable{Mesh: asset.Box(1, 1, 1), Material: hoop.Material}
)

// spawnBody builds a bike that faces -Z, with its wheels on the ground.
func spawnBody(scene *frontend.Scene, color asset.Color) ecs.Entity {
	body := scene.Spawn(components.Name("bike"), components.Transform{})
	glow, dark, pale := components.Tint(color), components.Tint(asset.RGB(0.04, 0.045, 0.06)), components.Tint(asset.RGB(0.6, 0.65, 0.7))
	for _, z := range [...]float64{-0.68, 0.62} {
		scene.SpawnChild(body, shell, dark, components.At(0, 0.42, z).Scaled(0.24, 0.42, 0.42))
		for _, x := range [...]float64{-0.16, 0.16} {
			rim := components.At(x, 0.42, z)
			rim.RotateZ(math.Pi / 2)
			scene.SpawnChild(body, hoop, glow, rim)
		}
	}
	scene.SpawnChild(body, shell, pale, components.At(0, 0.62, 0).Scaled(0.25, 0.3, 0.95))
	scene.SpawnChild(body, strip, glow, components.At(0, 0.6, 0).Scaled(0.52, 0.04, 0.55))

	// The rider lies along the top.
	back := components.At(0, 0.92, 0.1).Scaled(0.21, 0.15, 0.46)
	back.RotateX(0.25)
	scene.SpawnChild(body, shell, dark, back)
	scene.SpawnChild(body, shell, glow, components.At(0, 1.1, -0.38).Scaled(0.14, 0.14, 0.17))

	scene.SpawnChild(body, components.At(0, 1.9, 0.5), components.PointLight{Color: whiter(color, 0.15), Candela: 14, Range: 7})
	return body
}

var spark = components.Drawable{Mesh: asset.Sphere(1, 6), Material: neon(8)}

// tyreSparks fly back from a bike. Particles move with their entity, so these are
// too short-lived to be seen swinging round a corner.
func tyreSparks(color asset.Color) components.Emitter {
	return components.Emitter{
		Start: -headStart * moveSeconds, Rate: 220, Life: 0.35,
		Velocity: mgl64.Vec3{0, 1.6, 7}, Spread: 2.6, Gravity: mgl64.Vec3{0, -9.8, 0},
		Size: 0.022, Color: whiter(color, 0.2), EndColor: color,
	}
}

// crashSparks are born all at once, and are gone before the rider starts again.
func crashSparks(color asset.Color, time float64) components.Emitter {
	return components.Emitter{
		Start: time, Count: 600, Life: wreckMoves * moveSeconds,
		Radius: 0.4, Velocity: mgl64.Vec3{0, 6, 0}, Spread: 11, Gravity: mgl64.Vec3{0, -7, 0}, Drag: 1.8,
		Size: 0.08, Color: whiter(color, 0.2), EndColor: color,
	}
}
