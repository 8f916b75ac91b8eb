package desktop

/*
#cgo !windows pkg-config: sdl2
#cgo windows LDFLAGS: -lSDL2
#include "headers.h"

typedef struct {
	SDL_SYSWM_TYPE system;
	uintptr_t display, window;
	SDL_MetalView view;
} handles;

// The union in SDL_SysWMinfo has only the members of the systems that SDL was built for.
static handles native_handles(Uint32 id) {
	SDL_Window *window = SDL_GetWindowFromID(id);
	SDL_SysWMinfo wm;
	SDL_VERSION(&wm.version);
	handles h = {SDL_SYSWM_UNKNOWN};
	if (!SDL_GetWindowWMInfo(window, &wm)) return h;
	h.system = wm.subsystem;
	switch (wm.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
	case SDL_SYSWM_X11:
		h.display = (uintptr_t)wm.info.x11.display;
		h.window = (uintptr_t)wm.info.x11.window;
		break;
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
	case SDL_SYSWM_WAYLAND:
		h.display = (uintptr_t)wm.info.wl.display;
		h.window = (uintptr_t)wm.info.wl.surface;
		break;
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
	case SDL_SYSWM_WINDOWS:
		h.display = (uintptr_t)wm.info.win.hinstance;
		h.window = (uintptr_t)wm.info.win.window;
		break;
#endif
#ifdef SDL_VIDEO_DRIVER_COCOA
	case SDL_SYSWM_COCOA:
		h.view = SDL_Metal_CreateView(window);
		if (h.view) h.window = (uintptr_t)SDL_Metal_GetLayer(h.view);
		break;
#endif
	default:
		break;
	}
	return h;
}

static void push_user_event(void) {
	SDL_Event event = {SDL_USEREVENT};
	SDL_PushEvent(&event);
}
*/
import "C"

import (
	"fmt"

	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/veandco/go-sdl2/sdl"
)

// findSurface finds the handles that the GPU presents to, and what frees them.
func (w *Window) findSurface() error {
	h := C.native_handles(C.Uint32(w.id))
	if h.window == 0 {
		driver, _ := sdl.GetCurrentVideoDriver()
		return fmt.Errorf("cannot draw with SDL's %q driver; use X11, Wayland, Windows or macOS", driver)
	}
	w.Native = gpu.Window{Display: uintptr(h.display), Handle: uintptr(h.window)}
	switch h.system {
	case C.SDL_SYSWM_X11:
		w.Native.System = gpu.X11
	case C.SDL_SYSWM_WAYLAND: // untested
		w.Native.System = gpu.Wayland
	case C.SDL_SYSWM_WINDOWS:
		w.Native.System = gpu.Win32
	case C.SDL_SYSWM_COCOA: // untested
		w.Native.System, w.release = gpu.Metal, func() { C.SDL_Metal_DestroyView(h.view) }
	}
	return nil
}

// Wake ends the wait for an event, from any goroutine. It fails only on a full queue,
// which does the same. It is in C because sdl.PushEvent reads past its argument's end.
func Wake() { C.push_user_event() }
