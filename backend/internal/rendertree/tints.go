package rendertree

import (
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
)

// white is the packed tint that changes nothing.
const white = ^uint32(0)

// tints stay empty until an entity has one. They are stored inverted, so that zero is white.
type tints struct {
	// own is indexed by entity. OfNode is what the groups at and above a node pass down.
	own, ofNode []uint32
	// count is of those in own that are not white.
	count atomic.Int64
}

func (t *Tree) applyTints(c *arbiter.Column[components.Tint]) {
	if len(c.Entities)+len(c.Removed) == 0 {
		return
	}
	t.tints.own = arrays.Lengthened(t.tints.own, len(t.rows))
	for _, e := range c.Removed {
		t.setTint(e.Index(), 0)
	}
	t.Pool.For(len(c.Entities), applyGrain, t.loops.setTints)
	for _, entities := range [...][]ecs.Entity{c.Removed, c.Entities} {
		for n := 0; n < len(entities) && len(t.nodes) > 1; n++ {
			if i := entities[n].Index(); t.inner.Has(i) && t.rows[i].drawable == 0 {
				t.stale.Add(i) // A group's descendants take its tint.
			}
		}
	}
}

func (t *Tree) setTints(lo, hi int) {
	c := arbiter.Tints.In(t.batch)
	for n := lo; n < hi; n++ {
		t.setTint(c.Entities[n].Index(), ^packTint(asset.Color(c.Values[n])))
	}
}

func (t *Tree) setTint(i, inverted uint32) {
	switch old := t.tints.own[i]; {
	case old == inverted:
		return
	case old == 0:
		t.tints.count.Add(1)
	case inverted == 0:
		t.tints.count.Add(-1)
	}
	t.tints.own[i] = inverted
	t.ForgetRecords(i)
}

// Tinted reports whether any object may have a tint.
func (t *Tree) Tinted() bool { return t.tints.count.Load() > 0 || t.modified.instanced > 0 }

// Tint returns an object's colour times its entity's tint and its groups', packed for a record.
func (t *Tree) Tint(o Object) uint32 {
	tint := white
	if int(o.Entity) < len(t.tints.own) {
		tint = ^t.tints.own[o.Entity]
	}
	if group := t.groupTint(o.Entity); tint == white {
		tint = group
	} else if group != white {
		tint = packTint(tinted(unpackTint(tint), group))
	}
	if o.Instance != None {
		if colors := t.modified.of[o.Entity].Instances.Colors; len(colors) > 0 {
			return packTint(tinted(colors[o.Instance], tint))
		}
	}
	return tint
}

func (t *Tree) groupTint(i uint32) uint32 {
	if parent := t.rows[i].parent; int(parent) < len(t.tints.ofNode) {
		return ^t.tints.ofNode[parent]
	}
	return white
}

// passDownTint notes the tint that the children of entity i, which has this node, inherit.
func (t *Tree) passDownTint(i, node uint32) {
	if t.tints.ofNode[node] = ^t.groupTint(i); t.rows[i].drawable == 0 {
		t.tints.ofNode[node] = ^t.Tint(EntityObject(i))
	}
}

func packTint(c asset.Color) uint32 {
	r, g, b, a := c.SRGB()
	return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
}

func unpackTint(tint uint32) asset.Color {
	return asset.SRGB(uint8(tint), uint8(tint>>8), uint8(tint>>16)).WithAlpha(float32(tint>>24) / 255)
}

func tinted(c asset.Color, tint uint32) asset.Color {
	if tint == white {
		return c
	}
	by := unpackTint(tint)
	return asset.Color{R: c.R * by.R, G: c.G * by.G, B: c.B * by.B, A: c.A * by.A}
}
