package ecs

import (
	"slices"
	"unsafe"
)

// hook is a callback on one component, with the component's type erased.
type hook func(Entity, unsafe.Pointer)

func eraseHook[T any](fn func(Entity, *T)) hook {
	return func(e Entity, value unsafe.Pointer) { fn(e, (*T)(value)) }
}

// OnAdd calls fn whenever an entity gains a T, once all the values of that
// spawn or addition are in place. Replacing a T calls [OnReplace] instead. fn may
// edit the value. The world is locked meanwhile: see [World.Defer].
func OnAdd[T any](w *World, fn func(Entity, *T)) {
	c := register[T](w)
	c.onAdd = append(c.onAdd, eraseHook(fn))
}

// OnReplace calls fn after [Set], a map's Set or [World.Add] has replaced an entity's T, and
// not after a write through a pointer. fn may edit the value and read the world, and no more:
// inside a parallel query, it runs on the workers.
func OnReplace[T any](w *World, fn func(Entity, *T)) {
	c := register[T](w)
	c.onReplace = append(c.onReplace, eraseHook(fn))
}

// OnRemove calls fn just before an entity loses its T or is destroyed with it,
// while all its components can be read. The world is locked meanwhile: see
// [World.Defer].
func OnRemove[T any](w *World, fn func(Entity, *T)) {
	c := register[T](w)
	c.onRemove, w.watchesDeaths = append(c.onRemove, eraseHook(fn)), true
}

// OnDestroy calls fn just before any entity is destroyed, ahead of its
// [OnRemove] hooks and while all its components can be read. The world is
// locked meanwhile, and what fn defers runs after the entity has gone.
func (w *World) OnDestroy(fn func(Entity)) {
	w.onDestroy, w.watchesDeaths = append(w.onDestroy, fn), true
}

func (col *column) runHooks(hooks []hook, e Entity, row uint32) {
	for _, fn := range hooks {
		if col.component.isString {
			col.lend(row)
		}
		fn(e, col.at(row))
	}
}

func (col *column) replaced(e Entity, row uint32) {
	col.mark(row)
	col.runHooks(col.component.onReplace, e, row)
}

// announce runs the OnReplace hooks for what e had in table from, and the OnAdd hooks for
// what it has gained since.
func (b *bundle) announce(e Entity, from uint32) {
	gained := false
	for _, c := range b.components {
		switch {
		case len(c.onAdd)+len(c.onReplace) == 0:
		case c.column(from) == nil:
			gained = gained || len(c.onAdd) > 0
		default:
			col, row := c.locate(e)
			col.runHooks(c.onReplace, e, row)
		}
	}
	if gained {
		b.world.locked(func() { b.runOnAdd(e, from) })
	}
}

func (b *bundle) runOnAdd(e Entity, from uint32) {
	at := b.world.entities.locate(e)
	for _, c := range b.components {
		if c.column(from) == nil {
			c.column(at.table).runHooks(c.onAdd, e, at.row)
		}
	}
}

// announceBatch runs the OnAdd hooks for new entities. The world must be locked.
func (b *bundle) announceBatch(entities []Entity) {
	if slices.ContainsFunc(b.components, func(c *component) bool { return len(c.onAdd) > 0 }) {
		for _, e := range entities {
			b.runOnAdd(e, nowhere)
		}
	}
}

// announceRemoval runs the OnRemove hooks for the part of the bundle that e
// has. The caller drains once the components have gone.
func (b *bundle) announceRemoval(e Entity, at location) {
	if !slices.ContainsFunc(b.components, func(c *component) bool { return len(c.onRemove) > 0 }) {
		return
	}
	b.world.hold(func() {
		for _, c := range b.components {
			if col := c.column(at.table); col != nil {
				col.runHooks(c.onRemove, e, at.row)
			}
		}
	})
}

// announceDeath runs the OnDestroy and OnRemove hooks. The caller drains once
// the entity has gone.
func (w *World) announceDeath(e Entity, t *table, row uint32) {
	w.hold(func() {
		for _, fn := range w.onDestroy {
			fn(e)
		}
		for _, col := range t.columns {
			col.runHooks(col.component.onRemove, e, row)
		}
	})
}
