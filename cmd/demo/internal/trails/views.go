package trails

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	floorLayer components.Layers = 2 << iota
	reflectionLayer
	mapLayer
)

// splitScreen shows two cameras side by side, with a map between them.
func splitScreen(scene *frontend.Scene, left, right ecs.Entity) fg.Node {
	const half = 0.498
	above := scene.Spawn(components.Camera{Orthographic: true, Height: 2.1 * fenceAt}, components.LookAt(mgl64.Vec3{0, 10, 0}, mgl64.Vec3{}))
	views := fg.Clear(asset.RGB(0, 0, 0),
		fg.Viewport(fg.Rect{Width: half, Height: 1}, chaseView(left)).Named("left"),
		fg.Viewport(fg.Rect{X: 1 - half, Width: half, Height: 1}, chaseView(right)).Named("right"))
	minimap := fg.Viewport(fg.Rect{X: 0.43, Y: 0.02, Width: 0.14, Height: 0.24},
		fg.Clear(asset.RGB(0.001, 0.002, 0.006), fg.Camera(above, only(mapLayer, fg.Opaque())))).Named("map")
	return fg.HDR(fg.HDROptions{ToneMap: fg.ACES, Bloom: 0.18}, fg.Antialias(views, minimap))
}

// chaseView paints the walls' upside-down copies onto the floor, before there is
// anything else for them to show through.
func chaseView(camera ecs.Entity) fg.Node {
	return fg.Camera(camera,
		only(floorLayer, fg.Opaque()),
		only(reflectionLayer, fg.State(asset.State{DepthTest: asset.Always}, fg.Blended())),
		only(components.DefaultLayer, fg.Opaque(), fg.Sky(), fg.Blended()))
}

func only(layer components.Layers, draws ...fg.Node) fg.Node {
	return fg.Layers(fg.LayerFilter{Any: layer}, draws...)
}

// chaseCamera swings round behind a bike, and draws back to watch it crash.
type chaseCamera struct {
	entity ecs.Entity
	bike   *bike
	// lag is the way from the bike to what the camera looks at. A restart puts the bike
	// elsewhere, and the camera glides there as this shrinks.
	lag, bikeAt   mgl64.Vec3
	yaw, distance float64
}

const (
	chaseDistance, crashDistance = 6.0, 13.0
	// shoulder is an angle to one side, without which the bike's wall is seen end on.
	shoulder = 0.38
)

func newChaseCamera(scene *frontend.Scene, b *bike) *chaseCamera {
	return &chaseCamera{entity: scene.Spawn(components.Camera{FOV: 1.1, Near: 0.1}, components.Transform{}), bike: b, distance: chaseDistance}
}

func (c *chaseCamera) follow(elapsed float64) {
	// ease is the share of a gap to close, such that the frame rate does not matter.
	ease := func(seconds float64) float64 { return 1 - math.Exp(-elapsed/seconds) }
	world, r := c.bike.scene.World(), c.bike.rider

	at := ecs.Get[components.Transform](world, c.bike.body).Position
	if jump := c.bikeAt.Sub(at); jump.Len() > cellSize*(1+elapsed/moveSeconds) {
		c.lag = c.lag.Add(jump)
	}
	c.bikeAt, c.lag = at, c.lag.Mul(1-ease(0.12))

	behind := math.Atan2(float64(-r.heading().x), float64(-r.heading().z))
	c.yaw += ease(0.22) * math.Remainder(behind+shoulder-c.yaw, 2*math.Pi)
	distance := chaseDistance
	if r.state == wrecked {
		distance = crashDistance
	}
	c.distance += ease(0.3) * (distance - c.distance)

	focus := at.Add(c.lag).Add(mgl64.Vec3{0, 1.5, 0})
	x, z := math.Sincos(c.yaw)
	ecs.Set(world, c.entity, components.LookAt(focus.Add(mgl64.Vec3{x, 0.38, z}.Mul(c.distance)), focus))
}
