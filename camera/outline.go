package camera

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// subject returns what is framed, which has a point at least.
func (f *Frame) subject(scene *frontend.Scene) (all subject, err error) {
	var loose []mgl64.Vec3
	if f.Box != (asset.Bounds{}) {
		loose = inWorld(scene, f.Entity, studio.Corners(f.Box))
	} else if all, err = drawn(scene, f.Entity); err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	} else {
		loose = extended(scene, f.Entity)
	}
	if len(all)+len(loose) == 0 && f.Entity != 0 {
		loose = append(loose, scene.WorldPosition(f.Entity))
	}
	if loose = slices.DeleteFunc(loose, func(p mgl64.Vec3) bool { return !finite(p) }); len(loose) > 0 {
		once := newShape(loose, 1)
		once.add(new(affine.Identity()))
		all = append(all, once)
	}
	if len(all) == 0 {
		return nil, errors.New("camera: there is nothing to frame")
	}
	return all, nil
}

// inWorld takes points there, in place, from the space of an entity, which may be zero.
func inWorld(scene *frontend.Scene, e ecs.Entity, points []mgl64.Vec3) []mgl64.Vec3 {
	if e != 0 {
		world := scene.WorldMatrix(e)
		for i, p := range points {
			points[i] = mgl64.TransformCoordinate(p, world)
		}
	}
	return points
}

// drawn returns the meshes of an entity and its descendants, or of the whole scene for zero.
func drawn(scene *frontend.Scene, root ecs.Entity) (all subject, err error) {
	m := scene.Model(root)
	uses, err := prepare(scene.Context(), m)
	if err != nil {
		return nil, err
	}
	outer, rigid := placesOf(scene, root), map[*asset.Mesh]*shape{}
	for part := range m.Pose(nil, 0).Parts() {
		s := rigid[part.Mesh]
		if s == nil {
			points := verticesOf(part.Geometry())
			if g, _ := part.Mesh.Geometry(); len(g.Joints)+len(g.Targets) > 0 {
				s = newShape(points, len(outer))
			} else {
				s = newShape(points, len(outer)*uses[part.Mesh])
				rigid[part.Mesh] = s
			}
			all = append(all, s)
		}
		var world affine.Matrix
		for i, inner := 0, narrow(&part.Matrix); i < len(outer); i++ {
			world.Mul(&outer[i], &inner)
			s.add(&world)
		}
	}
	return slices.DeleteFunc(all, func(s *shape) bool { return len(s.copies) == 0 }), nil
}

// narrow drops a matrix's last row.
func narrow(m *mgl64.Mat4) affine.Matrix {
	return affine.Matrix{m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]}
}

// placesOf returns the matrix from an entity's parent to the world or, if the Instances of a group
// above repeat it, one for each.
func placesOf(scene *frontend.Scene, e ecs.Entity) (places []affine.Matrix) {
	if e == 0 || scene.Parent(e) == 0 {
		return []affine.Matrix{affine.Identity()}
	}
	w, parent, group := scene.World(), narrow(new(scene.WorldMatrix(scene.Parent(e)))), ecs.Entity(0)
	for above := scene.Parent(e); above != 0; above = scene.Parent(above) {
		if ecs.Has[components.Instances](w, above) && !ecs.Has[components.Drawable](w, above) {
			group = above
		}
	}
	if group == 0 {
		return []affine.Matrix{parent}
	}
	in, world := ecs.Get[components.Instances](w, group), narrow(new(scene.WorldMatrix(group)))
	if in.Validate() != nil {
		return nil
	}
	var below affine.Matrix
	below.Mul(new(world.Inverse()), &parent)
	for i := range in.Positions {
		place := components.At(in.Positions[i].Elem())
		if len(in.Rotations) > 0 {
			place.Rotation = components.Transform{Rotation: in.Rotations[i]}.WithDefaults().Rotation
		}
		if len(in.Scales) > 0 {
			place.Scale = in.Scales[i]
		}
		var instance, whole affine.Matrix
		instance.ComposeUnder(&world, &place.Position, &place.Rotation, &place.Scale)
		if whole.Mul(&instance, &below); place.Scale != (mgl64.Vec3{}) {
			places = append(places, whole)
		}
	}
	return places
}

