package desktop

/*
#include "headers.h"

// Another program may destroy an X11 window at any time. SDL does not report
// that, and Xlib exits the process at the next request that names the window.
// This state is global because Xlib's error handler is.
static SDL_atomic_t destroyed;
static uintptr_t watched;

#ifdef SDL_VIDEO_DRIVER_X11

static void *xlib;
static XErrorHandler (*set_handler)(XErrorHandler);
static XErrorHandler previous;

static int on_error(Display *display, XErrorEvent *error) {
	if (error->error_code == BadWindow || error->error_code == BadDrawable) return 0;
	return previous(display, error);
}

static void begin_tolerating(void) {
	if (!xlib) xlib = SDL_LoadObject("libX11.so.6");
	if (xlib) set_handler = SDL_LoadFunction(xlib, "XSetErrorHandler");
	if (set_handler) previous = set_handler(on_error);
}

static void end_tolerating(void) {
	if (set_handler) set_handler(previous);
}

// SDL's own DPI is the monitor's. The desktop keeps the one that its user chose in Xft.dpi.
static double chosen_dpi(uintptr_t display) {
	char *(*get_default)(Display *, const char *, const char *) = xlib ? SDL_LoadFunction(xlib, "XGetDefault") : NULL;
	char *dpi = get_default ? get_default((Display *)display, "Xft", "dpi") : NULL;
	return dpi ? SDL_atof(dpi) : 0;
}

// filter turns the window's destruction into SDL_QUIT, and drops the other raw events.
static int filter(void *unused, SDL_Event *event) {
	if (event->type != SDL_SYSWMEVENT) return 1;
	XEvent *raw = &event->syswm.msg->msg.x11.event;
	if (raw->type != DestroyNotify || raw->xdestroywindow.window != watched) return 0;
	SDL_AtomicSet(&destroyed, 1);
	event->type = SDL_QUIT;
	return 1;
}

static void watch(uintptr_t window) {
	watched = window;
	SDL_SetEventFilter(filter, NULL);
	SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

#else

static void begin_tolerating(void) {}
static void end_tolerating(void) {}
static void watch(uintptr_t window) {}
static double chosen_dpi(uintptr_t display) { return 0; }

#endif

static void unwatch(uintptr_t window) {
	SDL_PumpEvents();
	if (watched == window) watched = 0;
}

static int take_destroyed(void) {
	SDL_PumpEvents();
	return SDL_AtomicSet(&destroyed, 0);
}
*/
import "C"

// tolerateLostWindows keeps Xlib from exiting over a window that has gone. It
// must enclose SDL's whole life, since errors arrive until the display is closed.
func tolerateLostWindows() (restore func()) {
	C.begin_tolerating()
	return func() { C.end_tolerating() }
}

// quitWhenDestroyed has SDL send a quit event if another program destroys this X11 window.
func quitWhenDestroyed(window uintptr) { C.watch(C.uintptr_t(window)) }

// stopWatching comes before this program destroys a window itself.
func stopWatching(window uintptr) { C.unwatch(C.uintptr_t(window)) }

// chosenDPI returns zero if none was chosen.
func chosenDPI(display uintptr) float64 { return float64(C.chosen_dpi(C.uintptr_t(display))) }

// wasDestroyed reads the waiting events and reports, once, whether that happened.
func wasDestroyed() bool { return C.take_destroyed() != 0 }
