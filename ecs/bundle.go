package ecs

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// bundle is a list of components that are added or removed in one move. It is
// the untyped core of Map to Map4, World.Spawn and World.Add.
type bundle struct {
	world      *World
	components []*component
	// Edges by table id: where an entity goes on gaining or losing the bundle.
	gained, lost []*table
}

// typicalBundle sizes the buffers that keep a bundle's look-up off the heap.
const typicalBundle = 16

func appendKey(key []byte, components []*component) []byte {
	for _, c := range components {
		key = binary.LittleEndian.AppendUint32(key, c.id)
	}
	return key
}

func (w *World) bundleOf(components ...*component) *bundle {
	key := appendKey(make([]byte, 0, 4*typicalBundle), components)
	if b := w.bundles[string(key)]; b != nil {
		return b
	}
	for i, c := range components {
		if slices.Contains(components[:i], c) {
			panic(fmt.Sprintf("ecs: %v is given twice; name each component type once", c.typ))
		}
	}
	b := &bundle{world: w, components: make([]*component, len(components))}
	copy(b.components, components)
	w.bundles[string(key)] = b
	return b
}

func (w *World) bundleOfValues(values []any) *bundle {
	w.mustBeSerial("call World.Spawn or World.Add")
	components := make([]*component, 0, typicalBundle)
	for _, value := range values {
		components = append(components, w.componentOf(reflect.TypeOf(value)))
	}
	return w.bundleOf(components...)
}

// countIn returns how many of the bundle's components a table has.
func (b *bundle) countIn(table uint32) int {
	n := 0
	for _, c := range b.components {
		if c.column(table) != nil {
			n++
		}
	}
	return n
}

func (b *bundle) has(e Entity) bool {
	return b.countIn(b.world.entities.locate(e).table) == len(b.components)
}

func (b *bundle) tableAfterGain(from uint32) *table {
	if int(from) >= len(b.gained) || b.gained[from] == nil {
		*arrays.At(&b.gained, from) = b.world.tableOf(slices.Concat(b.othersIn(from), b.components))
	}
	return b.gained[from]
}

func (b *bundle) tableAfterLoss(from uint32) *table {
	if int(from) >= len(b.lost) || b.lost[from] == nil {
		*arrays.At(&b.lost, from) = b.world.tableOf(b.othersIn(from))
	}
	return b.lost[from]
}

// othersIn returns a new slice of a table's components that are not in the bundle.
func (b *bundle) othersIn(table uint32) []*component {
	return slices.DeleteFunc(slices.Clone(b.world.tables[table].components), func(c *component) bool {
		return slices.Contains(b.components, c)
	})
}

// spawn creates an entity. The caller puts every value, then calls announce.
func (b *bundle) spawn() (Entity, location) {
	b.world.mustBeUnlocked("spawn an entity")
	t := b.tableAfterGain(nowhere)
	at := t.addRow()
	e := b.world.entities.create(at)
	t.entities[at.row] = e
	return e, at
}

// spawnBatch creates n entities and gives fill, if there is one, their rows in the form that newRows makes.
func spawnBatch[R any](b *bundle, n int, newRows func(span, *bundle) R, fill func(R)) {
	w := b.world
	w.mustBeUnlocked("spawn entities")
	if n < 0 {
		panic(fmt.Sprintf("ecs: cannot spawn %d entities; pass a count of 0 or more", n))
	}
	if n == 0 {
		return
	}
	t := b.tableAfterGain(nowhere)
	first := t.addZeroedRows(n)
	rows := span{table: t, lo: first, hi: first + n, queue: w}
	entities := rows.entities()
	w.entities.reserve(n)
	for i := range entities {
		entities[i] = w.entities.create(location{t.id, uint32(first + i)})
	}
	w.locked(func() {
		if fill != nil {
			for _, c := range b.components {
				c.lentIn = w.lockings
			}
			fill(newRows(rows, b))
		}
		b.announceBatch(entities)
	})
}

// insert makes room for whichever components e lacks, and returns where e is
// and the table it was in. The caller puts every value, then calls announce.
func (b *bundle) insert(e Entity) (at location, from uint32) {
	w := b.world
	if at = w.entities.locate(e); at.table == nowhere {
		panic(notAlive(e))
	}
	if b.countIn(at.table) == len(b.components) {
		return at, at.table
	}
	w.mustBeUnlocked("add a component")
	return w.moveRow(e, at, b.tableAfterGain(at.table)), at.table
}

// remove takes from e whichever of the components it has.
func (b *bundle) remove(e Entity) {
	w := b.world
	at := w.entities.locate(e)
	if b.countIn(at.table) == 0 {
		return
	}
	w.mustBeUnlocked("remove a component")
	b.announceRemoval(e, at)
	w.moveRow(e, at, b.tableAfterLoss(at.table))
	w.drain()
}

func (b *bundle) putValues(at location, values []any) {
	for i, c := range b.components {
		col := c.byTable[at.table]
		col.values.Index(int(at.row)).Set(reflect.ValueOf(values[i]))
		col.mark(at.row)
	}
}
