// Package backend is the inside of the engine. Programs should not import it: it changes freely
// between releases.
//
// It mirrors a scene and turns it into frames, without calling the GPU. A frame is a chain of jobs,
// which call these packages under internal:
//
//	apply        resources, rendertree   take in a batch's changes
//	load meshes  resources               a job for each new mesh: its bounds and its upload
//	transforms   rendertree              world matrices under a change
//	bounds       rendertree              bounding spheres under a change, and their index
//	views        views                   a RenderView for each leaf of the frame graph
//	update       features                a job for each extension
//	cull         culling                 a job for each camera
//	records      records                 matrices of the visible objects that the GPU lacks
//	select       views, features         each view's items: filtered, simplified, and dropped if hidden
//	sort         views                   a job for each view: sort, batch
//	commands     views                   a job for each view: its RenderCommands
//	passes       passes                  the commands become a frame's passes
//
// Lights, shadows and the rest are features, which join those stages through hooks.
package backend

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/detail"
	"github.com/diorama3d/diorama/backend/internal/features/environment/ibl"
	"github.com/diorama3d/diorama/backend/internal/features/extensions"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/passes"
	"github.com/diorama3d/diorama/backend/internal/picking"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// Backend is one scene's mirror. It belongs to one goroutine. It only wires the stages together:
// none of them can reach it.
type Backend struct {
	gpu     *frame.Builder
	shaders *shader.Library
	report  report.Report

	// These last from frame to frame.
	assets     *resources.Assets
	tree       *rendertree.Tree
	layout     targets.Layout
	cameras    views.Cameras
	log        *records.Log
	extensions *extensions.Systems

	setup   views.Setup
	emitter views.Emitter
	encoder passes.Encoder
	last    picking.Scene

	features  []feature.Feature
	meshHooks []resources.MeshHooks
	modifiers []rendertree.Modifier

	graph jobs.Graph
	// stages lists the graph's tasks, each with the time that it adds to.
	stages []stage
	times  Times
	frame  frameState
}

type stage struct {
	task *jobs.Task
	time *time.Duration
}

// Cache holds what backends that come and go on one device can share. The zero value is empty.
type Cache struct {
	panoramas ibl.Cache
	levels    detail.Cache
}

// New returns an empty backend whose frames stay within the limits. The cache may be nil. Backends
// that draw on one GPU context must each have another number, which keeps their IDs apart.
func New(pool *jobs.Pool, limits frame.Limits, cache *Cache, number int) *Backend {
	b := &Backend{gpu: frame.NewBuilder(limits, frame.ID(number)<<48), shaders: shader.NewLibrary(), layout: targets.Layout{MaxSide: limits.TextureSize}}
	b.layout.SetPlan(&arbiter.Plan{})
	b.assets = resources.New(b.gpu, b.shaders)
	b.tree = rendertree.New(pool, b.assets)
	b.cameras = views.Cameras{Tree: b.tree, Fitter: fitting.New(b.tree), Layout: &b.layout}
	b.log = records.New(b.tree, b.gpu)
	b.extensions = extensions.New(b.tree, b.assets, b.gpu, &b.report)

	images := targets.NewPool(&b.layout, b.assets, b.gpu, &b.report)
	b.setup = views.Setup{Cameras: &b.cameras, Assets: b.assets, Report: &b.report}
	b.emitter = views.Emitter{Tree: b.tree, Assets: b.assets, Layout: &b.layout, Targets: images, Shaders: b.shaders, GPU: b.gpu}
	b.encoder = passes.Encoder{Layout: &b.layout, Targets: images, Assets: b.assets, Report: &b.report}
	b.last = picking.Scene{Tree: b.tree, Assets: b.assets, Cameras: &b.cameras}
	for _, f := range b.newFeatures(cache) {
		b.addFeature(f)
	}
	b.addStages()
	return b
}

// Build applies the request's batch and fills out with the frame that shows it.
// The frames must be executed in order, all of them. After an error, the backend
// is of no more use.
func (b *Backend) Build(r *Request, out *Output) error {
	b.gpu.Begin(&out.Frame)
	b.report, b.times, out.Counts, out.Animated = report.Report{}, Times{}, Counts{}, false
	b.frame.Request, b.frame.out, b.frame.waiting = *r, out, feature.Request{Hurry: r.Hurry, Context: r.Context}
	// A frame half built would leave the GPU's objects out of step, so it cannot be cancelled.
	err := cmp.Or(b.tree.Pool.Run(context.Background(), &b.graph), b.extensions.Err())
	b.frame.Request, b.frame.out, b.frame.waiting = Request{}, nil, feature.Request{}

	for _, s := range b.stages {
		*s.time += s.task.Elapsed()
	}
	out.Feedback, out.Warnings, out.Times = b.report.Feedback, b.report.Warnings, b.times
	out.Settled = r.Still && (r.Context == nil || r.Context.Err() == nil)
	out.Counts.UploadedBytes, out.Counts.GPUBytes = b.gpu.End()
	return err
}

