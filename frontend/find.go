package frontend

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// shortWalk is the size of a subtree that is read without asking the index of names.
const shortWalk = 64

// Find returns the entity with this name, or the one with the lowest index if
// there are several. The first few dozen calls read every name, and later ones use an index.
func (s *Scene) Find(name string) (found ecs.Entity, ok bool) {
	if holders, known := s.names.Holders(components.Name(name)); known {
		if len(holders) == 0 {
			return 0, false
		}
		return holders[0], true
	}
	for rows := range ecs.NewQuery[components.Name](s.world).All() {
		for i, candidate := range rows.A.Read() {
			if e := rows.Entities[i]; string(candidate) == name && (!ok || e.Index() < found.Index()) {
				found, ok = e, true
			}
		}
	}
	return found, ok
}

// FindIn returns the first entity with this name in root's subtree.
func (s *Scene) FindIn(root ecs.Entity, name string) (ecs.Entity, bool) {
	s.mustBeAlive(root)
	// Either the subtree or the name's holders may be very many. So they take turns, each
	// twice as long as the last, and the search costs about as much as the shorter.
	for e, steps := root, shortWalk; ; steps *= 2 {
		for range steps {
			if candidate, ok := ecs.Lookup[components.Name](s.world, e); ok && string(candidate) == name {
				return e, true
			}
			if e = s.tree.after(e, root); e == 0 {
				return 0, false
			}
		}
		if holders, known := s.names.Holders(components.Name(name)); !known {
			steps = math.MaxInt / 2
		} else if first, finished := s.tree.firstWithin(holders, root, steps); finished {
			return first, first != 0
		}
	}
}

// firstWithin returns the first of some entities in root's subtree, depth first, or zero.
// It gives up after following this many links.
func (t *tree) firstWithin(entities []ecs.Entity, root ecs.Entity, steps int) (first ecs.Entity, finished bool) {
	// A path has the ranks from root's child down to the entity.
	path, firstPath := make([]uint64, 0, 32), make([]uint64, 0, 32)
	for _, e := range entities {
		at := e
		for path = path[:0]; at != root && at != 0; at = t.of(at).parent {
			if steps--; steps < 0 {
				return 0, false
			}
			path = append(path, t.of(at).rank)
		}
		if slices.Reverse(path); at == root && (first == 0 || slices.Compare(path, firstPath) < 0) {
			first, firstPath = e, append(firstPath[:0], path...)
		}
	}
	return first, true
}
