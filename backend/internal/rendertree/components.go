package rendertree

import (
	"cmp"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/camera"
)

// A group is an entity with children and no Drawable, such as a model's root. It has nothing of
// its own to tint, morph or repeat, so those components are for its descendants.

// Inheritance says which entities pass a component down to their descendants.
type Inheritance uint8

// The kinds of inheritance.
const (
	NotInherited Inheritance = iota
	FromGroups
	allDescendants
)

// Scope knows which entities have a component, and which inherit it. It costs nothing until one has it.
type Scope struct {
	tree        *Tree
	inheritance Inheritance
	has         bitset.Set
	count       int
	// ofNode is, for each node, the entity whose component its children inherit, or 0.
	ofNode []uint32
}

func (t *Tree) newScope(inheritance Inheritance) *Scope {
	s := &Scope{tree: t, inheritance: inheritance}
	t.scopes = append(t.scopes, s)
	return s
}

func applyScope[T any](s *Scope, c *arbiter.Column[T], store func(uint32, *T)) {
	if s.count+len(c.Entities) > 0 {
		s.has.Grow(len(s.tree.rows))
		s.count += applyMembers(s.tree, s.has, c, store)
	}
	if s.count == 0 {
		s.ofNode = nil
	}
}

// Has reports whether an entity has the component itself.
func (s *Scope) Has(i uint32) bool { return s.count > 0 && s.has.Has(i) }

// Above returns the nearest ancestor from which an entity inherits the component, or 0.
func (s *Scope) Above(i uint32) uint32 {
	if parent := s.tree.rows[i].parent; int(parent) < len(s.ofNode) {
		return s.ofNode[parent]
	}
	return 0
}

// passDown notes what the children of entity i, which has this node, inherit.
func (s *Scope) passDown(i, node uint32) {
	if s.ofNode[node] = s.Above(i); s.has.Has(i) && (s.inheritance == allDescendants || s.tree.rows[i].drawable == 0) {
		s.ofNode[node] = i
	}
}

// Modifying mirrors a component that changes where a mesh is drawn. The entities that have it, or
// inherit it, are passed to each [Modifier].
type Modifying[T any] struct {
	*Scope
	values []*T
}

// NewModifying adds such a component to a tree.
func NewModifying[T any](t *Tree, inheritance Inheritance) *Modifying[T] {
	m := &Modifying[T]{Scope: t.newScope(inheritance)}
	t.modified.scopes = append(t.modified.scopes, m.Scope)
	return m
}

// Apply must be called in every frame, after the tree's.
func (m *Modifying[T]) Apply(c *arbiter.Column[T]) {
	for _, e := range c.Removed {
		if int(e.Index()) < len(m.values) {
			m.values[e.Index()] = nil
		}
	}
	applyScope(m.Scope, c, func(i uint32, value *T) { *arrays.At(&m.values, i) = new(*value) })
}

// Of returns an entity's own component, or nil.
func (m *Modifying[T]) Of(i uint32) *T {
	if !m.Has(i) {
		return nil
	}
	return m.values[i]
}

// Sparse mirrors a component that few entities have, in order of index.
type Sparse[T any] []sparseRow[T]

type sparseRow[T any] struct {
	entity ecs.Entity
	value  T
	// removed is set only during Apply.
	removed bool
}

func (s Sparse[T]) search(e ecs.Entity) (at int, found bool) {
	at, found = slices.BinarySearchFunc(s, e.Index(), func(r sparseRow[T], index uint32) int { return cmp.Compare(r.entity.Index(), index) })
	return at, found && s[at].entity == e
}

// Apply takes in a batch's column. However many rows come and go, each of the others moves at most twice.
func (s *Sparse[T]) Apply(c *arbiter.Column[T]) {
	first := len(*s)
	for _, e := range c.Removed {
		if at, found := s.search(e); found {
			(*s)[at].removed, first = true, min(first, at)
		}
	}
	old := (*s)[:first+len(slices.DeleteFunc((*s)[first:], func(r sparseRow[T]) bool { return r.removed }))]
	*s = old
	for n, e := range c.Entities {
		if at, found := old.search(e); found {
			(*s)[at].value = c.Values[n]
		} else {
			*s = append(*s, sparseRow[T]{entity: e, value: c.Values[n]})
		}
	}
	s.merge(len(old))
}

// merge puts the rows after the first few in their places among those.
func (s *Sparse[T]) merge(sorted int) {
	count := len(*s)
	all := append(*s, (*s)[sorted:]...) // The copies are scratch.
	added := all[count:]
	slices.SortFunc(added, func(a, b sparseRow[T]) int { return cmp.Compare(a.entity.Index(), b.entity.Index()) })
	for n, row := range slices.Backward(added) {
		at, _ := all[:sorted].search(row.entity)
		copy(all[at+n+1:], all[at:sorted])
		all[at+n], sorted = row, at
	}
	clear(added)
	*s = all[:count]
}

// Of returns an entity's component, or nil.
func (s Sparse[T]) Of(e ecs.Entity) *T {
	if at, found := s.search(e); found {
		return &s[at].value
	}
	return nil
}

// Shown yields the components whose entities are not hidden.
func (s Sparse[T]) Shown(t *Tree) iter.Seq2[ecs.Entity, *T] {
	return func(yield func(ecs.Entity, *T) bool) {
		for i := range s {
			if r := &s[i]; !t.Hidden(r.entity.Index()) && !yield(r.entity, &r.value) {
				return
			}
		}
	}
}

// lods are the LOD components, each of which holds for its entity's whole subtree.
type lods struct {
	*Scope
	ranges []components.LOD
}

// HasLODs reports whether any entity has one.
func (t *Tree) HasLODs() bool { return t.lods.count > 0 }

// OutOfRange returns the entity whose LOD keeps entity i from a viewer, or 0.
func (t *Tree) OutOfRange(i uint32, viewer *camera.Camera) uint32 {
	if !t.lods.Has(i) {
		i = t.lods.Above(i)
	}
	for ; i != 0; i = t.lods.Above(i) {
		if lod, distance := t.LOD(i, viewer); distance < lod.From || lod.To != 0 && distance >= lod.To {
			break
		}
	}
	return i
}

// LOD returns an entity's own component, and the distance that is compared with it.
func (t *Tree) LOD(i uint32, viewer *camera.Camera) (lod *components.LOD, distance float64) {
	p := &t.local(i).Position
	x, y, z := t.parentOf(i).world.Apply(p[0], p[1], p[2])
	lod, distance = &t.lods.ranges[i], viewer.Position.Sub([3]float64{x, y, z}).Len()
	switch {
	case !lod.BySize:
		return lod, distance
	case viewer.Orthographic:
		return lod, viewer.HalfHeight / camera.HalfHeightAt45
	}
	return lod, distance * viewer.HalfHeight / camera.HalfHeightAt45
}
