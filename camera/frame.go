package camera

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

const usualFill = 0.88

// Frame is a component that moves a camera until something fits its viewport, and sets the Height of an
// orthographic one. The zero value frames the whole scene. It does so in the next update or picture,
// once the viewport's size is known, so it can be set before the scene is complete.
type Frame struct {
	// Entity is framed with its descendants, as they are posed, and with their instances and terrains. If a group
	// above it repeats it, all its copies are.
	// Lazy meshes are loaded to be measured. Particles, grounds that show only shadows, and whatever
	// is hidden or under a camera are left out. One with no size is brought to the middle of the view.
	Entity ecs.Entity
	// Box, unless it is zero, is framed instead. It is in the Entity's space or, with none, the world's.
	Box asset.Bounds
	// From is the direction from it to the camera. Zero means that the camera does not turn or, if
	// that has never been placed, from in front and a little above.
	From, Up mgl64.Vec3
	// Fill is the share of the viewport's width or height that it takes, up to 100. Zero means 0.88.
	Fill float64
	// Fly has the camera go there as in a [FlyTo], and so does giving Seconds. It keeps up with an Entity that moves.
	Fly     bool
	Seconds float64
	// Done, if not nil, is called once, on the scene's goroutine: with nil if the camera arrived.
	Done func(error)
}

// OnFirstUse readies the world's scene. The world calls it.
func (Frame) OnFirstUse(w *ecs.World) { direct(w) }

type framer struct {
	Frame
	flight *flight
	// origin is where the Entity was when the flight began, and drift how far it has gone since.
	origin, drift mgl64.Vec3
}

func (f *framer) step(m *move, _ float64) (progress, error) {
	if f.flight != nil {
		if m.scene.World().Alive(f.Entity) {
			f.drift = m.scene.WorldPosition(f.Entity).Sub(f.origin)
		}
		return f.flight.fly(m, f.drift)
	}
	aspect, known := m.aspect()
	switch {
	case m.steered:
		return resting, ErrInterrupted
	case m.started && !known:
		return resting, nil
	}
	to, err := f.destination(&m.rig, aspect)
	switch {
	case err != nil:
		return resting, err
	case f.Fly || f.Seconds > 0:
		if f.Entity != 0 {
			f.origin = m.scene.WorldPosition(f.Entity)
		}
		f.flight = newFlight(&m.rig, m.shot(to.target), to, f.Seconds)
		return f.flight.fly(m, f.drift)
	case !known:
		// With no engine yet, it is framed for a square until there is one.
		return resting, m.put(to)
	}
	m.elapsed = 0
	return arrived, m.put(to)
}

// aspect returns that of the camera's first view that can be picked, or else its last, or else the picture's, or else 1.
func (r *rig) aspect() (aspect float64, known bool) {
	width, height := r.scene.Size()
	// A camera's shadow maps are drawn before its picture.
	for _, v := range r.scene.Views() {
		if v.Camera != r.entity {
			continue
		}
		if width, height = v.Size(); v.Pickable {
			break
		}
	}
	if min(width, height) <= 0 {
		return 1, false
	}
	return float64(width) / float64(height), true
}

func (f *Frame) check(r *rig) error {
	lens, size := r.lens(), f.Box.Size()
	switch {
	case f.Entity != 0 && !r.scene.World().Alive(f.Entity):
		return fmt.Errorf("camera: cannot frame %v, which is not alive", f.Entity)
	case !finite(size) || slices.Min(size[:]) < 0:
		return fmt.Errorf("camera: cannot frame the box %v, which is empty or not finite", f.Box)
	case !finite(f.From, f.Up) || !isLength(f.Seconds) || !(f.Fill >= 0 && f.Fill <= 100):
		return fmt.Errorf("camera: a Frame needs finite numbers, no negative Seconds, and a Fill from 0 to 100: %v, %v, %v, %v", f.From, f.Up, f.Seconds, f.Fill)
	case !(lens.Orthographic || lens.FOV > 0 && lens.FOV < math.Pi) || !isLength(lens.PixelAspect) || !finite(lens.Shift.Vec3(lens.Near)):
		return errors.New("camera: cannot frame anything with a lens that does not work")
	}
	return nil
}

// destination returns the shot that frames it.
func (f *Frame) destination(r *rig, aspect float64) (shot, error) {
	if err := f.check(r); err != nil {
		return shot{}, err
	}
	all, err := f.subject(r.scene)
	if err != nil {
		return shot{}, err
	}
	bounds := boundsOf(all.outermost(xAxis, yAxis, zAxis))
	r.findUp(f.Up)
	s := shot{target: bounds.Center(), up: r.upAt(bounds.Center())}
	s.turn = f.turn(r, all, &s)
	if bounds.Min == bounds.Max {
		s.distance = r.shot(s.target).distance
		return s, nil
	}
	s.enclose(all, r.lens(), aspect, cmp.Or(f.Fill, usualFill))
	return s, nil
}

