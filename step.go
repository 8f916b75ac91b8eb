package diorama

import (
	"context"
	"fmt"
	"image"
	"runtime/debug"
	"slices"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/jobs"
)

// Step updates the scene by elapsed and sends the frame on its way, with every
// mesh loaded. It returns as soon as there is room for the next frame. A panic in
// a system or a callback comes back as a [*jobs.PanicError].
func (e *Engine) Step(ctx context.Context, elapsed time.Duration) error {
	if err := e.update(ctx, elapsed); err != nil {
		return err
	}
	return e.draw(ctx, drawing{awaitLoads: true})
}

// Flush waits until every frame under way has finished.
func (e *Engine) Flush(ctx context.Context) error { return e.await(ctx, 0) }

// drawing is how a frame is wanted.
type drawing struct {
	// awaitLoads waits for meshes that are loading, and read returns the picture.
	awaitLoads, read bool
	// crop is empty for the whole picture.
	crop image.Rectangle
	// again says that the last frame showed the same moment, and ran its compute steps.
	again bool
	// partial says that only the crop is drawn, so the scene's captures must wait for a later frame.
	partial bool
	// pieces are captures to take of the crop alone, for stitching.
	pieces []arbiter.Request
}

func (e *Engine) update(ctx context.Context, elapsed time.Duration) error {
	if err := e.usable(ctx); err != nil {
		return err
	}
	start := time.Now()
	e.callScene(ctx, e.size.Load(), func() { e.scene.Update(elapsed) })
	e.updateTime = e.timed("update", start)
	return e.err
}

// callScene runs an update, or a part of one.
func (e *Engine) callScene(ctx context.Context, size *image.Point, call func()) {
	port := &e.ports.Engine
	port.Width, port.Height, port.Windows, port.Context = size.X, size.Y, *e.windows.sizes.Load(), ctx
	e.callUser("update", call)
	port.Context = nil
}

// callUser runs the user's code, whose panic becomes the engine's error.
func (e *Engine) callUser(name string, call func()) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *jobs.PanicError: // A parallel loop passed it on, with the stack where it began.
			e.err = &jobs.PanicError{Task: name, Value: value.Value, Stack: value.Stack}
		default:
			e.err = &jobs.PanicError{Task: name, Value: value, Stack: debug.Stack()}
		}
	}()
	call()
}

// draw commits the scene as it is and orders its frame.
func (e *Engine) draw(ctx context.Context, how drawing) error {
	size := e.size.Load()
	poster, err := e.isPoster(*size)
	if err != nil {
		e.err = err
		return err
	}
	if poster && how.crop.Empty() {
		how.crop = image.Rect(0, 0, 1, 1) // Nobody sees a poster that is only stepped.
	}
	how.partial = e.pipeline.remote == nil && !how.crop.Empty() && how.crop.Size() != *size
	if how.partial && len(e.ports.Scene.Captures) > 0 {
		if err := e.captureTiles(ctx, how.again); err != nil {
			return err
		}
		how.again = true
	}
	return e.order(ctx, how, size)
}

