package frontend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
)

// tree keeps each entity's children. The Parent component says the same from
// the child's side, and is what the backend sees.
type tree struct {
	world   *ecs.World
	parents *ecs.Map[arbiter.Parent]
	// links is indexed by entity. A scene without parents has none.
	links []link
	// version changes with any link.
	version uint64
	// orphans have lost their parent and are about to follow it.
	orphans     []ecs.Entity
	buryOrphans func()
}

// link places an entity in the circular list of its siblings.
type link struct {
	parent, firstChild, next, previous ecs.Entity
	// rank is greater in a later sibling.
	rank uint64
}

func (t *tree) init(w *ecs.World) {
	t.world, t.parents = w, ecs.NewMap[arbiter.Parent](w)
	t.buryOrphans = func() {
		for len(t.orphans) > 0 {
			last := len(t.orphans) - 1
			e := t.orphans[last]
			t.orphans = t.orphans[:last]
			if w.Alive(e) {
				w.Destroy(e)
			}
		}
	}
	w.OnDestroy(t.forget)
}

// of returns e's link, which is zero outside the tree.
func (t *tree) of(e ecs.Entity) link {
	if int(e.Index()) < len(t.links) {
		return t.links[e.Index()]
	}
	return link{}
}

func (t *tree) at(e ecs.Entity) *link { return &t.links[e.Index()] }

// setParent changes the component first, so that a locked world panics before
// the links have changed.
func (t *tree) setParent(child, parent ecs.Entity) {
	if parent == 0 {
		t.parents.Remove(child)
		t.unlink(child)
		return
	}
	t.parents.Set(child, arbiter.Parent(parent))
	t.links = arrays.Resized(t.links, t.world.IndexLimit())
	t.unlink(child)

	c, p := t.at(child), t.at(parent)
	c.parent, c.rank = parent, t.version
	if p.firstChild == 0 {
		p.firstChild, c.next, c.previous = child, child, child
		return
	}
	first := t.at(p.firstChild)
	c.next, c.previous = p.firstChild, first.previous
	t.at(first.previous).next, first.previous = child, child
}

func (t *tree) unlink(child ecs.Entity) {
	c := t.of(child)
	if t.version++; c.parent == 0 {
		return
	}
	t.at(c.previous).next, t.at(c.next).previous = c.next, c.previous
	if p := t.at(c.parent); c.next == child {
		p.firstChild = 0
	} else if p.firstChild == child {
		p.firstChild = c.next
	}
	*t.at(child) = link{firstChild: c.firstChild}
}

// forget takes a dying entity out of the tree and dooms its children. They wait
// in a list, so that a deep chain needs no deep stack.
func (t *tree) forget(e ecs.Entity) {
	if int(e.Index()) >= len(t.links) {
		return
	}
	t.unlink(e)
	if t.at(e).firstChild == 0 {
		return
	}
	for child := t.at(e).firstChild; child != 0; child = t.at(e).firstChild {
		t.unlink(child)
		t.orphans = append(t.orphans, child)
	}
	// Even if some were waiting already: a panic may have discarded their burial.
	t.world.Defer(t.buryOrphans)
}

// within reports whether e is root or one of its descendants. Root's subtree is larger than any
// descendant is deep, so walking it too ends the climb from a deep entity early.
func (t *tree) within(e, root ecs.Entity) bool {
	for below := root; e != 0 && below != 0; e, below = t.of(e).parent, t.after(below, root) {
		if e == root {
			return true
		}
	}
	return false
}

// after returns the entity that follows e in root's subtree, or zero.
func (t *tree) after(e, root ecs.Entity) ecs.Entity {
	if child := t.of(e).firstChild; child != 0 {
		return child
	}
	for ; e != root; e = t.of(e).parent {
		if sibling := t.nextSibling(e); sibling != 0 {
			return sibling
		}
	}
	return 0
}

// nextSibling returns the child after e, or zero if e is the last.
func (t *tree) nextSibling(e ecs.Entity) ecs.Entity {
	l := t.of(e)
	if l.next == t.of(l.parent).firstChild {
		return 0
	}
	return l.next
}
