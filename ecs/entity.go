package ecs

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Entity names an entity of one World: an index in the low 32 bits and a
// generation in the high 32. A World never gives out the same Entity twice.
// The zero value is no entity.
type Entity uint64

func newEntity(index, generation uint32) Entity {
	return Entity(generation)<<32 | Entity(index)
}

// Index returns a small number, never 0, that no other living entity has.
// Indices are dense, so they suit side tables. The one freed last is reused first.
func (e Entity) Index() uint32 { return uint32(e) }

func (e Entity) generation() uint32 { return uint32(e >> 32) }

// String gives the index and the generation, as in "entity 7v2".
func (e Entity) String() string {
	if e == 0 {
		return "no entity"
	}
	return fmt.Sprintf("entity %dv%d", e.Index(), e.generation())
}

// nowhere is the table id of everything that is not alive. That table has no
// columns, so looking up a component needs no separate test for life.
const nowhere = 0

// location says where an entity's components are.
type location struct {
	table, row uint32
}

// record is the state of one index. While the index is free, its table is
// nowhere and its row is the next free index.
type record struct {
	generation uint32
	location
}

// directory gives out entities and knows where each one is.
type directory struct {
	records []record // by index; records[0] stays nowhere
	free    uint32   // head of the free list, or 0
	living  int
}

// locate returns the zero location, which is nowhere, unless e is alive.
func (d *directory) locate(e Entity) location {
	if i := uint(e.Index()); i < uint(len(d.records)) {
		if r := &d.records[i]; r.generation == e.generation() {
			return r.location
		}
	}
	return location{}
}

// reserve makes room for n more living entities in one allocation.
func (d *directory) reserve(n int) {
	unused := len(d.records) - 1 - d.living
	d.records = arrays.Resized(d.records, len(d.records)+max(n-unused, 0))[:len(d.records)]
}

func (d *directory) create(at location) Entity {
	d.living++
	index := d.free
	if index == 0 {
		index = uint32(len(d.records))
		d.records = arrays.Resized(d.records, len(d.records)+1)
	}
	r := &d.records[index]
	d.free, r.location = r.row, at // A new record's row is 0, as the free list then was.
	return newEntity(index, r.generation)
}

func (d *directory) release(e Entity) {
	d.living--
	r := &d.records[e.Index()]
	r.location = location{table: nowhere, row: d.free}
	// An index out of generations is retired: reuse would revive old entities.
	if r.generation < math.MaxUint32 {
		r.generation++
		d.free = e.Index()
	}
}