// order sends a frame on its way, and waits for room for the next.
func (e *Engine) order(ctx context.Context, how drawing, size *image.Point) error {
	room := e.options.FramesInFlight - 1
	if err := e.await(ctx, room); err != nil {
		return err
	}
	var o *order
	select {
	case o = <-e.pipeline.free:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	start := time.Now()
	e.source.Commit(ctx, &o.batch, arbiter.CommitOptions{AwaitLoads: how.awaitLoads, KeepPlan: how.again, KeepCaptures: how.partial, SingleStill: e.options.SingleStill})
	if e.clock, e.ports.Engine.Drawn = o.batch.Clock, o.batch.Clock.Frame; how.partial {
		o.batch.Captures = how.pieces
	}
	e.stepped, e.drawn, e.windows.drawn = how.awaitLoads && !how.read, size, e.windows.sizes.Load()
	o.request = backend.Request{
		Extensions: e.scene.Extensions(), Width: size.X, Height: size.Y, Windows: *e.windows.drawn,
		Crop: how.crop.Intersect(image.Rectangle{Max: *size}), Again: how.again, Read: how.read, Piece: how.pieces != nil,
		Still: how.awaitLoads, Context: ctx, Redraw: e.redraw,
		Hurry: !how.awaitLoads && e.pipeline.recorder == nil && e.pipeline.remote == nil,
	}
	o.stats = Stats{Frame: o.batch.Clock.Frame, Entities: e.scene.World().Len(), Changes: o.batch.Rows()}
	o.stats.Times, e.updateTime = StageTimes{Update: e.updateTime, Commit: e.timed("commit", start)}, 0
	o.sync = e.syncing
	e.guardRecording(ctx)
	e.pipeline.send(o)
	e.inFlight++
	return e.await(ctx, room)
}

// timed returns the time since start, and puts it in the trace if there is one.
func (e *Engine) timed(stage string, start time.Time) time.Duration {
	end := time.Now()
	e.ports.Engine.Jobs.Trace().Span("scene", stage, start, end)
	return end.Sub(start)
}

// await takes results until at most this many frames are in flight. It takes no
// more than it must, so that feedback reaches a stepped scene on the same frame
// in every run.
func (e *Engine) await(ctx context.Context, inFlight int) error {
	finishWhile[struct{}](ctx, e, func() bool { return e.inFlight > inFlight }, nil)
	return e.usable(ctx)
}

// finishWhile handles finished frames for as long as more holds, or until stop, which may be nil, receives.
func finishWhile[T any](ctx context.Context, e *Engine, more func() bool, stop <-chan T) {
	for e.err == nil && more() {
		select {
		case r := <-e.pipeline.results:
			e.finish(&r)
		case <-stop:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (e *Engine) usable(ctx context.Context) error {
	if e.err != nil {
		return e.err
	}
	return context.Cause(ctx)
}

func (e *Engine) finish(r *result) {
	e.inFlight--
	if r.Err != nil {
		e.err = fmt.Errorf("drawing a frame of %d×%d pixels: %w", r.size.X, r.size.Y, r.Err)
		return
	}
	if r.Stale {
		e.drawn = nil
	}
	if r.makeImages(); r.Picture != nil {
		e.pictures = append(e.pictures, r.Picture)
	}
	if r.piece {
		e.stitch(r.Captures)
		r.Captures = nil
	}
	if e.report(r); !r.sync {
		e.stats, e.unread, e.animated = r.stats, r.unread, r.animated
	}
	e.callUser("feedback", func() {
		e.ports.Scene.Listener.Receive(r.Feedback)
		if e.options.OnFrame != nil && !r.sync {
			e.options.OnFrame(r.stats)
		}
	})
}

// report keeps the frame's problems, and logs those that the last frame lacked.
func (e *Engine) report(r *result) {
	for _, warning := range r.Warnings {
		e.options.Logger.Warn(warning)
	}
	var problems []Problem
	for _, p := range r.Problems {
		problems = append(problems, Problem(p))
		// An entity's message may quote a value that changes from frame to frame.
		same := func(old Problem) bool { return old.Entity == p.Entity && (p.Entity != 0 || old.Message == p.Message) }
		if !e.quiet && !slices.ContainsFunc(e.problems, same) {
			e.options.Logger.Warn(p.Message, "frame", r.stats.Frame)
		}
	}
	e.problems = problems
}

const (
	// tickInterval paces a running engine that no display is pacing.
	tickInterval = time.Second / 60
	// longestTick keeps a stall, such as a breakpoint, from making the scene jump.
	longestTick = time.Second / 4
)

// Run updates and draws the scene in real time until ctx ends, and then returns
// nil. Meshes appear as they load. A frame is drawn only if something changed,
// or a shader in view reads the time. Otherwise a scene with only passive systems
// sleeps, its clock stopped, until something is posted, an asset changes or the
// engine is resized.
func (e *Engine) Run(ctx context.Context) error {
	e.ports.Engine.Live = true
	defer func() { e.ports.Engine.Live = false }()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for last := time.Now(); ctx.Err() == nil && e.err == nil; {
		now := time.Now()
		drew := e.tick(ctx, min(now.Sub(last), longestTick))
		last = now
		switch {
		case drew && e.options.Surface != nil && e.size.Load().X > 0:
			// The window sets the pace.
		case drew || e.ports.Scene.Active:
			timer.Reset(time.Until(now.Add(tickInterval)))
			finishWhile(ctx, e, func() bool { return true }, timer.C)
		default:
			// The callbacks of finished frames can end the sleep too.
			finishWhile(ctx, e, func() bool { return !e.outdated() && !e.animated && !e.ports.Scene.Active }, e.ports.Woken())
			last = time.Now()
		}
	}
	return e.err
}

// tick updates the scene and reports whether that called for a frame. An error
// is left in e.err or in ctx.
func (e *Engine) tick(ctx context.Context, elapsed time.Duration) (drew bool) {
	return e.update(ctx, elapsed) == nil && (e.outdated() || e.animated) && e.draw(ctx, drawing{}) == nil
}

func (e *Engine) outdated() bool {
	return e.drawn != e.size.Load() || e.windows.drawn != e.windows.sizes.Load() || e.source.Pending()
}
