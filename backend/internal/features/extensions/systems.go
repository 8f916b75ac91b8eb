// Package extensions is the feature that runs users' backend systems, and gives each an [extension.Frame].
package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/picking"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Systems are those of a scene's extensions.
type Systems struct {
	tree   *rendertree.Tree
	assets *resources.Assets
	gpu    *frame.Builder
	report *report.Report
	all    []*system

	// These are reset in each frame.
	request Request
	time    float64
	views   []*views.RenderView
	records []*records.Request

	// background counts the running jobs. Close cancels life to stop them.
	background sync.WaitGroup
	life       context.Context
	end        context.CancelFunc
	panicked   atomic.Pointer[jobs.PanicError]
}

// Request is what systems know of how a frame was asked for.
type Request struct {
	// Known must include the extensions that the batch names.
	Known []extension.Extension
	// Still has them wait for what they are loading, until Context ends.
	Still   bool
	Context context.Context
	// Redraw, if not nil, asks for another frame.
	Redraw func()
}

// system is one extension's, and the [extension.Frame] that it sees.
type system struct {
	arbiter.EngineOnly
	shared *Systems

	extension extension.Extension
	job       func(*jobs.Context) error
	columns   []arbiter.RawColumn
	// Systems run in parallel, so each has its own feedback until they have all ended.
	feedback arbiter.Feedback
	// started are this frame's background jobs.
	started []*jobs.Job

	// resources are by handle, of which last is the latest.
	resources map[extension.Handle]*resource
	last      uint64
	programs  map[*asset.Shader]*program
	// computing is the material of its dispatches.
	computing  resources.Material
	dispatches []*views.ExtensionDraw
	// draws stay from frame to frame with their bindings. The first drawn are this frame's.
	draws []*keptDraw
	drawn int
	// views are those that it was given in this frame, and viewed their entities.
	views  []extension.View
	viewed []ecs.Entity
}

