package ecs

import (
	"bytes"
	"fmt"
)

// CheckReads turns a debugging aid on or off. While it is on, a query copies
// its columns when it starts, and panics when it ends if a row's bytes changed
// without being marked in between. That catches writes through [Column.Read],
// and through a pointer that [Mut] gave before the query began.
func (w *World) CheckReads(on bool) { w.checkReads = on }

// watch is a column's bytes when a query began, and the rows marked since.
type watch struct {
	before []byte
	marked *marks
}

// checkWrites runs body, and panics if it changed a row of the columns unmarked.
func checkWrites(tables []*table, columns *bundle, body func([]*table)) {
	var watches []watch
	for _, t := range tables {
		for _, c := range columns.components {
			// An outer query's watch is the better judge: it saw the earlier marks.
			if col := c.column(t.id); !col.watched {
				col.watched = true
				watches = append(watches, watch{before: bytes.Clone(col.bytes(0, len(t.entities))), marked: col.addMarks()})
			}
		}
	}
	defer func() {
		for _, w := range watches {
			w.marked.column.watched = false
			w.marked.column.dropMarks(w.marked)
		}
	}()
	body(tables)
	for _, w := range watches {
		w.verify()
	}
}

func (w watch) verify() {
	col := w.marked.column
	size := int(col.size)
	for row, e := range col.table.entities {
		if !w.marked.words.Has(uint32(row)) && !bytes.Equal(w.before[row*size:][:size], col.bytes(row, row+1)) {
			panic(fmt.Sprintf("ecs: the %v of %v changed without being marked; call Write or Mut inside the query, and do not write through Read",
				col.component.typ, e))
		}
	}
}