// Close ends the features' background jobs.
func (b *Backend) Close() {
	for i := range b.features {
		if end := b.features[i].Close; end != nil {
			end()
		}
	}
}

// NewPicker returns a picker for use between frames, whose rays pass through entities that are not alive.
func (b *Backend) NewPicker(alive func(ecs.Entity) bool) arbiter.Picker {
	return picking.NewPicker(&b.last, alive)
}

// Explain says what each view of the last frame did with an entity.
func (b *Backend) Explain(e ecs.Entity) []arbiter.Verdict { return b.last.Explain(e) }

// ExplainFault turns the GPU compiler's complaint about a pipeline into one line for the user.
func ExplainFault(name, source, complaint string) string {
	return shader.Explain(name, source, complaint)
}

// ReadBuffers has a frame end by reading back some of the scene's buffers.
func (b *Backend) ReadBuffers(f *frame.Frame, ids []arbiter.ID) {
	var pass frame.Pass
	for _, id := range ids {
		if buffer := b.assets.Buffer(id); buffer != 0 {
			pass.BufferReads = append(pass.BufferReads, frame.BufferRead{Buffer: buffer, Tag: BufferTag + uint64(id)})
		}
	}
	if pass.BufferReads != nil {
		f.Passes = append(f.Passes, pass)
	}
}

const (
	// PictureTag marks the read of the whole picture. Capture i has the tag i+1.
	PictureTag = passes.PictureTag
	// PlaneTag is added to that for each plane that the capture senses, times one more than the plane's number.
	PlaneTag = passes.PlaneTag
	// BufferTag is added to a buffer's id to mark a read by [Backend.ReadBuffers].
	BufferTag = 1 << 32
)

// Request asks for one frame.
type Request struct {
	// Batch is used up by being applied: the backend may keep its memory, and leave other memory in its place.
	Batch *arbiter.Batch
	// Applied, if not nil, is called once the batch is no longer needed.
	Applied func()
	// Extensions must include those that the batch names.
	Extensions []extension.Extension
	// Width and Height are the picture's, in pixels, and zero while it cannot be seen.
	Width, Height int
	// Crop, if not empty, is the only part of it that is wanted.
	Crop image.Rectangle
	// Again says that the last frame showed the same moment, and ran its compute steps.
	Again bool
	// Piece says that other machines draw the rest, so captures too are of the crop alone.
	Piece bool
	// Room is nil unless the picture is on screens around a viewer.
	Room *camera.Room
	// Windows holds the sizes of the other windows that are open.
	Windows map[string]image.Point
	// Read asks for the finished picture, or its crop, under [PictureTag].
	Read bool
	// Still has the systems wait for what they are loading, until Context ends.
	Still   bool
	Context context.Context
	// Hurry lets the frame draw meshes whole while their levels of detail are made. No other machine
	// or recording may then need to match it.
	Hurry bool
	// Redraw, if not nil, asks for another frame. Any goroutine may call it, until Close returns.
	Redraw func()
}

// Output is a built frame, with the memory that it points into. It can be used
// again once the GPU has finished it.
type Output struct {
	Frame frame.Frame
	// Feedback lacks only the captures' images.
	Feedback arbiter.Feedback
	// Warnings say what was changed to fit the device, or is probably a mistake.
	Warnings []string
	Counts   Counts
	Times    Times
	// Picture is where the GPU has the picture, or its crop, until the next frame. It has
	// no texture if that was not drawn, and never a To.
	Picture frame.Pane
	// Settled says that the frame is a still, and was not cut short by its context.
	Settled bool
	// Animated says that one of its shaders reads the time.
	Animated bool

	records []shader.Record
	views   views.Memory
}

// Counts are how much a frame holds.
type Counts struct {
	// These are summed over the views.
	views.Counts
	DrawCalls                            int
	UploadedBytes, GPUBytes, TargetBytes int
}

// Times are how long each stage of a frame took.
type Times struct{ Apply, Transforms, Bounds, Systems, Cull, Commands time.Duration }
