package terrain

import (
	"cmp"
	"math"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
	"github.com/go-gl/mathgl/mgl64"
)

// Pilot is a component that steers an entity over the nearest terrain, at a speed that
// follows its height. Dragging with the left button pulls the ground along, the right one
// looks around, and the wheel goes nearer and farther. W, A, S and D or the arrows move
// level, Q and E sink and rise, and Shift is faster. It keeps the usual [Clearance],
// unless it has its own.
type Pilot struct {
	// Speed is how many of its heights above the ground it goes in a second. Zero means 1.
	Speed float64
}

// Clearance is a component that lifts an entity with a Transform whenever it is too near
// a terrain or under it, after the other systems have moved it. Past a flat terrain's edge
// it does nothing, nor while the ground under it is loading.
type Clearance struct {
	// Height is the least above the ground, in the terrain's metres. Zero means 1 or, if that is
	// less, a hundredth of the terrain's width.
	Height float64
}

const (
	// wheelShare is how much of its height one notch takes a pilot forward.
	wheelShare = 0.15
	shiftBoost = 4
	// recheck is how soon a sleeping engine looks again at ground that was loading.
	recheck = 100 * time.Millisecond
)

type controls struct {
	*registry
	pilots  *ecs.Query2[components.Transform, Pilot]
	cleared *ecs.Query2[components.Transform, Clearance]
	// alarm wakes the engine.
	alarm *time.Timer
}

func addControls(r *registry) {
	w := r.scene.World()
	c := &controls{registry: r, pilots: ecs.NewQuery2[components.Transform, Pilot](w), cleared: ecs.NewQuery2[components.Transform, Clearance](w)}
	c.alarm = time.AfterFunc(math.MaxInt64, func() { _ = r.scene.PostContext(cancelled, func() {}) }) // A full queue has woken it.
	c.alarm.Stop()
	r.scene.AddSystemWith(frontend.SystemOptions{Passive: true}, c.steer)
	r.scene.AddSystemWith(frontend.SystemOptions{Passive: true, Order: math.MaxInt}, func(frontend.Tick) { c.lift(func(ecs.Entity) bool { return true }) })
	// A camera that follows something is placed late, once that has been smoothed.
	r.scene.AddSystemWith(frontend.SystemOptions{Passive: true, Late: true, Order: -1}, func(frontend.Tick) {
		c.lift(func(e ecs.Entity) bool { return ecs.Has[components.Camera](w, e) && !ecs.Has[frontend.Smooth](w, e) })
	})
}

// overGround is an entity's place over a terrain, in that terrain's space.
type overGround struct {
	Spot
	terrain  *Terrain
	position mgl64.Vec3
	// toTerrain is from the space of the entity's parent, and toParent the reverse.
	toTerrain, toParent mgl64.Mat4
}

func (f *overGround) altitude() float64 { return f.position.Sub(f.Point).Dot(f.Up) }

func (f *overGround) width() float64 {
	size := f.terrain.Bounds().Max.Sub(f.terrain.Bounds().Min)
	return max(size.X(), size.Z())
}

// nearestGround finds the terrain whose ground is nearest, of those that it is over if there are any.
func (c *controls) nearestGround(e ecs.Entity, position mgl64.Vec3) (best overGround, found bool) {
	parent, least := mgl64.Ident4(), math.Inf(1)
	if p := c.scene.Parent(e); p != 0 {
		parent = c.scene.WorldMatrix(p)
	}
	for _, ground := range c.living {
		world := c.scene.WorldMatrix(ground)
		local, _ := tiles.Invert(world)
		f := overGround{terrain: c.terrainOf(ground), toTerrain: local.Mul4(parent)}
		f.position = mgl64.TransformCoordinate(position, f.toTerrain)
		var ok bool
		if f.toParent, ok = tiles.Invert(f.toTerrain); !ok || !finite(f.position) || c.scene.Hidden(ground) {
			continue
		}
		if c.tick.Live {
			f.Spot = f.terrain.GroundNow(f.position)
		} else {
			f.Spot, _ = f.terrain.ground(c.scene.Context(), f.position) // The frames report a source that fails.
		}
		distance := mgl64.TransformNormal(f.position.Sub(f.Point), world).Len()
		if !found || best.Outside && !f.Outside || best.Outside == f.Outside && distance < least {
			best, least, found = f, distance, true
		}
	}
	return best, found
}

func (c *controls) lift(wanted func(ecs.Entity) bool) {
	raise := func(e ecs.Entity, position mgl64.Vec3, height float64) {
		if !wanted(e) {
			return
		}
		f, ok := c.nearestGround(e, position)
		if !ok {
			return
		}
		switch height = cmp.Or(height, min(1, f.width()/100)); {
		case f.Outside:
		case f.Coarse:
			// Coarse ground may be far above the true one, and a lift is never undone.
			c.alarm.Reset(recheck)
		case f.altitude() < 0.999*height: // Rounding must not lift it in each update, and keep the engine awake.
			ecs.Mut[components.Transform](c.scene.World(), e).Position = mgl64.TransformCoordinate(f.Point.Add(f.Up.Mul(height)), f.toParent)
		}
	}
	for rows := range c.cleared.All() {
		for i, e := range rows.Entities {
			raise(e, rows.A.Read()[i].Position, rows.B.Read()[i].Height)
		}
	}
	for rows := range c.pilots.All() {
		for i, e := range rows.Entities {
			if !ecs.Has[Clearance](c.scene.World(), e) {
				raise(e, rows.A.Read()[i].Position, 0)
			}
		}
	}
}

