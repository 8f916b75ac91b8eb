package backend

import (
	"math/bits"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
)

// A group is an entity with children and no Drawable, such as a model's root. It has nothing of
// its own to tint, morph or repeat, so its Tint, Morph, Instances and Emitter are for its descendants.

// inheritance is what the groups at and above a node pass down.
type inheritance struct {
	// tint is inverted, like the tree's.
	tint uint32
	// repeater is the group with instances or particles, or 0. Nested says that there are several.
	repeater uint32
	nested   bool
	// morpher is the nearest group with a Morph, or 0.
	morpher uint32
}

// fromGroups says that a group's instances or particles, or its weights, are an entity's too.
type fromGroups struct{ repeated, morphed bool }

// inheritedBy returns what entity i gets from its ancestors.
func (t *tree) inheritedBy(i uint32) inheritance {
	if parent := t.rows[i].parent; int(parent) < len(t.inherited) {
		return t.inherited[parent]
	}
	return inheritance{}
}

// passedOnBy returns what the children of entity i get.
func (t *tree) passedOnBy(i uint32) inheritance {
	passed := t.inheritedBy(i)
	if t.rows[i].look != 0 {
		return passed
	}
	if passed.tint = ^t.tintOf(i); t.extraOf(i).repeats() {
		passed.repeater, passed.nested = i, passed.repeater != 0
	}
	if e := t.extraOf(i); e != nil && e.morph != nil {
		passed.morpher = i
	}
	return passed
}

// retintGroups has the descendants of those that are groups take their new tints.
func (t *tree) retintGroups(entities []ecs.Entity) {
	for n := 0; n < len(entities) && len(t.nodes) > 1; n++ {
		if i := entities[n].Index(); t.inner.Has(i) && t.rows[i].look == 0 {
			t.stale.Add(i)
		}
	}
}

func (t *tree) tintOf(i uint32) uint32 {
	own := white
	if int(i) < len(t.tints) {
		own = ^t.tints[i]
	}
	switch by := ^t.inheritedBy(i).tint; {
	case by == white:
		return own
	case own == white:
		return by
	default:
		return packTint(tinted(unpackTint(own), by))
	}
}

// white is the packed tint that changes nothing.
const white = ^uint32(0)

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

// joinGroups gives an extra to each stale entity that a group now repeats or morphs, and takes
// it from those that need it no more.
func (t *tree) joinGroups() {
	x, changed := &t.extras, false
	if len(x.list) == 0 || len(t.inherited) == 0 {
		return
	}
	for w, marks := range t.stale {
		for ; marks != 0; marks &= marks - 1 {
			i := uint32(w*64 + bits.TrailingZeros64(marks))
			drawn, by := t.rows[i].look != 0, t.inheritedBy(i)
			now, was := fromGroups{repeated: drawn && by.repeater != 0, morphed: drawn && by.morpher != 0}, fromGroups{}
			if e := t.extraOf(i); e != nil {
				was = e.fromGroups
			}
			if now != was {
				x.ensure(i).fromGroups, changed = now, true
			}
		}
	}
	if changed {
		x.relist()
	}
}
