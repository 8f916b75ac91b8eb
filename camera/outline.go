package camera

import (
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
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// outline returns some points of the world, all finite, that what is framed lies among.
func (f *Frame) outline(scene *frontend.Scene) (points []mgl64.Vec3, err error) {
	if f.Box != (asset.Bounds{}) {
		points = inWorld(scene, f.Entity, studio.Corners(f.Box))
	} else if points, err = drawn(scene, f.Entity); err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	}
	if len(points) == 0 && f.Entity != 0 {
		points = append(points, scene.WorldPosition(f.Entity))
	}
	if points = slices.DeleteFunc(points, func(p mgl64.Vec3) bool { return !finite(p) }); len(points) == 0 {
		return nil, errors.New("camera: there is nothing to frame")
	}
	return points, nil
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

// drawn returns the outline of an entity and its descendants, or of the whole scene for zero.
func drawn(scene *frontend.Scene, root ecs.Entity) ([]mgl64.Vec3, error) {
	m := scene.Model(root)
	if err := simplify(scene.Context(), m); err != nil {
		return nil, err
	}
	points := m.Pose(nil, 0).Outline()
	if root != 0 {
		points = inWorld(scene, scene.Parent(root), points)
	}
	for e, extent := range extents(scene) {
		if root == 0 || within(scene, e, root) {
			points = append(points, inWorld(scene, e, outlineOf(extent))...)
		}
	}
	return points, nil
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

// simplify leaves a model with what is to be framed, in meshes that are loaded and quick to measure.
func simplify(ctx context.Context, m *model.Model) error {
	uses := map[*asset.Mesh]int{}
	var nodes []*model.Node
	var gather func(siblings []*model.Node, carried bool)
	gather = func(siblings []*model.Node, carried bool) {
		for _, n := range siblings {
			n.Drawables = slices.DeleteFunc(n.Drawables, func(d components.Drawable) bool {
				return carried || d.Material != nil && d.Material.Options().Shading == asset.ShadowOnly
			})
			for _, d := range n.Drawables {
				uses[d.Mesh] += max(len(n.Instances), 1)
			}
			nodes = append(nodes, n)
			gather(n.Children, carried || n.Camera != nil)
		}
	}
	gather(m.Roots, false)
	standIns := map[*asset.Mesh]*asset.Mesh{}
	for _, n := range nodes {
		for i, d := range n.Drawables {
			if standIns[d.Mesh] == nil {
				var err error
				if standIns[d.Mesh], err = standIn(ctx, d.Mesh, uses[d.Mesh]); err != nil {
					return err
				}
			}
			n.Drawables[i].Mesh = standIns[d.Mesh]
		}
	}
	return nil
}

// standIn returns a mesh that is loaded. Of one that is used very often it is the box, since each
// copy is then a small part of the whole.
func standIn(ctx context.Context, mesh *asset.Mesh, uses int) (*asset.Mesh, error) {
	const manyUses, manyCorners = 64, 1 << 22
	g, loaded := mesh.Geometry()
	if !loaded {
		var err error
		if g, err = mesh.Load(ctx); err != nil {
			return nil, err
		}
	}
	if uses >= manyUses && uses*max(len(g.Positions), len(g.Indices)) > manyCorners && len(g.Joints)+len(g.Targets) == 0 {
		box, corners := asset.EmptyBounds(), []mgl32.Vec3(nil)
		for p := range g.Corners() {
			box.Extend(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])})
		}
		for _, p := range studio.Corners(box) {
			corners = append(corners, mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
		}
		return asset.AdoptMesh(asset.Geometry{Topology: asset.Points, Positions: corners})
	}
	if loaded {
		return mesh, nil
	}
	g.Normals, g.Tangents, g.UVs, g.Colors = nil, nil, [2][]mgl32.Vec2{}, nil
	return asset.AdoptMesh(g)
}
