package picking

import (
	"cmp"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/affine"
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
	hit    arbiter.Hit
}

// Raycast returns the nearest hit, and of equally near ones the lowest entity's.
func (p *Picker) Raycast(ray arbiter.Ray) (arbiter.Hit, bool) { return p.cast(ray, nil) }

func (p *Picker) cast(ray arbiter.Ray, v *views.RenderView) (arbiter.Hit, bool) {
	line := spatial.Ray{Origin: ray.Origin, Direction: ray.Direction, Reach: ray.MaxDistance}
	p.search = search{view: v, ray: ray}
	if p.x, p.y = line.Across(); v != nil {
		p.viewer = v.Viewer
	} else {
		p.viewer = camera.Facing(ray.Direction.Mul(-1))
		p.viewer.Position, p.viewer.HalfHeight = ray.Origin, camera.HalfHeightAt45
	}
	p.entities.Cast(&p.scene.Tree.Index, line, p.scene.Tree.Pool, p.visitEntity)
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
	// Rays go through a ground that shows only shadows, as the eye does.
	if m := t.Drawable(i).Material; m != nil && m.Shading == asset.ShadowOnly {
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
	local := world.Inverse()
	inverse := local.Mat4().Mat3()
	if hit, ok := cast(e, extension.Ray{Origin: inverse.Mul3x1(p.ray.Origin.Sub(world.Column(3))), Direction: inverse.Mul3x1(p.ray.Direction), Reach: p.reach()}); ok {
		p.hit = arbiter.Hit{
			Entity: e, Triangle: -1, Distance: hit.T, Point: p.ray.Origin.Add(p.ray.Direction.Mul(hit.T)),
			Normal: inverse.Transpose().Mul3x1(hit.Normal).Normalize(),
		}
	}
}

// tryEntity tests the objects of entity i, and returns how far the search must still go.
func (p *Picker) tryEntity(i uint32, reach float64) float64 {
	t := p.scene.Tree
	if p.entity = i; !t.Drawable(i).Bounds.Solid || !p.wants(i) {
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
	t, o := p.scene.Tree, rendertree.Object{Entity: p.entity, Instance: instance}
	d, number := t.Drawable(o.Entity), 0
	collider, billboard := &d.Mesh.Collider, d.Material.Billboard
	if instance != rendertree.None {
		number = t.Instances(o.Entity).First + int(instance)
	}
	if pose := t.Pose(o.Entity); pose != nil {
		if _, inWorld := pose.Origin(); inWorld {
			billboard = 0
		}
		collider = pose.Collider(d.Mesh)
	}
	side := bvh.Front
	switch state, visible := stateIn(p.view, d.Material); {
	case !visible:
		return reach
	case state.Cull == asset.CullNone:
		side = bvh.Both
	case (*t.Record(o)&rendertree.Mirrored != 0 && billboard == 0) != (state.Cull == asset.CullFront):
		side = bvh.Back
	}
	var world affine.Matrix
	if t.Matrix(o, &world); billboard != 0 {
		p.faceViewer(&world, billboard)
	}
	hit, ok := collider.Cast(bvh.Ray{X: p.along(p.x, &world), Y: p.along(p.y, &world), Z: p.along(p.ray.Direction, &world), Reach: reach, Side: side})
	if !ok || p.hit.Entity != 0 && hit.Distance == reach && cmp.Or(cmp.Compare(o.Entity, p.hit.Entity.Index()), number-p.hit.Instance) > 0 {
		return reach
	}
	p.hit = arbiter.Hit{
		Entity: t.Entity(o.Entity), Instance: number, Triangle: hit.Triangle, Distance: hit.Distance,
		Point:  p.ray.Origin.Add(p.ray.Direction.Mul(hit.Distance)),
		Normal: mgl64.Mat3FromCols(p.x, p.y, p.ray.Direction).Mul3x1(hit.Normal),
	}
	return hit.Distance
}

// along returns the linear function that measures a mesh's points along an axis, from the
// ray's origin. Taking the origin away first keeps it precise far from the world's.
func (s *search) along(axis mgl64.Vec3, world *affine.Matrix) mgl64.Vec4 {
	return mgl64.Vec4{axis.Dot(world.Column(0)), axis.Dot(world.Column(1)), axis.Dot(world.Column(2)), axis.Dot(world.Column(3).Sub(s.ray.Origin))}
}

// faceViewer does to a billboard's matrix what its shader does.
func (s *search) faceViewer(world *affine.Matrix, billboard asset.Billboard) {
	up, back := s.viewer.Up, s.viewer.Back
	if billboard == asset.FaceUpright {
		if up = world.Column(1).Normalize(); !s.viewer.Orthographic {
			back = s.viewer.Position.Sub(world.Column(3))
		}
	}
	right := up.Cross(back).Normalize()
	for column, axis := range [...]mgl64.Vec3{right, up, right.Cross(up)} {
		for row, value := range axis.Mul(world.Column(column).Len()) {
			world[4*row+column] = value
		}
	}
}
