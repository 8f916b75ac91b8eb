package ecs

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/internal/arrays"
)

// minRows is a table's first capacity.
const minRows = 8

// table holds the entities that have exactly one set of components. Every
// column has room for cap(entities) rows.
type table struct {
	id         uint32
	entities   []Entity
	columns    []*column
	components []*component // sorted by id, in step with columns
	// cursors and marks are those of all the columns, in one list for a removal to walk.
	cursors []*cursor
	marks   []*marks
}

// tableOf finds or makes the table of the components, and keeps the slice.
func (w *World) tableOf(components []*component) *table {
	slices.SortFunc(components, func(a, b *component) int { return cmp.Compare(a.id, b.id) })
	key := string(appendKey(nil, components))
	if t := w.tableByKey[key]; t != nil {
		return t
	}
	t := &table{id: uint32(len(w.tables)), components: components}
	for _, c := range w.components {
		c.data = append(c.data, nil)
	}
	for _, c := range components {
		t.columns = append(t.columns, newColumn(c, t))
	}
	w.tables = append(w.tables, t)
	w.tableByKey[key] = t
	return t
}

// grow makes room for n more rows.
func (t *table) grow(n int) {
	rows := len(t.entities)
	t.entities = arrays.Resized(t.entities, max(rows+n, minRows))[:rows]
	for _, col := range t.columns {
		col.grow(cap(t.entities))
	}
}

// addRow appends an unmarked row, whose entity and values the caller must set.
func (t *table) addRow() location {
	row := len(t.entities)
	if row == cap(t.entities) {
		t.grow(1)
	}
	t.entities = t.entities[:row+1]
	return location{t.id, uint32(row)}
}

// addZeroedRows appends n marked rows, whose entities the caller must set.
func (t *table) addZeroedRows(n int) (first int) {
	first = len(t.entities)
	fresh := first+n > cap(t.entities)
	if fresh {
		t.grow(n)
	}
	t.entities = t.entities[:first+n]
	for _, col := range t.columns {
		// Only reused rows of plain data can hold old values.
		if !fresh && !col.component.hasPointers {
			clear(col.bytes(first, first+n))
		}
		col.markRange(first, first+n)
	}
	return first
}

// removeRow fills the row with the values and marks of the table's last one.
func (w *World) removeRow(t *table, row uint32) {
	last := uint32(len(t.entities) - 1)
	for _, m := range t.marks {
		m.swapRemove(row, last)
	}
	for _, col := range t.columns {
		to, vacated := col.at(row), col.at(last)
		if col.words == 0 {
			col.component.move(to, vacated)
		}
		for offset := range col.words {
			*(*uint64)(unsafe.Add(to, 8*offset)) = *(*uint64)(unsafe.Add(vacated, 8*offset))
		}
	}
	if row != last {
		moved := t.entities[last]
		t.entities[row] = moved
		w.entities.records[moved.Index()].row = row
	}
	t.entities = t.entities[:last]
}

// moveRow takes e to another table, with the values and marks that belong there.
func (w *World) moveRow(e Entity, from location, dst *table) location {
	src, to := w.tables[from.table], dst.addRow()
	dst.entities[to.row] = e
	for _, col := range src.columns {
		if kept := col.component.column(dst.id); kept != nil {
			kept.adopt(to.row, col, from.row)
		} else {
			for _, cur := range col.component.cursors {
				cur.removed = append(cur.removed, e)
			}
		}
	}
	w.removeRow(src, from.row)
	w.entities.records[e.Index()].location = to
	return to
}
