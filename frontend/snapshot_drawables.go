package frontend

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/deform"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
)

// tintOf returns an entity's tint, with the 8 bits that are drawn, times another.
func (c *snapshot) tintOf(e ecs.Entity, other asset.Color) asset.Color {
	tint, ok := ecs.Lookup[components.Tint](c.world, e)
	if !ok {
		return other
	}
	r, g, b, a := asset.Color(tint).SRGB()
	return times(asset.SRGB(r, g, b).WithAlpha(float32(a)/255), other)
}

func times(a, b asset.Color) asset.Color {
	return asset.Color{R: a.R * b.R, G: a.G * b.G, B: a.B * b.B, A: a.A * b.A}
}

// tintedMaterials has one copy of a material for each tint.
type tintedMaterials map[tintedMaterial]*asset.Material

type tintedMaterial struct {
	*asset.Material
	tint asset.Color
}

func (known tintedMaterials) apply(d components.Drawable, tint asset.Color) components.Drawable {
	if tint == asset.White() {
		return d
	}
	key := tintedMaterial{d.Material, tint}
	if known[key] == nil {
		o := d.MaterialOptions()
		o.Color = times(o.Color, tint)
		known[key] = asset.NewMaterial(o)
	}
	return components.Drawable{Mesh: d.Mesh, Material: known[key]}
}

func (c *snapshot) addDrawable(e ecs.Entity, d components.Drawable, from inherited) {
	skin, skinned := ecs.Lookup[components.Skin](c.world, e)
	repeats := ecs.Has[components.Instances](c.world, e)
	switch {
	case d.Mesh == nil || from.emitted:
		return
	case skinned && (len(skin.Joints) == 0 || skin.Validate() != nil || slices.ContainsFunc(skin.Joints, c.isDead)), repeats && from.repeater != 0:
		c.warn(brokenLeftOut)
		return
	}
	n, d := c.nodes[e], c.tinted.apply(d, from.tint)
	var weights []float32
	if from.morph != nil {
		weights = slices.Clone(from.morph.Weights)
	}
	switch {
	case from.repeater != 0:
		d.Mesh = c.frozen(d.Mesh, e, from.repeater, weights)
		group := c.nodes[from.repeater]
		group.Drawables, group.Bare = append(group.Drawables, d), group.Bare || n.Bare
		return
	case repeats && skinned:
		d.Mesh = c.frozen(d.Mesh, e, e, weights)
		n.Drawables = []components.Drawable{d}
	default:
		n.Drawables, n.Weights, c.drawn[e] = []components.Drawable{d}, weights, drawnAt{n, 0, from.tint}
		if skinned {
			c.skinned = append(c.skinned, e)
		}
	}
	if repeats {
		c.addInstances(e, n)
	}
}

const brokenLeftOut = "entities whose skins or instances cannot be drawn are left out"

func (c *snapshot) isDead(e ecs.Entity) bool { return !c.world.Alive(e) }

// addInstances takes the node's drawables away if it has none.
func (c *snapshot) addInstances(e ecs.Entity, n *model.Node) {
	in := ecs.Get[components.Instances](c.world, e)
	if in.Validate() != nil {
		c.warn(brokenLeftOut)
		in.Positions = nil
	}
	n.Instances = slices.Grow(n.Instances, len(in.Positions))
	for i, position := range in.Positions {
		place := components.At(position.Elem())
		if len(in.Rotations) > 0 {
			place.Rotation = components.Transform{Rotation: in.Rotations[i]}.WithDefaults().Rotation
		}
		if len(in.Scales) > 0 {
			place.Scale = in.Scales[i]
		}
		n.Instances = append(n.Instances, place)
	}
	if n.Tints = slices.Clone(in.Colors); len(n.Instances) == 0 {
		n.Drawables, n.Tints = nil, nil
	}
	c.tintByValue(n, in.Scalars)
}

// frozen returns an entity's mesh as it is posed now, in the space of the entity that repeats it.
// A model's instances repeat meshes, and not the nodes that move them.
func (c *snapshot) frozen(mesh *asset.Mesh, e, repeater ecs.Entity, weights []float32) *asset.Mesh {
	place, joints := affine.Identity(), []affine.Matrix(nil)
	for at := e; at != repeater; at = c.scene.tree.of(at).parent {
		if t, ok := c.scene.transforms.Lookup(at); ok {
			var local affine.Matrix
			fillBlank(&t)
			local.Compose(&t.Position, &t.Rotation, &t.Scale)
			local.Mul(&local, &place)
			place = local
		}
	}
	if skin, ok := ecs.Lookup[components.Skin](c.world, e); ok {
		space := new(c.scene.worldMatrix(repeater)).Inverse()
		for i, joint := range skin.Joints {
			var m affine.Matrix
			m.Mul(&space, new(c.scene.worldMatrix(joint)))
			m.Mul(&m, new(affine.FromMat4(&skin.InverseBinds[i])))
			joints = append(joints, m)
		}
	}
	if len(joints)+len(weights) > 0 {
		c.warn(repeatsFrozen)
	} else if place == affine.Identity() {
		return mesh
	}
	if g, loaded := mesh.Geometry(); loaded {
		if own, err := asset.AdoptMesh(posed(g, weights, joints, place)); err == nil {
			return own
		}
	}
	return asset.LazyMesh("a repeated mesh", func(ctx context.Context) (asset.Geometry, error) {
		g, err := mesh.Load(ctx)
		return posed(g, weights, joints, place), err
	})
}