// verticesOf returns those that are drawn, once each. Of very many it returns those on the outside.
func verticesOf(g asset.Geometry) (points []mgl64.Vec3) {
	const many = 1 << 20
	if len(g.Positions) > many {
		if mesh, err := asset.AdoptMesh(asset.Geometry{Topology: g.Topology, Positions: g.Positions, Indices: g.Indices}); err == nil {
			return (&model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: mesh}}}}}).Pose(nil, 0).Outline()
		}
	}
	used := make([]bool, len(g.Positions))
	for _, i := range g.Indices {
		used[i] = true
	}
	points = make([]mgl64.Vec3, 0, len(used))
	for i := range g.Positions {
		if (used[i] || len(g.Indices) == 0) && affine.Finite(&g.Positions[i]) {
			points = append(points, affine.Widen(g.Positions[i]))
		}
	}
	return points
}

// extended returns the outline of what extensions draw for an entity and its descendants, or for any.
func extended(scene *frontend.Scene, root ecs.Entity) (points []mgl64.Vec3) {
	for e, extent := range extents(scene) {
		if root == 0 || within(scene, e, root) {
			points = append(points, inWorld(scene, e, outlineOf(extent))...)
		}
	}
	return points
}

// within reports whether an entity is root or one of its descendants.
func within(scene *frontend.Scene, e, root ecs.Entity) bool {
	for e != 0 && e != root {
		e = scene.Parent(e)
	}
	return e != 0
}

// extents yields those that are not hidden, such as terrains'.
func extents(scene *frontend.Scene) iter.Seq2[ecs.Entity, components.Extent] {
	return func(yield func(ecs.Entity, components.Extent) bool) {
		for rows := range ecs.NewQuery[components.Extent](scene.World()).All() {
			for i, e := range rows.Entities {
				if !scene.Hidden(e) && !yield(e, rows.A.Read()[i]) {
					return
				}
			}
		}
	}
}

// outlineOf returns the corners of an extent or, for a planet, points spread over its ball.
func outlineOf(extent components.Extent) (points []mgl64.Vec3) {
	const count, goldenAngle = 4096, 2.399963229728653
	if extent.Core <= 0 {
		return studio.Corners(extent.Bounds)
	}
	for i := range count {
		y := 1 - (2*float64(i)+1)/count
		x, z := math.Sincos(goldenAngle * float64(i))
		ring := math.Sqrt(1 - y*y)
		points = append(points, extent.Bounds.Center().Add(mgl64.Vec3{x * ring, y, z * ring}.Mul(extent.Bounds.Size().X()/2)))
	}
	return points
}

// prepare leaves a model with what is to be framed, in meshes that are loaded. It counts the copies of each.
func prepare(ctx context.Context, m *model.Model) (map[*asset.Mesh]int, error) {
	loaded, uses := map[*asset.Mesh]*asset.Mesh{}, map[*asset.Mesh]int{}
	var visit func(siblings []*model.Node, carried bool) error
	visit = func(siblings []*model.Node, carried bool) (err error) {
		for _, n := range siblings {
			n.Drawables = slices.DeleteFunc(n.Drawables, func(d components.Drawable) bool {
				return carried || n.Noise || d.Material != nil && d.Material.Options().Shading == asset.ShadowOnly
			})
			for i := 0; i < len(n.Drawables) && err == nil; i++ {
				mesh := n.Drawables[i].Mesh
				if loaded[mesh] == nil {
					loaded[mesh], err = load(ctx, mesh)
				}
				n.Drawables[i].Mesh = loaded[mesh]
				uses[loaded[mesh]] += max(len(n.Instances), 1)
			}
			if err = cmp.Or(err, visit(n.Children, carried || n.Camera != nil)); err != nil {
				return err
			}
		}
		return nil
	}
	return uses, visit(m.Roots, false)
}

// load returns a mesh that is not lazy, with at least what gives it its shape.
func load(ctx context.Context, mesh *asset.Mesh) (*asset.Mesh, error) {
	if _, loaded := mesh.Geometry(); loaded {
		return mesh, nil
	}
	g, err := mesh.Load(ctx)
	if err != nil {
		return nil, err
	}
	g.Normals, g.Tangents, g.UVs, g.Colors = nil, nil, [2][]mgl32.Vec2{}, nil
	return asset.AdoptMesh(g)
}
