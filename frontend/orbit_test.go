package frontend_test

import (
	"fmt"
	"log/slog"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// rig is a camera in a scene with an engine.
type rig struct {
	*frontend.Scene
	t      *testing.T
	engine *diorama.Engine
	camera ecs.Entity
}

func newRig(t *testing.T, others ...any) rig {
	s := frontend.NewScene()
	engine, err := diorama.NewEngine(s, &diorama.Options{NoGPU: true, Logger: slog.New(slog.DiscardHandler)})
	equal(t, "error", err, nil)
	t.Cleanup(func() { equal(t, "error", engine.Close(), nil) })
	return rig{s, t, engine, s.Spawn(append(others, components.Camera{})...)}
}

func (r rig) ball(at vec, radius float64) ecs.Entity {
	return r.Spawn(components.Drawable{Mesh: asset.Sphere(1, 32)}, components.At(at.Elem()).Scaled(radius, radius, radius))
}

func (r rig) place() components.Transform { return ecs.Get[components.Transform](r.World(), r.camera) }

// play draws a frame, and then one with the input.
func (r rig) play(input ...frontend.Event) {
	equal(r.t, "error", r.engine.Step(r.t.Context(), 0), nil)
	for _, e := range input {
		r.HandleEvent(e)
	}
	equal(r.t, "error", r.engine.Step(r.t.Context(), time.Second), nil)
}

// orbits checks that a notch and then a drag keep a point of the world in the middle, without a jump.
func (r rig) orbits(point vec, tolerance float64) {
	r.t.Helper()
	before, distance := r.place().Rotation, r.WorldPosition(r.camera).Sub(point).Len()/1.15
	r.play(scroll(1))
	if turned := r.place().Rotation.Sub(before).Len(); !(turned < 1e-12) {
		r.t.Errorf("a notch turned the camera by %g", turned)
	}
	r.play(drag(frontend.MouseLeft, 0.3, 0.05)...)
	world := r.WorldMatrix(r.camera)
	if seen := world.Col(3).Vec3().Sub(world.Col(2).Vec3().Normalize().Mul(distance)); !(seen.Sub(point).Len() < tolerance*distance) || r.place().Rotation.Sub(before).Len() < 0.1 {
		r.t.Errorf("it looks at %v, want %v", seen, point)
	}
}

func TestOrbitSwingsAroundWhatItLooksAtAtAnyScale(t *testing.T) {
	for _, c := range []struct{ size, away float64 }{{1e-6, 1e-5}, {1, 100}, {1e-3, 6.4e6}, {6.4e6, 1.5e11}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			target, offset := vec{1, 0.2, -0.5}.Mul(c.away), vec{3, 2, 4}.Mul(c.size)
			r := newRig(t, components.LookAt(target.Add(offset), target), frontend.Orbit{})
			r.ball(target, c.size)
			r.orbits(target, 1e-5)

			elsewhere := target.Add(vec{0, 0, 40 * c.size})
			r.ball(elsewhere, c.size)
			ecs.Set(r.World(), r.camera, components.LookAt(elsewhere.Add(offset.Mul(2)), elsewhere))
			r.orbits(elsewhere, 1e-5)
		})
	}
}

