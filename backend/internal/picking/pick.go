// Package picking answers questions about the last frame: what a ray hits, what a pixel shows, and
// why an entity was not drawn. It follows one ray or one entity, so frames keep no record for it.
package picking

import (
	"image"
	"iter"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/spatial"
)

// Scene is the last frame, as a picker reads it.
type Scene struct {
	Tree    *rendertree.Tree
	Assets  *resources.Assets
	Cameras *views.Cameras
	Views   []*views.RenderView
	// Raycasters are for what features draw by themselves.
	Raycasters []Raycaster
	hooks      []Hooks

	// saidEmpty is true from a frame that drew nothing until one that draws.
	saidEmpty bool
}

// Picker is the [arbiter.Picker] of a backend, for use between its frames.
type Picker struct {
	scene *Scene
	alive func(ecs.Entity) bool
	// entities searches the tree's index, and instances that of one entity.
	entities, instances spatial.Caster
	search
	rules arbiter.PickRules
	marks marks
	lazy  lazyMeshes
	// These are methods, bound once so that a pick allocates nothing.
	visitEntity, visitInstance func(id uint32, reach float64) float64
	visitExtension             func(ecs.Entity, Cast)
	keepTriangle               func(bvh.Hit) bool
}

// NewPicker returns a picker whose rays pass through the entities that are not alive.
func NewPicker(scene *Scene, alive func(ecs.Entity) bool) *Picker {
	p := &Picker{scene: scene, alive: alive}
	p.visitEntity, p.visitInstance, p.visitExtension = p.tryEntity, p.tryObject, p.tryExtension
	p.keepTriangle = p.keepsTriangle
	return p
}

// Pick returns the line or point that shows nearest to a point, or else the surface there.
func (p *Picker) Pick(window string, x, y float64, rules arbiter.PickRules) (arbiter.Hit, int, bool) {
	p.begin(rules)
	p.lazy.barred = rules.Sought != nil
	top, found := p.shownAt(window, x, y)
	// A lazy mesh is only worth loading if it is sought, or may hide what is.
	if p.lazy.barred = false; p.lazy.missed {
		p.rules.Wants = func(e ecs.Entity, surface bool) bool {
			return rules.Sought(e) && (rules.Wants == nil || rules.Wants(e, surface))
		}
		if _, found = p.shownAt(window, x, y); found {
			p.rules = rules
			top, found = p.shownAt(window, x, y)
		}
	}
	if !found {
		return arbiter.Hit{}, 0, false
	}
	return top.Hit, top.view.StepIndex, true
}

// begin starts a pick or a raycast.
func (p *Picker) begin(rules arbiter.PickRules) {
	p.rules = rules
	p.lazy.begin(p.scene.Assets.FrameNumber)
}

func (p *Picker) shownAt(window string, x, y float64) (shown, bool) {
	if top, found := p.markNear(window, x, y); found {
		return top, true
	}
	return p.surfaceAt(window, x, y)
}

// shown is a hit as a view draws it.
type shown struct {
	arbiter.Hit
	view *views.RenderView
	// depth is what it leaves in the depth buffer.
	depth float64
}

// surfaceAt does for one point what the frame's views do for its pixel, depth test and all.
func (p *Picker) surfaceAt(window string, x, y float64) (top shown, found bool) {
	// Each target has a depth buffer of its own, and later ones lie over earlier ones.
	depths := map[string]float64{}
	for v := range p.viewsAt(window, x, y) {
		step := v.Step
		if step.Action.Clears() {
			depths[step.Target], found = 0, found && step.Action != plan.ClearAll
			continue
		}
		if v.Idle {
			continue
		}
		c := p.scene.Cameras.At(v, x, y)
		ray := p.rayThrough(&c, v, x, y)
		hit, ok := p.cast(ray, v)
		if !ok {
			continue
		}
		state, _ := stateIn(v, p.scene.Tree.Drawable(hit.Entity.Index()).Material)
		if at := c.DepthAt(-hit.Distance * ray.Direction.Dot(c.Back)); at >= depths[step.Target] || state.DepthTest == asset.Always {
			top, found = shown{hit, v, at}, true
			if state.DepthWrite == asset.On {
				depths[step.Target] = at
			}
		}
	}
	return top, found
}

// ViewAt returns the last view at a point, unless a later step clears its colour.
func (p *Picker) ViewAt(window string, x, y float64) (top int, found bool) {
	for v := range p.viewsAt(window, x, y) {
		if v.Step.Action.Draws() {
			top, found = v.StepIndex, true
		} else if v.Step.Action == plan.ClearAll {
			found = false
		}
	}
	return top, found
}

// CameraOf returns the camera of the view at an index of the plan.
func (p *Picker) CameraOf(step int) ecs.Entity {
	if v := p.viewOf(step); v != nil {
		return v.CameraEntity
	}
	return 0
}

// RayThrough returns the ray through a point of the view at an index of the plan.
func (p *Picker) RayThrough(step int, x, y float64) (arbiter.Ray, bool) {
	v := p.viewOf(step)
	if v == nil {
		return arbiter.Ray{}, false
	}
	c := p.scene.Cameras.At(v, x, y)
	return p.rayThrough(&c, v, x, y), true
}

func (p *Picker) rayThrough(c *camera.Camera, v *views.RenderView, x, y float64) arbiter.Ray {
	ray := c.RayThrough(p.pixelsOf(v), x, y)
	return arbiter.Ray{Origin: ray.Origin, Direction: ray.Direction, MaxDistance: ray.Reach}
}

// pixelsOf returns a view's pixels in its window, whatever the size of its target.
func (p *Picker) pixelsOf(v *views.RenderView) image.Rectangle {
	size := p.scene.Cameras.Layout.WindowSize(v.Step.Window)
	return v.Step.Viewport.Pixels(size.X, size.Y)
}

// viewsAt yields, in order, the pickable views and the clears that cover a point.
func (p *Picker) viewsAt(window string, x, y float64) iter.Seq[*views.RenderView] {
	return func(yield func(*views.RenderView) bool) {
		for _, v := range p.scene.Views {
			step, r := v.Step, p.pixelsOf(v)
			covers := !step.Offscreen && step.Window == window && x >= float64(r.Min.X) && x < float64(r.Max.X) && y >= float64(r.Min.Y) && y < float64(r.Max.Y)
			if covers && (step.Action.Clears() || v.DrawsEntities() && !step.NoPicking) && !yield(v) {
				return
			}
		}
	}
}

// viewOf returns nil unless the step draws entities, and has a camera and pixels.
func (p *Picker) viewOf(step int) *views.RenderView {
	for _, v := range p.scene.Views {
		if v.StepIndex == step && v.DrawsEntities() {
			return v
		}
	}
	return nil
}

// stateIn sums up the passes that give a material colour in a view, which may be nil. A side is
// culled only if they all cull it. It reports false if there is no such pass.
func stateIn(v *views.RenderView, m *resources.Material) (state asset.State, visible bool) {
	if v == nil {
		return m.Traits.DefaultState(shader.ForMeshes), true
	}
	for _, pass := range m.Passes(v.Step, shader.ForMeshes) {
		// A pass that shows only behind something else, as an X-ray does, cannot be picked.
		inFront := pass.DepthTest != asset.Never && pass.DepthTest != asset.Greater && pass.DepthTest != asset.GreaterOrEqual
		switch {
		case pass.ColorWrite == asset.Off || pass.Stencil.Test == asset.Never || !inFront:
		case !visible:
			state, visible = pass, true
		case pass.Cull != state.Cull:
			state.Cull = asset.CullNone
		}
	}
	return state, visible
}
