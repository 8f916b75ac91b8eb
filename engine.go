package diorama

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/jobs"
)

var (
	errClosed = errors.New("the engine is closed")
	errNoGPU  = errors.New("an engine with NoGPU makes no pictures")
)

// Engine draws one scene. Its methods belong to the scene's goroutine, except
// [Engine.Resize] and [Engine.SetWindow], and must not be called from the scene's systems or callbacks.
// Once a frame has failed, they return its error.
type Engine struct {
	scene   *frontend.Scene
	ports   *arbiter.Ports
	options Options

	source   *arbiter.Source
	pipeline pipeline
	windows  windows
	// redraw asks for a frame, from any goroutine.
	redraw func()
	// closers undo what NewEngine did, last first.
	closers []func() error
	// unguard is nil until a frame has been recorded.
	unguard func()

	// size is replaced by each Resize, and drawn is the one last ordered.
	size  atomic.Pointer[image.Point]
	drawn *image.Point
	// inFlight counts the frames ordered whose results have not been taken.
	inFlight int
	// stepped says that the last frame ordered was a Step's.
	stepped bool
	// clock is that of the last frame ordered, and syncing says that one is being ordered for sync.
	clock   arbiter.Clock
	syncing bool
	// unread and animated are those of the last result.
	unread   frame.ID
	animated bool
	// stitched are the captures that are being put together from tiles.
	stitched []arbiter.Capture
	// updateTime is that of the update which the next frame will show.
	updateTime time.Duration

	stats    Stats
	problems []Problem
	// quiet keeps problems out of the log, when they will be returned as an error instead.
	quiet bool
	// pictures have been read back, and not yet handed out.
	pictures []*image.NRGBA
	err      error
}

// NewEngine attaches an engine to a scene that has none. Nil options are the
// defaults. Close it when done; the scene can then be given to another.
func NewEngine(scene *frontend.Scene, options *Options) (*Engine, error) {
	filled, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	e := &Engine{scene: scene, ports: arbiter.Inside(scene), options: filled}
	if !e.ports.Attached.CompareAndSwap(false, true) {
		return nil, errors.New("the scene already has an engine; close that first")
	}
	e.onClose(func() { e.ports.Attached.Store(false) })
	if err := e.start(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) start() (err error) {
	o, p, world := &e.options, &e.pipeline, e.scene.World()
	rendering := replica.Options{Window: o.Surface.native(), Jobs: o.Jobs}
	if err := e.openDevice(&rendering); err != nil {
		return err
	}
	if rendering.Jobs == nil {
		rendering.Jobs = jobs.NewPool(0)
		e.onClose(rendering.Jobs.Close)
	}
	if o.Record != "" {
		p.recorder = recording.NewRecorder(o.Record, !o.NoGPU, o.Logger)
		e.onClose(func() {
			if e.unguard != nil {
				e.unguard()
			}
		})
		e.closers = append(e.closers, p.recorder.Close)
	}
	if p.renderer, err = replica.NewRenderer(rendering); err != nil {
		return err
	}
	if err := e.Resize(o.Width, o.Height); err != nil {
		return errors.Join(err, p.renderer.Close())
	}
	remote := arbiter.Inside(&o.remote)
	p.remote = remote.Send
	e.windows.surfaces = map[string]Surface{}
	e.windows.sizes.Store(&map[string]image.Point{})
	e.redraw = func() {
		e.ports.Outdate()
		e.ports.Wake()
	}
	e.source = arbiter.NewSource(e.ports, rendering.Jobs)
	p.start(o.FramesInFlight, world.Alive)
	e.ports.Engine = arbiter.EnginePort{Jobs: rendering.Jobs, Backend: p, Sync: e.sync, Surround: remote.Surround}
	ecs.SetResource(world, &e.stats)
	e.closers = append(e.closers, e.stop)
	return nil
}

// stop undoes the last part of start, from the renderer on.
func (e *Engine) stop() error {
	ecs.SetResource[Stats](e.scene.World(), nil)
	e.pipeline.stop()
	err := e.pipeline.renderer.Close()
	e.source.Close()
	e.ports.Engine, e.err = arbiter.EnginePort{}, nil
	e.callUser("feedback", e.ports.Scene.Listener.Detach)
	return errors.Join(err, e.err)
}

// openDevice leaves the options with none for an engine without a GPU.
func (e *Engine) openDevice(o *replica.Options) error {
	switch shared := e.options.Device; {
	case shared != nil:
		o.Device, o.Cache = shared.gpu, shared.cache
	case !e.options.NoGPU:
		own, err := OpenDevice(&DeviceOptions{Surface: e.options.Surface})
		if err != nil {
			return err
		}
		o.Device, e.closers = own.gpu, append(e.closers, own.Close)
	}
	return nil
}

// textureLimit returns the most pixels along a side that the GPU can draw at once.
func (e *Engine) textureLimit() int { return e.pipeline.renderer.Limits().TextureSize }

// guardRecording closes the recording properly if Ctrl-C ends the process with frames under way.
func (e *Engine) guardRecording(ctx context.Context) {
	if recorder, log := e.pipeline.recorder, e.options.Logger; recorder != nil && e.unguard == nil {
		e.unguard = interrupt.BeforeExit(ctx, func() {
			if err := recorder.Close(); err != nil {
				log.Warn(err.Error())
			}
		})
	}
}

func (e *Engine) onClose(undo func()) {
	e.closers = append(e.closers, func() error { undo(); return nil })
}

// Close finishes the frames under way and frees all that the engine holds. It
// returns the errors that have not been returned before. Closing again does nothing.
func (e *Engine) Close() error {
	var errs []error
	if e.err == nil {
		errs = append(errs, e.Flush(context.Background()))
	}
	for _, undo := range slices.Backward(e.closers) {
		errs = append(errs, undo())
	}
	e.closers, e.err = nil, errClosed
	return errors.Join(errs...)
}

// Resize sets the picture's size in pixels and has it drawn again. An engine with
// a surface also takes 0×0, for a window that cannot be seen. Any goroutine may
// call it.
func (e *Engine) Resize(width, height int) error {
	hidden := width == 0 && height == 0 && e.options.Surface != nil
	limit := largestSide
	if e.options.Surface != nil {
		limit = e.textureLimit()
	}
	if !hidden && (width < 1 || height < 1 || width > limit || height > limit || int64(width)*int64(height) > largestArea) {
		return fmt.Errorf("cannot draw %d×%d pixels: each side must be from 1 to %d, with up to %d in all", width, height, limit, largestArea)
	}
	e.size.Store(&image.Point{X: width, Y: height})
	e.ports.Wake()
	return nil
}

// Scene returns the one that the engine draws.
func (e *Engine) Scene() *frontend.Scene { return e.scene }

// Stats describes the last frame known to have finished. After [Engine.Flush],
// that is the last one stepped.
func (e *Engine) Stats() Stats { return e.stats }

// Problems lists what was wrong with the frame that Stats describes.
func (e *Engine) Problems() []Problem { return slices.Clone(e.problems) }
