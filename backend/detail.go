package backend

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/bitset"
)

// halfHeightAt45 is that of an eye with a 45° lens.
const halfHeightAt45 = math.Sqrt2 - 1

// details are the tree's levels of detail. They stay empty until an entity has one.
type details struct {
	// ranges and has are indexed by entity, and used counts the latter.
	ranges []components.LOD
	has    bitset.Set
	used   int
	// ofNode is, for each node, its entity or nearest ancestor that has one, or 0.
	ofNode []uint32
}

func (t *tree) applyDetails(c *arbiter.Column[components.LOD]) {
	d := &t.details
	if d.ranges == nil && len(c.Entities) == 0 {
		return
	}
	d.has.Grow(len(t.rows))
	for _, e := range c.Removed {
		if d.has.Has(e.Index()) {
			d.used--
			d.has.Remove(e.Index())
			t.stale.Add(e.Index())
		}
	}
	for n, e := range c.Entities {
		if *slot(&d.ranges, t.admit(e)) = c.Values[n]; !d.has.Has(e.Index()) {
			d.used++
			d.has.Add(e.Index())
			t.stale.Add(e.Index())
		}
	}
	d.ofNode = lengthened(d.ofNode, len(t.nodes))
}

// detailOf returns entity i or its nearest ancestor that is a level of detail, or 0.
func (t *tree) detailOf(i uint32) uint32 {
	if t.details.has.Has(i) {
		return i
	}
	return t.details.ofNode[t.rows[i].parent]
}

// outOfRange returns the level of detail that keeps entity i from a viewer, or 0.
func (t *tree) outOfRange(i uint32, viewer *eye) uint32 {
	if t.details.used == 0 {
		return 0
	}
	for level := t.detailOf(i); level != 0; level = t.details.ofNode[t.rows[level].parent] {
		r := &t.details.ranges[level]
		if d := t.detailDistance(level, viewer); d < r.From || r.To != 0 && d >= r.To {
			return level
		}
	}
	return 0
}

func (t *tree) detailDistance(level uint32, viewer *eye) float64 {
	p := &t.local(level).Position
	x, y, z := t.parentOf(level).world.Apply(p[0], p[1], p[2])
	distance := viewer.position.Sub([3]float64{x, y, z}).Len()
	switch {
	case !t.details.ranges[level].BySize:
		return distance
	case viewer.orthographic:
		return viewer.halfHeight / halfHeightAt45
	}
	return distance * viewer.halfHeight / halfHeightAt45
}
