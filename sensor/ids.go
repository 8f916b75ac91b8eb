package sensor

import (
	"cmp"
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
	// fewestFreed is worth a pass over all the blocks.
	fewestFreed = 1 << 16
)

// numbering gives each object a number of its own. An entity's is its index, unless an earlier
// entity had that. Instances are numbered from when they exist, and not from when they are seen, so
// that every view of a scene gives them the same. Once all that fit a colour have been given, those
// of objects that are gone are given again.
type numbering struct {
	// holders is indexed as entities are.
	holders []holders
	// blocks has the spare numbers of an entity's instances, or of itself as instance -1.
	blocks map[ecs.Entity][]block
	// free are the spare numbers that come next, and groups those of the latest frame.
	free   []span
	groups []arbiter.SensedGroup
	// exhausted says that numbers have had to be given twice in a frame.
	exhausted bool
}

// holders are of an index. The first has it as its number, and all but the latest have been destroyed.
type holders struct{ first, latest ecs.Entity }

// block numbers the instances from first up to end.
type block struct {
	first, end int
	number     uint32
}

// span is the numbers from first up to end.
type span struct{ first, end uint64 }

// enrol numbers the instances that are new.
func (n *numbering) enrol(groups []arbiter.SensedGroup) {
	// Numbers that outgrow a colour are kept for the frame that needed them.
	n.groups, n.free = groups, slices.DeleteFunc(n.free, func(s span) bool { return s.first >= 1<<idBits })
	for _, g := range groups {
		first, end := g.First, g.First+g.Count
		for first < end && !n.exhausted {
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

// add numbers instances up to end, or as far as they have no number and free ones follow each other.
func (n *numbering) add(e ecs.Entity, first, end int) block {
	if len(n.free) == 0 {
		n.findFree(n.forgetGone())
	}
	blocks, i, free := n.blocks[e], n.search(e, first), &n.free[0]
	if i < len(blocks) {
		end = min(end, blocks[i].first)
	}
	count := min(uint64(end-first), free.end-free.first)
	b := block{first, first + int(count), uint32(free.first)}
	if free.first += count; free.first == free.end {
		n.free = n.free[1:]
	}
	n.blocks[e] = slices.Insert(blocks, i, b)
	return b
}

// forgetGone keeps the blocks of what may still be in the scene, and returns their numbers.
func (n *numbering) forgetGone() (used []span) {
	kept := map[ecs.Entity][]block{}
	keep := func(e ecs.Entity, first, end int) {
		for _, b := range n.blocks[e] {
			if from, to := max(b.first, first), min(b.end, end); from < to {
				number := b.number + uint32(from-b.first)
				kept[e], used = append(kept[e], block{from, to, number}), append(used, span{uint64(number), uint64(number) + uint64(to-from)})
			}
		}
	}
	for _, h := range n.holders {
		keep(h.latest, -1, 0)
	}
	for _, g := range n.groups {
		keep(g.Entity, g.First, g.First+g.Count)
	}
	n.blocks = kept
	return used
}

// findFree lists the other numbers from the lowest, and so mostly from the oldest. They outgrow a colour only if too few fit.
func (n *numbering) findFree(used []span) {
	const colors = 1 << idBits
	slices.SortFunc(used, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	next, limit, freed := uint64(firstSpare), uint64(colors), uint64(0)
	for _, u := range append(used, span{first: math.MaxUint64}) {
		for next < u.first {
			if next >= limit && freed >= fewestFreed {
				return
			}
			limit = next/colors*colors + colors
			free := span{next, min(u.first, limit)}
			n.free, next, freed = append(n.free, free), free.end, freed+free.end-free.first
			n.exhausted = n.exhausted || free.end > 1<<32
		}
		next = u.end
	}
}

// of returns the id of an instance, or for -1 of an entity itself.
func (n *numbering) of(e ecs.Entity, instance int) uint32 {
	if i := e.Index(); instance < 0 {
		h := arrays.At(&n.holders, i)
		if h.first, h.latest = cmp.Or(h.first, e), e; h.first == e && i < firstSpare {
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
