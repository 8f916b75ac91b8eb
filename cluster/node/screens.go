package node

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"reflect"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/replica"
)

// screens are a node's own, which last for as long as its masters have the same wall.
type screens struct {
	list    []*screen
	devices map[string]*gpu.Device
	// layout is also read by the goroutine that takes input.
	layout atomic.Pointer[link.Layout]
	// windows is nil off screen.
	windows *windows
	// held says that the last frame waits for its swap, and shown that it has had it.
	held, shown bool
	drawn       drawn
	// exposed says that a window has lost its picture.
	exposed chan struct{}
}

// drawn is whose scene the backends hold, and which of its buffers evolve.
type drawn struct {
	epoch    uint64
	evolving []arbiter.ID
}

type screen struct {
	wall.Screen
	// index is its place in the wall.
	index    int
	renderer *replica.Renderer
	// window is nil off screen.
	window *window
}

// sides returns where each of a screen's eyes is along the head's right axis.
func (s *screen) sides() []float64 {
	switch s.Eye {
	case wall.Mono:
		return []float64{0}
	case wall.Left:
		return []float64{-1}
	case wall.Right:
		return []float64{1}
	default:
		return []float64{-1, 1}
	}
}

func (n *node) fitScreens(w *wall.Wall) error {
	if old := n.layout.Load(); old != nil && reflect.DeepEqual(old.Wall, w) {
		return nil
	}
	if err := errors.Join(w.Validate(), n.closeScreens()); err != nil {
		return err
	}
	n.layout.Store(&link.Layout{Wall: w})
	for i, s := range w.Screens {
		if s.Node != n.Name {
			continue
		}
		n.list = append(n.list, &screen{Screen: s, index: i})
		if err := n.open(n.list[len(n.list)-1]); err != nil {
			return fmt.Errorf("screen %q: %w", s.Name, err)
		}
	}
	if n.list == nil {
		return errors.New("the wall has no screen for this node")
	}
	return nil
}

func (n *node) open(s *screen) (err error) {
	var native *gpu.Window
	if n.windows != nil {
		if s.window, err = n.windows.open(s); err != nil {
			return err
		}
		native = new(s.window.Native)
		native.NoVSync = n.NoVSync
	}
	s.GPU = cmp.Or(n.GPU, s.GPU)
	device := n.devices[s.GPU]
	if device == nil && !n.NoGPU {
		if device, err = gpu.Open(gpu.Options{Software: n.Software, Adapter: s.GPU, Window: native}); err != nil {
			return err
		}
		n.devices[s.GPU] = device
	}
	s.renderer, err = replica.NewRenderer(replica.Options{Device: device, Window: native, Jobs: n.pool, Eyes: len(s.sides())})
	return err
}

func (n *node) closeScreens() (err error) {
	for _, s := range n.list {
		if s.renderer != nil {
			err = errors.Join(err, s.renderer.Close())
		}
		if s.window != nil {
			n.windows.close(s.window)
		}
	}
	for _, device := range n.devices {
		err = errors.Join(err, device.Close())
	}
	n.list, n.devices, n.held, n.shown = nil, map[string]*gpu.Device{}, false, false
	return err
}

// forget empties the screens' backends. Their windows keep what they show.
func (s *screens) forget() {
	s.held, s.shown, s.drawn = false, false, drawn{}
	for _, on := range s.list {
		on.renderer.Reset()
	}
}

func (s *screen) view(layout *link.Layout, head link.Head) replica.View {
	v := replica.View{Crop: layout.Parts[s.index]}
	for eye, side := range s.sides() {
		v.Rooms[eye] = layout.Room(head, s.index, side)
	}
	return v
}

// present puts the last frame in the windows, if it may be shown.
func (s *screens) present() error {
	for _, on := range s.list {
		if !s.shown || on.window == nil {
			break
		}
		size := *on.window.size.Load()
		stale, err := on.renderer.Present(size, on.panes(size)...)
		if err != nil {
			return fatal{fmt.Errorf("screen %q: %w", on.Name, err)}
		}
		if stale {
			parallel.Signal(s.exposed)
		}
	}
	return nil
}

// panes returns each eye's part of a window.
func (s *screen) panes(size image.Point) []image.Rectangle {
	first, second := image.Rectangle{Max: size}, image.Rectangle{Max: size}
	switch s.Eye {
	case wall.SideBySide:
		first.Max.X, second.Min.X = size.X/2, size.X/2
	case wall.TopBottom:
		first.Max.Y, second.Min.Y = size.Y/2, size.Y/2
	default:
		return []image.Rectangle{first}
	}
	return []image.Rectangle{first, second}
}