func TestOrbitFindsItsTarget(t *testing.T) {
	eye, target := vec{103, 4, 5}, vec{100, 0, 0}
	start := func(t *testing.T, orbit frontend.Orbit) rig { return newRig(t, components.LookAt(eye, target), orbit) }
	t.Run("on the ground, past what the camera carries", func(t *testing.T) {
		r := start(t, frontend.Orbit{})
		r.Spawn(components.Drawable{Mesh: asset.Plane(1000, 1000)})
		r.SetParent(r.ball(vec{0, 0, -1}, 0.1), r.camera)
		r.orbits(target, 1e-6)
	})
	// The line goes on to the ground or to a wall, far behind the subject.
	low, middle := vec{100, 1.7, 6}, vec{100, 1.5, 0}
	for name, subject := range map[string]func(rig){
		"through a ring": func(r rig) {
			r.Spawn(components.Drawable{Mesh: asset.Torus(1, 0.25, 16)}, components.LookAt(middle, middle.Add(vec{0, 1, 0})))
		},
		"over a ball":       func(r rig) { r.ball(middle.Sub(vec{0, 1, 0}), 0.6) },
		"between two balls": func(r rig) { r.ball(middle.Sub(vec{1, 0, 0}), 0.6); r.ball(middle.Add(vec{1, 0, 0}), 0.6) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, components.LookAt(low, middle), frontend.Orbit{})
			r.Spawn(components.Drawable{Mesh: asset.Plane(1000, 1000)})
			subject(r)
			r.orbits(middle, 0.05)
		})
	}
	t.Run("at the origin, through a pane", func(t *testing.T) {
		r := newRig(t, components.LookAt(vec{0, 2, 8}, vec{}), frontend.Orbit{})
		r.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 0.01), Material: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend})}, components.At(0, 2, 7.5))
		r.orbits(vec{}, 1e-6)
	})
	t.Run("among points", func(t *testing.T) {
		r, g := start(t, frontend.Orbit{}), asset.Geometry{Topology: asset.Points}
		for i := range 10_000 {
			g.Positions = append(g.Positions, [3]float32{95.03 + float32(i%100)/10, 0, float32(i/100)/10 - 5.03})
		}
		cloud, err := asset.NewMesh(g)
		equal(t, "error", err, nil)
		r.Spawn(components.Drawable{Mesh: cloud})
		r.orbits(target, 0.02)
	})
	t.Run("under a parent", func(t *testing.T) {
		r, parent := start(t, frontend.Orbit{}), components.LookAt(vec{5, 6, 7}, vec{}).Scaled(3, 3, 3)
		r.SetParent(r.camera, r.Spawn(parent))
		inWorld := mgl64.TransformCoordinate(target, parent.Matrix())
		r.ball(inWorld, 1)
		r.orbits(inWorld, 1e-6)
	})
	t.Run("on a planet, and not at its middle", func(t *testing.T) {
		r := newRig(t, components.LookAt(vec{0, 6.4e6 + 100, 0}, vec{}), frontend.Orbit{})
		r.ball(vec{}, 6.4e6)
		r.orbits(vec{0, 6.4e6, 0}, 1e-3)
	})
	t.Run("where the program says, until it looks elsewhere", func(t *testing.T) {
		r := start(t, frontend.Orbit{Target: target})
		r.ball(eye.Add(target).Mul(0.5), 0.1)
		r.orbits(target, 1e-6)
		ecs.Mut[frontend.Orbit](r.World(), r.camera).Target = vec{90, 0, 0}
		r.play(scroll(1))
		r.orbits(vec{90, 0, 0}, 1e-6)

		r = start(t, frontend.Orbit{Target: target})
		r.ball(vec{0, 50, 0}, 1)
		ecs.Set(r.World(), r.camera, components.LookAt(eye, vec{0, 50, 0}))
		r.orbits(vec{0, 50, 0}, 1e-6)
	})
}

func TestSteeringNeverRollsOrJumps(t *testing.T) {
	for name, c := range map[string]struct{ eye, target, up vec }{
		"straight down": {vec{5, 9, 5}, vec{5, 0, 5}, vec{1, 0, 0}},
		"Z up":          {vec{9, 2, 3}, vec{1, 1, 1}, vec{0, 0, 1}},
		"on a planet":   {vec{3e6, 4e6, 5e6}, vec{3e6 - 9, 4e6, 5e6}, vec{3, 4, 5}},
		"banked":        {vec{9, 2, 3}, vec{1, 1, 1}, vec{0, 1, 1}},
	} {
		for _, control := range []any{frontend.Orbit{}, frontend.Fly{}} {
			from := components.At(c.eye.Elem())
			from.Face(c.target, c.up)
			r := newRig(t, from, control)
			r.ball(c.target, 1)
			for _, button := range []frontend.Key{frontend.MouseLeft, frontend.MouseRight} {
				r.play(drag(button, 1e-5, -1e-5)...)
			}
			if got := r.place(); !(got.Rotation.Sub(from.Rotation).Len()+got.Position.Sub(from.Position).Len() < 1e-3) {
				t.Errorf("%s, %T: the least drags took it from %v to %v", name, control, from, got)
			}
			r.play(drag(frontend.MouseLeft, 0.4, 0)...)
			if tilt := r.place().Rotation.Rotate(vec{1, 0, 0}).Dot(c.up.Normalize()); math.Abs(tilt) > 1e-4 && (name == "Z up" || name == "on a planet") {
				t.Errorf("%s, %T: the horizon tilts by %g", name, control, tilt)
			}
		}
	}
}

func TestFlyIsAsFastAsSuitsTheScene(t *testing.T) {
	for size, want := range map[float64]float64{1e-6: 5e-6, 1: 10, 100: 10, 6.4e6: 3.2e7} {
		r := newRig(t, components.At(size, 0, 5*size), frontend.Fly{})
		r.ball(vec{size, 0, 0}, size)
		r.play(press(frontend.KeyS))
		if got := r.place().Position.Z() - 5*size; math.Abs(got/want-1) > 1e-9 {
			t.Errorf("near a ball of %g m, a second took it %g m, want %g", size, got, want)
		}
	}
}

func TestACameraWithNoTransformCanBeSteered(t *testing.T) {
	r := newRig(t, frontend.Fly{})
	r.play(press(frontend.KeyW))
	equal(t, "place", r.place(), components.At(0, 0, -10))
}