const repeatsFrozen = "what Instances repeat keeps the pose that it has now"

// posed returns g moved by its joints or, if it has none, by one matrix.
func posed(g asset.Geometry, weights []float32, joints []affine.Matrix, place affine.Matrix) asset.Geometry {
	if len(joints) > 0 && len(g.Joints) > 0 {
		return deform.Apply(g, weights, func(joint int) *affine.Matrix { return &joints[min(joint, len(joints)-1)] })
	}
	g.Joints, g.Weights = make([][4]uint16, len(g.Positions)), make([]mgl32.Vec4, len(g.Positions))
	if g = deform.Apply(g, weights, func(int) *affine.Matrix { return &place }); g.Topology != asset.Triangles || place.Determinant() >= 0 {
		return g
	}
	// A mirror turns the triangles over.
	turned := make([]uint32, 3*g.Primitives())
	for i := range turned {
		if turned[i] = uint32(i + 2 - i%3*2); len(g.Indices) > 0 {
			turned[i] = g.Indices[turned[i]]
		}
	}
	g.Indices = turned
	return g
}

// foldParts undoes what Instantiate did to a node with several drawables or with instances, unless
// the children that it gave the node have been changed so that they no longer fit in one.
func (c *snapshot) foldParts(e ecs.Entity, n *model.Node, tint asset.Color) {
	var parts []ecs.Entity
	for child := c.scene.tree.of(e).firstChild; child != 0; child = c.scene.tree.nextSibling(child) {
		if ecs.Has[part](c.world, child) && c.nodes[child] != nil {
			parts = append(parts, child)
		}
	}
	from, copied := ecs.Lookup[origin](c.world, e)
	if len(parts) == 0 || !copied {
		return
	}
	// They lie in order: the instances of the first drawable, then of the second.
	places := max(len(from.node.Instances), 1)
	if !c.canFold(parts, places) {
		return
	}
	gone := map[*model.Node]bool{}
	for i, child := range parts {
		p, at := c.nodes[child], c.drawn[child]
		if places > 1 { // Its own tint goes with its instance.
			at.tint = tint
		}
		if i%places == 0 {
			n.Drawables = append(n.Drawables, c.tinted.apply(ecs.Get[components.Drawable](c.world, child), at.tint))
		}
		if i < places && p.Transform != nil {
			n.Instances = append(n.Instances, *p.Transform)
		}
		if i < places && places > 1 {
			n.Tints = append(n.Tints, c.tintOf(child, asset.White()))
		}
		if len(p.Weights) > len(n.Weights) {
			n.Weights = p.Weights
		}
		gone[p], c.drawn[child] = true, drawnAt{n, i / places, at.tint}
		delete(c.nodes, child)
	}
	if !slices.ContainsFunc(n.Tints, func(own asset.Color) bool { return own != asset.White() }) {
		n.Tints = nil
	}
	// A copy, or it would keep the room of all those that have gone.
	n.Children = append([]*model.Node(nil), slices.DeleteFunc(n.Children, func(child *model.Node) bool { return gone[child] })...)
}

func (c *snapshot) canFold(parts []ecs.Entity, places int) bool {
	var (
		weights []float32
		joints  []ecs.Entity
	)
	for i, e := range parts {
		p, sameMesh, sameInstance := c.nodes[e], parts[i-i%places], parts[i%places]
		skin, _ := ecs.Lookup[components.Skin](c.world, e)
		plain := c.drawn[e].node == p && p.Name == "" && len(p.Drawables) == 1 && len(p.Children)+len(p.Instances) == 0 &&
			!seesOrShines(p) && c.scene.animator.players[e] == nil
		fits := alike[components.Drawable](c.world, e, sameMesh) && alike[components.Transform](c.world, e, sameInstance) &&
			(places == 1 || p.Transform != nil && alike[components.Tint](c.world, e, sameInstance))
		if !plain || !fits || !agree(&weights, p.Weights) || !agree(&joints, skin.Joints) {
			return false
		}
	}
	return len(parts)%places == 0
}

// alike reports whether two entities have the same component, or both lack it.
func alike[T comparable](w *ecs.World, a, b ecs.Entity) bool {
	first, _ := ecs.Lookup[T](w, a)
	second, _ := ecs.Lookup[T](w, b)
	return first == second
}

// agree reports whether a list is empty, or like those before it.
func agree[T comparable](known *[]T, list []T) bool {
	if len(*known) == 0 {
		*known = list
	}
	return len(list) == 0 || slices.Equal(*known, list)
}
