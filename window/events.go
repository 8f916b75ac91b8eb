package window

import (
	"context"
	"image"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/desktop"
)

// pump passes the windows' events to their scene and engine.
type pump struct {
	desktop *desktop.Desktop
	scene   *frontend.Scene
	engine  *diorama.Engine
	noVSync bool
	main    *desktop.Window
	// density is the main window's, as the scene was last told.
	density float64
	// others are the frame graph's windows, with their names. The scene's goroutine says which are wanted.
	others map[*desktop.Window]string
	wanted atomic.Pointer[[]framegraph.WindowOptions]
}

// run returns when the main window is closed, or at the first event after ctx ends.
func (p *pump) run(ctx context.Context) (err error) {
	for ctx.Err() == nil && err == nil {
		switch event := p.desktop.Next(); event.Kind {
		case desktop.Quit:
			return nil
		case desktop.Closed:
			if event.Window == p.main {
				return nil
			}
			event.Window.Hide()
		case desktop.Woken:
			err = p.followGraph()
		case desktop.Changed:
			p.followDensity(ctx)
			err = p.resize(event.Window)
		case desktop.Input:
			p.send(ctx, p.others[event.Window], event.Events)
		}
	}
	if ctx.Err() != nil {
		return nil // The engine may have closed under the last event.
	}
	return err
}

func (p *pump) resize(w *desktop.Window) error {
	width, height := w.Pixels()
	if w == p.main {
		return p.engine.Resize(width, height)
	}
	return p.engine.SetWindow(p.others[w], p.surfaceOf(w), width, height)
}

// followDensity loses the change only if the engine has stopped.
func (p *pump) followDensity(ctx context.Context) {
	if density := p.main.Density(); density != p.density {
		p.density = density
		_ = p.scene.PostContext(ctx, func() { p.scene.SetDensity(density) })
	}
}

func (p *pump) surfaceOf(w *desktop.Window) *diorama.Surface {
	return &diorama.Surface{System: diorama.WindowSystem(w.Native.System), Display: w.Native.Display, Window: w.Native.Handle, NoVSync: p.noVSync}
}

// send has the events seen in one update. It loses them only if the engine has stopped.
func (p *pump) send(ctx context.Context, window string, events []frontend.Event) {
	_ = p.scene.PostContext(ctx, func() {
		for _, event := range events {
			event.Window = window
			p.scene.HandleEvent(event)
		}
	})
}

// followGraph opens the windows that the frame graph has gained, and closes those it has lost.
func (p *pump) followGraph() error {
	wanted := p.wanted.Swap(nil)
	if wanted == nil {
		return nil
	}
	for w, name := range p.others {
		if slices.ContainsFunc(*wanted, func(o framegraph.WindowOptions) bool { return o.Name == name }) {
			continue
		}
		if err := p.engine.SetWindow(name, nil, 0, 0); err != nil {
			return err
		}
		w.Close()
		delete(p.others, w)
	}
	for _, o := range *wanted {
		if slices.Contains(slices.Collect(maps.Values(p.others)), o.Name) {
			continue
		}
		w, err := p.desktop.Open(desktop.Options{Title: o.Name, Size: image.Pt(o.Width, o.Height)})
		if err != nil {
			return err
		}
		p.others[w] = o.Name
		if err := p.resize(w); err != nil {
			return err
		}
	}
	return nil
}
