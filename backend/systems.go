package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// system is an extension's backend system, and the [extension.Frame] that it sees.
type system struct {
	arbiter.EngineOnly

	backend   *Backend
	extension extension.Extension
	columns   []arbiter.RawColumn
	replies   []arbiter.Reply
	job       func(*jobs.Context) error
	problems  []arbiter.Problem
	// started are this frame's background jobs.
	started []*jobs.Job

	// resources are by handle, of which last is the latest.
	resources map[extension.Handle]*resource
	last      uint64
	// Systems run at once, so what they ask of the frame's output waits in edits.
	edits      []func(*Output)
	writes     []bufferWrite
	written    []byte
	dispatches []*dispatch
	// draws stay from frame to frame with their bindings. The first drawn are this frame's.
	draws []*anchoredDraw
	drawn int
	// views are those that it was given in this frame, and viewed their entities.
	views    []extension.View
	viewed   []ecs.Entity
	programs map[*asset.Shader]*systemProgram
}

// applyExtensions copies the extensions' columns, since their systems run after
// the batch has been given back.
func (b *Backend) applyExtensions(changes []arbiter.ExtensionChanges) error {
	for i, change := range changes {
		if i == len(b.systems) {
			if err := b.addSystem(change.Name, change.Version); err != nil {
				return err
			}
		}
		s := b.systems[i]
		s.columns = resized(s.columns, len(change.Columns))
		for j := range change.Columns {
			s.columns[j].CopyFrom(&change.Columns[j])
		}
	}
	return nil
}

func (b *Backend) addSystem(name string, version int) error {
	known := b.request.Extensions
	at := slices.IndexFunc(known, func(e extension.Extension) bool { return e.Name == name && e.Version == version })
	if at < 0 {
		return fmt.Errorf("the scene needs version %d of the extension %q, which this backend lacks", version, name)
	}
	s := &system{backend: b, extension: known[at], resources: map[extension.Handle]*resource{}, programs: map[*asset.Shader]*systemProgram{}}
	run := s.extension.NewSystem()
	s.job = func(*jobs.Context) error {
		s.views, s.viewed, s.drawn = s.views[:0], s.viewed[:0], 0
		defer s.watchStarted()
		// A system that stopped waiting, as it was asked to, has done no wrong.
		if err := run(s); s.Context().Err() == nil || !errors.Is(err, s.Context().Err()) && !errors.Is(err, context.Cause(s.Context())) {
			return err
		}
		return nil
	}
	b.systems = append(b.systems, s)
	return nil
}

func (b *Backend) runSystems(c *jobs.Context) error {
	for _, s := range b.systems {
		c.Spawn(s.extension.Name, s.job)
	}
	return nil
}

// collectSystems takes in what the systems asked for, in the order of their extensions.
func (b *Backend) collectSystems() {
	b.anchors = b.anchors[:0]
	feedback := &b.out.Feedback
	for _, s := range b.systems {
		for _, edit := range s.edits {
			edit(b.out)
		}
		for _, w := range s.writes {
			b.out.writeCopy(w.to.id, w.offset, s.written[w.from:w.until])
		}
		for _, d := range s.draws[s.drawn:] {
			d.own.release(b.out)
		}
		s.draws = slices.Delete(s.draws, s.drawn, len(s.draws))
		for _, d := range s.draws {
			b.anchors, d.view.anchored = append(b.anchors, d), append(d.view.anchored, d)
		}
		feedback.Replies, feedback.Problems = append(feedback.Replies, s.replies...), append(feedback.Problems, s.problems...)
		s.edits, s.writes, s.written, s.replies, s.problems = nil, s.writes[:0], s.written[:0], nil, nil
	}
}

func (s *system) Time() float64 { return s.backend.clock.Time }

func (s *system) Jobs() *jobs.Pool { return s.backend.pool }

func (s *system) Still() bool { return s.backend.request.Still }

func (s *system) Context() context.Context { return cmp.Or(s.backend.request.Context, s.backend.life) }

func (s *system) Redraw() {
	if redraw := s.backend.request.Redraw; redraw != nil {
		redraw()
	}
}

func (s *system) Background(name string, priority int, body func(context.Context, extension.Fetch) error) *jobs.Job {
	b := s.backend
	job := b.pool.Background(b.life, name, priority, func(ctx context.Context) error { return body(ctx, s.fetch) })
	s.started = append(s.started, job)
	return job
}

// watchStarted has the end of each new job bring a frame, unless a still has waited for it.
func (s *system) watchStarted() {
	b := s.backend
	for _, job := range s.started {
		redraw := b.request.Redraw
		select {
		case <-job.Done():
			if s.Still() {
				redraw = nil
			}
		default:
		}
		b.background.Go(func() {
			if caught, ok := errors.AsType[*jobs.PanicError](job.Wait(context.Background())); ok {
				b.panicked.CompareAndSwap(nil, caught)
			}
			if redraw != nil {
				redraw()
			}
		})
	}
	clear(s.started)
	s.started = s.started[:0]
}

func (s *system) Fetch(request []byte) ([]byte, error) { return s.fetch(s.Context(), request) }

func (s *system) fetch(ctx context.Context, request []byte) ([]byte, error) {
	if s.extension.Serve == nil {
		return nil, fmt.Errorf("the extension %q has no Serve", s.extension.Name)
	}
	return s.extension.Serve(ctx, request)
}

func (s *system) WorldMatrix(e ecs.Entity) mgl64.Mat4 {
	var m affine.Matrix
	s.backend.tree.worldMatrix(e.Index(), &m)
	return m.Mat4()
}

func (s *system) Reply(data []byte) {
	s.replies = append(s.replies, arbiter.Reply{Extension: s.extension.Name, Data: slices.Clone(data)})
}

func (s *system) Problem(e ecs.Entity, message string) {
	s.problems = append(s.problems, arbiter.Problem{Entity: e, Message: message})
}

func (s *system) Columns() ([]extension.Component, []arbiter.RawColumn) {
	return s.extension.Components, s.columns
}
