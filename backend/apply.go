package backend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// applyGrain is the number of rows that one job applies.
const applyGrain = 4096

// applier holds the parallel loops over a batch's columns.
type applier struct {
	batch                                  *arbiter.Batch
	copyTransforms, adoptTransforms, tints func(lo, hi int)
}

func (a *applier) bind(t *tree) {
	a.copyTransforms = func(lo, hi int) {
		t.copyTransforms(arbiter.Transforms.In(a.batch).Entities[lo:hi], arbiter.Transforms.In(a.batch).Values[lo:hi])
	}
	a.adoptTransforms = func(lo, hi int) { t.pointAtColumn(arbiter.Transforms.In(a.batch).Entities[lo:hi], uint32(lo)) }
	a.tints = func(lo, hi int) {
		t.setTints(arbiter.Tints.In(a.batch).Entities[lo:hi], arbiter.Tints.In(a.batch).Values[lo:hi])
	}
}

func (t *tree) apply(b *arbiter.Batch) {
	t.applier.batch, t.time = b, b.Clock.Time
	t.grow(b.IndexLimit)
	t.applyTransforms(arbiter.Transforms.In(b))
	t.applyParents(arbiter.Parents.In(b))
	t.applyLooks(arbiter.Drawables.In(b))
	t.applyHidden(arbiter.Hidden.In(b))
	t.applyLayers(arbiter.Layers.In(b))
	t.applyDetails(arbiter.LODs.In(b))
	t.applyExtras(b)

	if len(arbiter.Tints.In(b).Entities)+len(arbiter.Tints.In(b).Removed) > 0 {
		t.tints = lengthened(t.tints, len(t.rows))
	}
	for _, e := range arbiter.Tints.In(b).Removed {
		t.setTint(e.Index(), 0)
	}
	t.pool.For(len(arbiter.Tints.In(b).Entities), applyGrain, t.applier.tints)
	t.retintGroups(arbiter.Tints.In(b).Removed)
	t.retintGroups(arbiter.Tints.In(b).Entities)
	t.applier.batch = nil
}

// applyParents detaches everything that moves before attaching any of it, so
// that the tree never holds a cycle on its way to the new shape.
func (t *tree) applyParents(c *arbiter.Column[arbiter.Parent]) {
	for _, e := range c.Removed {
		t.detach(e.Index())
	}
	for _, e := range c.Entities {
		t.detach(e.Index())
	}
	for i, e := range c.Entities {
		t.attach(t.admit(e), t.admit(ecs.Entity(c.Values[i])))
	}
}

func (t *tree) applyHidden(c *arbiter.Column[components.Hidden]) {
	for _, e := range c.Removed {
		t.hidden.Remove(e.Index())
		t.stale.Add(e.Index())
	}
	for _, e := range c.Entities {
		t.hidden.Add(e.Index())
		t.stale.Add(e.Index())
	}
}

func (t *tree) applyLayers(c *arbiter.Column[components.Layers]) {
	for _, e := range c.Removed {
		t.hasLayers.Remove(e.Index())
		t.stale.Add(e.Index())
	}
	for i, e := range c.Entities {
		*slot(&t.layers, e.Index()) = c.Values[i]
		t.hasLayers.Add(e.Index())
		t.stale.Add(e.Index())
	}
}

// admit notes which entity now has an index, for naming it in problems and hits.
func (t *tree) admit(e ecs.Entity) uint32 {
	t.generations[e.Index()] = uint32(e >> 32)
	return e.Index()
}

func (t *tree) setTints(entities []ecs.Entity, values []components.Tint) {
	for n, e := range entities {
		t.setTint(e.Index(), ^packTint(asset.Color(values[n])))
	}
}

func packTint(c asset.Color) uint32 {
	r, g, b, a := c.SRGB()
	return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
}

func (t *tree) setTint(i, inverted uint32) {
	switch old := t.tints[i]; {
	case old == inverted:
		return
	case old == 0:
		t.tinted.Add(1)
	case inverted == 0:
		t.tinted.Add(-1)
	}
	t.tints[i] = inverted
	t.forgetRecords(i)
}
