package ecs

import (
	"fmt"
	"reflect"
)

// World holds entities, their components and resources. Make one with [NewWorld].
type World struct {
	entities   directory
	components map[reflect.Type]*component
	bundles    map[string]*bundle // by component ids in the caller's order
	tables     []*table           // by id, which is creation order
	tableByKey map[string]*table  // by sorted component ids
	resources  map[reflect.Type]any
	onDestroy  []func(Entity)
	// watchesDeaths is true once there is any OnDestroy or OnRemove hook.
	watchesDeaths bool

	locks      int
	lockings   uint64 // how often locks has left zero
	draining   bool   // deferred functions are running
	parallel   bool   // the bodies of a Parallel call are running
	checkReads bool
	deferred   []func()

	// Memory kept between calls, so that a steady state allocates nothing.
	spareDeferred []func()
	spareEntities []Entity
	shares        []*share
}

// NewWorld returns an empty world.
func NewWorld() *World {
	return &World{
		entities:   directory{records: make([]record, 1)},
		components: map[reflect.Type]*component{},
		bundles:    map[string]*bundle{},
		tables:     []*table{nowhere: {}},
		tableByKey: map[string]*table{},
		resources:  map[reflect.Type]any{},
	}
}

// Len returns the number of living entities.
func (w *World) Len() int { return w.entities.living }

// IndexLimit returns a number above the index of every entity so far. It is the
// length for a slice kept beside the world and indexed by [Entity.Index].
func (w *World) IndexLimit() int { return len(w.entities.records) }

// Alive reports whether e was spawned and has not been destroyed.
func (w *World) Alive(e Entity) bool { return w.entities.locate(e).table != nowhere }

// At returns the living entity that has an index, if there is one.
func (w *World) At(index int) (Entity, bool) {
	if index < 0 || index >= w.IndexLimit() || w.entities.records[index].table == nowhere {
		return 0, false
	}
	return newEntity(uint32(index), w.entities.records[index].generation), true
}

// Components returns a copy of each of e's, for tools that do not know their types, and
// none if e is dead.
func (w *World) Components(e Entity) (components []any) {
	at := w.entities.locate(e)
	for _, col := range w.tables[at.table].columns {
		components = append(components, col.values.Index(int(at.row)).Interface())
	}
	return components
}

// Spawn creates an entity with the given components. It panics on nil, on a
// pointer and on two values of one type. It uses reflection: where speed
// matters, use a [Map].
func (w *World) Spawn(components ...any) Entity {
	b := w.bundleOfValues(components)
	e, at := b.spawn()
	b.putValues(at, components)
	b.announce(e, nowhere)
	return e
}

// Add gives e the components, replacing those it already has. It panics as
// [World.Spawn] does, and if e is not alive.
func (w *World) Add(e Entity, components ...any) {
	b := w.bundleOfValues(components)
	at, from := b.insert(e)
	b.putValues(at, components)
	b.announce(e, from)
}

// Destroy ends e and its components. It panics if e is not alive.
func (w *World) Destroy(e Entity) {
	w.mustBeUnlocked("destroy an entity")
	at := w.entities.locate(e)
	if at.table == nowhere {
		panic(notAlive(e))
	}
	t := w.tables[at.table]
	if w.watchesDeaths {
		w.announceDeath(e, t, at.row)
	}
	for _, cur := range t.cursors {
		cur.removed = append(cur.removed, e)
	}
	w.removeRow(t, at.row)
	w.entities.release(e)
	w.drain()
}

// maxSpareEntities bounds the memory that DestroyBatch keeps for its next call.
const maxSpareEntities = 1 << 16

// DestroyBatch destroys the entities in order, skipping those that are dead
// when their turn comes, as they may be after a cascade from [World.OnDestroy].
// The slice may be one that a query or a tracker yielded.
func (w *World) DestroyBatch(entities []Entity) {
	w.mustBeUnlocked("destroy entities")
	// Destroying reorders tables, which the slice may alias, and a cascade may
	// call DestroyBatch again: so work on a copy that no other call can reach.
	doomed := w.spareEntities[:0]
	w.spareEntities = nil
	doomed = append(doomed, entities...)
	for _, e := range doomed {
		if w.Alive(e) {
			w.Destroy(e)
		}
	}
	if cap(doomed) <= maxSpareEntities {
		w.spareEntities = doomed
	}
}

func notAlive(e Entity) string {
	if e == 0 {
		return "ecs: the zero Entity is not alive; use one that Spawn returned"
	}
	return fmt.Sprintf("ecs: %v is not alive; check World.Alive first", e)
}
