// Package backend mirrors a scene and turns it into frames, without calling the
// GPU. Each frame runs these jobs, in order:
//
//	apply        a batch's changes reach the render tree
//	load meshes  one job a changed mesh: its bounds and its upload
//	transforms   world matrices of the inner nodes under a change
//	bounds       spheres of the entities under a change, and the spatial index
//	eyes         the lights, their shadow maps, and from where each step looks
//	systems      one job an extension
//	cull         one job an eye for its entities, and one for its lamps
//	instances    records of the entities that are seen and not yet on the GPU
//	views        one job a view: filter, sort, merge into instanced commands
//	assemble     the commands become passes, in the frame graph's order
package backend

import (
	"context"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/ibl"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
)

// Backend is one scene's mirror. It belongs to one goroutine.
type Backend struct {
	// Panoramas, if it is set before Build, is shared with other backends.
	Panoramas *ibl.Cache

	pool *jobs.Pool

	tree      *tree
	assets    assets
	sparse    sparseComponents
	systems   []*system
	clock     arbiter.Clock
	sinceLast float64

	plan arbiter.Plan
	// planStencils says that a step uses the stencil. Steps with the same
	// overrides have the same overrideKeys.
	planStencils  bool
	overrideKeys  []string
	targetOptions map[string]targetOptions

	lights   lighting
	panorama panorama
	shadows  []*shadowMaps
	clusters []*clusters
	finder   bodyFinder
	fitter   planeFitter
	surveyor surveyor
	probe    depthProbe

	// screens frame the steps that run one material.
	screens []framing
	sights  []*sight
	views   []*view
	// anchors are the extensions' draws.
	anchors   []*anchoredDraw
	instances *instances
	assembler assembler
	memory    memory
	// saidEmpty is true from a frame that drew nothing until one that draws.
	saidEmpty bool
	// These are true once lamps, and suns, have been found to want more maps than there are.
	saidShadowless, saidShadowlessSuns bool

	graph  jobs.Graph
	stages struct{ apply, meshes, transforms, bounds, eyes, systems, cull, instances, views, assemble *jobs.Task }

	// request is the last one, without its batch.
	request Request
	// background is the systems' jobs, which life's end cancels.
	background sync.WaitGroup
	life       context.Context
	end        context.CancelFunc
	// panicked fails the next frame, since a system need not look at how its job ended.
	panicked atomic.Pointer[jobs.PanicError]
	// These are set during Build.
	out      *Output
	captures []arbiter.Request
}

// Request asks for one frame.
type Request struct {
	// Batch is spent by being applied: the backend may swap its memory for other.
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
	Room *Room
	// Windows holds the sizes of the other windows that are open.
	Windows map[string]image.Point
	// Read asks for the finished picture, or its crop, under [PictureTag].
	Read bool
	// Still has the systems wait for what they are loading, until Context ends.
	Still   bool
	Context context.Context
	// Redraw, if not nil, asks for another frame. Any goroutine may call it, until Close returns.
	Redraw func()
}

// Times are how long each stage of a frame took.
type Times struct{ Apply, Transforms, Bounds, Systems, Cull, Commands time.Duration }

// New returns an empty backend whose frames stay within the limits.
func New(pool *jobs.Pool, limits frame.Limits) *Backend {
	b := &Backend{pool: pool, assets: newAssets(limits), memory: memory{sizes: map[frame.ID]int{}}}
	b.assembler = assembler{backend: b, targets: targets{held: map[string]*images{}}, pipelines: map[shader.Job]*pipeline{}}
	b.life, b.end = context.WithCancel(context.Background())
	b.findTargets()
	b.tree = newTree(pool, &b.assets)
	b.instances = newInstances(b.tree, limits)

	var previous []*jobs.Task
	stage := func(name string, body func(*jobs.Context) error) *jobs.Task {
		previous = []*jobs.Task{b.graph.Add(name, body, previous...).Perpetual()}
		return previous[0]
	}
	s := &b.stages
	s.apply = stage("apply", b.apply)
	s.meshes = stage("load meshes", b.loadMeshes)
	s.transforms = stage("transforms", func(*jobs.Context) error { b.tree.updateWorlds(); return nil })
	s.bounds = stage("bounds", func(*jobs.Context) error { b.tree.updateBounds(); return nil })
	s.eyes = stage("eyes", b.frameSteps)
	s.systems = stage("systems", b.runSystems)
	s.cull = stage("cull", b.cull)
	s.instances = stage("instances", b.placeInstances)
	s.views = stage("views", b.buildViews)
	s.assemble = stage("assemble", b.assemble)
	return b
}

// Share lets this backend draw on one GPU context with others, which each have another place.
// Call it before Build.
func (b *Backend) Share(place int) { b.assets.lastID = frame.ID(place) << 48 }

// Build applies the request's batch and fills out with the frame that shows it.
// The frames must be executed in order, all of them. After an error, the backend
// is of no more use.
func (b *Backend) Build(r *Request, out *Output) error {
	out.reset(&b.assets.lastID)
	b.request, b.out = *r, out
	// A frame half built would leave the GPU's objects out of step, so it cannot be cancelled.
	err := b.pool.Run(context.Background(), &b.graph)
	if caught := b.panicked.Load(); caught != nil && err == nil {
		err = caught
	}
	b.request.Batch, b.request.Applied, b.out = nil, nil, nil
	out.Settled = r.Still && (r.Context == nil || r.Context.Err() == nil)
	out.Counts.GPUBytes = b.memory.count(&out.Frame)

	s := &b.stages
	out.Times = Times{
		Apply:      s.apply.Elapsed() + s.meshes.Elapsed(),
		Transforms: s.transforms.Elapsed(),
		Bounds:     s.bounds.Elapsed(),
		Systems:    s.systems.Elapsed(),
		Cull:       s.eyes.Elapsed() + s.cull.Elapsed(),
		Commands:   s.instances.Elapsed() + s.views.Elapsed() + s.assemble.Elapsed(),
	}
	return err
}

// Close ends the systems' background jobs.
func (b *Backend) Close() {
	b.end()
	b.background.Wait()
}

func (b *Backend) apply(*jobs.Context) error {
	batch := b.request.Batch
	// Frames and updates do not pair up, so shaders get the time between frames.
	if b.assets.clock == 0 {
		b.sinceLast = batch.Clock.Seconds
	} else if !b.request.Again {
		b.sinceLast = batch.Clock.Time - b.clock.Time
	}
	b.clock, b.captures = batch.Clock, append(b.captures[:0], batch.Captures...)
	if batch.Plan != nil {
		b.applyPlan(batch.Plan)
	}
	b.assets.apply(&batch.Assets, b.out)
	b.tree.apply(batch)
	b.sparse.apply(batch)
	err := b.applyExtensions(batch.Extensions)
	batch.DropAssets()
	if b.request.Applied != nil {
		b.request.Applied()
	}
	return err
}
