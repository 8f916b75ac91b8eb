package frontend

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func (c *snapshot) addSkins() {
	// The entities of one skin share its slices.
	type identity struct {
		joints *ecs.Entity
		binds  *[16]float32
		count  int
	}
	skins := map[identity]*model.Skin{}
	for _, e := range c.skinned {
		skin := ecs.Get[components.Skin](c.world, e)
		key := identity{&skin.Joints[0], (*[16]float32)(&skin.InverseBinds[0]), len(skin.Joints)}
		if skins[key] == nil {
			skins[key] = &model.Skin{InverseBinds: skin.InverseBinds}
			for _, joint := range skin.Joints {
				skins[key].Joints = append(skins[key].Joints, c.joint(joint))
			}
		}
		c.drawn[e].node.Skin = skins[key]
	}
}

// joint returns an entity's node. One that was left out is added with its ancestors, as transforms alone.
func (c *snapshot) joint(e ecs.Entity) *model.Node {
	if c.nodes[e] != nil {
		return c.nodes[e]
	}
	siblings := &c.model.Roots
	if parent := c.scene.tree.of(e).parent; parent != 0 {
		siblings = &c.joint(parent).Children
	} else if above := c.scene.tree.of(c.root).parent; c.root != 0 && above != 0 {
		if c.outside == nil {
			c.outside = c.undo(above)
		}
		siblings = &c.outside.Children
	}
	*siblings = append(*siblings, c.bareNode(e))
	return c.nodes[e]
}

// undo adds nodes that take the world's space to an entity's, and returns the last. One transform
// could not always do so, since it turns after it scales.
func (c *snapshot) undo(e ecs.Entity) *model.Node {
	last := &model.Node{}
	c.model.Roots = append(c.model.Roots, last)
	for ; e != 0; e = c.scene.tree.of(e).parent {
		if t := lookUp[components.Transform](c.world, e); t != nil {
			fillBlank(t)
			back := t.Rotation.Normalize().Conjugate()
			inner := &model.Node{Transform: &components.Transform{Position: back.Rotate(t.Position.Mul(-1)), Rotation: back, Scale: mgl64.Vec3{1, 1, 1}}}
			outer := &model.Node{Transform: new(components.At(0, 0, 0).Scaled(1/t.Scale[0], 1/t.Scale[1], 1/t.Scale[2])), Children: []*model.Node{inner}}
			last.Children, last = []*model.Node{outer}, inner
		}
	}
	return last
}
