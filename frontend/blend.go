package frontend

import (
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
)

// channel is a slot that some of a player's clips move.
type channel struct {
	slot
	// root is nil when the last of them has left.
	root *blend
	// moving says that the player lists it, to be written.
	moving      bool
	value, rest []float64
}

// blend is a node of a channel's tree of weighted averages. A leaf is one track of one playback.
// With a tree, a change to one of many clips redoes only the averages above it.
type blend struct {
	parent, left, right *blend
	leaves              int
	// stale says that weight and value need working out again, as then do those above.
	stale  bool
	weight float64
	value  []float64

	// These are a leaf's.
	channel  *channel
	playback *Playback
	track    *model.Track
}

// add keeps the tree shallow, and the averages of the other leaves grouped as they were, so that
// the pose does not jump.
func (c *channel) add(leaf *blend) {
	beside := c.root
	if leaf.leaves, leaf.stale = 1, true; beside == nil {
		c.root = leaf
		return
	}
	for beside.left != nil && beside.left.leaves > beside.right.leaves {
		beside = beside.right
	}
	pair := &blend{left: beside, right: leaf}
	c.replace(beside, pair)
	beside.parent, leaf.parent = pair, pair
	pair.recount()
}

func (c *channel) remove(leaf *blend) {
	pair := leaf.parent
	if pair == nil {
		c.root = nil
		return
	}
	other := pair.left
	if other == leaf {
		other = pair.right
	}
	c.replace(pair, other)
	other.parent.recount()
}

func (c *channel) replace(old, with *blend) {
	switch with.parent = old.parent; {
	case old.parent == nil:
		c.root = with
	case old.parent.left == old:
		old.parent.left = with
	default:
		old.parent.right = with
	}
}

// recount follows a change to b's children.
func (b *blend) recount() {
	for ; b != nil; b = b.parent {
		b.leaves, b.stale = b.left.leaves+b.right.leaves, true
	}
}

func (b *blend) outdate() {
	for ; b != nil && !b.stale; b = b.parent {
		b.stale = true
	}
}

// widen makes room for a track. Only weights differ in width.
func (c *channel) widen(width int) {
	c.rest = padded(c.rest, width)
	c.value = padded(c.value, len(c.rest))
}

func padded(numbers []float64, length int) []float64 {
	return append(numbers, make([]float64, max(length-len(numbers), 0))...)
}

// evaluate works out the value. It touches only the channel's own memory.
func (c *channel) evaluate() {
	if c.root != nil {
		c.average(c.root)
	}
	switch {
	case c.root == nil || c.root.weight == 0:
		copy(c.value, c.rest)
	case c.root.weight < 1:
		c.mix(c.value, c.root.value, c.rest, 1-c.root.weight)
	default:
		copy(c.value, c.root.value)
	}
}

func (c *channel) average(b *blend) {
	if len(b.value) < len(c.value) {
		b.value, b.stale = padded(b.value, len(c.value)), true
	}
	if !b.stale {
		return
	}
	if b.stale = false; b.left == nil {
		if b.weight = max(b.playback.weight, 0); b.weight > 0 {
			b.track.Sample(b.playback.time, b.value)
		}
		return
	}
	c.average(b.left)
	c.average(b.right)
	switch b.weight = b.left.weight + b.right.weight; {
	case b.right.weight == 0:
		copy(b.value, b.left.value)
	case b.left.weight == 0:
		copy(b.value, b.right.value)
	default:
		c.mix(b.value, b.left.value, b.right.value, b.right.weight/b.weight)
	}
}

// mix gives the value that is a share of the way from one to another.
func (c *channel) mix(into, from, to []float64, share float64) {
	if c.property == model.Rotation {
		affine.Slerp((*[4]float64)(into), (*[4]float64)(from), (*[4]float64)(to), share)
		return
	}
	for i := range into {
		into[i] = from[i] + share*(to[i]-from[i])
	}
}
