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
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/gpu"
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
	port    *arbiter.Port
	options Options
	limits  frame.Limits
	// remote is nil unless the engine is a wall's.
	remote *replica.Remote

	source   *arbiter.Source
	pipeline *pipeline
	windows  windows
	// outdate is the port's method, bound once.
	outdate func()
	// closers undo what NewEngine did, last first.
	closers []func() error
	// unguard is nil until a frame has been recorded.
	unguard func()

	// size is replaced by each Resize, and drawn is the one last ordered.
	size  atomic.Pointer[image.Point]
	drawn *image.Point
	// inFlight counts the frames ordered whose results have not been taken.
	inFlight int
	// stepped says that the last frame ordered was a Step's, and unread is the last finished one's.
	stepped bool
	unread  frame.ID
	// animated says that a shader of that frame reads the time.
	animated bool
	// stitched are the captures that are being put together from tiles.
	stitched []arbiter.Capture
	// updateTime is that of the update which the next frame will show.
	updateTime time.Duration

	stats    Stats
	problems []Problem
	// quiet keeps problems out of the log while a caller is about to return them.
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
	e := &Engine{scene: scene, port: ecs.Resource[arbiter.Port](scene.World()), options: filled}
	if !e.port.Attached.CompareAndSwap(false, true) {
		return nil, errors.New("the scene already has an engine; close that first")
	}
	e.onClose(func() { e.port.Attached.Store(false) })
	if err := e.start(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) start() error {
	context, err := e.openGPU()
	if err != nil {
		return err
	}
	if err := e.Resize(e.options.Width, e.options.Height); err != nil {
		return err
	}
	e.windows.sizes.Store(new(map[string]image.Point))
	pool := e.options.Jobs
	if pool == nil {
		pool = jobs.NewPool(0)
		e.onClose(pool.Close)
	}
	e.port.Jobs = pool
	e.outdate = e.port.Outdate
	e.source = arbiter.NewSource(e.scene.World(), e.port)
	to := outlets{gpu: context, remote: e.remote}
	if e.options.Record != "" {
		to.recorder = recording.NewRecorder(e.options.Record, context != nil, e.options.Logger)
		e.onClose(e.unguardRecording)
		e.closers = append(e.closers, to.recorder.Close)
	}
	b := backend.New(pool, e.limits)
	if shared := e.options.Device; shared != nil {
		b.Panoramas = &shared.panoramas
	}
	e.pipeline = startPipeline(b, to, e.options.FramesInFlight)
	e.port.Explain = func(entity ecs.Entity) []arbiter.Verdict { return e.pipeline.settled().Explain(entity) }
	e.onClose(func() { e.port.Explain = nil })
	e.closers = append(e.closers, func() error {
		e.err = nil
		e.callUser("feedback", e.port.Detach)
		return e.err
	})
	e.onClose(func() {
		e.pipeline.stop(e.inFlight)
		e.source.Close()
		e.port.Jobs, e.port.Width, e.port.Height, e.port.Surround = nil, 0, 0, nil
	})
	e.offerPicking()
	ecs.SetResource(e.scene.World(), &e.stats)
	e.onClose(func() { ecs.SetResource[Stats](e.scene.World(), nil) })
	return nil
}

// openGPU sets the limits, and returns nil for an engine without a GPU.
func (e *Engine) openGPU() (*gpu.Context, error) {
	if e.options.NoGPU {
		e.limits, e.remote = replica.NoLimits(), ecs.Resource[replica.Remote](e.scene.World())
		return nil, nil
	}
	device := e.options.Device
	if device == nil {
		var err error
		if device, err = OpenDevice(&DeviceOptions{Surface: e.options.Surface}); err != nil {
			return nil, err
		}
		e.closers = append(e.closers, device.Close)
	}
	context, err := device.gpu.NewContext(e.options.Surface.native())
	if err != nil {
		return nil, err
	}
	e.closers, e.limits = append(e.closers, context.Close), device.gpu.Limits()
	return context, nil
}

// guardRecording has the recording finished if Ctrl-C cannot wait for the frames under way.
func (e *Engine) guardRecording(ctx context.Context) {
	if recorder, log := e.pipeline.recorder, e.options.Logger; recorder != nil && e.unguard == nil {
		e.unguard = interrupt.BeforeExit(ctx, func() {
			if err := recorder.Close(); err != nil {
				log.Warn(err.Error())
			}
		})
	}
}

func (e *Engine) unguardRecording() {
	if e.unguard != nil {
		e.unguard()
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
		limit = e.limits.TextureSize
	}
	if !hidden && (width < 1 || height < 1 || width > limit || height > limit || int64(width)*int64(height) > largestArea) {
		return fmt.Errorf("cannot draw %d×%d pixels: each side must be from 1 to %d, with up to %d in all", width, height, limit, largestArea)
	}
	e.size.Store(&image.Point{X: width, Y: height})
	e.port.Wake()
	return nil
}

// Stats describes the last frame known to have finished. After [Engine.Flush],
// that is the last one stepped.
func (e *Engine) Stats() Stats { return e.stats }

// Problems lists what was wrong with the frame that Stats describes.
func (e *Engine) Problems() []Problem { return slices.Clone(e.problems) }
