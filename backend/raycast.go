package backend

import (
	"cmp"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// Picker is the [arbiter.Picker] of a backend, for use between its frames.
type Picker struct {
	backend *Backend
	alive   func(ecs.Entity) bool
	// caster finds entities, and copyCaster the copies of one.
	caster, copyCaster spatial.Caster
	probe              probe
	// These are methods, bound once so that a pick allocates nothing.
	try, tryCopy func(id uint32, reach float64) float64
}

// NewPicker returns a picker whose rays pass through the entities that are not alive.
func (b *Backend) NewPicker(alive func(ecs.Entity) bool) *Picker {
	p := &Picker{backend: b, alive: alive}
	p.try, p.tryCopy = p.tryEntity, p.probe.try
	return p
}

// Raycast returns the nearest hit, and of equally near ones the lowest entity's.
func (p *Picker) Raycast(ray arbiter.Ray) (arbiter.Hit, bool) { return p.cast(ray, nil) }

// cast hits only what v draws, unless that is nil.
func (p *Picker) cast(ray arbiter.Ray, v *view) (arbiter.Hit, bool) {
	b, line := p.backend, spatial.Ray{Origin: ray.Origin, Direction: ray.Direction, Reach: ray.MaxDistance}
	p.probe = probe{tree: b.tree, alive: p.alive, view: v, ray: ray}
	p.probe.x, p.probe.y = line.Across()
	if v != nil {
		p.probe.viewer = v.viewer
	} else {
		p.probe.viewer = facing(ray.Direction.Mul(-1))
		p.probe.viewer.position, p.probe.viewer.halfHeight = ray.Origin, halfHeightAt45
	}
	p.caster.Cast(&b.tree.index, line, b.pool, p.try)
	for _, s := range b.systems {
		for i := 0; i < len(s.viewed) && s.extension.Raycast != nil; i++ {
			p.probe.tryExtension(s.viewed[i], s.extension.Raycast)
		}
	}
	return p.probe.hit, p.probe.hit.Entity != 0
}

// tryExtension tests what an extension draws for an entity.
func (p *probe) tryExtension(e ecs.Entity, cast func(ecs.Entity, extension.Ray) (extension.Hit, bool)) {
	var world affine.Matrix
	p.tree.worldMatrix(e.Index(), &world)
	if !p.wants(e.Index()) || world.Determinant() == 0 {
		return
	}
	local := world.Inverse()
	inverse, reach := local.Mat4().Mat3(), p.ray.MaxDistance
	if p.hit.Entity != 0 {
		reach = p.hit.Distance
	}
	if hit, ok := cast(e, extension.Ray{Origin: inverse.Mul3x1(p.ray.Origin.Sub(world.Column(3))), Direction: inverse.Mul3x1(p.ray.Direction), Reach: reach}); ok {
		p.hit = arbiter.Hit{
			Entity: e, Triangle: -1, Distance: hit.T, Point: p.ray.Origin.Add(p.ray.Direction.Mul(hit.T)),
			Normal: inverse.Transpose().Mul3x1(hit.Normal).Normalize(),
		}
	}
}

// probe is one ray's search for its nearest hit.
type probe struct {
	tree  *tree
	alive func(ecs.Entity) bool
	view  *view
	ray   arbiter.Ray
	// viewer picks levels of detail, and is what billboards face.
	viewer eye
	// x, y and the ray's direction are the axes of its space.
	x, y mgl64.Vec3
	// entity is the one in hand.
	entity uint32
	hit    arbiter.Hit
}

// tryEntity tests entity i's triangles, and returns how far the search must still reach.
func (p *Picker) tryEntity(i uint32, reach float64) float64 {
	t, ray := p.backend.tree, &p.probe.ray
	if p.probe.entity = i; !t.assets.looks[t.rows[i].look].shape.solid || !p.probe.wants(i) {
		return reach
	}
	c := t.copiesOf(i)
	if c == nil {
		return p.probe.try(nobody, reach)
	}
	p.copyCaster.Cast(&c.index, spatial.Ray{Origin: ray.Origin, Direction: ray.Direction, Reach: reach}, t.pool, p.tryCopy)
	if p.probe.hit.Entity == 0 {
		return reach
	}
	return p.probe.hit.Distance
}

// try tests one copy of the entity in hand or, for nobody, that entity itself.
func (p *probe) try(instance uint32, reach float64) float64 {
	t, i := p.tree, p.entity
	l := &t.assets.looks[t.rows[i].look]
	m, material := &t.assets.meshes[l.mesh], &t.assets.materials[l.material]
	hull, record, billboard, index := &m.hull, t.rows[i].record, material.Billboard, 0
	if e := t.extraOf(i); e != nil {
		if instance != nobody {
			record, index = e.copies.records[instance], e.copies.first+int(instance)
		}
		if hull = e.pose.hullOf(m); e.pose.kind&skinnedBit != 0 {
			billboard = 0
		}
	}
	var world affine.Matrix
	t.matrixOf(item{entity: i, instance: instance}, &world)
	side := bvh.Front
	switch state, visible := p.view.stateOf(material); {
	case !visible:
		return reach
	case state.Cull == asset.CullNone:
		side = bvh.Both
	case (record&mirroredBit != 0 && billboard == 0) != (state.Cull == asset.CullFront):
		side = bvh.Back
	}
	if billboard != 0 {
		p.viewer.turn(&world, billboard)
	}
	hit, ok := hull.cast(bvh.Ray{X: p.along(p.x, &world), Y: p.along(p.y, &world), Z: p.along(p.ray.Direction, &world), Reach: reach, Side: side})
	if !ok || p.hit.Entity != 0 && hit.Distance == reach && cmp.Or(cmp.Compare(i, p.hit.Entity.Index()), index-p.hit.Instance) > 0 {
		return reach
	}
	p.hit = arbiter.Hit{
		Entity: t.entity(i), Instance: index, Triangle: hit.Triangle, Distance: hit.Distance,
		Point:  p.ray.Origin.Add(p.ray.Direction.Mul(hit.Distance)),
		Normal: mgl64.Mat3FromCols(p.x, p.y, p.ray.Direction).Mul3x1(hit.Normal),
	}
	return hit.Distance
}

func (p *probe) wants(i uint32) bool {
	t := p.tree
	return (p.view == nil || p.view.shows(t, i)) && plan.LayerFilter(p.ray.Layers).Passes(t.layersOf(i)) && p.alive(t.entity(i)) && t.outOfRange(i, &p.viewer) == 0
}

// along returns the function that measures a mesh's points along an axis, from the
// ray's origin. Taking the origin away first keeps it precise far from the world's.
func (p *probe) along(axis mgl64.Vec3, world *affine.Matrix) mgl64.Vec4 {
	return mgl64.Vec4{
		axis.Dot(world.Column(0)), axis.Dot(world.Column(1)), axis.Dot(world.Column(2)),
		axis.Dot(world.Column(3).Sub(p.ray.Origin)),
	}
}

// turn does to a billboard's matrix what its shader does.
func (e *eye) turn(world *affine.Matrix, billboard asset.Billboard) {
	up, back := e.up, e.back
	if billboard == asset.FaceUpright {
		if up = world.Column(1).Normalize(); !e.orthographic {
			back = e.position.Sub(world.Column(3))
		}
	}
	right := up.Cross(back).Normalize()
	for column, axis := range [...]mgl64.Vec3{right, up, right.Cross(up)} {
		for row, value := range axis.Mul(world.Column(column).Len()) {
			world[4*row+column] = value
		}
	}
}
