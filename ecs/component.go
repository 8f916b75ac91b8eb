package ecs

import (
	"fmt"
	"reflect"
	"unsafe"
)

// component is what one World knows of one component type.
type component struct {
	byTable []*column // by table id; nil where the table lacks the component
	// data repeats each column's, and has an item for every table, so that
	// [Map.Get] is short enough to inline.
	data  []unsafe.Pointer
	world *World
	id    uint32
	typ   reflect.Type
	alone *bundle // the bundle of only this component

	hasPointers bool
	typed       bool // copy and zero are compiled for the type
	copy        func(dst, src unsafe.Pointer)
	zero        func(unsafe.Pointer)

	onAdd, onReplace, onRemove []hook
	cursors                    []*cursor

	// A string may be written after an [Index] has read its mark. So lent is the last entity whose
	// string was handed out alone, and lentIn the last locking in which a run of them was.
	isString bool
	lent     Entity
	lentIn   uint64
}

// FirstUser is a component that needs something of its world, such as a system.
type FirstUser interface {
	// OnFirstUse is called on the zero value, when a world first meets the type in a spawn, a
	// map, a query or the like. It must not spawn or destroy, nor add or remove components.
	OnFirstUse(*World)
}

// register returns T's component, and replaces reflection in it by typed code.
func register[T any](w *World) *component {
	w.mustBeSerial("add or remove a component, or make a map, query, tracker or hook")
	c := w.componentOf(reflect.TypeFor[T]())
	if !c.typed {
		c.typed = true
		c.copy = func(dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }
		c.zero = func(p unsafe.Pointer) { *(*T)(p) = *new(T) }
	}
	return c
}

// find returns T's component, or nil if w has never seen a T. Unlike register
// it only reads, so goroutines may call it together.
func find[T any](w *World) *component {
	typ := reflect.TypeFor[T]()
	c := w.components[typ]
	if c == nil {
		mustBeComponentType(typ)
	}
	return c
}

func (w *World) componentOf(typ reflect.Type) *component {
	if c := w.components[typ]; c != nil {
		return c
	}
	mustBeComponentType(typ)
	c := &component{
		data:        make([]unsafe.Pointer, len(w.tables)),
		world:       w,
		id:          uint32(len(w.components)),
		typ:         typ,
		hasPointers: holdsPointers(typ),
		isString:    typ.Kind() == reflect.String,
		copy: func(dst, src unsafe.Pointer) {
			reflect.NewAt(typ, dst).Elem().Set(reflect.NewAt(typ, src).Elem())
		},
		zero: func(p unsafe.Pointer) { reflect.NewAt(typ, p).Elem().SetZero() },
	}
	c.alone = w.bundleOf(c)
	w.components[typ] = c
	if user, ok := reflect.Zero(typ).Interface().(FirstUser); ok {
		user.OnFirstUse(w)
	}
	return c
}

func mustBeComponentType(typ reflect.Type) {
	switch {
	case typ == nil:
		panic("ecs: nil is not a component; pass a value, such as a struct")
	case typ.Kind() == reflect.Pointer:
		panic(fmt.Sprintf("ecs: the pointer %v is not a component; pass the value, or wrap the pointer in a struct", typ))
	case typ.Kind() == reflect.Interface:
		panic(fmt.Sprintf("ecs: the interface %v is not a component; name a concrete type, or use World.Add", typ))
	case typ == reflect.TypeFor[[]any]():
		panic("ecs: a []any is not a component; spread it with ...")
	}
}

func holdsPointers(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Array:
		return typ.Len() > 0 && holdsPointers(typ.Elem())
	case reflect.Struct:
		for field := range typ.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
		return false
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map,
		reflect.Pointer, reflect.Slice, reflect.String, reflect.UnsafePointer:
		return true
	default:
		return false
	}
}

// move copies a value, and leaves nothing at src for the collector to follow.
func (c *component) move(dst, src unsafe.Pointer) {
	c.copy(dst, src)
	if c.hasPointers {
		c.zero(src)
	}
}

// column returns the component's column in a table, or nil if it has none there.
func (c *component) column(table uint32) *column {
	if uint(table) < uint(len(c.byTable)) {
		return c.byTable[table]
	}
	return nil
}

// locate returns a nil column if e is dead or lacks the component.
func (c *component) locate(e Entity) (col *column, row uint32) {
	at := c.world.entities.locate(e)
	return c.column(at.table), at.row
}

// write marks e's value, which must exist, and returns its address.
func (c *component) write(e Entity) unsafe.Pointer {
	col, row := c.locate(e)
	if col == nil {
		panic(c.world.missing(e, c.typ))
	}
	col.lend(row)
	return col.at(row)
}

// absence is a panic value that puts off the work of explaining itself.
type absence struct {
	component *component
	entity    Entity
}

func (a absence) Error() string { return a.component.world.missing(a.entity, a.component.typ) }

// missing explains why e has no component of the given type.
func (w *World) missing(e Entity, typ reflect.Type) string {
	if !w.Alive(e) {
		return notAlive(e)
	}
	return fmt.Sprintf("ecs: %v has no %v; add one with Set, or check with Has or Lookup", e, typ)
}
