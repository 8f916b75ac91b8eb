package sensors

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
)

// census says whose each record is. The scene may have moved on by the time that the pixels are
// back, and a recording has none, so the names go with them.
type census struct {
	tree *rendertree.Tree
	// nodeOf is indexed by entity, and has one more than its place among the nodes. It is all zeros between frames.
	nodeOf []uint32
	// lineage is memory for an entity's ancestors.
	lineage []uint32
}

func (c *census) take(into *arbiter.Sensed, sources []*views.RenderView) {
	count := 0
	for _, v := range sources {
		count += len(v.Items) + len(v.ExtensionDraws)
	}
	c.nodeOf, into.Objects = arrays.Lengthened(c.nodeOf, c.tree.Len()), make([]arbiter.SensedObject, 0, count)
	for _, v := range sources {
		for i := range v.Items {
			c.add(into, &v.Items[i])
		}
		for i := range v.Wireframes {
			c.add(into, &v.Wireframes[i])
		}
		for _, d := range v.ExtensionDraws {
			c.add(into, &d.Record.Item)
		}
	}
	for i := range into.Nodes {
		c.nodeOf[into.Nodes[i].Entity.Index()] = 0
	}
	for i, in := range c.tree.Instanced() {
		into.Groups = append(into.Groups, arbiter.SensedGroup{Entity: c.tree.Entity(i), First: in.First, Count: len(in.Positions)})
	}
}

func (c *census) add(into *arbiter.Sensed, item *culling.Item) {
	c.lineage = c.lineage[:0]
	for i := item.Entity; i != 0 && c.nodeOf[i] == 0; i = c.tree.Parent(i) {
		c.lineage = append(c.lineage, i)
	}
	for _, i := range slices.Backward(c.lineage) {
		into.Nodes = append(into.Nodes, arbiter.SensedNode{Entity: c.tree.Entity(i), Name: c.tree.Name(i), Parent: int(c.nodeOf[c.tree.Parent(i)]) - 1})
		c.nodeOf[i] = uint32(len(into.Nodes))
	}
	o := arbiter.SensedObject{Slot: item.Slot, Node: c.nodeOf[item.Entity] - 1, Instance: -1}
	if item.Instance != rendertree.None {
		o.Instance = c.tree.Instances(item.Entity).First + int(item.Instance)
	}
	into.Objects = append(into.Objects, o)
}
