package arbiter

import (
	"unsafe"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
)

// Column is the changes to one component. Removed comes first: an index that
// was reused is in both lists. An entity is in Entities at most once.
type Column[T any] struct {
	// Removed may name entities that the backend never saw.
	Removed  []ecs.Entity
	Entities []ecs.Entity
	Values   []T

	underuse underuse
}

// AnyColumn is a [Column] of any type. Its pointers are to values of that type.
type AnyColumn interface {
	// Parts returns its lists, and the first of its values.
	Parts() (removed, entities *[]ecs.Entity, values unsafe.Pointer)
	AppendValue(unsafe.Pointer)
	// Clear removes every row, and keeps the memory.
	Clear()
}

// Parts implements [AnyColumn].
func (c *Column[T]) Parts() (removed, entities *[]ecs.Entity, values unsafe.Pointer) {
	return &c.Removed, &c.Entities, unsafe.Pointer(unsafe.SliceData(c.Values))
}

// AppendValue implements [AnyColumn].
func (c *Column[T]) AppendValue(value unsafe.Pointer) { c.Values = append(c.Values, *(*T)(value)) }

// Clear implements [AnyColumn].
func (c *Column[T]) Clear() {
	clear(c.Values)
	c.Removed, c.Entities, c.Values = c.Removed[:0], c.Entities[:0], c.Values[:0]
}

// underuse counts the frames in a row that used little of a column's memory.
type underuse int

// shouldShrink notes one frame's rows, and reports whether the memory has been spare for long.
func (u *underuse) shouldShrink(capacity, rows int) bool {
	const frames = 120
	*u++
	if capacity <= 4*rows+pieceRows {
		*u = 0
	}
	return *u > frames
}

// reset sizes the column for n rows.
func (c *Column[T]) reset(removed []ecs.Entity, n int) {
	if n+len(removed)+cap(c.Entities)+cap(c.Removed) == 0 {
		return // Most columns of most scenes are never used.
	}
	if c.underuse.shouldShrink(cap(c.Entities)+cap(c.Removed), n+len(removed)) {
		*c = Column[T]{}
	}
	c.Removed = append(c.Removed[:0], removed...)
	c.Entities = arrays.Resized(c.Entities, n)
	c.Values = arrays.Resized(c.Values, n)
}
