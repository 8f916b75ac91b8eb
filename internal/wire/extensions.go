package wire

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
)

const (
	// An extension's component is compared in words, of which eight share a byte of mask.
	wordBytes, groupBytes = 4, 8 * wordBytes
	maxComponentBytes     = 1 << 20
)

// declaration introduces an extension, in the first frame that has it.
type declaration struct {
	Name    string
	Version int
	Columns []string
}

// mirroredExtension is an extension's components, whose types only it knows.
type mirroredExtension struct {
	declaration
	// tables hold each value as a []byte.
	tables []table
}

func (s *scene) declare(d declaration) {
	tables := slices.Repeat([]table{newTable(reflect.TypeFor[[]byte]())}, len(d.Columns))
	s.extensions = append(s.extensions, mirroredExtension{d, tables})
}

func (s *scene) writeDeclarations(w *writer, b *arbiter.Batch) {
	var fresh []declaration
	for _, e := range b.Extensions[min(len(s.extensions), len(b.Extensions)):] {
		d := declaration{Name: e.Name, Version: e.Version}
		for _, c := range e.Columns {
			d.Columns = append(d.Columns, c.Name)
		}
		fresh = append(fresh, d)
		s.declare(d)
	}
	writeSome(w, fresh)
}

func (s *scene) readDeclarations(r *reader, b *arbiter.Batch) {
	var fresh []declaration
	if read(r, &fresh); len(s.extensions)+len(fresh) > maxExtensions {
		r.failf("it has more than %d extensions", maxExtensions)
		return
	}
	for _, d := range fresh {
		s.declare(d)
		b.Extensions = append(b.Extensions, d.unchanged())
	}
}

func (d *declaration) unchanged() arbiter.ExtensionChanges {
	changes := arbiter.ExtensionChanges{Name: d.Name, Version: d.Version, Columns: make([]arbiter.RawColumn, len(d.Columns))}
	for i, name := range d.Columns {
		changes.Columns[i].Name = name
	}
	return changes
}

// writeExtensions gives each column that has rows as its extension's place plus one,
// its own place, and its values' size. A row that is the same is still sent, since
// a system may act on its being written.
func (s *scene) writeExtensions(w *writer, b *arbiter.Batch) {
	start := len(w.data)
	for i, e := range b.Extensions {
		for j := range e.Columns {
			if c := &e.Columns[j]; len(c.Removed)+len(c.Entities) > 0 {
				w.uint(uint64(i + 1))
				w.uint(uint64(j))
				writeRaw(w, &s.extensions[i].tables[j], c)
			}
		}
	}
	if len(w.data) > start {
		w.uint(0)
	}
}

func writeRaw(w *writer, t *table, changes *arbiter.RawColumn) {
	size := len(changes.Values) / max(len(changes.Entities), 1)
	w.uint(uint64(size))
	var c cursor
	t.writeRemoved(w, &c, changes.Removed)
	for i, e := range changes.Entities {
		base, value := (*[]byte)(t.writeMark(w, &c, e)), changes.Values[i*size:][:size]
		if *base == nil {
			*base = make([]byte, size)
		}
		mask := 0
		for at := 0; at < size; at += wordBytes {
			if at%groupBytes == 0 {
				mask, w.data = len(w.data), append(w.data, 0)
			}
			if word := value[at:min(at+wordBytes, size)]; !bytes.HasPrefix((*base)[at:], word) {
				w.data = append(w.data, word...)
				w.data[mask] |= 1 << (at % groupBytes / wordBytes)
			}
		}
		copy(*base, value)
	}
	w.uint(markEnd)
}

func (s *scene) readExtensions(r *reader, b *arbiter.Batch) {
	for i := r.uint(); i != 0; i = r.uint() {
		j, size := r.uint(), r.uint()
		if i > uint64(len(s.extensions)) || j >= uint64(len(s.extensions[i-1].tables)) || size > maxComponentBytes {
			r.failf("extension %d has no component %d of %d bytes", i, j, size)
			return
		}
		into := &b.Extensions[i-1].Columns[j]
		s.extensions[i-1].tables[j].readRows(r, b.IndexLimit, &into.Removed, &into.Entities, func(base unsafe.Pointer) {
			value := (*[]byte)(base)
			readWords(r, value, int(size))
			into.Values = append(into.Values, *value...)
		})
	}
}

func readWords(r *reader, value *[]byte, size int) {
	switch {
	case size/groupBytes > len(r.data):
		r.fail(errShort)
	case *value == nil:
		*value = make([]byte, size)
	case len(*value) != size:
		r.failf("a component of %d bytes has become one of %d", len(*value), size)
	}
	var mask []byte
	for at := 0; at < size && r.err == nil; at += wordBytes {
		if at%groupBytes == 0 {
			mask = r.bytes(1)
		}
		if mask != nil && mask[0]>>(at%groupBytes/wordBytes)&1 == 1 {
			copy((*value)[at:], r.bytes(min(wordBytes, size-at)))
		}
	}
}

// whole returns every row of the extension.
func (e *mirroredExtension) whole() arbiter.ExtensionChanges {
	changes := e.unchanged()
	for i := range e.tables {
		c := &changes.Columns[i]
		for entity, value := range e.tables[i].all() {
			c.Entities, c.Values = append(c.Entities, entity), append(c.Values, *(*[]byte)(value)...)
		}
		c.Values = slices.Clip(c.Values)
	}
	return changes
}
