package wire

import (
	"reflect"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
)

// column is one built-in component as both ends know it.
type column interface {
	// write adds nothing if no row differs.
	write(*writer, *arbiter.Batch)
	read(*reader, *arbiter.Batch)
	// empty leaves the batch's column with no rows, and fill with every row.
	empty(*arbiter.Batch)
	fill(*arbiter.Batch)
	valueType() reflect.Type
}

// columns are in the order of their sections, so a new one goes last.
type columns struct {
	all        []column
	transforms *mirror[components.Transform]
	parents    *mirror[arbiter.Parent]
	names      *mirror[components.Name]
	skins      *mirror[components.Skin]
}

func newColumns() *columns {
	type batch = arbiter.Batch
	c := &columns{}
	c.transforms = add(c, func(b *batch) *arbiter.Column[components.Transform] { return &b.Transforms })
	c.parents = add(c, func(b *batch) *arbiter.Column[arbiter.Parent] { return &b.Parents })
	add(c, func(b *batch) *arbiter.Column[arbiter.ID] { return &b.Looks })
	add(c, func(b *batch) *arbiter.Column[components.Tint] { return &b.Tints })
	add(c, func(b *batch) *arbiter.Column[components.Layers] { return &b.Layers })
	add(c, func(b *batch) *arbiter.Column[components.Hidden] { return &b.Hidden })
	c.names = add(c, func(b *batch) *arbiter.Column[components.Name] { return &b.Names })
	add(c, func(b *batch) *arbiter.Column[components.Camera] { return &b.Cameras })
	add(c, func(b *batch) *arbiter.Column[components.DirectionalLight] { return &b.Suns })
	add(c, func(b *batch) *arbiter.Column[components.AmbientLight] { return &b.Ambients })
	add(c, func(b *batch) *arbiter.Column[components.PointLight] { return &b.Points })
	add(c, func(b *batch) *arbiter.Column[components.SpotLight] { return &b.Spots })
	add(c, func(b *batch) *arbiter.Column[arbiter.Environment] { return &b.Environments }).bulk = true
	add(c, func(b *batch) *arbiter.Column[components.Fog] { return &b.Fogs })
	add(c, func(b *batch) *arbiter.Column[components.LOD] { return &b.LODs })
	c.skins = add(c, func(b *batch) *arbiter.Column[components.Skin] { return &b.Skins })
	add(c, func(b *batch) *arbiter.Column[components.Morph] { return &b.Morphs })
	add(c, func(b *batch) *arbiter.Column[components.Instances] { return &b.Instances })
	add(c, func(b *batch) *arbiter.Column[components.Emitter] { return &b.Emitters })
	add(c, func(b *batch) *arbiter.Column[components.Extent] { return &b.Extents })
	return c
}

func add[T any](c *columns, in func(*arbiter.Batch) *arbiter.Column[T]) *mirror[T] {
	m := &mirror[T]{coder: coderFor[T](), in: in}
	c.all = append(c.all, m)
	return m
}

// mirror is the column of component T. What its values point to is immutable.
type mirror[T any] struct {
	table[T]
	coder typed[T]
	in    func(*arbiter.Batch) *arbiter.Column[T]
	// bulk says that its large slices are assets.
	bulk bool
}

func (m *mirror[T]) write(w *writer, b *arbiter.Batch) {
	changes, start := m.in(b), len(w.data)
	var c cursor
	w.bulk = m.bulk
	m.writeRemoved(w, &c, changes.Removed)
	for i, e := range changes.Entities {
		value := &changes.Values[i]
		if old := m.find(e.Index()); old == nil || old.entity != e || !m.coder.equal(value, &old.value) {
			base := m.writeMark(w, &c, e)
			m.coder.write(w, value, base)
			*base = *value
		}
	}
	if w.bulk = false; len(w.data) > start {
		w.uint(markEnd)
	}
}

func (m *mirror[T]) read(r *reader, b *arbiter.Batch) {
	into := m.in(b)
	m.readRows(r, b.IndexLimit, &into.Removed, &into.Entities, func(value *T) {
		m.coder.read(r, value)
		into.Values = append(into.Values, *value)
	})
}

func (m *mirror[T]) empty(b *arbiter.Batch) {
	c := m.in(b)
	clear(c.Values)
	c.Removed, c.Entities, c.Values = c.Removed[:0], c.Entities[:0], c.Values[:0]
}

func (m *mirror[T]) fill(b *arbiter.Batch) {
	c := m.in(b)
	for row := range m.all() {
		c.Entities, c.Values = append(c.Entities, row.entity), append(c.Values, row.value)
	}
}

func (m *mirror[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }
