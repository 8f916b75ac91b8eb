package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"sync"
	"time"

	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/desktop"
	"github.com/diorama3d/diorama/internal/parallel"
)

// ShowOptions configure a window. The zero value plays from the start, at the recorded size.
type ShowOptions struct {
	// Frame, if not 0, is where to start, paused.
	Frame int
	// Width and Height are the window's first, in the screen's units.
	Width, Height int
}

// Show plays the recording in a window, until that is closed or ctx ends. Nil options are
// the defaults. Call it from the main goroutine.
//
// Space pauses, the left and right arrows step, the up and down arrows seek by five seconds,
// Home and End go to the ends, and dragging across the window seeks anywhere.
func (r *Recording) Show(ctx context.Context, options *ShowOptions) error {
	o := *cmp.Or(options, &ShowOptions{})
	if o.Frame != 0 {
		if err := r.checkFrame(o.Frame); err != nil {
			return err
		}
	}
	if o.Width == 0 && o.Height == 0 {
		o.Width, o.Height = r.Size(o.Frame)
	}
	return desktop.Use(func(d *desktop.Desktop) error {
		w, err := d.Open(desktop.Options{Title: filepath.Base(r.path), Size: image.Pt(o.Width, o.Height), Centered: true})
		if err != nil {
			return err
		}
		head, err := r.newPlayhead(&w.Native)
		if err != nil {
			return err
		}
		s := &showing{head: head, transport: transport{Recording: r, paused: o.Frame != 0}, size: image.Pt(w.Pixels()), density: w.Density(), changed: make(chan struct{}, 1)}
		s.seek(o.Frame, time.Now())
		head.redraw = s.outdate
		ctx, stop := context.WithCancel(ctx)
		ended := make(chan error)
		go func() {
			err := s.play(ctx)
			stop()
			desktop.Wake()
			ended <- err
		}()
		s.pump(ctx, d, w)
		stop()
		return errors.Join(<-ended, head.renderer.Close())
	})
}

// showing is what a window's two goroutines share: one takes its events, and one draws.
type showing struct {
	head    *playhead
	changed chan struct{}

	mu sync.Mutex
	transport
	size    image.Point
	density float64
	// outdated asks for the picture again, and title says what the last one was of.
	outdated bool
	title    string
}

func (s *showing) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	parallel.Signal(s.changed)
}

func (s *showing) outdate() { s.change(func() { s.outdated = true }) }

func (s *showing) pump(ctx context.Context, d *desktop.Desktop, w *desktop.Window) {
	for ctx.Err() == nil {
		switch event := d.Next(); event.Kind {
		case desktop.Quit, desktop.Closed:
			return
		case desktop.Woken:
			s.mu.Lock()
			w.SetTitle(filepath.Base(s.path) + ": " + s.title)
			s.mu.Unlock()
		case desktop.Changed:
			s.change(func() { s.size, s.density, s.outdated = image.Pt(w.Pixels()), w.Density(), true })
		case desktop.Input:
			s.change(func() {
				for _, e := range event.Events {
					s.handle(e, s.size.X, time.Now())
				}
			})
		}
	}
}

func (s *showing) play(ctx context.Context) error {
	for shown := 0; ctx.Err() == nil; {
		s.mu.Lock()
		if shown == 0 {
			s.seek(s.frame, time.Now())
		}
		var next <-chan time.Time
		if lasts, ends := s.advance(time.Now()); ends {
			next = time.After(lasts)
		}
		frame, size, title, draw := s.frame, s.size, s.describe(), s.outdated || s.frame != shown
		if s.outdated = false; s.head.density != s.density {
			s.head.density, s.head.replica = s.density, nil
		}
		s.mu.Unlock()

		if draw && size.X > 0 {
			if err := s.draw(ctx, frame, size); err != nil && ctx.Err() == nil {
				return err
			}
		}
		s.mu.Lock()
		shown, s.title = frame, title
		s.mu.Unlock()
		desktop.Wake()
		select {
		case <-next:
		case <-s.changed:
		case <-ctx.Done():
		}
	}
	return nil
}

func (s *showing) draw(ctx context.Context, frame int, size image.Point) error {
	if _, err := s.head.show(ctx, frame, size); err != nil {
		return err
	}
	stale, err := s.head.renderer.Present(size, image.Rectangle{Max: size})
	if stale {
		s.outdate()
	}
	return err
}

// leap is how far the up and down arrows seek.
const leap = 5 * time.Second

// transport is where a window is in its recording, and what the keys do to that.
type transport struct {
	*Recording
	frame  int
	paused bool
	// started is the moment at which the scene's time would have been zero.
	started time.Time
	// across is the pointer's place, as a share of the window's width.
	across    float64
	scrubbing bool
}

func (t *transport) seek(frame int, now time.Time) {
	t.frame = min(max(frame, 1), t.Len())
	t.started = now.Add(-t.Time(t.frame))
}

// advance moves on as the clock says, and returns how long the frame then lasts, if it ends.
func (t *transport) advance(now time.Time) (lasts time.Duration, ends bool) {
	// Passing a frame takes time too, so a machine that cannot keep up plays slowly.
	const mostPassed = 15
	if t.paused || t.scrubbing {
		return 0, false
	}
	if due := t.FrameAt(now.Sub(t.started)); due > t.frame+mostPassed {
		t.seek(t.frame+mostPassed, now)
	} else {
		t.frame = max(t.frame, due)
	}
	t.paused = t.frame == t.Len()
	return t.Time(t.frame+1) - now.Sub(t.started), !t.paused
}

func (t *transport) handle(e frontend.Event, width int, now time.Time) {
	switch {
	case e.Kind == frontend.PointerMove:
		t.across = e.X / float64(max(width-1, 1))
	case e.Key == frontend.MouseLeft || e.Kind == frontend.FocusLost:
		t.scrubbing = e.Kind == frontend.Press
		t.seek(t.frame, now)
	case e.Kind == frontend.Press:
		t.seek(t.press(e.Key), now)
	}
	if t.scrubbing {
		t.seek(1+int(math.Round(t.across*float64(t.Len()-1))), now)
	}
}

// press returns the frame that a key goes to.
func (t *transport) press(key frontend.Key) int {
	switch key {
	case frontend.KeySpace:
		if t.paused = !t.paused; !t.paused && t.frame == t.Len() {
			return 1
		}
	case frontend.KeyRight:
		t.paused = true
		return t.frame + 1
	case frontend.KeyLeft:
		t.paused = true
		return t.frame - 1
	case frontend.KeyUp:
		return t.FrameAt(t.Time(t.frame) + leap)
	case frontend.KeyDown:
		return t.FrameAt(t.Time(t.frame) - leap)
	case frontend.KeyHome:
		return 1
	case frontend.KeyEnd:
		return t.Len()
	}
	return t.frame
}

func (t *transport) describe() string {
	text := fmt.Sprintf("frame %d of %d, %.1f s", t.frame, t.Len(), t.Time(t.frame).Seconds())
	if t.paused {
		text += ", paused"
	}
	return text
}
