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
	spawnBatch(m.component.alone, n, newRows[A], fill)
}

// Map2 is a [Map] of two component types, which it adds and removes in one move.
type Map2[A, B any] struct {
	bundle *bundle
	a      Map[A]
	b      Map[B]
}

// NewMap2 returns a Map2 of two different types.
func NewMap2[A, B any](w *World) *Map2[A, B] {
	a, b := register[A](w), register[B](w)
	return &Map2[A, B]{w.bundleOf(a, b), Map[A]{a}, Map[B]{b}}
}

// Get returns copies of e's components. It panics if e is dead or lacks one.
func (m *Map2[A, B]) Get(e Entity) (A, B) {
	return m.a.Get(e), m.b.Get(e)
}

// Has reports whether e is alive and has all the components.
func (m *Map2[A, B]) Has(e Entity) bool { return m.bundle.has(e) }

// Set adds or replaces each component, as [Map.Set] does.
func (m *Map2[A, B]) Set(e Entity, a A, b B) {
	at, from := m.bundle.insert(e)
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	m.bundle.announce(e, from)
}

// Remove takes away whichever of the components e has.
func (m *Map2[A, B]) Remove(e Entity) { m.bundle.remove(e) }

// Spawn creates an entity with the components.
func (m *Map2[A, B]) Spawn(a A, b B) Entity {
	e, at := m.bundle.spawn()
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	m.bundle.announce(e, nowhere)
	return e
}

// SpawnBatch creates n entities, as [Map.SpawnBatch] does.
func (m *Map2[A, B]) SpawnBatch(n int, fill func(Rows2[A, B])) {
	spawnBatch(m.bundle, n, newRows2[A, B], fill)
}

// Map3 is a [Map] of three component types, which it adds and removes in one move.
type Map3[A, B, C any] struct {
	bundle *bundle
	a      Map[A]
	b      Map[B]
	c      Map[C]
}

// NewMap3 returns a Map3 of three different types.
func NewMap3[A, B, C any](w *World) *Map3[A, B, C] {
	a, b, c := register[A](w), register[B](w), register[C](w)
	return &Map3[A, B, C]{w.bundleOf(a, b, c), Map[A]{a}, Map[B]{b}, Map[C]{c}}
}

// Get returns copies of e's components. It panics if e is dead or lacks one.
func (m *Map3[A, B, C]) Get(e Entity) (A, B, C) {
	return m.a.Get(e), m.b.Get(e), m.c.Get(e)
}

// Has reports whether e is alive and has all the components.
func (m *Map3[A, B, C]) Has(e Entity) bool { return m.bundle.has(e) }

// Set adds or replaces each component, as [Map.Set] does.
func (m *Map3[A, B, C]) Set(e Entity, a A, b B, c C) {
	at, from := m.bundle.insert(e)
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	put(m.c.component, at, c)
	m.bundle.announce(e, from)
}

// Remove takes away whichever of the components e has.
func (m *Map3[A, B, C]) Remove(e Entity) { m.bundle.remove(e) }

// Spawn creates an entity with the components.
func (m *Map3[A, B, C]) Spawn(a A, b B, c C) Entity {
	e, at := m.bundle.spawn()
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	put(m.c.component, at, c)
	m.bundle.announce(e, nowhere)
	return e
}

// SpawnBatch creates n entities, as [Map.SpawnBatch] does.
func (m *Map3[A, B, C]) SpawnBatch(n int, fill func(Rows3[A, B, C])) {
	spawnBatch(m.bundle, n, newRows3[A, B, C], fill)
}

// Map4 is a [Map] of four component types, which it adds and removes in one move.
type Map4[A, B, C, D any] struct {
	bundle *bundle
	a      Map[A]
	b      Map[B]
	c      Map[C]
	d      Map[D]
}

// NewMap4 returns a Map4 of four different types.
func NewMap4[A, B, C, D any](w *World) *Map4[A, B, C, D] {
	a, b, c, d := register[A](w), register[B](w), register[C](w), register[D](w)
	return &Map4[A, B, C, D]{w.bundleOf(a, b, c, d), Map[A]{a}, Map[B]{b}, Map[C]{c}, Map[D]{d}}
}

// Get returns copies of e's components. It panics if e is dead or lacks one.
func (m *Map4[A, B, C, D]) Get(e Entity) (A, B, C, D) {
	return m.a.Get(e), m.b.Get(e), m.c.Get(e), m.d.Get(e)
}

// Has reports whether e is alive and has all the components.
func (m *Map4[A, B, C, D]) Has(e Entity) bool { return m.bundle.has(e) }

// Set adds or replaces each component, as [Map.Set] does.
func (m *Map4[A, B, C, D]) Set(e Entity, a A, b B, c C, d D) {
	at, from := m.bundle.insert(e)
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	put(m.c.component, at, c)
	put(m.d.component, at, d)
	m.bundle.announce(e, from)
}

// Remove takes away whichever of the components e has.
func (m *Map4[A, B, C, D]) Remove(e Entity) { m.bundle.remove(e) }

// Spawn creates an entity with the components.
func (m *Map4[A, B, C, D]) Spawn(a A, b B, c C, d D) Entity {
	e, at := m.bundle.spawn()
	put(m.a.component, at, a)
	put(m.b.component, at, b)
	put(m.c.component, at, c)
	put(m.d.component, at, d)
	m.bundle.announce(e, nowhere)
	return e
}

// SpawnBatch creates n entities, as [Map.SpawnBatch] does.
func (m *Map4[A, B, C, D]) SpawnBatch(n int, fill func(Rows4[A, B, C, D])) {
	spawnBatch(m.bundle, n, newRows4[A, B, C, D], fill)
}
