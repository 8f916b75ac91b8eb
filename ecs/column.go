package ecs

import (
	"reflect"
	"unsafe"

	"github.com/diorama3d/diorama/internal/arrays"
)

// column holds one component's values in one table.
type column struct {
	data unsafe.Pointer // the first element of values
	size uintptr        // of one value, in bytes
	// words is the size in uint64s of a value that is quickest moved as those:
	// a small one without pointers. Otherwise it is 0.
	words uintptr
	// One per reader. Whenever rows can move, these are in the order of
	// component.cursors, and so line up between columns of one component.
	marks     []*marks
	component *component
	table     *table
	values    reflect.Value // a slice of the real type, so that the collector sees pointers
	watched   bool          // a query is checking for unmarked writes
}

func newColumn(c *component, t *table) *column {
	col := &column{
		size:      c.typ.Size(),
		component: c,
		table:     t,
		values:    reflect.Zero(reflect.SliceOf(c.typ)),
	}
	if !c.hasPointers && col.size%8 == 0 && col.size <= 32 {
		col.words = col.size / 8
	}
	*arrays.At(&c.byTable, t.id) = col
	for _, cur := range c.cursors {
		cur.follow(col)
	}
	return col
}

// grow reallocates the column. Rows past the table's last come out zeroed.
func (col *column) grow(capacity int) {
	values := reflect.MakeSlice(col.values.Type(), capacity, capacity)
	arrays.Advise(values.UnsafePointer(), uintptr(capacity)*col.size)
	reflect.Copy(values, col.values.Slice(0, len(col.table.entities)))
	col.values, col.data = values, values.UnsafePointer()
	col.component.data[col.table.id] = col.data
	for _, m := range col.marks {
		m.words.Grow(capacity)
	}
}

func (col *column) at(row uint32) unsafe.Pointer {
	return unsafe.Add(col.data, uintptr(row)*col.size)
}

func (col *column) bytes(lo, hi int) []byte {
	return unsafe.Slice((*byte)(col.at(uint32(lo))), uintptr(hi-lo)*col.size)
}

// valuesOf returns rows lo to hi of a column of T.
func valuesOf[T any](col *column, lo, hi int) []T {
	return unsafe.Slice((*T)(col.data), hi)[lo:]
}

// put stores and marks a value of c, whose type is T.
func put[T any](c *component, at location, value T) {
	col := c.byTable[at.table]
	*(*T)(col.at(at.row)) = value
	col.mark(at.row)
}

func (col *column) mark(row uint32) {
	for _, m := range col.marks {
		m.set(row)
	}
}

func (col *column) markRange(lo, hi int) {
	for _, m := range col.marks {
		m.setRange(lo, hi)
	}
}

// lend marks a row that the caller is about to write.
func (col *column) lend(row uint32) {
	col.mark(row)
	if c := col.component; c.isString && !c.world.parallel {
		c.lent = col.table.entities[row]
	}
}

// lendRange marks rows that the caller may write for as long as the world stays locked.
func (col *column) lendRange(lo, hi int) {
	col.markRange(lo, hi)
	if c := col.component; c.isString && !c.world.parallel {
		c.lentIn = c.world.lockings
	}
}

// adopt copies a value and its marks from another table into a new row.
func (col *column) adopt(row uint32, src *column, srcRow uint32) {
	col.component.copy(col.at(row), src.at(srcRow))
	for i, m := range src.marks {
		if m.words.Has(srcRow) {
			col.marks[i].set(row)
		}
	}
}

// addMarks starts recording changes for one more reader.
func (col *column) addMarks() *marks {
	m := &marks{column: col}
	m.words.Grow(cap(col.table.entities))
	col.marks, col.table.marks = append(col.marks, m), append(col.table.marks, m)
	return m
}

func (col *column) dropMarks(m *marks) {
	col.marks, col.table.marks = arrays.Without(col.marks, m), arrays.Without(col.table.marks, m)
}
