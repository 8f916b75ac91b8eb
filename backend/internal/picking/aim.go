package picking

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl64"
)

// aim makes an object the target.
func (p *Picker) aim(o rendertree.Object) *Target {
	tree, t := p.scene.Tree, &p.target
	d, pose := tree.Drawable(o.Entity), tree.Pose(o.Entity)
	*t = Target{Object: o, Ray: p.ray, View: p.view, search: &p.search, entity: tree.Entity(o.Entity), mesh: d.Mesh, front: bvh.Front}
	if o.Instance != rendertree.None {
		t.number = tree.Instances(o.Entity).First + int(o.Instance)
	}
	billboard := d.Material.Billboard
	if pose != nil {
		if _, inWorld := pose.Origin(); inWorld {
			billboard = 0
		}
	}
	if tree.Matrix(o, &t.world); billboard != 0 {
		p.faceViewer(&t.world, billboard)
	} else if *tree.Record(o)&rendertree.Mirrored != 0 {
		t.front = bvh.Back
	}
	t.ray = bvh.Ray{X: t.world.Along(p.x, p.ray.Origin), Y: t.world.Along(p.y, p.ray.Origin), Z: t.world.Along(p.ray.Direction, p.ray.Origin), Reach: math.Inf(1)}
	if d.Mesh.Collider.Boxed && (pose != nil || d.Mesh.Topology != asset.Triangles || t.meets(&d.Mesh.Collider)) {
		t.mesh = p.lazy.load(&p.rules, tree.Pool, d.Mesh)
	}
	if t.collider = &t.mesh.Collider; pose != nil {
		t.collider = pose.Collider(t.mesh)
	}
	return t
}

func (t *Target) meets(c *resources.Collider) bool {
	_, ok := c.Cast(t.ray)
	return ok
}

// cutsOut reports whether the target's material drops the point of a primitive at which its corners have these weights.
func (p *Picker) cutsOut(primitive int, weights mgl64.Vec3) bool {
	t, tree := &p.target, p.scene.Tree
	m := tree.Drawable(t.Entity).Material
	// A pose may outlast the geometry that was loaded for it.
	g := &t.mesh.Geometry
	if m.AlphaMode != asset.Mask || len(g.Positions) != len(t.collider.Positions) || len(g.Indices) != len(t.collider.Indices) {
		return false
	}
	if !t.hasMask {
		var (
			keys      []string
			overrides []*resources.Material
		)
		if p.view != nil {
			keys = p.view.Step.TechniqueKeys
			for _, n := range p.view.Step.Overrides {
				overrides = append(overrides, p.scene.Assets.Material(p.scene.Cameras.Layout.Plan.Materials[n]))
			}
		}
		t.mask, t.hasMask = p.scene.Assets.MaskOf(m, keys, overrides), true
		t.mask.Alpha *= float64(tree.Tint(t.Object)>>24) / 255
		if in := tree.Instances(t.Entity); t.Instance != rendertree.None && len(in.Scalars) > 0 {
			t.mask.SetScalar(in.Scalars[t.Instance])
		}
	}
	return t.mask.Drops(t.mesh, primitive, weights)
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
