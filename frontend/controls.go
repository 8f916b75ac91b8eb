package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Orbit is a component that lets the mouse swing a camera around a point. The
// left button turns, the right or middle one pans, and the wheel zooms. It works
// from the entity's Transform, which the program may go on setting.
//
// Of several cameras with an Orbit or a [Fly], input steers the one whose view the
// pointer is in, or all of them if it is in none of theirs.
type Orbit struct {
	// Target is the point, in the space of the entity's parent. Panning moves it.
	Target mgl64.Vec3
}

// Fly is a component that steers an entity as in a game. Dragging with the left
// or right button looks around, W, A, S and D or the arrows move, Q and E sink
// and rise, Shift is faster, and the wheel changes Speed.
type Fly struct {
	// Speed is in metres a second. Zero means 10.
	Speed float64
}

const (
	// wheelFactor is how much one notch changes a distance or a speed.
	wheelFactor = 1.15
	// steepest keeps a camera short of the poles, where it would spin.
	steepest   = math.Pi/2 - 1e-3
	shiftBoost = 4
)

type controls struct {
	scene    *Scene
	world    *ecs.World
	orbiters *ecs.Query2[components.Transform, Orbit]
	fliers   *ecs.Query2[components.Transform, Fly]
	// steered is zero for all of them. It stays the same while held, through a drag.
	steered ecs.Entity
	held    bool
}

func newControls(s *Scene) *controls {
	w := s.world
	onSet(w, func(_ ecs.Entity, f *Fly) { f.Speed = cmp.Or(f.Speed, 10) })
	return &controls{scene: s, world: w, orbiters: ecs.NewQuery2[components.Transform, Orbit](w), fliers: ecs.NewQuery2[components.Transform, Fly](w)}
}

// update writes nothing without input, so that the engine can sleep.
func (c *controls) update(t Tick) {
	in := t.Input
	// Drags are measured in picture heights, so they feel the same at any size.
	perPixel := 1 / float64(cmp.Or(c.scene.port.Height, 720))
	left, right := in.Dragged(MouseLeft).Mul(perPixel), in.Dragged(MouseRight).Mul(perPixel)
	pan := right.Add(in.Dragged(MouseMiddle).Mul(perPixel))
	zoom := math.Pow(wheelFactor, in.Wheel().Y())
	var still mgl64.Vec2
	look, move := left.Add(right), heading(in)
	orbits, flies := left != still || pan != still || zoom != 1, look != still || move != (mgl64.Vec3{}) || zoom != 1
	if (orbits || flies) && !c.held {
		c.steered = c.underPointer(in.window, in.pointer.Sub(left.Add(pan).Mul(1/perPixel)))
	}
	c.held = (orbits || flies || c.held) && (in.Down(MouseLeft) || in.Down(MouseRight) || in.Down(MouseMiddle))
	if !orbits && !flies {
		return
	}

	for rows := range c.orbiters.All() {
		for i, e := range rows.Entities {
			if orbits && cmp.Or(c.steered, e) == e {
				c.orbit(e, rows.A.Mut(i), rows.B.Mut(i), left, pan, zoom)
			}
		}
	}
	for rows := range c.fliers.All() {
		for i, e := range rows.Entities {
			if flies && cmp.Or(c.steered, e) == e {
				rows.B.Mut(i).Speed *= zoom
				fly(rows.A.Mut(i), look, move.Mul(rows.B.Read()[i].Speed*t.Seconds))
			}
		}
	}
}

// underPointer returns the entity that steers the camera of the view at a point, or zero.
func (c *controls) underPointer(window string, at mgl64.Vec2) ecs.Entity {
	s := c.scene
	if s.port.Picker == nil || c.orbiters.Count()+c.fliers.Count() < 2 {
		return 0
	}
	view, ok := s.port.Picker().ViewAt(window, at.X(), at.Y())
	if !ok {
		return 0
	}
	for e := s.port.Picker().CameraOf(view); c.world.Alive(e); e = s.tree.of(e).parent {
		if ecs.Has[Orbit](c.world, e) || ecs.Has[Fly](c.world, e) {
			return e
		}
	}
	return 0
}

func (c *controls) orbit(e ecs.Entity, t *components.Transform, o *Orbit, turn, pan mgl64.Vec2, zoom float64) {
	toTarget := o.Target.Sub(t.Position)
	// Any closer, and rounding would lose the direction to the target.
	distance := max(toTarget.Len()/zoom, 1e-9*(1+o.Target.Len()))
	if toTarget == (mgl64.Vec3{}) {
		toTarget = t.Front()
	}
	t.Rotation = turned(toTarget.Normalize(), turn.Mul(-math.Pi))

	camera, _ := ecs.Lookup[components.Camera](c.world, e)
	seenHeight := 2 * distance * math.Tan(camera.WithDefaults().FOV/2)
	if camera.Orthographic {
		distance, seenHeight = toTarget.Len(), camera.Height/zoom
		ecs.Mut[components.Camera](c.world, e).Height = seenHeight
	}
	o.Target = o.Target.Add(t.Rotation.Rotate(mgl64.Vec3{-pan.X(), pan.Y(), 0}).Mul(seenHeight))
	t.Position = o.Target.Sub(t.Front().Mul(distance))
}

func fly(t *components.Transform, look mgl64.Vec2, move mgl64.Vec3) {
	t.Rotation = turned(t.Front(), look.Mul(-math.Pi/2))
	level := t.Rotation.Rotate(mgl64.Vec3{move.X(), 0, move.Z()})
	t.Position = t.Position.Add(level).Add(mgl64.Vec3{0, move.Y(), 0})
}

// turned returns the upright rotation that faces front, after turning that left
// by X and up by Y radians.
func turned(front mgl64.Vec3, by mgl64.Vec2) mgl64.Quat {
	level := math.Hypot(front.X(), front.Z())
	yaw := by.X()
	if level > 1e-9 {
		yaw += math.Atan2(-front.X(), -front.Z())
	}
	pitch := mgl64.Clamp(math.Atan2(front.Y(), level)+by.Y(), -steepest, steepest)
	return mgl64.QuatRotate(yaw, mgl64.Vec3{0, 1, 0}).Mul(mgl64.QuatRotate(pitch, mgl64.Vec3{1, 0, 0}))
}

// heading returns where the keys point, in the camera's space.
func heading(in *Input) mgl64.Vec3 {
	held := func(a, b Key) float64 {
		if in.Down(a) || in.Down(b) {
			return 1
		}
		return 0
	}
	direction := mgl64.Vec3{
		held(KeyD, KeyRight) - held(KeyA, KeyLeft),
		held(KeyE, KeyPageUp) - held(KeyQ, KeyPageDown),
		held(KeyS, KeyDown) - held(KeyW, KeyUp),
	}
	if direction == (mgl64.Vec3{}) {
		return direction
	}
	return direction.Normalize().Mul(1 + (shiftBoost-1)*held(KeyLeftShift, KeyRightShift))
}
