package arbiter

import (
	"reflect"
	"unsafe"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
)

// Kind describes a built-in component to code that treats them all alike, such as the encoder.
type Kind struct {
	// Number is its place in [Kinds].
	Number int
	// Type is that of its column's values, and Copy assigns one.
	Type reflect.Type
	Copy func(to, from unsafe.Pointer)
	// HoldsAssets says that its large slices are immutable, and worth storing once.
	HoldsAssets bool
	// Check refuses decoded values that no scene could have made.
	Check func(*Batch, Scope) error

	newColumn func() AnyColumn
	// track is nil for a column that the Source fills in another way.
	track func(*ecs.World) (tracker, packFunc)
}

// packFunc fills one column of a batch.
type packFunc func(*Batch, *jobs.Pool)

// Scope is what a decoded value may refer to.
type Scope interface {
	HasEntity(ecs.Entity) bool
	HasDrawable(ID) bool
}

// kinds is filled by the declarations in components.go, and never changes afterwards.
var kinds []*Kind

// Kinds lists the built-in components by number. The list must not be changed.
func Kinds() []*Kind { return kinds }

// Column returns the component's changes in a batch.
func (k *Kind) Column(b *Batch) AnyColumn {
	if b.columns == nil {
		b.makeColumns()
	}
	return b.columns[k.Number]
}

// BuiltIn is a component that crosses to the backend as values of type T.
type BuiltIn[T any] struct{ *Kind }

// In returns the component's changes in a batch. The first call on a zero Batch changes it.
func (c BuiltIn[T]) In(b *Batch) *Column[T] { return c.Column(b).(*Column[T]) }

func declare[T any](number int) BuiltIn[T] {
	if number != len(kinds) {
		panic("arbiter: number the components in order, from 0")
	}
	kinds = append(kinds, &Kind{
		Number:    number,
		Type:      reflect.TypeFor[T](),
		Copy:      func(to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) },
		Check:     func(*Batch, Scope) error { return nil },
		newColumn: func() AnyColumn { return new(Column[T]) },
	})
	return BuiltIn[T]{kinds[number]}
}

// copied declares a component that crosses as it is. What it points to must be immutable.
func copied[T any](number int) BuiltIn[T] {
	c := declare[T](number)
	c.track = func(w *ecs.World) (tracker, packFunc) {
		p := newPacker[T](w)
		return p, func(b *Batch, pool *jobs.Pool) { p.pack(c.In(b), pool) }
	}
	return c
}

// converted declares a component that must first be turned into plain data.
func converted[From, T any](number int, convert func(From) T) BuiltIn[T] {
	c := declare[T](number)
	c.track = func(w *ecs.World) (tracker, packFunc) {
		t := ecs.NewTracker[From](w)
		return t, func(b *Batch, _ *jobs.Pool) { packConverted(t, c.In(b), convert) }
	}
	return c
}

func (c BuiltIn[T]) holdingAssets() BuiltIn[T] {
	c.HoldsAssets = true
	return c
}

func (c BuiltIn[T]) checked(check func(*T, Scope) error) BuiltIn[T] {
	c.Check = func(b *Batch, scope Scope) (err error) {
		values := c.In(b).Values
		for i := 0; i < len(values) && err == nil; i++ {
			err = check(&values[i], scope)
		}
		return err
	}
	return c
}
