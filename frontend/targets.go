package frontend

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

// targets is the entities that tracks can name under one root. It is kept from one Play to the
// next, since a file may have a clip for each of thousands of nodes.
type targets struct {
	root ecs.Entity
	// version is the tree's.
	version uint64
	copies  map[*model.Node]ecs.Entity
	named   map[string]ecs.Entity
	// renamed is nil until walked, the entities visited without it, is worth a tracker's cost.
	renamed *ecs.Tracker[components.Name]
	walked  int
}

// targetsOf returns the entity that each track moves under root, or zero.
func (s *Scene) targetsOf(clip *model.Clip, root ecs.Entity) []ecs.Entity {
	known := &s.animator.targets
	if known.root != root || known.version != s.tree.version || known.renamed == nil || known.renamed.Pending() {
		known.index(s, root)
	}
	tracks := clip.Tracks()
	found := make([]ecs.Entity, len(tracks))
	for i, t := range tracks {
		switch {
		case known.copies[t.Node] != 0:
			found[i] = known.copies[t.Node]
		case t.Node == nil && t.Target == "":
			found[i] = root
		default:
			found[i] = known.named[t.Target]
		}
	}
	if len(found) > 0 && slices.Max(found) == 0 {
		panic(fmt.Sprintf("frontend: the clip %q moves nothing under %v; play it on an entity that has its targets, such as %q",
			clip.Name(), root, tracks[0].Target))
	}
	return found
}

func (t *targets) index(s *Scene, root ecs.Entity) {
	// A tracker has a bit for each entity, and so reads this many at once.
	const perWord = 64
	t.forget()
	t.root, t.version, t.copies, t.named = root, s.tree.version, map[*model.Node]ecs.Entity{}, map[string]ecs.Entity{}
	note := func(e ecs.Entity) {
		if o, ok := ecs.Lookup[origin](s.world, e); ok && t.copies[o.node] == 0 {
			t.copies[o.node] = e
		}
		if name, _ := ecs.Lookup[components.Name](s.world, e); name != "" && t.named[string(name)] == 0 {
			t.named[string(name)] = e
		}
		t.walked++
	}
	for e := s.after(root, root); e != 0; e = s.after(e, root) {
		note(e)
	}
	note(root) // last, because a model and one of its nodes often share a name

	if t.walked*perWord >= s.world.Len() {
		t.renamed, t.walked = ecs.NewTracker[components.Name](s.world), 0
		for range t.renamed.Changed() {
			continue
		}
	}
}

func (t *targets) forget() {
	if t.renamed != nil {
		t.renamed.Close()
	}
	*t = targets{walked: t.walked}
}
