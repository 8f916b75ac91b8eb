package backend

import (
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/jobs"
)

const (
	// nodeGrain is the number of nodes that one job recomputes.
	nodeGrain = 1024
	// When more than one entity in sweepShare is under a change, one sweep of all
	// the rows is faster than following the lists of children.
	sweepShare = 8
)

// worldPass holds the memory of updateWorlds.
type worldPass struct {
	// number counts the passes.
	number uint64
	// queue lists the nodes to recompute, a generation at a time, and level is
	// the generation in hand.
	queue, level []uint32
	// updated is 1 for each node that is in the queue and done, and otherwise 0.
	updated []uint8
	// answers hold, for each node, what atOrUnderChange last said of it.
	answers []answer
	// found has an item for each job of the loop in hand.
	found                  []finding
	path                   []uint32
	search, compute, sweep func(lo, hi int)
}

type answer struct {
	pass        uint64
	underChange bool
}

// finding is what one job found: nodes to visit next, and how many children its
// own nodes have.
type finding struct {
	nodes    []uint32
	children int
}

func (p *worldPass) bind(t *tree) {
	p.search = func(lo, hi int) { p.found[lo/boundsGrain] = t.searchWords(lo, hi, p.found[lo/boundsGrain].nodes[:0]) }
	p.compute = func(lo, hi int) {
		p.found[lo/nodeGrain] = t.recomputeAll(p.level[lo:hi], p.found[lo/nodeGrain].nodes[:0])
	}
	p.sweep = t.markWordsUnderUpdated
}

// gather runs a loop whose jobs each leave a finding.
func (p *worldPass) gather(pool *jobs.Pool, n, grain int, body func(lo, hi int)) []finding {
	p.found = resized(p.found, (n+grain-1)/grain)
	pool.For(n, grain, body)
	return p.found
}

// updateWorlds recomputes every node at or under a stale entity, parents first,
// and makes their children stale.
func (t *tree) updateWorlds() {
	if len(t.nodes) == 1 {
		return
	}
	p := &t.worlds
	p.number++
	p.updated, p.answers = lengthened(p.updated, len(t.nodes)), lengthened(p.answers, len(t.nodes))
	if len(t.tints)+len(t.extras.of) > 0 {
		t.inherited = lengthened(t.inherited, len(t.nodes))
	}
	t.queueTopmostChanges()
	children := 0
	for done := 0; done < len(p.queue); done += len(p.level) {
		p.level = p.queue[done:]
		for _, found := range p.gather(t.pool, len(p.level), nodeGrain, p.compute) {
			p.queue, children = append(p.queue, found.nodes...), children+found.children
		}
	}

	if children > len(t.rows)/sweepShare {
		t.pool.For(len(t.stale), boundsGrain, p.sweep)
		clear(p.updated)
		return
	}
	for _, n := range p.queue {
		p.updated[n] = 0
		child := t.nodes[n].firstChild
		for range t.nodes[n].children {
			t.stale.Add(child)
			child = t.links[child].next
		}
	}
}

// queueTopmostChanges queues the stale nodes that have no stale ancestor.
func (t *tree) queueTopmostChanges() {
	p := &t.worlds
	p.queue = p.queue[:0]
	for _, found := range p.gather(t.pool, len(t.stale), boundsGrain, p.search) {
		for _, n := range found.nodes {
			if !t.atOrUnderChange(t.rows[t.nodes[n].entity].parent) {
				p.queue = append(p.queue, n)
			}
		}
	}
}

// searchWords finds, in these words of the set, the stale nodes whose parent is not.
func (t *tree) searchWords(lo, hi int, nodes []uint32) finding {
	for w := lo; w < hi; w++ {
		for marks := t.stale[w] & t.inner[w]; marks != 0; marks &= marks - 1 {
			i := uint32(w*64 + bits.TrailingZeros64(marks))
			if t.rows[i].parent == 0 || !t.stale.Has(t.parentOf(i).entity) {
				nodes = append(nodes, t.links[i].node)
			}
		}
	}
	return finding{nodes: nodes}
}

// atOrUnderChange reports whether node n or an ancestor is stale. It remembers
// the answer along the way, so that no pass climbs the same path twice.
func (t *tree) atOrUnderChange(n uint32) bool {
	p := &t.worlds
	p.path = p.path[:0]
	found := false
	for ; n != 0; n = t.rows[t.nodes[n].entity].parent {
		if found = t.stale.Has(t.nodes[n].entity); found {
			break
		}
		if p.answers[n].pass == p.number {
			found = p.answers[n].underChange
			break
		}
		p.path = append(p.path, n)
	}
	for _, passed := range p.path {
		p.answers[passed] = answer{p.number, found}
	}
	return found
}

// recomputeAll also finds the nodes of the next generation.
func (t *tree) recomputeAll(level, next []uint32) finding {
	children := 0
	for _, id := range level {
		n := &t.nodes[id]
		t.recompute(n)
		t.worlds.updated[id] = 1
		if t.details.ranges != nil {
			t.details.ofNode[id] = t.detailOf(n.entity)
		}
		if len(t.inherited) > 0 {
			t.inherited[id] = t.passedOnBy(n.entity)
		}
		children += int(n.children)
		child := n.firstChild
		for range n.innerChildren {
			next, child = append(next, t.links[child].node), t.links[child].next
		}
	}
	return finding{next, children}
}

func (t *tree) recompute(n *node) {
	i := n.entity
	parent := t.parentOf(i)
	t.fillBlank(i)
	t.worldMatrix(i, &n.world)
	if scale := &t.local(i).Scale; scale[0] == scale[1] && scale[1] == scale[2] {
		n.stretch = parent.stretch * math.Abs(scale[0])
	} else {
		n.stretch = n.world.Stretch()
	}
	n.layers = t.layersOf(i)
	n.hidden = parent.hidden || t.hidden.Has(i) || !n.world.Finite()
	n.mirrored = parent.mirrored != mirrors(t.local(i))
}

// markWordsUnderUpdated makes stale, within these words of the set, the entities
// whose parent this pass recomputed.
func (t *tree) markWordsUnderUpdated(lo, hi int) {
	updated := t.worlds.updated
	for w := lo; w < hi; w++ {
		var marks uint64
		rows := (*[64]row)(t.rows[w*64:])
		for bit := range rows {
			marks |= uint64(updated[rows[bit].parent]) << bit
		}
		t.stale[w] |= marks
	}
}
