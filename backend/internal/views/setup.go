package views

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// beforeGraph is the step of a frame's first view, which holds the extensions' dispatches.
var beforeGraph = plan.Step{Action: plan.Dispatch}

// Setup makes the views of a frame, and gives them their viewports and cameras.
type Setup struct {
	Cameras *Cameras
	Assets  *resources.Assets
	Hooks   []Hooks
	Report  *report.Report

	views []*RenderView
	sets  []*culling.Visible
	// setOf has the latest set for each hash of a query's cameras.
	setOf map[uint64]*culling.Visible
	// requested and said are this frame's captures, and the faults of cameras that it has reported.
	requested map[arbiter.Request]bool
	said      map[string]bool
	// step is the index of the current one.
	step int
	// addView is the method add, bound once so that no frame allocates.
	addView func() *RenderView
}

// Run returns the views in the order of the plan, after one for the extensions' dispatches. A step
// that captures has a view only if a request names it.
func (s *Setup) Run(captures []arbiter.Request) []*RenderView {
	if s.addView == nil {
		s.addView = s.add
		s.setOf, s.requested, s.said = map[uint64]*culling.Visible{}, map[arbiter.Request]bool{}, map[string]bool{}
	}
	clear(s.said)
	clear(s.requested)
	for _, request := range captures {
		s.requested[request] = true
	}
	s.views, s.step = s.views[:0], -1
	s.add()
	steps := s.Cameras.Layout.Plan.Steps
	for s.step = range steps {
		step := &steps[s.step]
		switch {
		case (step.Action == plan.TakeCapture || step.Action == plan.TakeBuffer) && !s.requested[RequestOf(step)]:
		case slices.ContainsFunc(s.Hooks, func(h Hooks) bool { return h.TakeStep != nil && h.TakeStep(step, s.addView) }):
		default:
			s.place(s.add())
		}
	}
	for _, v := range s.views {
		for i := range s.Hooks {
			if setup := s.Hooks[i].Setup; setup != nil {
				setup(v)
			}
		}
	}
	return s.views
}

// RequestOf returns the request that a step which captures answers.
func RequestOf(step *plan.Step) arbiter.Request {
	return arbiter.Request{Name: step.Capture, Buffer: step.Action == plan.TakeBuffer}
}

// add returns a new view of the current step, with no viewport or camera.
func (s *Setup) add() *RenderView {
	v, tree, graph, step := arrays.Next(&s.views), s.Cameras.Tree, &s.Cameras.Layout.Plan, &beforeGraph
	if s.step >= 0 {
		step = &graph.Steps[s.step]
	}
	if v.scratch == nil {
		v.scratch = &scratch{}
	}
	*v = RenderView{
		Index: len(s.views) - 1, StepIndex: s.step, Step: step, Layer: step.Layer, Query: culling.Query{Unculled: step.NoCulling}, Margin: 1,
		HasDepth: s.Cameras.Layout.HasDepth(step.Target), SecondSample: step.SecondSample && step.Smoothed && s.Cameras.Layout.MayHaveTwin(step.Target),
		ExtensionDraws: v.ExtensionDraws[:0], Items: v.Items[:0], Drawables: v.Drawables[:0], Hidden: v.Hidden[:0], Batches: v.Batches[:0], Dispatches: v.Dispatches[:0],
		tree: tree, overrides: v.overrides[:0], nearTo: v.nearTo[:0], scratch: v.scratch,
	}
	v.slots, v.Idle = v.slots[:0], step.Action == plan.DrawBlended && s.Assets.Blending == 0
	if action := step.Action; s.step >= 0 && (action == plan.DrawScreen || action == plan.Dispatch || action == plan.TakeBuffer) {
		v.Material = s.Assets.Material(graph.Materials[step.Material])
	}
	for _, override := range step.Overrides {
		v.overrides = append(v.overrides, s.Assets.Material(graph.Materials[override]))
	}
	for _, near := range step.Near {
		origin := mgl64.Vec3{math.NaN()} // An entity that has died is near nothing.
		if near.Entity != 0 {
			world := tree.World(near.Entity)
			origin = world.Column(3)
		}
		v.nearTo = append(v.nearTo, origin)
	}
	return v
}

// place gives a view its step's viewport and, if it can use one, its camera.
func (s *Setup) place(v *RenderView) {
	step := v.Step
	size, part := s.Cameras.Layout.Extent(step.Target)
	v.FullViewport, v.Origin = step.Viewport.Pixels(size.X, size.Y), part.Min
	v.Viewport = v.FullViewport.Intersect(part).Sub(part.Min)
	switch {
	case step.Action == plan.DrawScreen || step.Action == plan.Dispatch:
		// Its shader may have no use for a camera, so it needs one only if it names one.
		if err := s.Cameras.aim(v); err != nil && step.Camera != 0 {
			s.said[err.Error()] = true
			s.Report.Problem(v.CameraEntity, "%s has no camera: %v", step.Path, err)
		}
	case step.Action.Draws() && !v.Viewport.Empty():
		if err := s.Cameras.aim(v); err != nil && !s.said[err.Error()] {
			s.said[err.Error()] = true
			s.Report.Problem(v.CameraEntity, "%s draws nothing: %v", step.Path, err)
		}
	}
}

