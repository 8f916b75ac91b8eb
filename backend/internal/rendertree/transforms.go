package rendertree

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
)

// applyGrain is the number of rows that one job applies.
const applyGrain = 4096

func identity() components.Transform { return components.Transform{}.WithDefaults() }

func (t *Tree) local(i uint32) *components.Transform { return &t.locals[t.rows[i].local] }

// fillBlank completes a transform that has only a position, as one written through a pointer may.
// It is called where transforms are read anyway, since a pass of its own would slow a million that move.
func (t *Tree) fillBlank(i uint32) {
	local := t.local(i)
	affine.FillBlank(&local.Rotation, &local.Scale)
}

// applyTransforms must come first in a frame, while nothing is stale.
func (t *Tree) applyTransforms(c *arbiter.Column[components.Transform]) {
	for _, e := range c.Removed {
		if int(e.Index()) < len(t.locals) {
			*t.local(e.Index()) = identity()
		}
	}
	if len(c.Entities) > len(t.rows)*3/4 {
		t.adopt(c)
	} else {
		known := len(t.locals)
		t.locals = arrays.Resized(t.locals, len(t.rows))
		for i := known; i < len(t.rows); i++ {
			t.rows[i].local, t.locals[i] = uint32(i), identity()
		}
		t.Pool.For(len(c.Entities), applyGrain, t.loops.copyTransforms)
	}
	for _, e := range c.Removed {
		t.stale.Add(e.Index())
	}
}

// adopt takes a column that holds most of the scene as the new locals, since copying it is what
// such a frame would spend its time on. It adds the transforms that the column lacks.
func (t *Tree) adopt(c *arbiter.Column[components.Transform]) {
	t.Pool.For(len(c.Entities), applyGrain, t.loops.adoptTransforms)
	old, next := t.locals, uint32(len(c.Values))
	t.locals, c.Values = arrays.Resized(c.Values, len(t.rows)), old[:0]
	for w, changed := range t.stale {
		for rest := ^changed; rest != 0; rest &= rest - 1 {
			i := w*64 + bits.TrailingZeros64(rest)
			if t.locals[next] = identity(); i < len(old) {
				t.locals[next] = old[t.rows[i].local]
			}
			t.rows[i].local = next
			next++
		}
	}
}

func (t *Tree) adoptTransforms(lo, hi int) {
	entities, first := arbiter.Transforms.In(t.batch).Entities[lo:hi], uint32(lo)
	t.markStale(entities)
	rows, generations := t.rows, t.generations
	for n, e := range entities {
		rows[e.Index()].local, generations[e.Index()] = first+uint32(n), uint32(e>>32)
	}
}

func (t *Tree) copyTransforms(lo, hi int) {
	c := arbiter.Transforms.In(t.batch)
	entities, values := c.Entities[lo:hi], c.Values[lo:hi]
	t.markStale(entities)
	for n, e := range entities {
		*t.local(t.admit(e)) = values[n]
	}
}

// markStale may run in parallel, so it writes each word of the set atomically. It is a loop of its
// own because an atomic write waits for all the writes before it.
func (t *Tree) markStale(entities []ecs.Entity) {
	word, stale := entities[0].Index()/64, t.stale
	var marks uint64
	for _, e := range entities {
		i := e.Index()
		if i/64 != word {
			atomic.OrUint64(&stale[word], marks)
			word, marks = i/64, 0
		}
		marks |= 1 << (i % 64)
	}
	atomic.OrUint64(&stale[word], marks)
}

const (
	// nodeGrain is the number of nodes that one job recomputes.
	nodeGrain = 1024
	// When more than one entity in sweepShare is under a change, one sweep of all
	// the rows is faster than following the lists of children.
	sweepShare = 8
)

