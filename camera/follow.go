package camera

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// Follow is a component that keeps a camera with an entity, and looking at it. It sees the entity where
// that is drawn, in the same frame. The user can still orbit, pan and zoom, and the camera then follows
// from there, until Entity, Offset, Aim, Up or Heading is changed.
type Follow struct {
	// Entity is followed until it is destroyed. It cannot be the camera, or under that.
	Entity ecs.Entity
	// Offset is from the entity's origin to the camera, in metres. Zero means where the camera is or,
	// if that is at the origin too, where it would frame the entity.
	Offset mgl64.Vec3
	// Aim is from that origin to what the camera looks at.
	Aim, Up mgl64.Vec3
	// Heading turns the camera with the entity, but never tilts it. Offset and Aim are then along the
	// entity's axes, made level: a glTF model has its back at -Z. Otherwise they are along the world's.
	Heading bool
	// Lag is how many seconds behind the camera trails, which smooths its way. It still looks straight at the entity.
	Lag float64
	// Done, if not nil, is called once, on the scene's goroutine: with nil if the entity was destroyed.
	Done func(error)
}

// OnFirstUse readies the world's scene. The world calls it.
func (Follow) OnFirstUse(w *ecs.World) { direct(w) }

// brief is the part of a Follow that starts it again when it changes.
type brief struct {
	entity          ecs.Entity
	offset, aim, up mgl64.Vec3
	heading         bool
}

type follower struct {
	brief
	// origin, axes and upward are the entity's as of the last step. The axes are level.
	origin, upward mgl64.Vec3
	axes           mgl64.Quat
	// ownUp and ownAhead are the entity's axes that its heading is taken from.
	ownUp, ownAhead mgl64.Vec3
	// eye, target and top are the camera's, along the axes and from the origin.
	eye, target, top mgl64.Vec3
	// behind is how far the camera lags, and swing by what angle.
	behind mgl64.Vec3
	swing  float64
}

func (f *follower) step(m *move, seconds float64) (progress, error) {
	w := m.scene.World()
	c := ecs.Get[Follow](w, m.entity)
	switch b := (brief{c.Entity, c.Offset, c.Aim, c.Up, c.Heading}); {
	case !finite(c.Offset, c.Aim, c.Up) || !isLength(c.Lag) || c.Offset == c.Aim && c.Aim != mgl64.Vec3{}:
		return resting, fmt.Errorf("camera: a Follow needs finite numbers, an Offset apart from its Aim, and no negative Lag: %v, %v, %v, %v", c.Offset, c.Aim, c.Up, c.Lag)
	case m.started && b == f.brief && !w.Alive(c.Entity):
		m.elapsed = 0
		return arrived, nil
	case !w.Alive(c.Entity) || within(m.scene, c.Entity, m.entity):
		return resting, fmt.Errorf("camera: cannot follow %v, which is not alive, or moves with the camera", c.Entity)
	case !finite(m.scene.WorldPosition(c.Entity)):
		return resting, nil
	case b != f.brief:
		if err := f.begin(&m.rig, b); err != nil {
			return resting, err
		}
	case m.steered:
		f.adopt(&m.rig)
	}
	got := f.catchUp(&m.rig, c.Lag, seconds)
	return got, m.put(f.shot())
}

func (f *follower) begin(r *rig, b brief) error {
	r.findUp(b.up)
	*f = follower{brief: b, origin: r.scene.WorldPosition(b.entity), axes: mgl64.QuatIdent(), ownUp: yAxis, ownAhead: zAxis}
	if f.upward = r.upAt(f.origin); b.heading {
		if z := r.scene.WorldMatrix(b.entity).Col(2).Vec3().Normalize(); z.Dot(f.upward) > 0.9 && math.Abs(f.upward.Y()) < 0.9 {
			f.ownUp, f.ownAhead = zAxis, yAxis
		}
		f.axes = arc(f.ownUp, f.upward, 1)
		f.turnWith(r.scene)
	}
	toAxes := f.axes.Conjugate()
	f.eye, f.target, f.top = b.offset, b.aim, toAxes.Rotate(f.upward)
	if b.offset != (mgl64.Vec3{}) {
		return nil
	}
	eye, _ := r.pose()
	if r.unplaced() || !(toAxes.Rotate(eye.Sub(f.origin)).Sub(b.aim).Len() > 0) {
		aspect, _ := r.aspect()
		framed, err := (&Frame{Entity: b.entity, Up: b.up, Fill: usualFill / 2}).destination(r, aspect)
		if err != nil {
			return err
		}
		if err := r.put(framed); err != nil {
			return err
		}
		eye = framed.eye()
	}
	f.eye = toAxes.Rotate(eye.Sub(f.origin))
	return nil
}

