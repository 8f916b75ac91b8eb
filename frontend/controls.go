package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Fly is a component that steers an entity as in a game. Dragging with the left
// or right button looks around, W, A, S and D or the arrows move, Q and E sink
// and rise, Shift is faster, and the wheel changes Speed.
type Fly struct {
	// Speed is in metres a second. Zero means 10, unless at the first input what the entity looks
	// at and the ground are under a metre away, or over a kilometre: then it is that distance.
	Speed float64
}

const (
	// wheelFactor is how much one notch changes a distance or a speed.
	wheelFactor = 1.15
	// steepest keeps a camera short of the poles, where it would spin.
	steepest   = math.Pi/2 - 1e-3
	shiftBoost = 4
	usualSpeed = 10
)

type controls struct {
	scene    *Scene
	world    *ecs.World
	orbiters *ecs.Query[Orbit]
	fliers   *ecs.Query[Fly]
	states   map[ecs.Entity]*controlState
	// steered is zero for all of them. It stays the same while held, through a drag.
	steered ecs.Entity
	held    bool
}

// controlState is what the controls remember of an entity.
type controlState struct {
	pivot
	up mgl64.Vec3
	// unpaced says that its Fly was given no Speed, and has had no input.
	unpaced bool
}

// steering is one update's input. Drags are in picture heights, so they feel the same at any size.
type steering struct {
	turn, pan, look mgl64.Vec2
	move            mgl64.Vec3
	zoom            float64
	// dragging says that a button has been held since earlier input.
	dragging bool
}

