//go:build cgo

package desktop

import (
	"fmt"
	"image"

	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/veandco/go-sdl2/sdl"
)

// Window is a window on the screen.
type Window struct {
	// Native is what the GPU presents to.
	Native gpu.Window

	desktop *Desktop
	handle  *sdl.Window
	id      uint32
	release func()
	// density is what Density last returned.
	density float64
}

// Open opens a window. If another program destroys the first one, that counts as Quit.
func (d *Desktop) Open(o Options) (*Window, error) {
	at, flags := image.Pt(sdl.WINDOWPOS_UNDEFINED, sdl.WINDOWPOS_UNDEFINED), uint32(sdl.WINDOW_RESIZABLE)
	if o.Centered {
		at = image.Pt(sdl.WINDOWPOS_CENTERED, sdl.WINDOWPOS_CENTERED)
	}
	if o.Place != nil {
		monitor, err := findMonitor(o.Place.Monitor)
		if err != nil {
			return nil, err
		}
		if at, flags = monitor.Min.Add(o.Place.Corner), sdl.WINDOW_BORDERLESS; o.Size == (image.Point{}) {
			o.Size, flags = monitor.Size(), flags|sdl.WINDOW_FULLSCREEN_DESKTOP
		}
		sdl.DisableScreenSaver()
	}
	if err := CheckSize(o.Size); err != nil {
		return nil, err
	}
	handle, err := sdl.CreateWindow(o.Title, int32(at.X), int32(at.Y), int32(o.Size.X), int32(o.Size.Y), flags|sdl.WINDOW_ALLOW_HIGHDPI)
	if err != nil {
		return nil, fmt.Errorf("open a window: %w", err)
	}
	w := &Window{desktop: d, handle: handle, release: func() {}}
	if w.id, err = handle.GetID(); err == nil {
		err = w.findSurface()
	}
	if err != nil {
		w.Close()
		return nil, fmt.Errorf("open a window: %w", err)
	}
	if o.Place == nil {
		w.enlarge(o)
	}
	if d.windows[w.id] = w; len(d.windows) == 1 && w.Native.System == gpu.X11 {
		quitWhenDestroyed(w.Native.Handle)
	}
	return w, nil
}

func findMonitor(wanted string) (image.Rectangle, error) {
	count, _ := sdl.GetNumVideoDisplays() // An error leaves none to find.
	var names []string
	for i := range count {
		name, _ := sdl.GetDisplayName(i)
		names = append(names, name)
	}
	chosen, err := lookup.Device("monitor", names, wanted)
	if err != nil {
		return image.Rectangle{}, err
	}
	r, err := sdl.GetDisplayBounds(chosen)
	return image.Rect(0, 0, int(r.W), int(r.H)).Add(image.Pt(int(r.X), int(r.Y))), err
}

// Close destroys the window, once the GPU has let go of it. Use closes any that are left.
func (w *Window) Close() {
	delete(w.desktop.windows, w.id)
	stopWatching(w.Native.Handle)
	w.release()
	_ = w.handle.Destroy() // It reports errors left over from earlier calls.
}

// Hide takes the window off the screen.
func (w *Window) Hide() { w.handle.Hide() }

// SetTitle changes what is shown above the window.
func (w *Window) SetTitle(title string) { w.handle.SetTitle(title) }

// Pixels returns 0×0 while the window cannot be seen.
func (w *Window) Pixels() (width, height int) {
	x, y := w.handle.VulkanGetDrawableSize()
	if x == 0 || y == 0 || w.handle.GetFlags()&(sdl.WINDOW_MINIMIZED|sdl.WINDOW_HIDDEN) != 0 {
		return 0, 0
	}
	return int(x), int(y)
}

// Density returns the pixels to a point: how many times larger than usual the desktop draws its text.
func (w *Window) Density() float64 {
	w.density = max(w.pixelsPerUnit(), 1) * w.unitsPerPoint()
	return w.density
}

// pixelsPerUnit is above 1 on macOS and Wayland, which hide a display's density from SDL's units.
func (w *Window) pixelsPerUnit() float64 {
	pixels, _ := w.handle.VulkanGetDrawableSize()
	units, _ := w.handle.GetSize()
	return float64(pixels) / float64(max(units, 1))
}

// unitsPerPoint is above 1 on X11 and Windows, whose units are pixels, and which leave scaling to programs.
func (w *Window) unitsPerPoint() float64 {
	const usualDPI, largest = 96, 8
	var dpi float64
	switch w.Native.System {
	case gpu.X11:
		dpi = chosenDPI(w.Native.Display)
	case gpu.Win32:
		display, _ := w.handle.GetDisplayIndex() // Either error leaves the usual.
		_, across, _, _ := sdl.GetDisplayDPI(display)
		dpi = float64(across)
	}
	if !(dpi > usualDPI) {
		return 1
	}
	return min(dpi/usualDPI, largest)
}

// enlarge gives a new window the size that it was asked for in points, as far as its monitor has room.
func (w *Window) enlarge(o Options) {
	display, _ := w.handle.GetDisplayIndex()
	room, _ := sdl.GetDisplayUsableBounds(display) // Either error leaves none.
	width, height := float64(o.Size.X), float64(o.Size.Y)
	if by := min(w.unitsPerPoint(), float64(room.W)/width, float64(room.H)/height); by > 1 {
		w.handle.SetSize(int32(width*by), int32(height*by))
		if centered := int32(sdl.WINDOWPOS_CENTERED_MASK | display); o.Centered {
			w.handle.SetPosition(centered, centered)
		}
	}
}
