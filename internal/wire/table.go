package wire

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

const pageRows = 256

// table holds values of one type by entity index, in pages made on demand. Like a coder, it
// learns the type at run time, so that a new component needs no code here.
type table struct {
	typ   reflect.Type
	size  uintptr
	pages []*page
}

// page has an empty row, with a zero value, wherever the entity is zero.
type page struct {
	entities [pageRows]ecs.Entity
	values   unsafe.Pointer
}

func newTable(of reflect.Type) table { return table{typ: of, size: of.Size()} }

// find returns zero and nil unless some entity with this index has a row.
func (t *table) find(index uint32) (ecs.Entity, unsafe.Pointer) {
	if n := int(index / pageRows); n < len(t.pages) && t.pages[n] != nil {
		if p, row := t.pages[n], index%pageRows; p.entities[row] != 0 {
			return p.entities[row], unsafe.Add(p.values, uintptr(row)*t.size)
		}
	}
	return 0, nil
}

// at returns the row of an index, empty or not.
func (t *table) at(index uint32) (*ecs.Entity, unsafe.Pointer) {
	n, row := int(index/pageRows), index%pageRows
	if n >= len(t.pages) {
		t.pages = append(t.pages, make([]*page, n+1-len(t.pages))...)
	}
	if t.pages[n] == nil {
		t.pages[n] = &page{values: reflect.New(reflect.ArrayOf(pageRows, t.typ)).UnsafePointer()}
	}
	return &t.pages[n].entities[row], unsafe.Add(t.pages[n].values, uintptr(row)*t.size)
}

func (t *table) remove(index uint32) {
	if e, value := t.at(index); *e != 0 {
		*e = 0
		reflect.NewAt(t.typ, value).Elem().SetZero()
	}
}

// all yields the rows that are not empty, in order of index.
func (t *table) all() iter.Seq2[ecs.Entity, unsafe.Pointer] {
	return func(yield func(ecs.Entity, unsafe.Pointer) bool) {
		for _, p := range t.pages {
			for row := 0; p != nil && row < pageRows; row++ {
				if p.entities[row] != 0 && !yield(p.entities[row], unsafe.Add(p.values, uintptr(row)*t.size)) {
					return
				}
			}
		}
	}
}

// What a row's mark says of it. A column is a run of marks, which a zero ends.
const (
	markEnd = iota
	// A changed row's value follows, and a new row's generation and then its value.
	markChanged
	markNew
	markRemoved
	markBits = 2
)

// cursor is the index of a column's last row, from which the next one's is counted.
type cursor uint32

func (c *cursor) write(w *writer, e ecs.Entity, mark uint64) {
	w.uint(zigzag(int64(e.Index())-int64(*c))<<markBits | mark)
	if *c = cursor(e.Index()); mark == markNew {
		w.uint(uint64(e >> 32))
	}
}

func (t *table) writeRemoved(w *writer, c *cursor, removed []ecs.Entity) {
	for _, e := range removed {
		if owner, _ := t.find(e.Index()); owner == e {
			t.remove(e.Index())
			c.write(w, e, markRemoved)
		}
	}
}

// writeMark starts an entity's row, and returns the base of its value.
func (t *table) writeMark(w *writer, c *cursor, e ecs.Entity) unsafe.Pointer {
	owner, base := t.at(e.Index())
	if *owner == e {
		c.write(w, e, markChanged)
	} else {
		t.remove(e.Index())
		*owner = e
		c.write(w, e, markNew)
	}
	return base
}

// readRows lists a column's entities, and has readValue read each one's value over its base.
func (t *table) readRows(r *reader, limit int, removed, entities *[]ecs.Entity, readValue func(unsafe.Pointer)) {
	for index, code := int64(0), r.uint(); code != markEnd; code = r.uint() {
		if index += unzigzag(code >> markBits); index < 1 || index >= int64(limit) {
			r.failf("it names entity %d of %d", index, limit)
			return
		}
		owner, value := t.at(uint32(index))
		switch mark := code & (1<<markBits - 1); {
		case mark == markNew && *owner == 0:
			*owner = ecs.Entity(r.mask(32)<<32 | uint64(index))
			fallthrough
		case mark == markChanged && *owner != 0:
			*entities = append(*entities, *owner)
			readValue(value)
		case mark == markRemoved && *owner != 0 && len(*entities) == 0:
			*removed = append(*removed, *owner)
			t.remove(uint32(index))
		default:
			r.failf("it does not follow from the last frame, at entity %d", index)
		}
	}
}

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
