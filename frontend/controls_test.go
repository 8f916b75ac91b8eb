package frontend_test

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

type (
	vec    = mgl64.Vec3
	events = []frontend.Event
)

// drag moves the pointer right and down, in picture heights.
func drag(button frontend.Key, x, y float64) events {
	return events{move(0, 0), press(button), move(720*x, 720*y), release(button)}
}

// steer plays events to a camera that starts 10 m up +Z, facing the origin.
func steer(camera components.Camera, control any, input events) (*ecs.World, ecs.Entity) {
	s := frontend.NewScene()
	e := s.Spawn(components.At(0, 0, 10), camera, control)
	play(s, input...)
	return s.World(), e
}

func TestControls(t *testing.T) {
	ahead, half := vec{0, 0, -1}, math.Sqrt(0.5)
	orbit, fly := frontend.Orbit{}, frontend.Fly{Speed: 2}
	for name, c := range map[string]struct {
		control         any
		input           events
		position, front vec
	}{
		"orbit: the near side follows a drag right": {orbit, drag(frontend.MouseLeft, 0.5, 0), vec{-10, 0, 0}, vec{1, 0, 0}},
		"orbit: a drag down shows the top":          {orbit, drag(frontend.MouseLeft, 0, 0.25), vec{0, 10 * half, 10 * half}, vec{0, -half, -half}},
		"orbit: stops short of the pole":            {orbit, drag(frontend.MouseLeft, 0, 0.9), vec{0, 10, 0.01}, vec{0, -1, -0.001}},
		"orbit: the target stays under the pointer": {orbit, drag(frontend.MouseRight, 0.5, 0.25), vec{-10, 5, 10}, ahead},
		"orbit: the middle button pans":             {orbit, drag(frontend.MouseMiddle, -0.5, 0), vec{10, 0, 10}, ahead},
		"orbit: the wheel zooms in":                 {orbit, events{scroll(1)}, vec{0, 0, 10 / 1.15}, ahead},
		"orbit: never through the target":           {orbit, events{scroll(1e4)}, vec{}, ahead},
		"orbit: from the target itself":             {frontend.Orbit{Target: vec{0, 0, 10}}, events{scroll(1)}, vec{0, 0, 10}, ahead},

		"fly: a drag right looks right": {fly, drag(frontend.MouseRight, 1, 0), vec{0, 0, 10}, vec{1, 0, 0}},
		"fly: a drag down looks down":   {fly, drag(frontend.MouseLeft, 0, 0.5), vec{0, 0, 10}, vec{0, -half, -half}},
		"fly: W follows the view":       {fly, append(drag(frontend.MouseLeft, 0, 0.5), press(frontend.KeyW)), vec{0, -2 * half, 10 - 2*half}, vec{0, -half, -half}},
		"fly: E rises straight":         {fly, append(drag(frontend.MouseLeft, 0, 0.5), press(frontend.KeyE)), vec{0, 2, 10}, vec{0, -half, -half}},
		"fly: diagonals are no faster":  {fly, events{press(frontend.KeyS), press(frontend.KeyD)}, vec{2 * half, 0, 10 + 2*half}, ahead},
		"fly: arrows":                   {fly, events{press(frontend.KeyLeft)}, vec{-2, 0, 10}, ahead},
		"fly: Shift hurries":            {fly, events{press(frontend.KeyQ), press(frontend.KeyLeftShift)}, vec{0, -8, 10}, ahead},
		"fly: the wheel adds speed":     {fly, events{scroll(1), press(frontend.KeyUp)}, vec{0, 0, 10 - 2.3}, ahead},
	} {
		got := ecs.Get[components.Transform](steer(components.Camera{FOV: math.Pi / 2}, c.control, c.input))
		roll := got.Rotation.Rotate(vec{1, 0, 0}).Y()
		if miss := got.Position.Sub(c.position).Len() + got.Front().Sub(c.front).Len() + math.Abs(roll); math.IsNaN(miss) || miss > 1e-4 {
			t.Errorf("%s: at %v facing %v with roll %v, want %v facing %v", name, got.Position, got.Front(), roll, c.position, c.front)
		}
	}
}

func TestOrbitZoomsAnOrthographicViewByItsHeight(t *testing.T) {
	w, e := steer(components.Camera{Orthographic: true, Height: 1.15}, frontend.Orbit{}, append(drag(frontend.MouseRight, 1, 0), scroll(1)))
	equal(t, "height", ecs.Get[components.Camera](w, e).Height, 1)
	equal(t, "target", ecs.Get[frontend.Orbit](w, e).Target, vec{-1, 0, 0})
	equal(t, "position", ecs.Get[components.Transform](w, e).Position, vec{-1, 0, 10})
}

func TestOrbitPansByTheWidthOfAPixel(t *testing.T) {
	for aspect, want := range map[float64]vec{2: {-2, 1, 0}, math.NaN(): {-1, 1, 0}} {
		w, e := steer(components.Camera{Orthographic: true, Height: 1, PixelAspect: aspect}, frontend.Orbit{}, drag(frontend.MouseRight, 1, 1))
		equal(t, "target", ecs.Get[frontend.Orbit](w, e).Target, want)
	}
}

func TestControlsWriteNothingWithoutInput(t *testing.T) {
	s := frontend.NewScene()
	s.Spawn(components.At(0, 0, 10), frontend.Orbit{})
	s.Spawn(components.At(0, 0, 10), frontend.Fly{})
	play(s, append(drag(frontend.MouseLeft, 1, 0), scroll(1))...)
	changes, rows := ecs.NewTracker[components.Transform](s.World()), 0
	for entities := range changes.Changed() {
		rows += len(entities)
	}
	equal(t, "tracked", rows, 2)
	play(s)
	play(s, move(5, 5), press(frontend.MouseLeft), press(frontend.KeyLeftShift), press(frontend.KeyA), press(frontend.KeyD))
	equal(t, "written", changes.Pending(), false)
}
