//go:build cgo

package desktop

import (
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/veandco/go-sdl2/sdl"
)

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
