package picking

import (
	"cmp"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl64"
)

// Hooks let a feature change what rays hit. Any may be nil, and none may keep the target.
type Hooks struct {
	// Keep may turn down a point of the target, in the world, and the ray then goes on. It is asked about
	// triangles, lines, points and what extensions draw, in no order.
	Keep func(t *Target, point mgl64.Vec3) bool
	// Backs reports whether the feature has the backs of the target's triangles drawn, which its material culls.
	Backs func(*Target) bool
	// Add may give [Target.Offer] hits of its own, for a mesh of triangles whose bounds the ray meets.
	Add func(*Target)
	// WhyNot says why the feature dropped all that a view sees of an entity, or returns "".
	WhyNot func(v *views.RenderView, entity uint32) string
}

// Join adds a feature's hooks.
func (s *Scene) Join(h Hooks) {
	if h.Keep != nil || h.Backs != nil || h.Add != nil || h.WhyNot != nil {
		s.hooks = append(s.hooks, h)
	}
}

// Target is the object that a ray is being tested against.
type Target struct {
	rendertree.Object
	Ray arbiter.Ray
	// View is nil unless the ray is a pick's.
	View *views.RenderView

	search *search
	// The scene knows it as entity, and instance number.
	entity ecs.Entity
	number int
	// mesh has the geometry, even of a lazy one, and collider has it as it is posed.
	mesh     *resources.Mesh
	collider *resources.Collider
	world    affine.Matrix
	// mask is found when it is first needed.
	mask    resources.Mask
	hasMask bool
	// ray is in the mesh's terms, where the triangles' fronts are that side.
	ray   bvh.Ray
	front bvh.Side
}

// Offer adds a hit on no triangle, with a unit normal in the world. It counts if nothing is nearer, and no hook is asked.
func (t *Target) Offer(distance float64, normal mgl64.Vec3) { t.offer(-1, distance, normal) }

func (t *Target) offer(triangle int, distance float64, normal mgl64.Vec3) {
	best := &t.search.hit
	if !(distance >= 0 && distance <= t.search.reach()) ||
		best.Entity != 0 && distance == best.Distance && cmp.Or(cmp.Compare(t.Entity, best.Entity.Index()), t.number-best.Instance) > 0 {
		return
	}
	*best = arbiter.Hit{Entity: t.entity, Instance: t.number, Triangle: triangle, Distance: distance, Point: t.at(distance), Normal: normal}
}

func (t *Target) at(distance float64) mgl64.Vec3 {
	return t.Ray.Origin.Add(t.Ray.Direction.Mul(distance))
}

// keeps reports whether no feature turns down a point of the target.
func (p *Picker) keeps(point mgl64.Vec3) bool {
	for i := range p.scene.hooks {
		if keep := p.scene.hooks[i].Keep; keep != nil && !keep(&p.target, point) {
			return false
		}
	}
	return true
}
