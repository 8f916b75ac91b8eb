package backend

import (
	"image"
	"iter"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
)

// Pick does for one point what the frame's steps do for its pixel, depth test and all.
func (p *Picker) Pick(window string, x, y float64) (top arbiter.Hit, topView int, found bool) {
	// Each target has a depth buffer of its own, and later ones lie over earlier ones.
	b, depths := p.backend, map[string]float64{}
	for i, v := range p.stepsAt(window, x, y) {
		action, target := b.plan.Steps[i].Action, b.plan.Steps[i].Target
		if v == nil {
			depths[target], found = 0, found && action != plan.ClearAll
			continue
		}
		if !b.assets.mayDraw(action) {
			continue
		}
		e := b.lensAt(v, x, y)
		ray := e.rayThrough(v.whole, x, y)
		hit, ok := p.cast(ray, v)
		if !ok {
			continue
		}
		state, _ := v.stateOf(b.assets.materialOf(b.tree.rows[hit.Entity.Index()].look))
		if at := e.depthAt(-hit.Distance * ray.Direction.Dot(e.back)); at >= depths[target] || state.DepthTest == asset.Always {
			top, topView, found = hit, i, true
			if state.DepthWrite == asset.On {
				depths[target] = at
			}
		}
	}
	if !found {
		return arbiter.Hit{}, 0, false
	}
	return top, topView, true
}

// ViewAt returns the last view at a point, unless a later step clears its colour.
func (p *Picker) ViewAt(window string, x, y float64) (top int, found bool) {
	for i, v := range p.stepsAt(window, x, y) {
		if v != nil {
			top, found = i, true
		} else if p.backend.plan.Steps[i].Action == plan.ClearAll {
			found = false
		}
	}
	return top, found
}

// CameraOf returns the camera of the view at this place in the plan.
func (p *Picker) CameraOf(step int) ecs.Entity {
	_, camera, _ := p.backend.findEye(p.backend.plan.Steps[step].Camera, 1)
	return camera
}

// RayThrough returns the ray through a point of the view at this place in the plan.
func (p *Picker) RayThrough(step int, x, y float64) (arbiter.Ray, bool) {
	v := p.viewOf(step)
	if v == nil {
		return arbiter.Ray{}, false
	}
	e := p.backend.lensAt(v, x, y)
	return e.rayThrough(v.whole, x, y), true
}

// stepsAt yields, in order, the places in the plan of the pickable views and the
// clears that cover a point. A clear comes with a nil view.
func (p *Picker) stepsAt(window string, x, y float64) iter.Seq2[int, *view] {
	return func(yield func(int, *view) bool) {
		steps, size := p.backend.plan.Steps, p.backend.windowSize(window)
		for i := range steps {
			step := &steps[i]
			if step.Offscreen || step.Window != window || !covers(step.Viewport.Pixels(size.X, size.Y), x, y) {
				continue
			}
			v, clears := p.viewOf(i), step.Action == plan.ClearAll || step.Action == plan.ClearDepthOnly
			if (clears || v != nil && !step.NoPicking) && !yield(i, v) {
				return
			}
		}
	}
}

func covers(r image.Rectangle, x, y float64) bool {
	return x >= float64(r.Min.X) && x < float64(r.Max.X) && y >= float64(r.Min.Y) && y < float64(r.Max.Y)
}

// viewOf returns nil for a step that has no view, or no camera or pixels.
func (p *Picker) viewOf(step int) *view {
	if b := p.backend; step < len(b.plan.Steps) {
		for _, v := range b.views {
			if v.step == &b.plan.Steps[step] && v.sight != nil {
				return v
			}
		}
	}
	return nil
}

// shows reports whether entity i is among those that v draws.
func (v *view) shows(t *tree, i uint32) bool {
	a, look := t.assets, t.rows[i].look
	return a.blends(look) == (v.step.Action == plan.DrawBlended) && v.passes(t, i) && a.materialOf(look).hasPassIn(v.step)
}

// stateOf sums up the passes that give a material colour in v, which may be nil: a side is
// culled only if all cull it. With no such pass, it reports false.
func (v *view) stateOf(m *material) (state asset.State, visible bool) {
	if v == nil {
		return m.features.State(shader.ForMeshes), true
	}
	for _, pass := range m.passesIn(v.step, bindingKey{}) {
		switch {
		case pass.ColorWrite == asset.Off || pass.Stencil.Test == asset.Never || !drawsInFront(pass.DepthTest):
		case !visible:
			state, visible = pass, true
		case pass.Cull != state.Cull:
			state.Cull = asset.CullNone
		}
	}
	return state, visible
}

// drawsInFront is false for a pass that shows only where something else is, as an X-ray's does.
func drawsInFront(test asset.Compare) bool {
	return test != asset.Never && test != asset.Greater && test != asset.GreaterOrEqual
}

// rayThrough returns the ray from the near plane to the far one, at a point of the eye's viewport.
func (e *eye) rayThrough(r image.Rectangle, x, y float64) arbiter.Ray {
	across := 2*(x-float64(r.Min.X))/float64(r.Dx()) - 1
	up := 1 - 2*(y-float64(r.Min.Y))/float64(r.Dy())
	offset := e.right.Mul(across*e.halfWidth + e.shiftX).Add(e.up.Mul(up*e.halfHeight + e.shiftY))
	from, step := e.position, offset.Sub(e.back)
	if e.orthographic {
		from, step = from.Add(offset), e.back.Mul(-1)
	}
	return arbiter.Ray{Origin: from.Add(step.Mul(e.near)), Direction: step.Normalize(), MaxDistance: (e.far - e.near) * step.Len()}
}

// depthAt returns what the depth buffer holds for a point this far beyond the near plane.
func (e *eye) depthAt(beyond float64) float64 {
	depth := math.Max(0, 1-beyond/(e.far-e.near))
	if e.orthographic {
		return depth
	}
	return depth * e.near / (e.near + beyond)
}
