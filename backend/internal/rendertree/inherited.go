package rendertree

// Inherited mirrors a component that holds for its entity and for all the descendants that have none nearer.
type Inherited[T any] struct{ Modifying[T] }

// NewInherited adds such a component to a tree. It moves nothing, so no [Modifier] hears of it.
func NewInherited[T any](t *Tree) *Inherited[T] {
	return &Inherited[T]{Modifying[T]{Scope: t.newScope(allDescendants)}}
}

// Any reports whether any entity has the component.
func (s *Scope) Any() bool { return s.count > 0 }

// Nearest returns an entity's own component, or else that of its nearest ancestor that has one, or nil.
func (m *Inherited[T]) Nearest(i uint32) *T {
	if !m.Has(i) {
		i = m.Above(i)
	}
	return m.Of(i)
}
