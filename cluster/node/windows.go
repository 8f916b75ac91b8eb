package node

import (
	"context"
	"image"
	"sync/atomic"

	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/desktop"
	"github.com/diorama3d/diorama/internal/parallel"
)

// windows is the desktop, which belongs to the main goroutine.
type windows struct {
	desktop *desktop.Desktop
	calls   chan func()
	opened  map[*desktop.Window]*window
}

type window struct {
	*desktop.Window
	// screen is its place in the wall.
	screen int
	size   atomic.Pointer[image.Point]
}

// withWindows follows the master on another goroutine, and takes the windows' events on this one.
func (n *node) withWindows(ctx context.Context, d *desktop.Desktop) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w := &windows{d, make(chan func(), 1), map[*desktop.Window]*window{}}
	n.windows = w
	var err error
	running := true
	go func() {
		failure := n.follow(ctx)
		w.do(func() { err, running = failure, false })
	}()
	for running {
		switch event := d.Next(); event.Kind {
		case desktop.Quit, desktop.Closed:
			stop()
		case desktop.Changed:
			w.opened[event.Window].size.Store(new(image.Pt(event.Window.Pixels())))
			parallel.Signal(n.exposed)
		case desktop.Input:
			n.forward(w.opened[event.Window], event.Events)
		}
		select {
		case call := <-w.calls:
			call()
		default:
		}
	}
	return err
}

// do has the main goroutine make a call, and waits.
func (w *windows) do(call func()) {
	// The call waits for the waking to end, after which the desktop may be closed.
	woken, done := make(chan struct{}), make(chan struct{})
	w.calls <- func() {
		<-woken
		call()
		close(done)
	}
	desktop.Wake()
	close(woken)
	<-done
}

func (w *windows) open(s *screen) (opened *window, err error) {
	options := desktop.Options{Title: s.Name, Place: &desktop.Place{Monitor: s.Monitor}}
	if s.Position != nil {
		options.Size, options.Place.Corner = s.Pixels, *s.Position
	}
	w.do(func() {
		var native *desktop.Window
		if native, err = w.desktop.Open(options); err == nil {
			opened = &window{Window: native, screen: s.index}
			opened.size.Store(new(image.Pt(native.Pixels())))
			w.opened[native] = opened
		}
	})
	return opened, err
}

func (w *windows) close(opened *window) {
	w.do(func() {
		delete(w.opened, opened.Window)
		opened.Close()
	})
}

// forward sends input to the master, with the pointer in fractions of the wall's picture.
// The window is nil for events that have no pointer.
func (n *node) forward(from *window, events []frontend.Event) {
	s, layout := n.current.Load(), n.layout.Load()
	if s == nil || layout == nil || layout.Parts == nil {
		return
	}
	for i, e := range events {
		if e.Kind == frontend.PointerMove {
			part, size := layout.Parts[from.screen], from.size.Load()
			events[i].X = (float64(part.Min.X) + e.X*float64(part.Dx())/float64(max(size.X, 1))) / float64(layout.Size.X)
			events[i].Y = (float64(part.Min.Y) + e.Y*float64(part.Dy())/float64(max(size.Y, 1))) / float64(layout.Size.Y)
		}
	}
	s.note(events)
}
