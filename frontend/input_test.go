package frontend_test

import (
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func press(k frontend.Key) frontend.Event   { return frontend.Event{Kind: frontend.Press, Key: k} }
func release(k frontend.Key) frontend.Event { return frontend.Event{Kind: frontend.Release, Key: k} }
func scroll(y float64) frontend.Event       { return frontend.Event{Kind: frontend.Scroll, Y: y} }
func move(x, y float64) frontend.Event      { return frontend.Event{Kind: frontend.PointerMove, X: x, Y: y} }

// play handles the events, and then updates the scene by a second.
func play(s *frontend.Scene, events ...frontend.Event) {
	for _, e := range events {
		s.HandleEvent(e)
	}
	s.Update(time.Second)
}

// watch returns the input of each latest update.
func watch(s *frontend.Scene) *frontend.Input {
	var in frontend.Input
	s.AddSystem(func(t frontend.Tick) { in = *t.Input })
	return &in
}

func state(in *frontend.Input, k frontend.Key) [3]bool {
	return [3]bool{in.Pressed(k), in.Down(k), in.Released(k)}
}

func TestEdgesAreSeenOnceAtAnyStep(t *testing.T) {
	for _, step := range []time.Duration{0, 70 * time.Millisecond, time.Second, 2500 * time.Millisecond} {
		s := frontend.NewScene()
		var presses, releases, notches int
		s.AddSystemWith(frontend.SystemOptions{Step: step}, func(t frontend.Tick) {
			if t.Input.Pressed(frontend.KeyA) {
				presses++
			}
			if t.Input.Released(frontend.KeyA) {
				releases++
			}
			notches += int(t.Input.Wheel().Y())
		})
		for range 10 {
			play(s, press(frontend.KeyA), scroll(1), release(frontend.KeyA), scroll(1))
			play(s)
			play(s)
		}
		equal(t, step.String(), [3]int{presses, releases, notches}, [3]int{10, 10, 20})
	}
}

func TestASystemSeesTheEventsThatItHandles(t *testing.T) {
	s := frontend.NewScene()
	var notches []float64
	s.AddSystem(func(t frontend.Tick) {
		s.HandleEvent(scroll(float64(t.Frame)))
		notches = append(notches, t.Input.Wheel().Y())
	})
	for range 3 {
		play(s)
	}
	equal(t, "notches", notches, []float64{0, 1, 2})
}

func TestKeys(t *testing.T) {
	const k, unknown = frontend.KeyRightMeta, frontend.Key(60000)
	s := frontend.NewScene()
	in := watch(s)
	play(s, release(k), press(unknown))
	equal(t, "stray release", state(in, k), [3]bool{})
	equal(t, "unknown key", state(in, unknown), [3]bool{})
	play(s, press(k))
	equal(t, "press", state(in, k), [3]bool{true, true, false})
	late := watch(s)
	play(s, press(k))
	equal(t, "repeat", state(in, k), [3]bool{false, true, false})
	equal(t, "late system", state(late, k), [3]bool{false, true, false})
	play(s, frontend.Event{Kind: frontend.FocusLost})
	equal(t, "focus lost", state(in, k), [3]bool{false, false, true})
	equal(t, "usage codes", []frontend.Key{frontend.Key1, frontend.KeySpace, frontend.KeyF1, frontend.KeyUp, k}, []frontend.Key{0x1e, 0x2c, 0x3a, 0x52, 0xe7})
}

func TestPointer(t *testing.T) {
	s := frontend.NewScene()
	in := watch(s)
	arbiter.Inside(s).Engine.Width, arbiter.Inside(s).Engine.Height = 640, 480
	play(s, move(100, 100), move(101, 100), press(frontend.MouseRight), move(111, 120), release(frontend.MouseRight), move(112, 120))
	equal(t, "moved, without the first jump", in.Moved(), mgl64.Vec2{12, 20})
	equal(t, "dragged", in.Dragged(frontend.MouseRight), mgl64.Vec2{10, 20})
	equal(t, "others", in.Dragged(frontend.MouseLeft).Add(in.Dragged(frontend.KeyA)), mgl64.Vec2{})
	play(s)
	equal(t, "at rest", [2]mgl64.Vec2{in.Pointer(), in.Moved()}, [2]mgl64.Vec2{{112, 120}, {}})
	width, height := s.Size()
	equal(t, "size", [2]int{width, height}, [2]int{640, 480})
}

func TestDroppedFilesAreSeenOnce(t *testing.T) {
	s := frontend.NewScene()
	in := watch(s)
	play(s, frontend.Event{Kind: frontend.Drop, Path: "a.glb"}, frontend.Event{Kind: frontend.Drop, Path: "b c.obj"})
	equal(t, "dropped", strings.Join(in.Dropped(), "|"), "a.glb|b c.obj")
	late := watch(s)
	play(s)
	equal(t, "dropped later", len(in.Dropped())+len(late.Dropped()), 0)
}
