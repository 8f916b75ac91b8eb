// Package sensor takes pictures of depth, normals and entities, from the same frame as the colour.
// Each has one sample at the middle of each pixel, with nothing blended, lit or overlaid.
//
//   - One still: [Render].
//   - Many from one engine: [Sensor.Take] after each change, or [Sensor.Frames] for a scene that moves.
//   - From a window's system: [Sensor.Capture]. From a recording: [Sensor.Replay].
//   - Files: [Pictures.Save]. Depth as points in the world: [Pictures.Points].
//   - A calibrated camera: [components.Camera.WithIntrinsics] and [TransformOf].
package sensor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"iter"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/frontend"
)

// Sensor takes pictures, and gives an object the same id in all of them. The zero value takes every
// kind. It belongs to one scene or recording, and to its goroutine.
type Sensor struct {
	// These leave pictures out, which saves reading them back.
	NoDepth, NoNormals, NoEntities bool

	ids numbering
}

// Render is [Sensor.Take], from an engine that lasts for this call. Nil options are the defaults.
func Render(ctx context.Context, scene *frontend.Scene, options *diorama.Options) (_ *Pictures, err error) {
	once := *cmp.Or(options, &diorama.Options{})
	once.SingleStill = true
	engine, err := diorama.NewEngine(scene, &once)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	return new(Sensor).Take(ctx, engine)
}

// Take steps an engine's scene by no time, and returns that frame's pictures. If the frame has
// problems, they come with an error that joins them, each a [diorama.Problem].
func (s *Sensor) Take(ctx context.Context, engine *diorama.Engine) (p *Pictures, err error) {
	s.Frames(ctx, engine, 1, 0)(func(taken *Pictures, failure error) bool {
		p, err = taken, failure
		return false
	})
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, problem := range engine.Problems() {
		problems = append(problems, problem)
	}
	return p, errors.Join(problems...)
}

// Frames steps an engine's scene count times by elapsed, and yields every frame's pictures in order.
// While the loop handles one, later ones are being drawn, so the scene is a few steps ahead of it.
// An error ends the loop; problems do not, and are logged.
func (s *Sensor) Frames(ctx context.Context, engine *diorama.Engine, count int, elapsed time.Duration) iter.Seq2[*Pictures, error] {
	return func(yield func(*Pictures, error) bool) {
		var ready []arbiter.Capture
		for step := 0; step <= count; step++ {
			var err error
			if step < count {
				ask(engine.Scene(), s.request(), func(c arbiter.Capture) { ready = append(ready, c) })
				err = engine.Step(ctx, elapsed)
			} else {
				err = engine.Flush(ctx)
			}
			for ; err == nil && len(ready) > 0; ready[0], ready = (arbiter.Capture{}), ready[1:] {
				var p *Pictures
				if p, err = s.develop(&ready[0]); err == nil && !yield(p, nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// Capture asks for the pictures of a scene's next frame, and may be called from a system. Done is
// called once, on the scene's goroutine, when that frame has been drawn or the engine closes.
func (s *Sensor) Capture(scene *frontend.Scene, done func(*Pictures, error)) {
	ask(scene, s.request(), func(c arbiter.Capture) { done(s.develop(&c)) })
}

// Recording is an open recording of package replay.
type Recording interface{ arbiter.Replayed }

// Replay returns the pictures of a recording's frame, counted from 1, at its own size if width and height are zero.
func (s *Sensor) Replay(ctx context.Context, r Recording, frame, width, height int) (*Pictures, error) {
	c, err := (*arbiter.Inside(r))(ctx, frame, image.Pt(width, height), s.request())
	if err != nil {
		return nil, err
	}
	return s.develop(&c)
}

func ask(scene *frontend.Scene, r arbiter.Request, done func(arbiter.Capture)) {
	arbiter.Inside(scene).Scene.Listener.Ask(r, func(c arbiter.Capture, err error) {
		if err != nil {
			c.Failure = err.Error()
		}
		done(c)
	})
}

func (s *Sensor) request() arbiter.Request {
	senses := arbiter.SenseColor
	for plane, unwanted := range [...]bool{arbiter.DepthPlane: s.NoDepth, arbiter.NormalPlane: s.NoNormals, arbiter.SlotPlane: s.NoEntities} {
		if !unwanted {
			senses |= 1 << plane
		}
	}
	return arbiter.Request{Senses: senses}
}
