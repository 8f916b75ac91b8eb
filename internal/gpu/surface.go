package gpu

import (
	"fmt"
	"image"
	"runtime"
	"slices"

	"github.com/diorama3d/diorama/internal/wgpu"
)

// WindowSystem says what the handles of a Window are.
type WindowSystem uint8

// The window systems.
const (
	// X11 has an Xlib Display pointer and a Window.
	X11 WindowSystem = iota
	// Wayland has wl_display and wl_surface pointers.
	Wayland
	// Metal has no display, and a CAMetalLayer pointer.
	Metal
	// Win32 has an HINSTANCE and an HWND.
	Win32
)

// Window is a native window to present to.
type Window struct {
	System          WindowSystem
	Display, Handle uintptr
	// NoVSync presents without waiting for the display, where that is offered.
	NoVSync bool
}

// surfaceFormat is a format to present in, with the WGSL function that gets sRGB into it.
type surfaceFormat struct {
	native wgpu.TextureFormat
	store  string
}

// surfaceFormats is in order of preference.
var surfaceFormats = [...]surfaceFormat{
	{wgpu.TextureFormatBGRA8UnormSrgb, storeLight},
	{wgpu.TextureFormatRGBA8UnormSrgb, storeLight},
	{wgpu.TextureFormatBGRA8Unorm, storeSRGB},
	{wgpu.TextureFormatRGBA8Unorm, storeSRGB},
	{wgpu.TextureFormatRGB10A2Unorm, storeSRGB},
}

type surface struct {
	*driver
	handle  wgpu.Surface
	noVSync bool
	format  surfaceFormat
	mode    wgpu.PresentMode
	// size is zero while the surface needs configuring.
	size image.Point
	// suboptimal says that the last texture was: it can be shown, but fits the window badly.
	suboptimal bool
	// stuck is why a texture was acquired and never presented. Releasing it or
	// the surface could then abort, so both are abandoned.
	stuck error
}

// surfaceOn returns a surface for the window, which must be released. The library would abort
// on a zero handle, or on another operating system's window.
func (w Window) surfaceOn(instance wgpu.Instance) (wgpu.Surface, error) {
	handles, unix := [2]uintptr{w.Display, w.Handle}, runtime.GOOS != "darwin" && runtime.GOOS != "windows"
	switch {
	case w.Handle == 0 || w.Display == 0 && w.System != Metal:
	case w.System == X11 && unix:
		return instance.CreateSurface(wgpu.STypeSurfaceSourceXlibWindow, handles), nil
	case w.System == Wayland && unix:
		return instance.CreateSurface(wgpu.STypeSurfaceSourceWaylandSurface, handles), nil
	case w.System == Metal && runtime.GOOS == "darwin":
		return instance.CreateSurface(wgpu.STypeSurfaceSourceMetalLayer, [2]uintptr{w.Handle}), nil
	case w.System == Win32 && runtime.GOOS == "windows":
		return instance.CreateSurface(wgpu.STypeSurfaceSourceWindowsHWND, handles), nil
	}
	return 0, fmt.Errorf("%+v is not a window on %s", w, runtime.GOOS)
}

// attach replaces the surface of this name with the window's, or with none for nil.
func (e *executor) attach(name string, window *Window) error {
	err := e.free(func() error {
		if old := e.surfaces[name]; old != nil {
			e.device.Wait(e.submitted)
			old.release()
			delete(e.surfaces, name)
		}
		return nil
	})
	if err != nil || window == nil {
		return err
	}
	return e.call(func() error {
		handle, err := window.surfaceOn(e.instance)
		if err != nil {
			return err
		}
		s := &surface{driver: e.driver, handle: handle, noVSync: window.NoVSync}
		if err := s.negotiate(); err != nil {
			handle.Release()
			return err
		}
		e.surfaces[name] = s
		return nil
	})
}

// negotiate picks a format and a present mode from what the window offers now.
func (s *surface) negotiate() error {
	offered, modes := s.handle.Capabilities(s.adapter)
	best := slices.IndexFunc(surfaceFormats[:], func(f surfaceFormat) bool { return slices.Contains(offered, f.native) })
	if best < 0 {
		return fmt.Errorf("%s cannot present to the window", s.adapter.Describe().Name)
	}
	s.format = surfaceFormats[best]
	switch {
	case s.noVSync && slices.Contains(modes, wgpu.PresentModeImmediate):
		s.mode = wgpu.PresentModeImmediate
	case s.noVSync && slices.Contains(modes, wgpu.PresentModeMailbox):
		s.mode = wgpu.PresentModeMailbox
	default:
		s.mode = wgpu.PresentModeFifo
	}
	return nil
}

func (s *surface) release() {
	if s.stuck == nil {
		s.handle.Release()
	}
}

// acquire returns the window's next texture, or zero if it has none just now.
func (s *surface) acquire(size image.Point) (wgpu.Texture, error) {
	if size != s.size {
		// Configuring aborts if the window has gone, which negotiating finds out.
		// It also waits for the GPU, so wait first, to leave no time between the two.
		s.device.Wait(s.submitted)
		if err := s.negotiate(); err != nil {
			return 0, err
		}
		s.handle.Configure(s.device, s.format.native, s.mode, size.X, size.Y)
		s.size = size
	}
	target, status := s.handle.GetCurrentTexture()
	switch status {
	case wgpu.SurfaceGetCurrentTextureStatusSuccessOptimal:
		s.suboptimal = false
		return target, nil
	case wgpu.SurfaceGetCurrentTextureStatusSuccessSuboptimal:
		// Configuring stalls, so a window that it does not help gets just the one try.
		if !s.suboptimal {
			s.suboptimal, s.size = true, image.Point{}
		}
		return target, nil
	case wgpu.SurfaceGetCurrentTextureStatusTimeout:
		return 0, nil
	case wgpu.SurfaceGetCurrentTextureStatusOutdated, wgpu.SurfaceGetCurrentTextureStatusLost:
		s.size = image.Point{}
		return 0, nil
	default:
		s.size = image.Point{}
		return 0, fmt.Errorf("the window gave no texture (status %d)", status)
	}
}