func newControls(s *Scene) *controls {
	w := s.world
	c := &controls{
		scene: s, world: w, states: map[ecs.Entity]*controlState{},
		orbiters: ecs.NewQuery[Orbit](w), fliers: ecs.NewQuery[Fly](w),
	}
	ecs.SetResource(w, c)
	ecs.OnRemove(w, func(e ecs.Entity, _ *Orbit) { delete(c.states, e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *Fly) { delete(c.states, e) })
	onSet(w, func(e ecs.Entity, o *Orbit) {
		c.stateOf(e).pivot = pivotAt(o.Target)
		c.observe(e, *o)
	})
	onSet(w, func(e ecs.Entity, f *Fly) { c.stateOf(e).unpaced, f.Speed = f.Speed == 0, cmp.Or(f.Speed, usualSpeed) })
	return c
}

func (c *controls) stateOf(e ecs.Entity) *controlState {
	if c.states[e] == nil {
		c.states[e] = &controlState{}
	}
	return c.states[e]
}

func (c *controls) observe(e ecs.Entity, o Orbit) {
	t, _ := ecs.Lookup[components.Transform](c.world, e)
	c.stateOf(e).observe(t, o)
}

// update writes nothing without input, so that the engine can sleep.
func (c *controls) update(t Tick) {
	for rows := range c.orbiters.All() {
		for i, e := range rows.Entities {
			c.observe(e, rows.A.Read()[i])
		}
	}
	in, perPixel := t.Input, 1/float64(cmp.Or(c.scene.engine.Height, 720))
	left, right := in.Dragged(MouseLeft).Mul(perPixel), in.Dragged(MouseRight).Mul(perPixel)
	g := steering{
		turn: left, pan: right.Add(in.Dragged(MouseMiddle).Mul(perPixel)), look: left.Add(right),
		move: heading(in), zoom: math.Pow(wheelFactor, in.Wheel().Y()), dragging: c.held,
	}
	var still mgl64.Vec2
	orbits, flies := g.turn != still || g.pan != still || g.zoom != 1, g.look != still || g.move != (mgl64.Vec3{}) || g.zoom != 1
	if (orbits || flies) && !c.held {
		c.steered = c.underPointer(in.window, in.pointer.Sub(g.turn.Add(g.pan).Mul(1/perPixel)))
	}
	c.held = (orbits || flies || c.held) && (in.Down(MouseLeft) || in.Down(MouseRight) || in.Down(MouseMiddle))
	if orbits {
		steerEach(c, c.orbiters, func(e ecs.Entity, place *components.Transform, o *Orbit) { c.orbit(e, place, o, &g) })
	}
	if flies {
		steerEach(c, c.fliers, func(e ecs.Entity, place *components.Transform, f *Fly) { c.fly(e, place, f, &g, t.Seconds) })
	}
}

// steerEach gives a Transform to an entity that has none.
func steerEach[T any](c *controls, all *ecs.Query[T], steer func(ecs.Entity, *components.Transform, *T)) {
	for rows := range all.All() {
		for i, e := range rows.Entities {
			if cmp.Or(c.steered, e) != e {
				continue
			}
			t := c.scene.placeOf(e)
			steer(e, &t, rows.A.Mut(i))
			rows.Defer(func() { ecs.Set(c.world, e, t) })
		}
	}
}

// underPointer returns the entity that steers the camera of the view at a point, or zero.
func (c *controls) underPointer(window string, at mgl64.Vec2) ecs.Entity {
	s := c.scene
	if s.engine.Backend == nil || c.orbiters.Count()+c.fliers.Count() < 2 {
		return 0
	}
	view, ok := s.engine.Backend.Picker().ViewAt(window, at.X(), at.Y())
	if !ok {
		return 0
	}
	for e := s.engine.Backend.Picker().CameraOf(view); c.world.Alive(e); e = s.tree.of(e).parent {
		if ecs.Has[Orbit](c.world, e) || ecs.Has[Fly](c.world, e) {
			return e
		}
	}
	return 0
}

func (c *controls) fly(e ecs.Entity, t *components.Transform, f *Fly, g *steering, seconds float64) {
	state := c.stateOf(e)
	if state.unpaced && f.Speed == usualSpeed {
		f.Speed = c.pace(e, t, state.upFor(t))
	}
	state.unpaced, f.Speed = false, mgl64.Clamp(f.Speed*g.zoom, -math.MaxFloat32, math.MaxFloat32)
	state.turn(t, g.look.Mul(-math.Pi/2))
	move := g.move.Mul(f.Speed * seconds)
	t.Position = t.Position.Add(t.Rotation.Rotate(mgl64.Vec3{move.X(), 0, move.Z()})).Add(state.up.Mul(move.Y()))
}

// pace returns a speed that suits what is around an entity.
func (c *controls) pace(e ecs.Entity, t *components.Transform, up mgl64.Vec3) float64 {
	const near, far = 1, 1000
	front, down := c.scene.lineOfSight(e, t.Position, t.Front()), c.scene.lineOfSight(e, t.Position, up.Mul(-1))
	ahead, ok := front.focus()
	_, below, _ := down.cast()
	if below = cmp.Or(below, ahead); ok && (max(ahead, below) < near || min(ahead, below) > far) {
		return min(ahead, below)
	}
	return usualSpeed
}

// upFor returns an axis about which t is upright, so that steering never rolls it: the last, its
// parent's Y or Z, that of a planet at the origin, or else its own top.
func (s *controlState) upFor(t *components.Transform) mgl64.Vec3 {
	right, top := t.Rotation.Rotate(mgl64.Vec3{1, 0, 0}), t.Rotation.Rotate(mgl64.Vec3{0, 1, 0})
	axes := []mgl64.Vec3{s.up, {0, 1, 0}, {0, 0, 1}}
	// A camera that looks straight at the origin has no horizon to go by.
	if outward := t.Position.Normalize(); top.Dot(outward) > 1e-9 {
		axes = append(axes, outward)
	}
	for _, up := range axes {
		if up.Len() > 0 && math.Abs(right.Dot(up)) < 1e-4 && top.Dot(up) > -1e-9 {
			s.up = up
			return up
		}
	}
	s.up = top
	return top
}

// turn turns t left by X and up by Y radians.
func (s *controlState) turn(t *components.Transform, by mgl64.Vec2) {
	up := s.upFor(t)
	pitch := math.Atan2(t.Front().Dot(up), t.Rotation.Rotate(mgl64.Vec3{0, 1, 0}).Dot(up))
	raised := mgl64.Clamp(pitch+by.Y(), min(pitch, -steepest), max(pitch, steepest)) - pitch
	t.Rotation = mgl64.QuatRotate(by.X(), up).Mul(t.Rotation).Mul(mgl64.QuatRotate(raised, mgl64.Vec3{1, 0, 0}))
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
