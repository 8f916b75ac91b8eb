// Package ecs stores entities and their components, and tells any number of
// readers exactly which components changed.
//
// A component is a plain Go value, identified by its type. Entities with the
// same set of components share a table, which keeps each component in one
// contiguous column.
//
// # Tasks
//
//   - Make a world: [NewWorld].
//   - Create entities: [World.Spawn]; faster, [Map2.Spawn] and [Map2.SpawnBatch].
//   - Destroy them: [World.Destroy], [World.DestroyBatch], [World.Alive].
//   - Read one entity: [Get], [Lookup], [Has]; faster, a [Map].
//   - Edit one entity: [Mut], [Set], [Remove], [World.Add]; faster, a [Map].
//   - Visit many: [NewQuery] to [NewQuery4], [With], [Without], [Column].
//   - Find entities by a name or another string: [NewIndex].
//   - Use every core: [Query2.Parallel].
//   - Create or destroy while visiting: [World.Defer], [Rows2.Defer].
//   - Learn what changed: [NewTracker].
//   - Find a write that no tracker saw: [World.CheckReads].
//   - React to additions and removals: [OnAdd], [OnReplace], [OnRemove], [World.OnDestroy], [FirstUser].
//   - Browse a world whose types you do not know: [World.At], [World.Components].
//   - Keep one value per world: [SetResource], [Resource].
//
// # Structural changes
//
// Spawning, destroying, and adding or removing a component move rows. Pointers
// and slices into a table are valid only until the next such change. Queries,
// hooks, batch fills and [Tracker.Changed] lock the world: a structural change
// inside them panics, and belongs in [World.Defer]. Replacing or editing a
// value is not structural.
//
// # Goroutines
//
// A World and everything made from it belong to one goroutine at a time, with
// two exceptions. Get, Lookup, Has, Alive and Resource only read, so any number
// of goroutines may call them while none writes. And [Query.Parallel] says what
// its body may do.
package ecs
