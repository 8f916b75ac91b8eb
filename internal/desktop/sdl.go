//go:build cgo

package desktop

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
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
