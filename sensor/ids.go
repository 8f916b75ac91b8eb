package sensor

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
)

const (
	// idBits is how many a picture's colours have.
	idBits = 24
	// firstSpare is above the numbers that are entities' indices.
	firstSpare = 4_000_000
)

// numbering gives each object a number of its own. An entity's is its index, unless an earlier
// entity had that. Instances are numbered from when they exist, and not from when they are seen, so
// that every view of a scene gives them the same.
type numbering struct {
	// holders has the entity that has each index as its number.
	holders []ecs.Entity
	// blocks has the spare numbers of an entity's instances, or of itself as instance -1. Spare counts all that were given.
	blocks map[ecs.Entity][]block
	spare  uint64
}

// exhausted reports whether numbers have had to be given twice.
func (n *numbering) exhausted() bool { return firstSpare+n.spare > math.MaxUint32 }

// block numbers the instances from first up to end.
type block struct {
	first, end int
	number     uint32
}

// enrol numbers the instances that are new.
func (n *numbering) enrol(groups []arbiter.SensedGroup) {
	for _, g := range groups {
		first, end := g.First, g.First+g.Count
		for first < end {
			if b, ok := n.find(g.Entity, first); ok {
				first = b.end
			} else {
				first = n.add(g.Entity, first, end).end
			}
		}
	}
}

func (n *numbering) search(e ecs.Entity, instance int) int {
	i, _ := slices.BinarySearchFunc(n.blocks[e], instance, func(b block, instance int) int { return b.end - 1 - instance })
	return i
}

func (n *numbering) find(e ecs.Entity, instance int) (block, bool) {
	if blocks, i := n.blocks[e], n.search(e, instance); i < len(blocks) && blocks[i].first <= instance {
		return blocks[i], true
	}
	return block{}, false
}

// add numbers instances up to end, or up to the next that has a number.
func (n *numbering) add(e ecs.Entity, first, end int) block {
	if n.blocks == nil {
		n.blocks = map[ecs.Entity][]block{}
	}
	blocks, i := n.blocks[e], n.search(e, first)
	if i < len(blocks) {
		end = min(end, blocks[i].first)
	}
	b := block{first, end, uint32(firstSpare + n.spare)}
	n.blocks[e], n.spare = slices.Insert(blocks, i, b), n.spare+uint64(end-first)
	return b
}

// of returns the id of an instance, or for -1 of an entity itself.
func (n *numbering) of(e ecs.Entity, instance int) uint32 {
	if i := e.Index(); instance < 0 && i < firstSpare {
		if holder := arrays.At(&n.holders, i); *holder == 0 || *holder == e {
			*holder = e
			return scatter(i)
		}
	}
	b, ok := n.find(e, instance)
	if !ok {
		b = n.add(e, instance, instance+1)
	}
	return scatter(b.number + uint32(instance-b.first))
}

// scatter gives neighbouring numbers colours that the eye can tell apart. No two share one, and only zero is black.
func scatter(number uint32) uint32 {
	const odd, colors = 0x9e3779, 1<<idBits - 1
	return number&^colors | number*odd&colors
}
