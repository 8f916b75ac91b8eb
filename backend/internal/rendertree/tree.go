// Package rendertree mirrors a scene's entities: their hierarchy, their transforms and what they
// draw. Each frame takes three calls: [Tree.Apply], [Tree.UpdateTransforms] and [Tree.UpdateBounds].
// After those, any goroutine may read the tree.
//
// It names an entity by its index, and an index with no entity looks like one with no components.
// Only entities with children keep a world matrix. A leaf has just a bounding sphere.
package rendertree

import (
	"fmt"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/diorama3d/diorama/jobs"
)

// None is an index that nothing has.
const None = resources.NoEntity

// Tree is the render tree.
type Tree struct {
	// Pool runs its parallel loops, and those of the stages that read it.
	Pool *jobs.Pool
	// Index has the bounding sphere of each entity that can be drawn.
	Index spatial.Index

	rows []row
	// locals is indexed by a row's local: see [Tree.adopt].
	locals []components.Transform
	// generations tell which entity has an index.
	generations []uint32
	hidden      bitset.Set
	// stale holds the entities whose sphere and record must be made again.
	stale bitset.Set
	// broken holds the entities whose own transform is not finite.
	broken bitset.Set
	names  map[ecs.Entity]components.Name

	// layers stays short until an entity has some.
	layers    []components.Layers
	hasLayers bitset.Set

	hierarchy
	drawables
	tints  tints
	lods   lods
	scopes []*Scope
	// modified are the entities that features bend or repeat.
	modified modifiedSet
	worlds   worldPass

	// batch is set during Apply. The loops are methods, bound once so that no frame allocates.
	batch *arbiter.Batch
	loops struct{ copyTransforms, adoptTransforms, setTints, search, compute, sweep, bound, modify func(lo, hi int) }
}

// row is what every stage needs of an entity.
type row struct {
	drawable arbiter.ID
	// parent is a node, or 0.
	parent uint32
	record Record
	local  uint32
}

// Record is twice the serial number of an object's record on the GPU, or zero for none, plus
// Mirrored if its world matrix turns it inside out.
type Record uint32

// Mirrored is the low bit of a [Record].
const Mirrored = 1

// New returns an empty tree, whose entities draw these assets.
func New(pool *jobs.Pool, assets *resources.Assets) *Tree {
	t := &Tree{Pool: pool, names: map[ecs.Entity]components.Name{}}
	t.nodes = []node{{world: affine.Identity(), stretch: 1, layers: components.DefaultLayer}}
	t.assets, t.Drawables = assets, []Drawable{{Mesh: assets.Mesh(0), Material: assets.Material(0)}}
	t.lods.Scope = t.newScope(allDescendants)
	l := &t.loops
	l.copyTransforms, l.adoptTransforms, l.setTints = t.copyTransforms, t.adoptTransforms, t.setTints
	l.search, l.compute, l.sweep, l.bound, l.modify = t.searchWords, t.recomputeNodes, t.markWordsUnderUpdated, t.boundWords, t.modify
	return t
}

// Apply takes in a batch, whose assets must have been applied. It may keep the memory of the
// batch's transforms, and leave other memory in its place.
func (t *Tree) Apply(b *arbiter.Batch) {
	t.batch = b
	limit := (b.IndexLimit + 63) &^ 63
	t.rows, t.generations = arrays.Lengthened(t.rows, limit), arrays.Lengthened(t.generations, limit)
	t.Index.Grow(limit)
	for _, set := range [...]*bitset.Set{&t.hidden, &t.stale, &t.broken, &t.hasLayers, &t.inner, &t.meshless, &t.modified.has} {
		set.Grow(limit)
	}
	t.applyTransforms(arbiter.Transforms.In(b))
	t.applyParents(arbiter.Parents.In(b))
	t.applyDrawables(b.Assets.Drawables, arbiter.Drawables.In(b))
	applyMembers(t, t.hidden, arbiter.Hidden.In(b), nil)
	applyMembers(t, t.hasLayers, arbiter.Layers.In(b), func(i uint32, layers *components.Layers) { *arrays.At(&t.layers, i) = *layers })
	applyScope(t.lods.Scope, arbiter.LODs.In(b), func(i uint32, lod *components.LOD) { *arrays.At(&t.lods.ranges, i) = *lod })
	t.applyTints(arbiter.Tints.In(b))

	names := arbiter.Names.In(b)
	for _, e := range names.Removed {
		delete(t.names, e)
	}
	for n, e := range names.Entities {
		t.names[e] = names.Values[n]
	}
	t.batch = nil
}

