// Package desktop opens windows and reads their events, through SDL 2. It holds all the
// cgo. Without that it still builds, and [Use] returns an error.
//
// Except for [Wake] and [Desktop.Copy], its functions belong to the goroutine that called Use.
package desktop

import (
	"fmt"
	"image"

	"github.com/diorama3d/diorama/frontend"
)

// maxSide is the largest window that SDL opens.
const maxSide = 16384

// MostText is the bytes of one paste that are taken.
const MostText = 64 << 10

// Options describe a window.
type Options struct {
	Title string
	// Size is multiplied by the display's density. With a Place it is in SDL's units, and zero fills the monitor.
	Size image.Point
	// Centered puts it in the middle, and not where the desktop likes.
	Centered bool
	// Place, if not nil, fixes it there with no border.
	Place *Place
}

// Place is a point on a monitor, from its top left.
type Place struct {
	// Monitor is part of one's name, or its number, counted from 0. Empty means the first.
	Monitor string
	Corner  image.Point
}

// CheckSize says why there can be no window of this size, or returns nil.
func CheckSize(size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
		return fmt.Errorf("cannot open a window of %d×%d: each side must be from 1 to %d", size.X, size.Y, maxSide)
	}
	return nil
}

// EventKind is what happened.
type EventKind uint8

// The kinds of event.
const (
	// Quit asks the program to end, and Closed is the user's closing of one Window.
	Quit EventKind = iota + 1
	Closed
	// Woken follows [Wake].
	Woken
	// Changed says that the Window needs drawing, perhaps at another size or density.
	Changed
	// Input has Events that belong in one update. A pointer's are in pixels of the Window.
	Input
)

// Event is something that happened. The zero value is nothing of interest.
type Event struct {
	Kind   EventKind
	Window *Window
	Events []frontend.Event
}