// New returns an empty set of systems.
func New(tree *rendertree.Tree, assets *resources.Assets, gpu *frame.Builder, r *report.Report) *Systems {
	s := &Systems{tree: tree, assets: assets, gpu: gpu, report: r}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Feature returns the hooks.
func (s *Systems) Feature() feature.Feature {
	return feature.Feature{Update: s.spawn, Cull: s.collect, Close: s.close, Raycast: func(try func(ecs.Entity, picking.Cast)) {
		for _, sys := range s.all {
			for i := 0; i < len(sys.viewed) && sys.extension.Raycast != nil; i++ {
				try(sys.viewed[i], sys.extension.Raycast)
			}
		}
	}}
}

// Start begins a frame. It copies the batch's columns, since systems run after the batch has been given back.
func (s *Systems) Start(b *arbiter.Batch, r Request) error {
	s.request, s.time = r, b.Clock.Time
	for i, change := range b.Extensions {
		if i == len(s.all) {
			at := slices.IndexFunc(r.Known, func(e extension.Extension) bool { return e.Name == change.Name && e.Version == change.Version })
			if at < 0 {
				return fmt.Errorf("the scene needs version %d of the extension %q, which this backend lacks", change.Version, change.Name)
			}
			s.all = append(s.all, s.newSystem(r.Known[at]))
		}
		sys := s.all[i]
		sys.columns = arrays.Resized(sys.columns, len(change.Columns))
		for j := range change.Columns {
			sys.columns[j].CopyFrom(&change.Columns[j])
		}
	}
	return nil
}

// Records returns those that this frame's draws need.
func (s *Systems) Records() []*records.Request { return s.records }

// Err returns the first panic of a background job, since a system need not look at how its job ended.
func (s *Systems) Err() error {
	if caught := s.panicked.Load(); caught != nil {
		return caught
	}
	return nil
}

// close cancels the background jobs, and waits for them.
func (s *Systems) close() {
	s.end()
	s.background.Wait()
}

func (s *Systems) newSystem(e extension.Extension) *system {
	sys, run := &system{shared: s, extension: e, resources: map[extension.Handle]*resource{}, programs: map[*asset.Shader]*program{}}, e.NewSystem()
	sys.computing.Material = &arbiter.Material{Name: e.Name, Techniques: []arbiter.Technique{{Passes: make([]arbiter.Pass, 1)}}}
	sys.job = func(*jobs.Context) error {
		sys.views, sys.viewed, sys.drawn = sys.views[:0], sys.viewed[:0], 0
		defer sys.watchStarted()
		// A system that stopped waiting, as it was asked to, has done no wrong.
		if err, ctx := run(sys), sys.Context(); ctx.Err() == nil || !errors.Is(err, ctx.Err()) && !errors.Is(err, context.Cause(ctx)) {
			return err
		}
		return nil
	}
	return sys
}

func (s *Systems) spawn(c *jobs.Context, all []*views.RenderView) {
	s.views = all
	for _, sys := range s.all {
		c.Spawn(sys.extension.Name, sys.job)
	}
}

// collect takes in what the systems asked for, in the order of their extensions.
func (s *Systems) collect(*jobs.Context, []*views.RenderView) {
	s.records = s.records[:0]
	for _, sys := range s.all {
		s.report.Replies, s.report.Problems = append(s.report.Replies, sys.feedback.Replies...), append(s.report.Problems, sys.feedback.Problems...)
		sys.feedback = arbiter.Feedback{}
		sys.collectDispatches(s.views[0])
		sys.collectDraws()
	}
}

func (s *system) Time() float64    { return s.shared.time }
func (s *system) Jobs() *jobs.Pool { return s.shared.tree.Pool }
func (s *system) Still() bool      { return s.shared.request.Still }

func (s *system) Context() context.Context { return cmp.Or(s.shared.request.Context, s.shared.life) }

func (s *system) Redraw() {
	if redraw := s.shared.request.Redraw; redraw != nil {
		redraw()
	}
}

func (s *system) Background(name string, priority int, body func(context.Context, extension.Fetch) error) *jobs.Job {
	job := s.Jobs().Background(s.shared.life, name, priority, func(ctx context.Context) error { return body(ctx, s.fetch) })
	s.started = append(s.started, job)
	return job
}

// watchStarted has the end of each new job bring a frame, unless a still has waited for it.
func (s *system) watchStarted() {
	for _, job := range s.started {
		redraw := s.shared.request.Redraw
		select {
		case <-job.Done():
			if s.Still() {
				redraw = nil
			}
		default:
		}
		s.shared.background.Go(func() {
			if caught, ok := errors.AsType[*jobs.PanicError](job.Wait(context.Background())); ok {
				s.shared.panicked.CompareAndSwap(nil, caught)
			}
			if redraw != nil {
				redraw()
			}
		})
	}
	s.started = arrays.Emptied(s.started)
}

func (s *system) Fetch(request []byte) ([]byte, error) { return s.fetch(s.Context(), request) }

func (s *system) fetch(ctx context.Context, request []byte) ([]byte, error) {
	if s.extension.Serve == nil {
		return nil, fmt.Errorf("the extension %q has no Serve", s.extension.Name)
	}
	return s.extension.Serve(ctx, request)
}

func (s *system) WorldMatrix(e ecs.Entity) mgl64.Mat4 {
	m := s.shared.tree.World(e)
	return m.Mat4()
}

func (s *system) Reply(data []byte) {
	s.feedback.Replies = append(s.feedback.Replies, arbiter.Reply{Extension: s.extension.Name, Data: slices.Clone(data)})
}

func (s *system) Problem(e ecs.Entity, message string) {
	s.feedback.Problems = append(s.feedback.Problems, arbiter.Problem{Entity: e, Message: message})
}

func (s *system) Columns() ([]extension.Component, []arbiter.RawColumn) {
	return s.extension.Components, s.columns
}
