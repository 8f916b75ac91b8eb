package rendertree

// Inherited mirrors a component that holds for its entity and for all the descendants that have none nearer.
type Inherited[T any] struct{ Modifying[T] }

// NewInherited adds such a component to a tree. It moves nothing, so no [Modifier] hears of it.
func NewInherited[T any](t *Tree) *Inherited[T] {
	return &Inherited[T]{Modifying[T]{Scope: t.newScope(allDescendants)}}
}

// Any reports whether any entity has the component.
func (s *Scope) Any() bool { return s.count > 0 }

// Nearest returns the entity, or its nearest ancestor, that has the component, or 0.
func (s *Scope) Nearest(i uint32) uint32 {
	if s.Has(i) {
		return i
	}
	return s.Above(i)
}
