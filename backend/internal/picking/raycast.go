package picking

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// Cast finds where a ray, in an entity's own space, meets what a feature draws for it.
type Cast = func(ecs.Entity, extension.Ray) (extension.Hit, bool)

// Raycaster calls try for each entity that a feature drew for in the last frame.
type Raycaster func(try func(ecs.Entity, Cast))

// search is one ray's, for its nearest hit.
type search struct {
	// view is nil if the ray can hit anything.
	view *views.RenderView
	ray  arbiter.Ray
	// viewer picks levels of detail, and is what billboards face.
	viewer camera.Camera
	// x, y and the ray's direction are the axes of its space.
	x, y mgl64.Vec3
	// entity is the current one.
	entity uint32
	target Target
	hit    arbiter.Hit
}

// Raycast returns the nearest hit, and of equally near ones the lowest entity's.
func (p *Picker) Raycast(ray arbiter.Ray, rules arbiter.PickRules) (arbiter.Hit, bool) {
	p.begin(rules)
	return p.cast(ray, nil)
}

// start begins a search.
func (p *Picker) start(ray arbiter.Ray, v *views.RenderView) spatial.Ray {
	line := spatial.Ray{Origin: ray.Origin, Direction: ray.Direction, Reach: ray.MaxDistance}
	p.search = search{view: v, ray: ray}
	if p.x, p.y = line.Across(); v != nil {
		p.viewer = v.Viewer
	} else {
		p.viewer = camera.Facing(ray.Direction.Mul(-1))
		p.viewer.Position, p.viewer.HalfHeight = ray.Origin, camera.HalfHeightAt45
	}
	return line
}

func (p *Picker) cast(ray arbiter.Ray, v *views.RenderView) (arbiter.Hit, bool) {
	p.entities.Cast(&p.scene.Tree.Index, p.start(ray, v), p.scene.Tree.Pool, p.visitEntity)
	for _, caster := range p.scene.Raycasters {
		caster(p.visitExtension)
	}
	return p.hit, p.hit.Entity != 0
}

// reach returns how far the search must still go.
func (s *search) reach() float64 {
	if s.hit.Entity != 0 {
		return s.hit.Distance
	}
	return s.ray.MaxDistance
}

func (p *Picker) wants(i uint32) bool {
	t := p.scene.Tree
	if !plan.LayerFilter(p.ray.Layers).Passes(t.Layers(i)) || !p.alive(t.Entity(i)) {
		return false
	}
	if p.rules.Wants != nil && !p.rules.Wants(t.Entity(i), t.Drawable(i).Mesh.Topology == asset.Triangles) {
		return false
	}
	// Rays go through a ground that shows only shadows, as the eye does.
	if m := t.Drawable(i).Material; m != nil && m.Shading == asset.ShadowOnly {
		return false
	}
	if p.marks.choosing && isWireframe(p.view, i) {
		return false
	}
	if p.view != nil {
		return p.view.Check(i, t.Drawable(i).Mesh.Topology) == views.Drawn
	}
	return t.OutOfRange(i, &p.viewer) == 0
}

func (p *Picker) tryExtension(e ecs.Entity, cast Cast) {
	world := p.scene.Tree.World(e)
	if !p.wants(e.Index()) || world.Determinant() == 0 {
		return
	}
	p.target = Target{Object: rendertree.EntityObject(e.Index()), Ray: p.ray, View: p.view, search: &p.search, entity: e}
	local := world.Inverse()
	inverse := local.Mat4().Mat3()
	origin, direction := inverse.Mul3x1(p.ray.Origin.Sub(world.Column(3))), inverse.Mul3x1(p.ray.Direction)
	// An extension gives only its nearest hit, so the ray starts again a step beyond one that is turned down.
	for from, step := 0.0, 1e-6; from <= p.reach() && step < 1; step *= 1.25 {
		hit, ok := cast(e, extension.Ray{Origin: origin.Add(direction.Mul(from)), Direction: direction, Reach: p.reach() - from})
		if from += hit.T; !ok {
			return
		}
		if p.keeps(p.target.at(from)) {
			p.target.Offer(from, inverse.Transpose().Mul3x1(hit.Normal).Normalize())
			return
		}
		from += step * max(from, 1)
	}
}

// tryEntity tests the objects of entity i, and returns how far the search must still go.
func (p *Picker) tryEntity(i uint32, reach float64) float64 {
	t := p.scene.Tree
	if p.entity = i; !t.Drawable(i).Bounds.Solid || t.Drawable(i).Mesh.Topology != asset.Triangles || !p.wants(i) {
		return reach
	}
	in := t.Instances(i)
	if in == nil {
		return p.tryObject(rendertree.None, reach)
	}
	p.instances.Cast(&in.Index, spatial.Ray{Origin: p.ray.Origin, Direction: p.ray.Direction, Reach: reach}, t.Pool, p.visitInstance)
	return min(reach, p.reach())
}

// tryObject tests one object of the current entity.
func (p *Picker) tryObject(instance uint32, reach float64) float64 {
	state, visible := stateIn(p.view, p.scene.Tree.Drawable(p.entity).Material)
	if !visible {
		return reach
	}
	t := p.aim(rendertree.Object{Entity: p.entity, Instance: instance})
	ray := t.ray
	ray.Reach, ray.Keep = reach, p.keepTriangle
	switch state.Cull {
	case asset.CullNone:
	case asset.CullFront:
		ray.Side = -t.front
	default:
		if !slices.ContainsFunc(p.scene.hooks, func(h Hooks) bool { return h.Backs != nil && h.Backs(t) }) {
			ray.Side = t.front
		}
	}
	if hit, ok := t.collider.Cast(ray); ok {
		t.offer(hit.Triangle, hit.Distance, mgl64.Mat3FromCols(p.x, p.y, p.ray.Direction).Mul3x1(hit.Normal))
	}
	for i := range p.scene.hooks {
		if add := p.scene.hooks[i].Add; add != nil {
			add(t)
		}
	}
	return min(reach, p.reach())
}

func (p *Picker) keepsTriangle(hit bvh.Hit) bool {
	return !p.cutsOut(hit.Triangle, hit.Weights) && p.keeps(p.target.at(hit.Distance))
}
