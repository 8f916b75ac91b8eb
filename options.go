package diorama

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/jobs"
)

// Options configure an engine. The zero value draws off screen at 1280×720.
type Options struct {
	// Width and Height are the picture's size in pixels. Both zero mean 1280×720.
	// With no Surface, a side may be up to 131,072, and the whole up to 2³⁰.
	Width, Height int

	// Device is shared, and stays open when the engine closes. Nil means one of
	// the engine's own.
	Device *Device
	// NoGPU does all the work of each frame but draw it. It needs no library or driver.
	NoGPU bool
	// Jobs is shared, and stays open when the engine closes. Nil means a pool of
	// the engine's own, with a worker for each CPU.
	Jobs *jobs.Pool
	// Surface is a window to present to. Nil draws off screen.
	Surface *Surface

	// FramesInFlight is how many frames may be under way at once, from 1 to 16.
	// Zero means 3: one being edited, one built and one drawn. With 1, each is
	// finished before the next is edited.
	FramesInFlight int

	// SingleStill says that the engine is for one picture, so it makes no levels of detail that would
	// take longer than they save. A recording keeps this. [Render] sets it.
	SingleStill bool

	// Record is a file to save every frame in, with its assets, for package replay. It is
	// replaced at the first frame. If writing fails the run goes on, and Close says so.
	Record string

	// Logger is told of each problem when it begins. Nil means slog's default.
	Logger *slog.Logger
	// OnFrame is called for each finished frame, in order, on the scene's goroutine.
	OnFrame func(Stats)

	// remote is set by a wall's master.
	remote
}

type remote = arbiter.Private[replica.Remote]

const maxFramesInFlight = 16

// withDefaults returns a checked copy of o, which may be nil.
func (o *Options) withDefaults() (Options, error) {
	filled := *cmp.Or(o, &Options{})
	if filled.Width == 0 && filled.Height == 0 {
		filled.Width, filled.Height = 1280, 720
	}
	filled.FramesInFlight = cmp.Or(filled.FramesInFlight, 3)
	filled.Logger = cmp.Or(filled.Logger, slog.Default())
	if filled.FramesInFlight < 1 || filled.FramesInFlight > maxFramesInFlight {
		return filled, fmt.Errorf("FramesInFlight is %d; use 1 to %d", filled.FramesInFlight, maxFramesInFlight)
	}
	if filled.NoGPU && (filled.Device != nil || filled.Surface != nil) {
		return filled, errors.New("an engine with NoGPU cannot have a Device or a Surface")
	}
	return filled, nil
}

// WindowSystem says what a surface's handles are.
type WindowSystem uint8

// The window systems.
const (
	// X11 has an Xlib Display pointer and a Window.
	X11 = WindowSystem(gpu.X11)
	// Wayland has wl_display and wl_surface pointers.
	Wayland = WindowSystem(gpu.Wayland)
	// Metal has no display, and a CAMetalLayer pointer.
	Metal = WindowSystem(gpu.Metal)
	// Win32 has an HINSTANCE and an HWND.
	Win32 = WindowSystem(gpu.Win32)
)

// Surface is a native window, which must outlive its engine. Package window makes
// one; fill it in yourself to draw into another toolkit's window.
type Surface struct {
	System          WindowSystem
	Display, Window uintptr
	// NoVSync shows frames as soon as they are drawn, where the driver can.
	NoVSync bool
}

func (s *Surface) native() *gpu.Window {
	if s == nil {
		return nil
	}
	return &gpu.Window{System: gpu.WindowSystem(s.System), Display: s.Display, Handle: s.Window, NoVSync: s.NoVSync}
}
