package rendertree

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
)

// hierarchy is the part of the tree that a scene without parents never touches.
type hierarchy struct {
	// nodes has one item for each entity with children. Node 0 is the world.
	nodes     []node
	freeNodes []uint32
	links     []link
	// inner holds the entities that have a node.
	inner bitset.Set
}

// node is what an entity passes down to its children. It fills two cache lines.
type node struct {
	world affine.Matrix
	// stretch bounds how much world lengthens a vector.
	stretch          float64
	layers           components.Layers
	hidden, mirrored bool

	entity, children, innerChildren uint32
	// firstChild starts a circular list in which the inner children come first, so
	// that a walk of the nodes passes no leaf.
	firstChild uint32
}

// link is an entity's place among its siblings, and its own node or 0.
type link struct{ next, previous, node uint32 }

func (t *Tree) parentOf(i uint32) *node { return &t.nodes[t.rows[i].parent] }

// applyParents detaches everything that moves before attaching any of it, so
// that the tree never holds a cycle on its way to the new shape.
func (t *Tree) applyParents(c *arbiter.Column[arbiter.Parent]) {
	for _, e := range c.Removed {
		t.detach(e.Index())
	}
	for _, e := range c.Entities {
		t.detach(e.Index())
	}
	for i, e := range c.Entities {
		t.attach(t.admit(e), t.admit(ecs.Entity(c.Values[i])))
	}
}

func (t *Tree) attach(child, parent uint32) {
	t.links = arrays.Lengthened(t.links, len(t.rows))
	if t.links[parent].node == 0 {
		t.promote(parent)
	}
	t.rows[child].parent = t.links[parent].node
	t.insertSibling(child)
	t.parentOf(child).children++
	t.stale.Add(child)
}

func (t *Tree) detach(child uint32) {
	if t.rows[child].parent == 0 {
		return
	}
	parent := t.parentOf(child)
	t.removeSibling(child)
	t.rows[child].parent = 0
	t.stale.Add(child)
	if parent.children--; parent.children == 0 {
		t.demote(parent.entity)
	}
}

// promote gives a leaf a node.
func (t *Tree) promote(i uint32) {
	n := uint32(len(t.nodes))
	if last := len(t.freeNodes) - 1; last >= 0 {
		n, t.freeNodes = t.freeNodes[last], t.freeNodes[:last]
	}
	*arrays.At(&t.nodes, n) = node{entity: i}
	t.setNode(i, n)
	t.inner.Add(i)
	t.stale.Add(i)
}

// demote takes the node from an entity that has no more children.
func (t *Tree) demote(i uint32) {
	t.freeNodes = append(t.freeNodes, t.links[i].node)
	t.setNode(i, 0)
	t.inner.Remove(i)
}

// setNode also moves the entity to the right end of its siblings.
func (t *Tree) setNode(i, n uint32) {
	if t.rows[i].parent == 0 {
		t.links[i].node = n
		return
	}
	t.removeSibling(i)
	t.links[i].node = n
	t.insertSibling(i)
}

func (t *Tree) insertSibling(i uint32) {
	parent, own := t.parentOf(i), &t.links[i]
	if own.node != 0 {
		parent.innerChildren++
	}
	if parent.firstChild == 0 {
		parent.firstChild, own.next, own.previous = i, i, i
		return
	}
	first := &t.links[parent.firstChild]
	own.next, own.previous = parent.firstChild, first.previous
	t.links[first.previous].next, first.previous = i, i
	if own.node != 0 {
		parent.firstChild = i
	}
}

func (t *Tree) removeSibling(i uint32) {
	own := t.links[i]
	if own.node != 0 {
		t.parentOf(i).innerChildren--
	}
	t.links[own.previous].next, t.links[own.next].previous = own.next, own.previous
	if parent := t.parentOf(i); own.next == i {
		parent.firstChild = 0
	} else if parent.firstChild == i {
		parent.firstChild = own.next
	}
}
