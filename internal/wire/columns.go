package wire

import (
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

// column is every row of one built-in component, as both ends know it. What its values point
// to is immutable.
type column struct {
	table
	kind  *arbiter.Kind
	coder *coder
}

func newColumns() (all []*column) {
	for _, kind := range arbiter.Kinds() {
		all = append(all, &column{newTable(kind.Type), kind, coderOf(kind.Type)})
	}
	return all
}

// valueOf returns the component of whichever entity has e's index, or nil.
func valueOf[T any](s *scene, component arbiter.BuiltIn[T], e ecs.Entity) *T {
	_, value := s.columns[component.Number].find(e.Index())
	return (*T)(value)
}

// write adds nothing if no row differs.
func (c *column) write(w *writer, b *arbiter.Batch) {
	removed, entities, values := c.kind.Column(b).Parts()
	start := len(w.data)
	var at cursor
	w.makesBlobs = c.kind.HoldsAssets
	c.writeRemoved(w, &at, *removed)
	for i, e := range *entities {
		value := unsafe.Add(values, uintptr(i)*c.size)
		if owner, old := c.find(e.Index()); owner != e || !c.coder.same(value, old) {
			base := c.writeMark(w, &at, e)
			c.coder.put(w, value, base)
			c.kind.Copy(base, value)
		}
	}
	if w.makesBlobs = false; len(w.data) > start {
		w.uint(markEnd)
	}
}

func (c *column) read(r *reader, b *arbiter.Batch) {
	into := c.kind.Column(b)
	removed, entities, _ := into.Parts()
	c.readRows(r, b.IndexLimit, removed, entities, func(value unsafe.Pointer) {
		c.coder.get(r, value)
		into.AppendValue(value)
	})
}

// fill adds every row to a batch.
func (c *column) fill(b *arbiter.Batch) {
	into := c.kind.Column(b)
	_, entities, _ := into.Parts()
	for e, value := range c.all() {
		*entities = append(*entities, e)
		into.AppendValue(value)
	}
}
