package camera

import (
	"cmp"
	"context"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// drawn returns the meshes of an entity and its descendants, or of the whole scene for zero.
func drawn(scene *frontend.Scene, root ecs.Entity) (all subject, err error) {
	m := scene.Model(root)
	c := census{loaded: map[*asset.Mesh]*asset.Mesh{}, copies: map[*asset.Mesh]int{}}
	if err := c.prepare(scene.Context(), m.Roots, false); err != nil {
		return nil, err
	}
	// Each pose needs vertices of its own. Past this many, a figure is a small part of a crowd, and its box will do.
	roomForPoses := 1 << 23
	outer, shapes := placesOf(scene, root), map[*asset.Mesh]*shape{}
	unmoved := len(outer) == 1 && outer[0] == mgl64.Ident4()
	for part := range m.Pose(nil, 0).Parts() {
		s := shapes[part.Mesh]
		if s == nil {
			s = newShape(verticesOf(part.Geometry()), len(outer)*c.copies[part.Mesh])
			if all, shapes[part.Mesh] = append(all, s), s; canPose(part.Mesh) {
				if roomForPoses -= len(s.points); roomForPoses < 0 && len(s.points) > 0 {
					s.points = narrow(studio.Corners(asset.Bounds{Min: s.middle.Sub(s.half), Max: s.middle.Add(s.half)}), mgl64.Vec3{})
					s.radius = s.half.Len()
				}
			}
		}
		if unmoved {
			s.add(&part.Matrix)
			continue
		}
		for i := range outer {
			s.add(new(outer[i].Mul4(part.Matrix)))
		}
	}
	return slices.DeleteFunc(all, func(s *shape) bool { return len(s.copies) == 0 }), nil
}

func canPose(mesh *asset.Mesh) bool {
	g, _ := mesh.Geometry()
	return len(g.Joints)+len(g.Targets) > 0
}

// placesOf returns the matrix from an entity's parent to the world or, if the Instances of a group
// above repeat it, one for each.
func placesOf(scene *frontend.Scene, e ecs.Entity) (places []mgl64.Mat4) {
	if e == 0 || scene.Parent(e) == 0 {
		return []mgl64.Mat4{mgl64.Ident4()}
	}
	w, below := scene.World(), mgl64.Ident4()
	group := scene.Parent(e)
	for ; !ecs.Has[components.Instances](w, group) || ecs.Has[components.Drawable](w, group); group = scene.Parent(group) {
		if scene.Parent(group) == 0 {
			return []mgl64.Mat4{scene.WorldMatrix(scene.Parent(e))}
		}
		local, _ := ecs.Lookup[components.Transform](w, group)
		below = local.WithDefaults().Matrix().Mul4(below)
	}
	in, world := ecs.Get[components.Instances](w, group), scene.WorldMatrix(group)
	if in.Validate() != nil {
		return nil
	}
	for i := range in.Positions {
		place := components.At(in.Positions[i].Elem())
		if len(in.Rotations) > 0 {
			place.Rotation = components.Transform{Rotation: in.Rotations[i]}.WithDefaults().Rotation
		}
		if len(in.Scales) > 0 {
			place.Scale = in.Scales[i]
		}
		if place.Scale != (mgl64.Vec3{}) {
			places = append(places, world.Mul4(place.Matrix()).Mul4(below))
		}
	}
	return places
}

// verticesOf returns those that are drawn, once each. Of very many it returns those on the outside.
func verticesOf(g asset.Geometry) []mgl32.Vec3 {
	const many = 1 << 21
	if len(g.Positions) > many {
		if mesh, err := asset.AdoptMesh(asset.Geometry{Topology: g.Topology, Positions: g.Positions, Indices: g.Indices}); err == nil {
			return narrow((&model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: mesh}}}}}).Pose(nil, 0).Outline(), mgl64.Vec3{})
		}
	}
	shown := slices.Repeat([]bool{len(g.Indices) == 0}, len(g.Positions))
	for _, i := range g.Indices {
		shown[i] = true
	}
	for i := range g.Positions {
		p := &g.Positions[i]
		shown[i] = shown[i] && p[0]*0+p[1]*0+p[2]*0 == 0
	}
	if !slices.Contains(shown, false) {
		return g.Positions
	}
	var points []mgl32.Vec3
	for i, p := range g.Positions {
		if shown[i] {
			points = append(points, p)
		}
	}
	return points
}

// census has the loaded twin of each of a model's meshes, and counts the copies of those.
type census struct {
	loaded map[*asset.Mesh]*asset.Mesh
	copies map[*asset.Mesh]int
}

// prepare leaves some nodes with what is to be framed, in meshes that are loaded and that each have one pose.
func (c *census) prepare(ctx context.Context, siblings []*model.Node, carried bool) (err error) {
	for _, n := range siblings {
		n.Drawables = slices.DeleteFunc(n.Drawables, func(d components.Drawable) bool {
			return carried || n.Noise || d.Material != nil && d.Material.Options().Shading == asset.ShadowOnly
		})
		for i := 0; i < len(n.Drawables) && err == nil; i++ {
			n.Drawables[i].Mesh, err = c.twin(ctx, n.Drawables[i].Mesh)
			c.copies[n.Drawables[i].Mesh] += max(len(n.Instances), 1)
		}
		if err = cmp.Or(err, c.prepare(ctx, n.Children, carried || n.Camera != nil)); err != nil {
			return err
		}
	}
	return nil
}

// twin returns a mesh that is not lazy, with at least what gives it its shape. One that can be posed is new each time.
func (c *census) twin(ctx context.Context, mesh *asset.Mesh) (twin *asset.Mesh, err error) {
	known := cmp.Or(c.loaded[mesh], mesh)
	g, loaded := known.Geometry()
	if loaded && len(g.Joints)+len(g.Targets) == 0 {
		return known, nil
	}
	if !loaded {
		if g, err = mesh.Load(ctx); err != nil {
			return nil, err
		}
	}
	g.Normals, g.Tangents, g.UVs, g.Colors = nil, nil, [2][]mgl32.Vec2{}, nil
	c.loaded[mesh], err = asset.AdoptMesh(g)
	return c.loaded[mesh], err
}
