package frontend

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// EventKind is what happened.
type EventKind uint8

// The kinds of event.
const (
	// Press and Release are of the event's Key. A key that is held repeats its Press.
	Press EventKind = iota + 1
	Release
	// PointerMove takes the pointer to X, Y, in pixels from the top left of Window.
	PointerMove
	// Scroll turns the wheel by X, Y notches, to the right and away from the user. A touchpad
	// gives fractions.
	Scroll
	// FocusLost releases every key.
	FocusLost
	// Drop is of the file at Path, dragged onto a window.
	Drop
	// Type is of Text, which the user has typed or pasted. Only what [Scene.Intercept] was given sees it.
	Type
)

// Event is one piece of input.
type Event struct {
	Kind EventKind
	Key  Key
	X, Y float64
	// Window names one of the frame graph's, and is empty for the main one.
	Window string
	Path   string
	// Flipped says that the user has chosen natural scrolling, in which a Scroll moves a page the other way.
	Flipped bool
	// Text is a Type's. A Press with Control or Meta held may have what its key types with neither.
	Text string
}

// Letter returns the lower-case letter of a Press, as a shortcut such as Control-C goes by: that of
// the user's layout or, if that is not Latin, of a US one. For other keys it is zero.
func (e Event) Letter() rune {
	switch {
	case len(e.Text) == 1 && e.Text >= "a" && e.Text <= "z":
		return rune(e.Text[0])
	case e.Text == "" && e.Key >= KeyA && e.Key <= KeyZ:
		return 'a' + rune(e.Key-KeyA)
	}
	return 0
}

// HandleEvent gives the scene's systems an event to see when they next run. A
// window does this for real input; call it yourself to play input in a test.
func (s *Scene) HandleEvent(e Event) {
	for _, take := range slices.Backward(s.interceptors) {
		if (*take)(e) {
			// What lies over the scene also hides it from the pointer.
			s.gestures.present = s.gestures.present && e.Kind != PointerMove
			return
		}
	}
	s.held.apply(e)
	s.held.forgetChanges()
	s.gestures.note(e)
	for _, system := range s.systems {
		system.input.apply(e)
	}
}

// Intercept has take see each event first, as something that lies over the scene must. An
// event for which it returns true goes no further. The function added last is asked first,
// until remove is called.
func (s *Scene) Intercept(take func(Event) bool) (remove func()) {
	s.interceptors = append(s.interceptors, &take)
	return func() {
		// An event may be going through the old list.
		s.interceptors = slices.DeleteFunc(slices.Clone(s.interceptors), func(f *func(Event) bool) bool { return f == &take })
	}
}

// Input is the keyboard and the mouse as one system sees them. Changes are those
// since that system last ran, so none is missed or seen twice at any step.
type Input struct {
	down, pressed, released keySet
	pointer, moved, wheel   mgl64.Vec2
	// dragged is the movement made with each mouse button down.
	dragged      [mouseButtons]mgl64.Vec2
	pointerKnown bool
	window       string
	dropped      []string
}

// Down reports whether the key or button is held.
func (in *Input) Down(k Key) bool { return in.down.has(k) }

// Pressed reports whether it went down, even if it has come up again.
func (in *Input) Pressed(k Key) bool { return in.pressed.has(k) }

// Released reports whether it came up.
func (in *Input) Released(k Key) bool { return in.released.has(k) }

// Pointer returns where the pointer is, in pixels from the picture's top left.
func (in *Input) Pointer() mgl64.Vec2 { return in.pointer }

// Window returns the name of the frame graph's Window that the pointer was last in,
// or "" for the main one.
func (in *Input) Window() string { return in.window }

// Moved returns how far the pointer went, in pixels.
func (in *Input) Moved() mgl64.Vec2 { return in.moved }

// Dragged returns how far the pointer went while this mouse button was held.
func (in *Input) Dragged(button Key) mgl64.Vec2 {
	if button < MouseLeft || button >= MouseLeft+mouseButtons {
		return mgl64.Vec2{}
	}
	return in.dragged[button-MouseLeft]
}

// Wheel returns the notches turned, to the right and away from the user.
func (in *Input) Wheel() mgl64.Vec2 { return in.wheel }

// Dropped returns the paths of the files that were dragged onto a window.
func (in *Input) Dropped() []string { return in.dropped }

func (in *Input) apply(e Event) {
	switch e.Kind {
	case Press:
		if !in.down.has(e.Key) {
			in.down.set(e.Key, true)
			in.pressed.set(e.Key, true)
		}
	case Release:
		if in.down.has(e.Key) {
			in.down.set(e.Key, false)
			in.released.set(e.Key, true)
		}
	case PointerMove:
		in.movePointer(e.Window, mgl64.Vec2{e.X, e.Y})
	case Scroll:
		in.wheel = in.wheel.Add(mgl64.Vec2{e.X, e.Y})
	case Drop:
		in.dropped = append(in.dropped, e.Path)
	case FocusLost:
		for i, word := range in.down {
			in.released[i] |= word
		}
		in.down = keySet{}
	}
}

func (in *Input) movePointer(window string, to mgl64.Vec2) {
	if in.pointerKnown && window == in.window {
		by := to.Sub(in.pointer)
		in.moved = in.moved.Add(by)
		for i := range in.dragged {
			if in.down.has(MouseLeft + Key(i)) {
				in.dragged[i] = in.dragged[i].Add(by)
			}
		}
	}
	in.pointer, in.window, in.pointerKnown = to, window, true
}

func (in *Input) forgetChanges() {
	*in = Input{down: in.down, pointer: in.pointer, window: in.window, pointerKnown: in.pointerKnown}
}

type keySet [(keyLimit + 63) / 64]uint64

func (s *keySet) has(k Key) bool { return k < keyLimit && s[k/64]&(1<<(k%64)) != 0 }

func (s *keySet) set(k Key, on bool) {
	switch {
	case k >= keyLimit:
	case on:
		s[k/64] |= 1 << (k % 64)
	default:
		s[k/64] &^= 1 << (k % 64)
	}
}
