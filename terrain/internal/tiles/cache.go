package tiles

import "slices"

// cache gives tiles their slots. Each round of selection releases every tile and then
// acquires those that it wants, parents first, so a tile that is used has all its
// ancestors used too.
type cache struct {
	// slots are nil where free.
	slots []*tile
	// pending are acquired and not ready.
	pending []*tile
	round   uint64
	// acquired counts this round's tiles, ready or not. As it never passes the number of
	// slots, each will find one.
	acquired int
	// refused says that an urgent tile was one too many.
	refused bool
}

func (c *cache) releaseAll() { c.round, c.acquired, c.refused = c.round+1, 0, false }

func (c *cache) hold(t *tile, urgent bool) {
	c.acquired++
	t.acquired, t.urgent = c.round, urgent
}

// acquire asks for the tile that a quad splits into, and returns it if it is ready.
// Urgent tiles must be asked for before the rest.
func (c *cache) acquire(parent *tile, quadrant int, urgent bool) *tile {
	t := parent.children[quadrant]
	if t == nil || t.acquired != c.round {
		if c.acquired == len(c.slots) {
			c.refused = c.refused || urgent
			return nil
		}
		if t == nil {
			t = &tile{Region: parent.Quadrant(quadrant).Finer(), parent: parent, quadrant: quadrant, slot: noSlot}
			parent.children[quadrant], c.pending = t, append(c.pending, t)
		}
		c.hold(t, urgent)
	}
	if !t.ready() {
		return nil
	}
	return t
}

// forget cancels the pending tiles that were not acquired in this round.
func (c *cache) forget() {
	c.pending = slices.DeleteFunc(c.pending, func(t *tile) bool {
		if t.acquired == c.round {
			return false
		}
		if t.job != nil {
			t.job.Cancel()
		}
		t.parent.children[t.quadrant] = nil
		return true
	})
}

// assignSlot gives an acquired tile a free slot, or else that of the tile longest unused. Only
// a tile with no children gives up its slot, since they morph towards it.
func (c *cache) assignSlot(t *tile) {
	best := noSlot
	for i, old := range c.slots {
		if old == nil {
			best = i
			break
		}
		if old.acquired != c.round && old.children == [4]*tile{} && (best == noSlot || old.acquired < c.slots[best].acquired) {
			best = i
		}
	}
	if old := c.slots[best]; old != nil {
		old.parent.children[old.quadrant], old.slot = nil, noSlot
	}
	c.slots[best], t.slot = t, best
}

// count fills in a report's figures of the cache.
func (c *cache) count(r *Report) {
	r.Used, r.Unused, r.Free, r.Loading = 0, 0, 0, 0
	for _, t := range c.slots {
		switch {
		case t == nil:
			r.Free++
		case t.acquired == c.round:
			r.Used++
		default:
			r.Unused++
		}
	}
	for _, t := range c.pending {
		if t.failure == nil {
			r.Loading++
		}
	}
}
