//go:build cgo

package desktop

import (
	"github.com/diorama3d/diorama/frontend"
	"github.com/veandco/go-sdl2/sdl"
)

// longestWait is in milliseconds. On X11 a driver that reads the display's connection can take
// the message that should wake SDL, which then never sends another.
const longestWait = 100

// Next waits a while for an event.
func (d *Desktop) Next() Event {
	switch event := sdl.WaitEventTimeout(longestWait).(type) {
	case *sdl.QuitEvent:
		return Event{Kind: Quit}
	case *sdl.UserEvent:
		return Event{Kind: Woken}
	case *sdl.WindowEvent:
		return d.windowEvent(event)
	case *sdl.KeyboardEvent:
		// SDL's scancodes are USB usage codes, as keys are.
		return input(keyEvent(frontend.Key(event.Keysym.Scancode), event.State))
	case *sdl.MouseButtonEvent:
		e := d.pointer(event.WindowID, event.X, event.Y)
		e.Events = append(e.Events, keyEvent(frontend.MouseLeft+frontend.Key(event.Button-sdl.BUTTON_LEFT), event.State))
		return e
	case *sdl.MouseMotionEvent:
		return d.pointer(event.WindowID, event.X, event.Y)
	case *sdl.MouseWheelEvent:
		return input(scroll(event))
	case *sdl.DropEvent:
		return d.drop(event)
	}
	return Event{}
}

func input(events ...frontend.Event) Event { return Event{Kind: Input, Events: events} }

func (d *Desktop) windowEvent(event *sdl.WindowEvent) Event {
	w := d.windows[event.WindowID]
	if w == nil {
		return Event{}
	}
	switch event.Event {
	case sdl.WINDOWEVENT_SIZE_CHANGED, sdl.WINDOWEVENT_EXPOSED, sdl.WINDOWEVENT_MINIMIZED,
		sdl.WINDOWEVENT_RESTORED, sdl.WINDOWEVENT_HIDDEN, sdl.WINDOWEVENT_SHOWN:
		return Event{Kind: Changed, Window: w}
	case sdl.WINDOWEVENT_MOVED:
		if was := w.density; w.Density() != was {
			return Event{Kind: Changed, Window: w}
		}
	case sdl.WINDOWEVENT_CLOSE:
		return Event{Kind: Closed, Window: w}
	case sdl.WINDOWEVENT_FOCUS_LOST:
		return input(frontend.Event{Kind: frontend.FocusLost})
	}
	return Event{}
}

func scroll(wheel *sdl.MouseWheelEvent) frontend.Event {
	e := frontend.Event{Kind: frontend.Scroll, X: float64(wheel.X), Y: float64(wheel.Y), Flipped: wheel.Direction == sdl.MOUSEWHEEL_FLIPPED}
	var linked sdl.Version
	if sdl.GetVersion(&linked); linked.Minor > 0 || linked.Patch >= 18 { // Earlier ones leave these unset.
		e.X, e.Y = float64(wheel.PreciseX), float64(wheel.PreciseY)
	}
	if e.Flipped {
		e.X, e.Y = -e.X, -e.Y
	}
	return e
}

func keyEvent(key frontend.Key, state uint8) frontend.Event {
	if state == sdl.PRESSED {
		return frontend.Event{Kind: frontend.Press, Key: key}
	}
	return frontend.Event{Kind: frontend.Release, Key: key}
}

func (d *Desktop) pointer(window uint32, x, y int32) Event {
	w := d.windows[window]
	if w == nil {
		return input()
	}
	return Event{Input, w, []frontend.Event{{Kind: frontend.PointerMove, X: float64(x) * w.pixelsPerUnit(), Y: float64(y) * w.pixelsPerUnit()}}}
}

func (d *Desktop) drop(event *sdl.DropEvent) (e Event) {
	switch event.Type {
	case sdl.DROPFILE:
		d.dropping = append(d.dropping, frontend.Event{Kind: frontend.Drop, Path: event.File})
	case sdl.DROPCOMPLETE:
		e, d.dropping = input(d.dropping...), nil
	}
	return e
}