// Group gives a set to each view that draws entities, and returns the sets, which are yet to be
// filled. Views with one camera share a set, as the opaque and the blended view of a forward pass do.
func (s *Setup) Group() []*culling.Visible {
	s.sets = s.sets[:0]
	clear(s.setOf)
	var set *culling.Visible
	for _, v := range s.views {
		if !v.DrawsEntities() {
			continue
		}
		if set == nil || !set.Equal(&v.Query) {
			set = s.findSet(v)
		}
		v.Visible = set
	}
	return s.sets
}

func (s *Setup) findSet(v *RenderView) *culling.Visible {
	hash := 3*v.Camera.Hash() + v.Viewer.Hash()
	if v.Unculled {
		hash++
	}
	set := s.setOf[hash]
	if set == nil || !set.Equal(&v.Query) {
		set = arrays.Next(&s.sets)
		set.Aim(&v.Query, v.Viewport, v.Margin)
		s.setOf[hash] = set
	}
	return set
}

// Cameras mirrors a scene's cameras, and places them for views.
type Cameras struct {
	Tree   *rendertree.Tree
	Fitter *fitting.Fitter
	Layout *targets.Layout
	// Room is nil unless the picture is on screens around a viewer.
	Room *camera.Room

	lenses rendertree.Sparse[components.Camera]
	// order is oldest first, and hidden counts those at its start that have been found hidden in this frame.
	order  []ecs.Entity
	hidden int
}

// Apply takes in a batch.
func (c *Cameras) Apply(b *arbiter.Batch) {
	c.lenses.Apply(arbiter.Cameras.In(b))
	c.order, c.hidden = append(c.order[:0], b.CameraOrder...), 0
}

// Viewer returns a camera as it sees all of a viewport of a target, with its planes fitted. For the
// zero entity it takes the oldest camera that is not hidden. It also returns which it took.
func (c *Cameras) Viewer(e ecs.Entity, target string, viewport plan.Rect) (viewer camera.Camera, _ ecs.Entity, err error) {
	if e == 0 {
		for c.hidden < len(c.order) && c.Tree.Hidden(c.order[c.hidden].Index()) {
			c.hidden++
		}
		switch {
		case len(c.order) == 0:
			return viewer, 0, errors.New("the scene has no camera; spawn an entity with components.Camera")
		case c.hidden == len(c.order):
			return viewer, 0, errors.New("every camera is hidden or has a broken transform")
		default:
			e = c.order[c.hidden]
		}
	}
	lens := c.lenses.Of(e)
	if lens == nil {
		return viewer, e, fmt.Errorf("%v is not alive or has no Camera component", e)
	}
	size, _ := c.Layout.Extent(target)
	pixels, world := viewport.Pixels(size.X, size.Y), c.Tree.World(e)
	if viewer, err = camera.New(*lens, &world, float64(max(pixels.Dx(), 1))/float64(max(pixels.Dy(), 1))); err != nil {
		return viewer, e, fmt.Errorf("the camera %s %w", c.Tree.Describe(e), err)
	}
	if c.Room != nil && !viewer.Orthographic && c.Layout.FollowsPicture(target) && viewport == plan.Whole() {
		viewer = c.Room.Viewer(viewer)
	}
	c.Fitter.FitPlanes(&viewer)
	return viewer, e, nil
}

// aim gives a view its camera.
func (c *Cameras) aim(v *RenderView) (err error) {
	var viewer camera.Camera
	if viewer, v.CameraEntity, err = c.Viewer(v.Step.Camera, v.Step.Target, v.Step.Viewport); err != nil {
		return err
	}
	v.HasCamera, v.Viewer, v.ViewerHeight, v.Exposure = true, viewer, v.FullViewport.Dy(), c.lenses.Of(v.CameraEntity).Exposure
	if v.Camera = c.Uncropped(v); !v.Viewport.Empty() {
		v.Camera = v.Camera.Cropped(v.FullViewport, v.Viewport.Add(v.Origin))
	}
	return nil
}

// Uncropped returns the camera that would draw all of a view's FullViewport.
func (c *Cameras) Uncropped(v *RenderView) camera.Camera {
	if v.Viewer.Surround && c.Room.Shown >= 0 {
		return c.Room.Through(&c.Room.Screens[c.Room.Shown], &v.Viewer, c.Layout.Size)
	}
	return v.Viewer
}

// At returns the camera that sees all of a view, as it does at one pixel. In a room that depends on the screen.
func (c *Cameras) At(v *RenderView, x, y float64) camera.Camera {
	if v.Viewer.Surround {
		return c.Room.Through(c.Room.Nearest(x, y), &v.Viewer, c.Layout.Size)
	}
	return v.Viewer
}