// worldPass holds the memory of [Tree.UpdateTransforms].
type worldPass struct {
	// number counts the passes.
	number uint64
	// queue lists the nodes to recompute, a generation at a time, and level is
	// the current generation.
	queue, level []uint32
	// updated is 1 for each node that is in the queue and done, and otherwise 0.
	updated []uint8
	// answers hold, for each node, what atOrUnderChange last said of it.
	answers []answer
	// found has an item for each job of the current loop.
	found []finding
	path  []uint32
	// scopes are those that have something to pass down.
	scopes []*Scope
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

// gather runs a loop whose jobs each leave a finding.
func (p *worldPass) gather(pool *jobs.Pool, n, grain int, body func(lo, hi int)) []finding {
	p.found = arrays.Resized(p.found, (n+grain-1)/grain)
	pool.For(n, grain, body)
	return p.found
}

// UpdateTransforms recomputes every node at or under a stale entity, parents first,
// and makes their children stale.
func (t *Tree) UpdateTransforms() {
	if len(t.nodes) == 1 {
		return
	}
	p := &t.worlds
	p.number++
	p.updated, p.answers = arrays.Lengthened(p.updated, len(t.nodes)), arrays.Lengthened(p.answers, len(t.nodes))
	if len(t.tints.own) > 0 {
		t.tints.ofNode = arrays.Lengthened(t.tints.ofNode, len(t.nodes))
	}
	p.scopes = p.scopes[:0]
	for _, s := range t.scopes {
		if s.count > 0 && s.inheritance != NotInherited {
			s.ofNode, p.scopes = arrays.Lengthened(s.ofNode, len(t.nodes)), append(p.scopes, s)
		}
	}
	t.queueTopmostChanges()
	children := 0
	for done := 0; done < len(p.queue); done += len(p.level) {
		p.level = p.queue[done:]
		for _, found := range p.gather(t.Pool, len(p.level), nodeGrain, t.loops.compute) {
			p.queue, children = append(p.queue, found.nodes...), children+found.children
		}
	}

	if children > len(t.rows)/sweepShare {
		t.Pool.For(len(t.stale), boundsGrain, t.loops.sweep)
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
func (t *Tree) queueTopmostChanges() {
	p := &t.worlds
	p.queue = p.queue[:0]
	for _, found := range p.gather(t.Pool, len(t.stale), boundsGrain, t.loops.search) {
		for _, n := range found.nodes {
			if !t.atOrUnderChange(t.rows[t.nodes[n].entity].parent) {
				p.queue = append(p.queue, n)
			}
		}
	}
}

// searchWords finds, in these words of the set, the stale nodes whose parent is not.
func (t *Tree) searchWords(lo, hi int) {
	found := &t.worlds.found[lo/boundsGrain]
	nodes := found.nodes[:0]
	for w := lo; w < hi; w++ {
		for marks := t.stale[w] & t.inner[w]; marks != 0; marks &= marks - 1 {
			i := uint32(w*64 + bits.TrailingZeros64(marks))
			if t.rows[i].parent == 0 || !t.stale.Has(t.parentOf(i).entity) {
				nodes = append(nodes, t.links[i].node)
			}
		}
	}
	*found = finding{nodes: nodes}
}

// atOrUnderChange reports whether node n or an ancestor is stale. It remembers
// the answer along the way, so that no pass climbs the same path twice.
func (t *Tree) atOrUnderChange(n uint32) bool {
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

// recomputeNodes does part of a generation, and finds the nodes of the next.
func (t *Tree) recomputeNodes(lo, hi int) {
	p := &t.worlds
	next, children := p.found[lo/nodeGrain].nodes[:0], 0
	for _, id := range p.level[lo:hi] {
		n := &t.nodes[id]
		t.recompute(n)
		p.updated[id] = 1
		for _, s := range p.scopes {
			s.passDown(n.entity, id)
		}
		if len(t.tints.ofNode) > 0 {
			t.passDownTint(n.entity, id)
		}
		children += int(n.children)
		child := n.firstChild
		for range n.innerChildren {
			next, child = append(next, t.links[child].node), t.links[child].next
		}
	}
	p.found[lo/nodeGrain] = finding{next, children}
}

func (t *Tree) recompute(n *node) {
	i := n.entity
	parent := t.parentOf(i)
	t.fillBlank(i)
	t.WorldMatrix(i, &n.world)
	if scale := &t.local(i).Scale; scale[0] == scale[1] && scale[1] == scale[2] {
		n.stretch = parent.stretch * math.Abs(scale[0])
	} else {
		n.stretch = n.world.Stretch()
	}
	n.layers = t.Layers(i)
	n.hidden = parent.hidden || t.hidden.Has(i) || !n.world.Finite()
	n.mirrored = parent.mirrored != Mirrors(t.local(i))
}

// markWordsUnderUpdated makes stale, within these words of the set, the entities
// whose parent this pass recomputed.
func (t *Tree) markWordsUnderUpdated(lo, hi int) {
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
