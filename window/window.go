// Package window shows a scene in a window, through SDL 2.
//
//   - Show a scene until its window is closed: [Run], [Options].
//   - Learn beforehand whether a window can open: [Check].
//   - More windows: the frame graph's Window nodes, which [Run] opens too.
//
// It needs cgo, and SDL's headers to build: on Debian, libsdl2-dev. The first build
// takes a few minutes. Without cgo it still builds, and [Run] returns an error.
//
// X11 is tested. Nothing has been drawn in the windows for Wayland, macOS and Windows. On
// Windows, SDL goes in the include and lib folders of MinGW-w64.
package window

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/desktop"
)

// Options configure a window. The zero value is 1280×720, with vsync.
type Options struct {
	// Title is shown above the window. Empty means "Diorama".
	Title string
	// NoVSync shows frames as soon as they are drawn, where the driver can.
	NoVSync bool
	// Engine configures the window's engine. Its size is the window's first, in
	// the screen's units: a dense screen gets more pixels. Its Surface is ignored.
	Engine diorama.Options
	// OpenDevice, if not nil, gives the engine its Device once there is a surface to choose
	// it by. The caller closes that device.
	OpenDevice func(*diorama.Surface) (*diorama.Device, error)
}

// Run shows the scene until the window is closed or ctx ends, and then returns
// nil. Nil options are the defaults. Call it from the main goroutine, and for one
// scene at a time. Meanwhile the scene belongs to a goroutine of the engine's.
//
// It also opens each Window of the frame graph. One that the user closes stays closed
// until a frame has been drawn with it switched off, or gone from the graph.
func Run(ctx context.Context, scene *frontend.Scene, options *Options) error {
	filled := *cmp.Or(options, &Options{})
	filled.Title = cmp.Or(filled.Title, "Diorama")
	if filled.Engine.Width == 0 && filled.Engine.Height == 0 {
		filled.Engine.Width, filled.Engine.Height = 1280, 720
	}
	size := image.Pt(filled.Engine.Width, filled.Engine.Height)
	if err := desktop.CheckSize(size); err != nil {
		return err
	}
	return desktop.Use(func(d *desktop.Desktop) error {
		w, err := d.Open(desktop.Options{Title: filled.Title, Size: size, Centered: true})
		if err != nil {
			return err
		}
		p := &pump{desktop: d, scene: scene, noVSync: filled.NoVSync, main: w, others: map[*desktop.Window]string{}}
		if filled.Engine.Surface = p.surfaceOf(w); filled.OpenDevice != nil {
			if filled.Engine.Device, err = filled.OpenDevice(filled.Engine.Surface); err != nil {
				return err
			}
		}
		return show(ctx, p, filled.Engine)
	})
}

// Check says why no window can be opened, or returns nil. Call it from the main
// goroutine.
func Check() error { return desktop.Use(func(*desktop.Desktop) error { return nil }) }

// show runs the engine on a goroutine of its own, and the windows' events on this one.
func show(ctx context.Context, p *pump, options diorama.Options) error {
	onFrame := options.OnFrame
	options.OnFrame = func(stats diorama.Stats) {
		p.wanted.Store(new(p.scene.Windows()))
		// Presenting reads from the display's connection, and can leave events in a
		// queue that a sleeping SDL is not watching.
		desktop.Wake()
		if onFrame != nil {
			onFrame(stats)
		}
	}
	engine, err := diorama.NewEngine(p.scene, &options)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p.engine, p.density = engine, p.main.Density()
	p.scene.SetDensity(p.density)
	defer p.scene.SetDensity(0)
	p.scene.OnCopy(p.desktop.Copy)
	defer p.scene.OnCopy(nil)
	if err := p.resize(p.main); err != nil {
		return errors.Join(err, engine.Close())
	}

	ended := make(chan error)
	go func() {
		err := errors.Join(engine.Run(ctx), engine.Close())
		stop()
		desktop.Wake()
		ended <- err
	}()
	err = p.run(ctx)
	stop()
	return errors.Join(err, <-ended)
}
