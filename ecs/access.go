package ecs

import "reflect"

// Get returns a copy of e's T. It panics if e is dead or has none.
func Get[T any](w *World, e Entity) T {
	col, row := mustFindRow[T](w, e)
	return *(*T)(col.at(row))
}

// Lookup returns a copy of e's T, or false if e is dead or has none.
func Lookup[T any](w *World, e Entity) (value T, ok bool) {
	if col, row := findRow[T](w, e); col != nil {
		return *(*T)(col.at(row)), true
	}
	return value, false
}

// Has reports whether e is alive and has a T.
func Has[T any](w *World, e Entity) bool {
	col, _ := findRow[T](w, e)
	return col != nil
}

// Mut marks e's T as changed and returns a pointer to it. Use the pointer at
// once: a structural change invalidates it, and a tracker that has read the
// mark misses later writes. It panics if e is dead or has no T.
func Mut[T any](w *World, e Entity) *T {
	col, row := mustFindRow[T](w, e)
	col.lend(row)
	return (*T)(col.at(row))
}

// Set adds a T to e, or replaces the one it has. It panics if e is dead.
func Set[T any](w *World, e Entity, value T) {
	if col, row := findRow[T](w, e); col != nil {
		*(*T)(col.at(row)) = value
		col.replaced(e, row)
		return
	}
	m := Map[T]{register[T](w)}
	m.Set(e, value)
}

// Remove takes e's T away. It does nothing if e is dead or has none.
func Remove[T any](w *World, e Entity) {
	if Has[T](w, e) {
		register[T](w).alone.remove(e)
	}
}

// findRow returns a nil column if e is dead or has no T.
func findRow[T any](w *World, e Entity) (col *column, row uint32) {
	if c := find[T](w); c != nil {
		return c.locate(e)
	}
	return nil, 0
}

func mustFindRow[T any](w *World, e Entity) (col *column, row uint32) {
	if col, row = findRow[T](w, e); col == nil {
		panic(w.missing(e, reflect.TypeFor[T]()))
	}
	return col, row
}

// SetResource makes value the world's one resource of type T. Nil removes it.
func SetResource[T any](w *World, value *T) {
	w.mustBeSerial("set a resource")
	if value == nil {
		delete(w.resources, reflect.TypeFor[T]())
		return
	}
	w.resources[reflect.TypeFor[T]()] = value
}

// Resource returns the world's resource of type T, or nil if it has none.
func Resource[T any](w *World) *T {
	value, _ := w.resources[reflect.TypeFor[T]()].(*T)
	return value
}