// turn returns the way that the camera faces, for a shot that has its target and its up.
func (f *Frame) turn(r *rig, all subject, s *shot) mgl64.Quat {
	_, turn := r.pose()
	switch {
	case f.From != mgl64.Vec3{}:
		return facing(f.From.Mul(-1), s.up)
	case r.unplaced() || !finite(turn.V):
		standing := arc(yAxis, s.up, 1)
		points := all.outermost(axesOf(standing)...)
		eye, target := studio.Frame(slices.Values(studio.Corners(boundsOf(seenFrom(points, s.target, standing)))), nil)
		return facing(standing.Rotate(target.Sub(eye)), s.up)
	case f.Up != mgl64.Vec3{}:
		return facing(turn.Rotate(zAxis).Mul(-1), s.up)
	case r.planetAt(s.target) != nil:
		// It looks down as steeply there as it does here.
		return arc(r.shot(s.target).up, s.up, 1).Mul(turn)
	}
	return turn
}

// enclose fits a shot to the subject's outermost points. Which those are depends on the shot, so it
// fits to some, and adds any that then lie outside them, until there are none.
func (s *shot) enclose(all subject, lens components.Camera, aspect, fill float64) {
	const mostRounds = 8
	start, points := *s, all.outermost(axesOf(s.turn)...)
	s.fit(points, lens, aspect, fill)
	for round := 0; round < mostRounds && !lens.Orthographic; round++ {
		known := len(points)
		for _, outward := range s.sides(points) {
			if p := all.farthest(outward); !slices.Contains(points, p) {
				points = append(points, p)
			}
		}
		if len(points) == known {
			return
		}
		*s = start
		s.fit(points, lens, aspect, fill)
	}
}

// sides returns the outward normals of the four planes through the eye that just hold some points.
func (s *shot) sides(points []mgl64.Vec3) (normals []mgl64.Vec3) {
	points = seenFrom(points, s.eye(), s.turn)
	for _, across := range [...]mgl64.Vec3{xAxis, xAxis.Mul(-1), yAxis, yAxis.Mul(-1)} {
		slope := math.Inf(-1)
		for _, p := range points {
			slope = max(slope, p.Dot(across)/-p.Z())
		}
		if normal := across.Add(zAxis.Mul(slope)); finite(normal) {
			normals = append(normals, s.turn.Rotate(normal))
		}
	}
	return normals
}

func axesOf(turn mgl64.Quat) []mgl64.Vec3 {
	return []mgl64.Vec3{turn.Rotate(xAxis), turn.Rotate(yAxis), turn.Rotate(zAxis)}
}

// fit slides a shot across its view, and sets its distance and its height, for some points to fill it.
func (s *shot) fit(points []mgl64.Vec3, lens components.Camera, aspect, fill float64) {
	points, aspect = seenFrom(points, s.target, s.turn), aspect*cmp.Or(lens.PixelAspect, 1)
	bounds, shift := boundsOf(points), mgl64.Vec3{lens.Shift.X() * aspect, lens.Shift.Y(), 0}
	var eye mgl64.Vec3
	if size := bounds.Size(); lens.Orthographic {
		s.height = cmp.Or(max(size.Y(), size.X()/aspect)/fill, lens.Height)
		eye = bounds.Center().Sub(shift.Mul(s.height))
		eye[2] = bounds.Max.Z() + max(lens.Near, 0) + size.Len()
	} else {
		// A lens that is shifted sees what one that is not would see of a sheared world.
		shift = shift.Mul(2 * math.Tan(lens.FOV/2))
		for i := range points {
			points[i] = points[i].Add(shift.Mul(points[i].Z()))
		}
		eye, _ = studio.Frame(slices.Values(points), &studio.FrameOptions{From: zAxis, FOV: lens.FOV, Aspect: aspect, Fill: fill})
		eye[2] = max(eye[2], bounds.Max.Z()+1.01*lens.Near)
		eye = eye.Sub(shift.Mul(eye.Z()))
	}
	depth := bounds.Center().Z()
	s.target, s.distance = s.target.Add(s.turn.Rotate(mgl64.Vec3{eye.X(), eye.Y(), depth})), eye.Z()-depth
}

// seenFrom returns some points in the space of something at an origin that is turned so.
func seenFrom(points []mgl64.Vec3, origin mgl64.Vec3, turn mgl64.Quat) []mgl64.Vec3 {
	local, back := make([]mgl64.Vec3, len(points)), turn.Conjugate().Mat4().Mat3()
	for i, p := range points {
		local[i] = back.Mul3x1(p.Sub(origin))
	}
	return local
}

func boundsOf(points []mgl64.Vec3) asset.Bounds {
	bounds := asset.EmptyBounds()
	for _, p := range points {
		bounds.Extend(p)
	}
	return bounds
}
