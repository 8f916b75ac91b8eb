package diorama

import (
	"context"
	"time"
)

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
