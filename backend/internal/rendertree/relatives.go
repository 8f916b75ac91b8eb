package rendertree

import (
	"iter"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

// Parent returns an entity's, or 0.
func (t *Tree) Parent(i uint32) uint32 { return t.parentOf(i).entity }

// Children yields an entity's in no order, and counts them.
func (t *Tree) Children(i uint32) (children iter.Seq[uint32], count int) {
	n := &t.nodes[0]
	if t.inner.Has(i) {
		n = &t.nodes[t.links[i].node]
	}
	return func(yield func(uint32) bool) {
		for child, left := n.firstChild, n.children; left > 0 && yield(child); left-- {
			child = t.links[child].next
		}
	}, int(n.children)
}

// AppendParents appends the entities that have children.
func (t *Tree) AppendParents(list []uint32) []uint32 { return t.inner.AppendTo(list) }

// AppendStale appends the entities for which [Tree.Stale] is true.
func (t *Tree) AppendStale(list []uint32) []uint32 { return t.stale.AppendTo(list) }

// Subtrees is the [Scope] of a component that holds for all of an entity's descendants, and whose
// value can change without making them stale.
type Subtrees struct {
	*Scope
	added []ecs.Entity
}

// NewSubtrees adds one to a tree.
func (t *Tree) NewSubtrees() *Subtrees { return &Subtrees{Scope: t.newScope(allDescendants)} }

// Apply takes in the entities of a column. It must be called in every frame, after the tree's.
func (s *Subtrees) Apply(removed, changed []ecs.Entity) {
	applyScope(s.Scope, &arbiter.Column[struct{}]{Removed: removed}, nil)
	s.added = s.added[:0]
	for _, e := range changed {
		if !s.Has(e.Index()) {
			s.added = append(s.added, e)
		}
	}
	applyScope(s.Scope, &arbiter.Column[struct{}]{Entities: s.added}, nil)
}
