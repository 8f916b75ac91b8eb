//go:build cgo

package desktop

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/frontend"
	"github.com/veandco/go-sdl2/sdl"
)

// macOS takes window calls only on the thread that the program started on.
func init() { runtime.LockOSThread() }

// sdlInUse is held while SDL, whose state is global, is initialised.
var sdlInUse sync.Mutex

// Desktop is the connection to the display.
type Desktop struct {
	windows map[uint32]*Window
	// dropping are the files of a drop that has not ended.
	dropping []frontend.Event
	// copied is text on its way to the clipboard.
	copied atomic.Pointer[string]
}

// Use connects to the display for as long as a function runs. Call it from the main goroutine.
func Use(use func(*Desktop) error) error {
	if !sdlInUse.TryLock() {
		return errors.New("a window is already open; for more, add Window nodes to its frame graph")
	}
	defer sdlInUse.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer tolerateLostWindows()()
	defer sdl.Quit()

	setHints()
	err := connect()
	// An X server such as Xvfb resets when its last client leaves, as Check does,
	// and hangs up on any that comes just then.
	for retries := 3; err != nil && retries > 0 && os.Getenv("DISPLAY") != ""; retries-- {
		time.Sleep(50 * time.Millisecond)
		err = connect()
	}
	if err != nil {
		return err
	}
	d := &Desktop{windows: map[uint32]*Window{}}
	if err = use(d); wasDestroyed() {
		err = nil // The frames that were under way had nowhere to go.
	}
	for _, w := range d.windows {
		w.Close()
	}
	return err
}

// setHints sets defaults, which SDL's environment variables override.
func setHints() {
	sdl.SetHint(sdl.HINT_NO_SIGNAL_HANDLERS, "1")
	sdl.SetHint(sdl.HINT_VIDEO_ALLOW_SCREENSAVER, "1")
	sdl.SetHint(sdl.HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0")
	sdl.SetHint("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
	// Otherwise Windows stretches the picture on a dense display.
	sdl.SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
	// With neither variable, trying Wayland only prints a misleading error.
	if runtime.GOOS == "linux" && os.Getenv("WAYLAND_DISPLAY") == "" && os.Getenv("XDG_RUNTIME_DIR") == "" {
		sdl.SetHint("SDL_VIDEODRIVER", "x11")
	}
}

func connect() error {
	const noDisplay = "found no display to open a window on (on Linux, DISPLAY or WAYLAND_DISPLAY names it)"
	if err := sdl.Init(sdl.INIT_VIDEO); err != nil {
		return fmt.Errorf("%s: %w", noDisplay, err)
	}
	// With no display, SDL settles for a driver that shows nothing.
	if driver, _ := sdl.GetCurrentVideoDriver(); driver == "offscreen" || driver == "dummy" {
		sdl.QuitSubSystem(sdl.INIT_VIDEO)
		return errors.New(noDisplay)
	}
	return nil
}

// longestWait is in milliseconds. On X11 a driver that reads the display's connection can take
// the message that should wake SDL, which then never sends another.
const longestWait = 100

// Next waits a while for an event.
func (d *Desktop) Next() Event {
	d.fillClipboard()
	switch event := sdl.WaitEventTimeout(longestWait).(type) {
	case *sdl.QuitEvent:
		return Event{Kind: Quit}
	case *sdl.UserEvent:
		return Event{Kind: Woken}
	case *sdl.WindowEvent:
		return d.windowEvent(event)
	case *sdl.KeyboardEvent:
		return keyboard(event)
	case *sdl.TextInputEvent:
		return input(typed(event.GetText()))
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