// gesture is what the user asks of the pilots in one update. Drags are in picture heights.
type gesture struct {
	pull, look mgl64.Vec2
	// move is to the right, up and back, in seconds.
	move    mgl64.Vec3
	notches float64
}

func gestureOf(tick frontend.Tick, height int) gesture {
	in := tick.Input
	perPixel := 1 / float64(cmp.Or(height, 720))
	held := func(a, b frontend.Key) float64 {
		if in.Down(a) || in.Down(b) {
			return 1
		}
		return 0
	}
	move := mgl64.Vec3{
		held(frontend.KeyD, frontend.KeyRight) - held(frontend.KeyA, frontend.KeyLeft),
		held(frontend.KeyE, frontend.KeyPageUp) - held(frontend.KeyQ, frontend.KeyPageDown),
		held(frontend.KeyS, frontend.KeyDown) - held(frontend.KeyW, frontend.KeyUp),
	}
	return gesture{
		pull: in.Dragged(frontend.MouseLeft).Mul(perPixel), look: in.Dragged(frontend.MouseRight).Mul(perPixel), notches: in.Wheel().Y(),
		move: move.Mul(tick.Seconds * (1 + (shiftBoost-1)*held(frontend.KeyLeftShift, frontend.KeyRightShift))),
	}
}

// steer writes nothing without input, so that the engine can sleep.
func (c *controls) steer(tick frontend.Tick) {
	_, height := c.scene.Size()
	g := gestureOf(tick, height)
	if g == (gesture{}) {
		return
	}
	for rows := range c.pilots.All() {
		for i, e := range rows.Entities {
			if f, ok := c.nearestGround(e, rows.A.Read()[i].Position); ok {
				f.fly(rows.A.Mut(i), g, cmp.Or(rows.B.Read()[i].Speed, 1))
			}
		}
	}
}

func (f *overGround) fly(t *components.Transform, g gesture, speed float64) {
	turned := func(axis mgl64.Vec3) mgl64.Vec3 {
		return mgl64.TransformNormal(t.Rotation.Normalize().Rotate(axis), f.toTerrain).Normalize()
	}
	// Ahead is level, and is the top of the picture for one who looks straight down.
	front, top := turned(mgl64.Vec3{0, 0, -1}), turned(mgl64.Vec3{0, 1, 0})
	rise := mgl64.Clamp(front.Dot(f.Up), -1, 1)
	ahead := front.Mul(math.Abs(top.Dot(f.Up))).Sub(top.Mul(rise))
	if ahead = ahead.Sub(f.Up.Mul(ahead.Dot(f.Up))); ahead.Len() < 1e-6 {
		ahead = front
	}
	yaw := mgl64.QuatRotate(-g.look.X()*math.Pi/2, f.Up)
	ahead = yaw.Rotate(ahead.Normalize())
	raised := mgl64.Clamp(math.Asin(rise)-g.look.Y()*math.Pi/2, -math.Pi/2, math.Pi/2) - math.Asin(rise)
	look := mgl64.QuatRotate(raised, ahead.Cross(f.Up)).Mul(yaw)
	front, top = look.Rotate(front), look.Rotate(top)
	top = f.righted(front, top, g.look.Len()+g.pull.Len()+g.move.Len())

	height := max(f.position.Sub(f.Point).Len(), 1e-6*min(1, f.width()))
	sideways, forwards := g.move.X()*speed-g.pull.X(), g.pull.Y()-g.move.Z()*speed
	step := ahead.Cross(f.Up).Mul(sideways).Add(ahead.Mul(forwards)).Mul(height)
	p := f.position.Add(step)
	if radius := f.terrain.atlas.Radius; radius > 0 && step.Len() > 0 {
		// On a planet, level is along an arc, and the pilot turns with it.
		arc := mgl64.QuatRotate(min(step.Len()/radius, 1), f.Up.Cross(step).Normalize())
		p, front, top = arc.Rotate(f.position), arc.Rotate(front), arc.Rotate(top)
	}
	p = p.Add(f.terrain.atlas.Up(p).Mul(height * math.Expm1(g.move.Y()*speed))).Sub(front.Mul(height * math.Expm1(-wheelShare*g.notches)))

	t.Position = mgl64.TransformCoordinate(p, f.toParent)
	t.Face(t.Position.Add(mgl64.TransformNormal(front.Mul(height), f.toParent)), mgl64.TransformNormal(top, f.toParent))
}

// righted rolls a tilted pilot towards level, by how far it has been steered, so that it does not
// jump. The more steeply it looks, the less there is of a horizon to go by.
func (f *overGround) righted(front, top mgl64.Vec3, steered float64) mgl64.Vec3 {
	const haste = 8
	roll := math.Atan2(front.Cross(top).Dot(f.Up), top.Dot(f.Up))
	return mgl64.QuatRotate(-roll*math.Expm1(-haste*steered*front.Cross(f.Up).LenSqr()), front).Rotate(top)
}
