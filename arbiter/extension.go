package arbiter

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
)

// Extension is what a Source needs to know of an extension.
type Extension struct {
	Name       string
	Version    int
	Components []Component
}

// ExtensionChanges is one frame's changes to an extension's components.
type ExtensionChanges struct {
	Name    string
	Version int
	Columns []RawColumn
}

// RawColumn is a [Column] of an extension's component, whose type the engine
// does not know.
type RawColumn struct {
	Name              string
	Removed, Entities []ecs.Entity
	Values            []byte

	underuse underuse
}

// Component is a type of component that an extension mirrors.
type Component interface {
	// Name is the component's stable name within its extension.
	Name() string
	track(*ecs.World) rawPacker
}

// Declared hides a Component's methods from users, who hold one.
type Declared struct{ component Component }

// Declare hides a component.
func Declare(c Component) Declared { return Declared{c} }

// Open returns nil for the zero value.
func (d Declared) Open() Component { return d.component }

type rawPacker interface {
	tracker
	packRaw(*RawColumn, *jobs.Pool)
}

// Mirrored is the Component for type T.
type Mirrored[T any] struct{ name string }

// Mirror names T as a mirrored component. It panics if T is not plain data.
func Mirror[T any](name string) Mirrored[T] {
	if t := reflect.TypeFor[T](); !plain(t) {
		panic(fmt.Sprintf("extension: %v cannot be mirrored; use only numbers, booleans, and arrays and structs of them", t))
	}
	return Mirrored[T]{name}
}

func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !plain(field.Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() <= reflect.Complex128 && t.Kind() != reflect.Uintptr
	}
}

// Name returns the name given to Mirror.
func (m Mirrored[T]) Name() string { return m.name }

func (m Mirrored[T]) track(w *ecs.World) rawPacker {
	return &typedPacker[T]{packer: newPacker[T](w), name: m.name}
}

// Values returns the values of a column of this component, without copying.
func (m Mirrored[T]) Values(c *RawColumn) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if len(c.Values) != size*len(c.Entities) {
		panic(fmt.Sprintf("extension: component %q is not a %v; change the extension's version when its types change", m.name, reflect.TypeFor[T]()))
	}
	if len(c.Values) == 0 {
		return make([]T, len(c.Entities))
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&c.Values[0])), len(c.Entities))
}

type typedPacker[T any] struct {
	*packer[T]
	name   string
	column Column[T]
}

func (p *typedPacker[T]) packRaw(into *RawColumn, pool *jobs.Pool) {
	p.pack(&p.column, pool)
	values := p.column.Values
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
	into.CopyFrom(&RawColumn{Name: p.name, Removed: p.column.Removed, Entities: p.column.Entities, Values: raw})
}

// CopyFrom makes c a copy of from, reusing c's memory.
func (c *RawColumn) CopyFrom(from *RawColumn) {
	if c.underuse.shouldShrink(cap(c.Entities)+cap(c.Removed), len(from.Entities)+len(from.Removed)) {
		*c = RawColumn{}
	}
	c.Name = from.Name
	c.Removed = append(c.Removed[:0], from.Removed...)
	c.Entities = append(c.Entities[:0], from.Entities...)
	c.Values = append(c.Values[:0], from.Values...)
}