// applyMembers keeps a set of the entities that have a component, and passes each new value to
// store, unless that is nil. It returns how many members the set gained.
func applyMembers[T any](t *Tree, set bitset.Set, c *arbiter.Column[T], store func(uint32, *T)) (gained int) {
	for _, e := range c.Removed {
		if i := e.Index(); set.Has(i) {
			set.Remove(i)
			t.stale.Add(i)
			gained--
		}
	}
	for n, e := range c.Entities {
		i := t.admit(e)
		if !set.Has(i) {
			gained++
		}
		set.Add(i)
		if t.stale.Add(i); store != nil {
			store(i, &c.Values[n])
		}
	}
	return gained
}

// admit notes which entity now has an index, and returns the index.
func (t *Tree) admit(e ecs.Entity) uint32 {
	t.generations[e.Index()] = uint32(e >> 32)
	return e.Index()
}

// Len is above every index that the tree knows.
func (t *Tree) Len() int { return len(t.rows) }

// Entity returns the one that has an index.
func (t *Tree) Entity(i uint32) ecs.Entity { return ecs.Entity(t.generations[i])<<32 | ecs.Entity(i) }

// Describe names an entity in a message.
func (t *Tree) Describe(e ecs.Entity) string {
	if name, ok := t.names[e]; ok {
		return fmt.Sprintf("%v (%q)", e, name)
	}
	return e.String()
}

// WorldMatrix sets m to an entity's.
func (t *Tree) WorldMatrix(i uint32, m *affine.Matrix) {
	local := t.local(i)
	if affine.IsBlank(&local.Rotation, &local.Scale) { // UpdateBounds does not fill in what is hidden.
		local = new(local.WithDefaults())
	}
	m.ComposeUnder(&t.parentOf(i).world, &local.Position, &local.Rotation, &local.Scale)
}

// World is WorldMatrix for where a copy does not matter.
func (t *Tree) World(e ecs.Entity) (m affine.Matrix) {
	t.WorldMatrix(e.Index(), &m)
	return m
}

// Hidden reports whether an entity is hidden or has a broken transform, itself or through an ancestor.
func (t *Tree) Hidden(i uint32) bool {
	return t.hidden.Has(i) || t.broken.Has(i) || t.parentOf(i).hidden
}

// HiddenBy returns the entity or its nearest ancestor that is hidden or has a broken transform, or 0.
func (t *Tree) HiddenBy(i uint32) (by uint32, broken bool) {
	for i != 0 && !t.hidden.Has(i) && !t.broken.Has(i) {
		i = t.parentOf(i).entity
	}
	return i, !t.hidden.Has(i)
}

// Layers returns an entity's own, or else those of its parent.
func (t *Tree) Layers(i uint32) components.Layers {
	if t.hasLayers.Has(i) {
		return t.layers[i]
	}
	return t.parentOf(i).layers
}

// ReportFaults lists the first few entities that a fault keeps from being drawn.
func (t *Tree) ReportFaults(r *report.Report) {
	for n, i := range t.broken.AppendTo(nil) {
		if n == report.MaxListed {
			r.Problem(0, "more entities have broken transforms")
			break
		}
		r.Problem(t.Entity(i), "%s and its subtree are not drawn: its transform has a NaN or an infinity, or is too large", t.Describe(t.Entity(i)))
	}
	listed := 0
	for _, i := range t.modified.list {
		if fault := t.modified.of[i].Fault; fault != nil && listed < report.MaxListed {
			r.Problem(t.Entity(i), "%s is not drawn: %v", t.Describe(t.Entity(i)), fault)
			listed++
		}
	}
}