// turnWith gives the axes the entity's heading, and returns the angle by which they turned. One that points
// straight up or down has none.
func (f *follower) turnWith(scene *frontend.Scene) float64 {
	ahead := mgl64.TransformNormal(f.ownAhead, scene.WorldMatrix(f.entity)).Normalize()
	angle := bearing(f.axes.Rotate(f.ownAhead), ahead, f.upward)
	if !(ahead.Cross(f.upward).Len() > 1e-3 && math.Abs(angle) > 1e-12) {
		return 0
	}
	f.axes = mgl64.QuatRotate(angle, f.upward).Mul(f.axes).Normalize()
	return angle
}

// swung returns the axes as the camera has them.
func (f *follower) swung() mgl64.Quat { return mgl64.QuatRotate(f.swing, f.upward).Mul(f.axes) }

func (f *follower) shot() shot {
	swung := f.swung()
	back := f.behind.Add(swung.Rotate(f.eye)).Sub(swung.Rotate(f.target))
	return shot{target: f.origin.Add(swung.Rotate(f.target)), turn: facing(back.Mul(-1), swung.Rotate(f.top)), distance: back.Len()}
}

// adopt takes the camera as the user has left it.
func (f *follower) adopt(r *rig) {
	eye, turn := r.pose()
	front, distance := turn.Rotate(zAxis).Mul(-1), f.shot().distance
	if orbit, ok := ecs.Lookup[frontend.Orbit](r.scene.World(), r.entity); ok {
		distance = cmp.Or(inWorld(r.scene, r.scene.Parent(r.entity), []mgl64.Vec3{orbit.Target})[0].Sub(eye).Len(), distance)
	}
	if !finite(eye, front) {
		return
	}
	toAxes := f.swung().Conjugate()
	f.eye, f.target = toAxes.Rotate(eye.Sub(f.origin).Sub(f.behind)), toAxes.Rotate(eye.Sub(f.origin).Add(front.Mul(distance)))
	// A camera that is level stays so as it lags, and any other keeps its roll.
	if f.top = toAxes.Rotate(f.upward); math.Abs(turn.Rotate(xAxis).Dot(f.upward)) > 1e-4 || turn.Rotate(yAxis).Dot(f.upward) < 1e-6 {
		f.top = toAxes.Rotate(turn.Rotate(yAxis))
	}
}

// catchUp moves on to where the entity is now. The lag is exact for an entity that went there evenly, so
// the length of a step matters little.
func (f *follower) catchUp(r *rig, lag, seconds float64) progress {
	origin, turned := r.scene.WorldPosition(f.entity), 0.0
	if up := r.upAt(origin); up != f.upward {
		f.axes, f.upward = arc(f.upward, up, 1).Mul(f.axes).Normalize(), up
	}
	if f.heading {
		turned = f.turnWith(r.scene)
	}
	// Of the old gap kept is left, and of this step's move, missed.
	var kept, missed float64
	if lag > 0 {
		if kept, missed = math.Exp(-seconds/lag), 1; seconds > 0 {
			missed = -math.Expm1(-seconds/lag) * lag / seconds
		}
	}
	f.behind, f.swing = f.behind.Mul(kept).Sub(origin.Sub(f.origin).Mul(missed)), f.swing*kept-turned*missed
	const unseen = 1e-5
	if still := origin == f.origin && turned == 0; still && seconds > 0 && math.Abs(f.swing) < unseen && f.behind.Len() < unseen*f.eye.Sub(f.target).Len() {
		f.behind, f.swing = mgl64.Vec3{}, 0
	}
	if f.origin = origin; f.swing != 0 || f.behind != (mgl64.Vec3{}) {
		return moving
	}
	return resting
}
