package camera

import (
	"cmp"
	"errors"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

var errNoPlace = errors.New("camera: it has no finite place to go to; check its transform, its parents' and its subject's")

// shot is a camera's view of a point, in the world.
type shot struct {
	target   mgl64.Vec3
	turn     mgl64.Quat
	distance float64
	// up is the direction that is up at the target.
	up mgl64.Vec3
	// height is an orthographic camera's, or zero to leave that alone.
	height float64
}

// shotFrom returns the one from an eye, which must not be at the target.
func shotFrom(eye, target, up mgl64.Vec3) shot {
	return shot{target: target, turn: facing(target.Sub(eye), up), distance: target.Sub(eye).Len(), up: up}
}

func (s *shot) eye() mgl64.Vec3 { return s.target.Add(s.turn.Rotate(mgl64.Vec3{0, 0, s.distance})) }

// setting is all of a camera that steering changes.
type setting struct {
	place  components.Transform
	height float64
}

// rig reads and writes one camera.
type rig struct {
	scene  *frontend.Scene
	entity ecs.Entity
	// level is up, away from the planets.
	level   mgl64.Vec3
	planets []planet
	// written is what put last left.
	written setting
}

// planet is the ball under one's ground.
type planet struct {
	center mgl64.Vec3
	radius float64
}

func (r *rig) setting() setting {
	place, _ := ecs.Lookup[components.Transform](r.scene.World(), r.entity)
	return setting{place, r.lens().Height}
}

func (r *rig) lens() components.Camera {
	lens, _ := ecs.Lookup[components.Camera](r.scene.World(), r.entity)
	usual := lens.WithDefaults()
	lens.FOV, lens.Height = usual.FOV, usual.Height
	return lens
}

// unplaced reports whether the camera has been given no place of its own.
func (r *rig) unplaced() bool { return r.setting().place.WithDefaults() == components.At(0, 0, 0) }

// findUp prepares upAt, for a component's Up.
func (r *rig) findUp(given mgl64.Vec3) {
	if r.level, r.planets = given.Normalize(), nil; given != (mgl64.Vec3{}) {
		return
	}
	if r.level = r.scene.Upright(r.entity); !finite(r.level) {
		r.level = yAxis
	}
	for e, extent := range extents(r.scene) {
		if world := r.scene.WorldMatrix(e); extent.Core > 0 {
			r.planets = append(r.planets, planet{mgl64.TransformCoordinate(extent.Bounds.Center(), world), extent.Core * mgl64.ExtractMaxScale(world)})
		}
	}
}

// planetAt returns the one whose ground a point is near, or nil.
func (r *rig) planetAt(point mgl64.Vec3) *planet {
	for i := range r.planets {
		if radii := point.Sub(r.planets[i].center).Len() / r.planets[i].radius; radii > 0.5 && radii < 2 {
			return &r.planets[i]
		}
	}
	return nil
}

func (r *rig) upAt(point mgl64.Vec3) mgl64.Vec3 {
	if p := r.planetAt(point); p != nil {
		return point.Sub(p.center).Normalize()
	}
	return r.level
}

// pose returns where the camera is and how it is turned.
func (r *rig) pose() (eye mgl64.Vec3, turn mgl64.Quat) {
	world := r.scene.WorldMatrix(r.entity)
	return world.Col(3).Vec3(), facing(world.Col(2).Vec3().Mul(-1), world.Col(1).Vec3())
}

// shot returns the present one. With nothing ahead, its target is as far away as another point.
func (r *rig) shot(other mgl64.Vec3) shot {
	eye, turn := r.pose()
	focus, found := r.scene.Focus(r.entity)
	if !found {
		focus = other
	}
	s, front := shot{turn: turn, distance: cmp.Or(focus.Sub(eye).Len(), 1)}, turn.Rotate(zAxis).Mul(-1)
	// A camera that is aimed at the middle of a planet looks at its ground.
	for _, p := range r.planets {
		to := p.center.Sub(eye)
		if entry := to.Dot(front) - math.Sqrt(p.radius*p.radius-to.Cross(front).LenSqr()); entry > 0 {
			s.distance = min(s.distance, entry)
		}
	}
	if lens := r.lens(); lens.Orthographic {
		s.height = lens.Height
	}
	s.target = eye.Add(front.Mul(s.distance))
	s.up = r.upAt(s.target)
	return s
}

// put places the camera. It writes nothing for the place that it last gave, so that the engine can
// sleep, and a camera that was lifted from there stays lifted.
func (r *rig) put(s shot) error {
	w, origin, toParent := r.scene.World(), mgl64.Vec3{}, mgl64.Ident3()
	if parent := r.scene.Parent(r.entity); parent != 0 {
		world := r.scene.WorldMatrix(parent)
		origin, toParent = world.Col(3).Vec3(), inverse(world.Mat3())
	}
	next := setting{r.setting().place.WithDefaults(), s.height}
	next.place.Position = toParent.Mul3x1(s.eye().Sub(origin))
	next.place.Rotation = facing(toParent.Mul3x1(s.turn.Rotate(zAxis)).Mul(-1), toParent.Mul3x1(s.turn.Rotate(yAxis)))
	if !finite(next.place.Position, next.place.Rotation.V, mgl64.Vec3{s.height}) {
		return errNoPlace
	}
	if next == r.written {
		return nil
	}
	r.written = next
	ecs.Set(w, r.entity, next.place)
	if s.height > 0 && s.height != r.lens().Height {
		ecs.Mut[components.Camera](w, r.entity).Height = s.height
	}
	if ecs.Has[frontend.Orbit](w, r.entity) {
		ecs.Set(w, r.entity, frontend.Orbit{Target: toParent.Mul3x1(s.target.Sub(origin))})
	}
	return nil
}
