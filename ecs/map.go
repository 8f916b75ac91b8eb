package ecs

import "unsafe"

// Map is the fast way to reach one component type on single entities: make it
// once, and no call has to look the type up.
type Map[A any] struct {
	component *component
}

// NewMap returns a Map of A. It panics if A is a pointer or an interface.
func NewMap[A any](w *World) *Map[A] {
	return &Map[A]{register[A](w)}
}

// Get returns a copy of e's A. It panics if e is dead or has none.
func (m *Map[A]) Get(e Entity) (a A) {
	c := m.component
	if records := c.world.entities.records; uint32(e) < uint32(len(records)) {
		if r := &records[uint32(e)]; r.generation == uint32(e>>32) && c.data[r.table] != nil {
			return *(*A)(unsafe.Add(c.data[r.table], uintptr(r.row)*unsafe.Sizeof(a)))
		}
	}
	panic(absence{c, e})
}

// Lookup returns a copy of e's A, or false if e is dead or has none.
func (m *Map[A]) Lookup(e Entity) (a A, ok bool) {
	if col, row := m.component.locate(e); col != nil {
		return *(*A)(col.at(row)), true
	}
	return a, false
}

// Has reports whether e is alive and has an A.
func (m *Map[A]) Has(e Entity) bool {
	col, _ := m.component.locate(e)
	return col != nil
}

// Mut marks e's A as changed and returns a pointer to it, on the terms of [Mut].
func (m *Map[A]) Mut(e Entity) *A { return (*A)(m.component.write(e)) }

// Set adds an A to e, or replaces the one it has. Only adding is a structural
// change. It panics if e is dead.
func (m *Map[A]) Set(e Entity, a A) {
	if col, row := m.component.locate(e); col != nil {
		*(*A)(col.at(row)) = a
		col.replaced(e, row)
		return
	}
	at, from := m.component.alone.insert(e)
	put(m.component, at, a)
	m.component.alone.announce(e, from)
}

// Remove takes e's A away. It does nothing if e is dead or has none.
func (m *Map[A]) Remove(e Entity) { m.component.alone.remove(e) }

// Spawn creates an entity with the component.
func (m *Map[A]) Spawn(a A) Entity {
	e, at := m.component.alone.spawn()
	put(m.component, at, a)
	m.component.alone.announce(e, nowhere)
	return e
}

// SpawnBatch creates n entities with zeroed components. Unless n is 0 or fill
// is nil, it passes them all to one call of fill, with the world locked.
// [OnAdd] hooks run after that.
func (m *Map[A]) SpawnBatch(n int, fill func(Rows[A])) {
	m.component.alone.spawnBatch(n, func(s span) {
		if fill != nil {
			fill(newRows[A](s, m.component.alone))
		}
	})
}
