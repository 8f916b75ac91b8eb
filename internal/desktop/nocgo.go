//go:build !cgo

package desktop

import (
	"errors"

	"github.com/diorama3d/diorama/internal/gpu"
)

var errNoCgo = errors.New("this program was built without cgo, so it cannot open a window; " +
	"install a C compiler and SDL 2 (Debian: gcc pkg-config libsdl2-dev) and build it with CGO_ENABLED=1")

// Desktop never exists without cgo, and so neither does a window.
type Desktop struct{}

// Window is a window on the screen.
type Window struct{ Native gpu.Window }

// Use says that there is no cgo.
func Use(func(*Desktop) error) error { return errNoCgo }

// Wake does nothing.
func Wake() {}

// Open says that there is no cgo.
func (*Desktop) Open(Options) (*Window, error) { return nil, errNoCgo }

// Next asks the program to end.
func (*Desktop) Next() Event { return Event{Kind: Quit} }

// Copy does nothing.
func (*Desktop) Copy(string) {}

// Pixels returns zeros.
func (*Window) Pixels() (width, height int) { return 0, 0 }

// Density returns 1.
func (*Window) Density() float64 { return 1 }

// SetTitle does nothing.
func (*Window) SetTitle(string) {}

// Hide does nothing.
func (*Window) Hide() {}

// Close does nothing.
func (*Window) Close() {}
