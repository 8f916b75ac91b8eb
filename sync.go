package diorama

import "image"

// sync brings the backend up to date in the middle of an update, for the scene's rays. It orders
// one pixel of the last frame's moment again, so no compute step runs, kept targets stay as they
// are, captures and a new frame graph wait, and a replay passes over it.
func (e *Engine) sync() {
	ctx := e.ports.Engine.Context
	if ctx == nil || e.syncing || !e.source.Pending() {
		return
	}
	scene := &e.ports.Scene
	now := scene.Clock
	if scene.Clock = e.clock; e.clock.Frame == 0 {
		scene.Clock.Time = now.Time - now.Seconds
	}
	e.syncing, scene.Clock.Unseen = true, true
	defer func() { e.syncing, e.stepped, e.drawn, scene.Clock = false, false, nil, now }()
	how := drawing{awaitLoads: !e.ports.Engine.Live, again: true, partial: true}
	if e.options.Surface == nil { // A window shows every frame.
		how.crop = image.Rect(0, 0, 1, 1)
	}
	// An error stays in the engine or in the context, where the frame to come finds it.
	_ = e.order(ctx, how, e.size.Load())
}
