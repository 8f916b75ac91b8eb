package frontend

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// Smooth makes an entity glide between poses that come less often than frames.
//
// What systems with a fixed Step do to its Transform is shown one step late, spread over
// that step. During an update the Transform is the true one, and between updates the one
// shown. A change made anywhere else is a jump, of the position, rotation or scale alone.
// To jump from a fixed system, set a new Smooth as well.
//
// Poses with times of their own go through [Scene.AddPose].
type Smooth struct {
	// Delay is how far behind the newest of those poses it stays. Make it longer than the
	// gaps between them. Zero means a tenth of a second.
	Delay time.Duration

	// A fixed step that ended at start took it from one pose to another.
	from, to, shown components.Transform
	start, step     time.Duration
	// known says that to has been read, and displaced that the Transform is shown, not to.
	known, displaced bool

	// poses are in order of time, from the last that is not after playhead.
	poses    []timedPose
	playhead float64
	// replaying says that the newest has yet to be shown.
	replaying bool
}

type timedPose struct {
	seconds float64
	pose    components.Transform
}

// AddPose tells an entity with a [Smooth] and a Transform where it was at a time, in
// seconds on any steady clock, such as a sender's. The entity replays its poses, a Delay
// late, and waits at the last. They may come out of order; one that it has passed is
// dropped. If it falls two Delays behind, it skips ahead.
func (s *Scene) AddPose(e ecs.Entity, seconds float64, pose components.Transform) {
	s.mustBeAlive(e)
	if !ecs.Has[Smooth](s.world, e) || !ecs.Has[components.Transform](s.world, e) {
		panic(fmt.Sprintf("frontend: cannot add a pose to %v; give it a Smooth and a Transform first", e))
	}
	mustBeFinite("a pose's time", seconds)
	ecs.Mut[Smooth](s.world, e).add(timedPose{seconds, pose.WithDefaults()})
	s.smoother.gliding = true
	s.checkActive()
}

func (m *Smooth) add(p timedPose) {
	delay := cmp.Or(max(m.Delay, 0), time.Second/10).Seconds()
	if len(m.poses) == 0 || p.seconds-m.playhead > 2*delay {
		m.playhead = p.seconds - delay
	}
	at, same := slices.BinarySearchFunc(m.poses, p.seconds, func(p timedPose, seconds float64) int { return cmp.Compare(p.seconds, seconds) })
	switch {
	case p.seconds < m.playhead:
		return
	case same:
		m.poses[at] = p
	default:
		m.poses = slices.Insert(m.poses, at, p)
	}
	m.replaying = true
	m.dropPassed()
}

func (m *Smooth) dropPassed() {
	passed := 0
	for passed+1 < len(m.poses) && m.poses[passed+1].seconds <= m.playhead {
		passed++
	}
	m.poses = slices.Delete(m.poses, 0, passed)
}

func (m *Smooth) replay(seconds float64) components.Transform {
	newest := m.poses[len(m.poses)-1].seconds
	m.playhead = min(m.playhead+seconds, newest)
	m.replaying = m.playhead < newest
	m.dropPassed()
	a, b := m.poses[0], m.poses[min(1, len(m.poses)-1)]
	if m.playhead <= a.seconds {
		return a.pose
	}
	return between(a.pose, b.pose, (m.playhead-a.seconds)/(b.seconds-a.seconds))
}

// jump takes, without gliding, the parts of t that differ from what was expected.
func (m *Smooth) jump(t *components.Transform, expected components.Transform) {
	if !m.known || t.Position != expected.Position {
		m.from.Position, m.to.Position = t.Position, t.Position
	}
	if !m.known || t.Rotation != expected.Rotation {
		m.from.Rotation, m.to.Rotation = t.Rotation, t.Rotation
	}
	if !m.known || t.Scale != expected.Scale {
		m.from.Scale, m.to.Scale = t.Scale, t.Scale
	}
	m.known = true
}

func between(a, b components.Transform, share float64) components.Transform {
	a.Position = a.Position.Add(b.Position.Sub(a.Position).Mul(share))
	a.Scale = a.Scale.Add(b.Scale.Sub(a.Scale).Mul(share))
	if a.Rotation != b.Rotation {
		q := quaternion(a.Rotation)
		affine.Slerp(&q, &q, new(quaternion(b.Rotation)), share)
		a.Rotation = mgl64.Quat{V: mgl64.Vec3(q[:3]), W: q[3]}
	}
	return a
}

// smoother runs the entities that have a Smooth. It marks only the transforms that it moves.
type smoother struct {
	scene *Scene
	query *ecs.Query2[components.Transform, Smooth]
	count int
	// gliding says that some are between poses.
	gliding bool
}

func (r *smoother) init(s *Scene) {
	r.scene, r.query = s, ecs.NewQuery2[components.Transform, Smooth](s.world)
	ecs.OnAdd(s.world, func(ecs.Entity, *Smooth) { r.count++ })
	ecs.OnRemove(s.world, func(e ecs.Entity, m *Smooth) {
		if r.count--; m.displaced && ecs.Has[components.Transform](s.world, e) {
			m.restore(ecs.Mut[components.Transform](s.world, e))
		}
	})
}

// each calls visit with a copy of each transform, and writes it back if visit says so.
func (r *smoother) each(visit func(*Smooth, components.Transform) (components.Transform, bool)) {
	if r.count == 0 {
		return
	}
	for rows := range r.query.All() {
		transforms, states := rows.A.Read(), rows.B.Write()
		for i := range states {
			t := transforms[i]
			fillBlank(&t)
			if t, changed := visit(&states[i], t); changed {
				*rows.A.Mut(i) = t
			}
		}
	}
}

func (m *Smooth) restore(t *components.Transform) {
	fillBlank(t)
	m.jump(t, m.shown)
	*t, m.displaced = m.to, false
}

// restore puts the true transforms back, for the update to work on.
func (r *smoother) restore() {
	r.each(func(m *Smooth, t components.Transform) (_ components.Transform, changed bool) {
		if changed = m.displaced; changed {
			m.restore(&t)
		}
		return t, changed
	})
}

func (r *smoother) replay(seconds float64) {
	r.each(func(m *Smooth, t components.Transform) (components.Transform, bool) {
		if !m.replaying {
			return t, false
		}
		return m.replay(seconds), true
	})
}

func (r *smoother) beforeStep() {
	r.each(func(m *Smooth, t components.Transform) (components.Transform, bool) {
		m.jump(&t, m.to)
		return t, false
	})
}

func (r *smoother) afterStep(end, step time.Duration) {
	r.each(func(m *Smooth, t components.Transform) (components.Transform, bool) {
		if m.known && t != m.to {
			m.from, m.to, m.start, m.step = m.to, t, end, step
		}
		return t, false
	})
}

// show leaves each transform as it is to be drawn.
func (r *smoother) show() {
	r.gliding = false
	r.each(func(m *Smooth, t components.Transform) (components.Transform, bool) {
		m.jump(&t, m.to)
		since := r.scene.elapsed - m.start
		if m.displaced = since < m.step && m.from != m.to; m.displaced {
			m.shown = between(m.from, m.to, float64(since)/float64(m.step))
		}
		r.gliding = r.gliding || m.displaced || m.replaying
		return m.shown, m.displaced
	})
}
