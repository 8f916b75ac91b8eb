package frontend

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// playersPerJob makes a job of some tens of microseconds for an ordinary skeleton.
const playersPerJob = 32

// animator runs a scene's clips. Players sample in parallel, and are then written in
// order, because they may share entities, and entities share words of change marks.
type animator struct {
	scene      *Scene
	transforms *ecs.Map[components.Transform]
	morphs     *ecs.Map[components.Morph]
	// players is nil until a clip is first played.
	players map[ecs.Entity]*player
	// awake are those whose clips may be moving.
	awake   []*player
	targets targets

	// These are kept so that an update allocates nothing.
	seconds float64
	advance func(lo, hi int)
	due     []*Playback
}

func (a *animator) init(s *Scene) {
	a.scene, a.transforms, a.morphs = s, s.transforms, ecs.NewMap[components.Morph](s.world)
	a.advance = func(lo, hi int) {
		for _, p := range a.awake[lo:hi] {
			p.advance(a.seconds)
		}
	}
}

func (a *animator) playerOf(e ecs.Entity) *player {
	if a.players == nil {
		a.players = map[ecs.Entity]*player{}
		a.scene.world.OnDestroy(a.forget)
	}
	if a.players[e] == nil {
		a.players[e] = &player{animator: a, root: e, channels: map[slot]*channel{}}
	}
	return a.players[e]
}

func (a *animator) forget(e ecs.Entity) {
	if p := a.players[e]; p != nil {
		for _, playback := range p.playbacks {
			playback.stopped, playback.leaves = true, nil
		}
		p.playbacks, p.replaced, p.channels = nil, nil, nil
		delete(a.players, e)
	}
}

func (a *animator) update(seconds float64) {
	if a.targets.forget(); len(a.awake) == 0 {
		return
	}
	a.seconds, a.due = seconds, a.due[:0]
	a.scene.engine.Jobs.For(len(a.awake), playersPerJob, a.advance)
	for _, p := range a.awake {
		p.write()
		for _, playback := range p.playbacks {
			if playback.due && playback.onEnd != nil {
				a.due = append(a.due, playback)
			}
		}
		p.awake = p.busy()
	}
	a.awake = slices.DeleteFunc(a.awake, func(p *player) bool { return !p.awake })
	for _, playback := range a.due {
		if playback.due && !playback.stopped { // an earlier handler may have changed that
			playback.due = false
			playback.onEnd()
		}
	}
	clear(a.due)
}

// holders returns the entities that hold a target's property. A node with several
// meshes has its weights on the children that draw them.
func (a *animator) holders(target ecs.Entity, property model.Property) (found []ecs.Entity) {
	if target == 0 {
		return nil
	}
	if property == model.Weights {
		for child := range a.scene.Children(target) {
			if ecs.Has[part](a.scene.world, child) && a.morphs.Has(child) {
				found = append(found, child)
			}
		}
	}
	if found == nil {
		return []ecs.Entity{target}
	}
	return found
}

// capture readies a slot to be written, and returns its value.
func (a *animator) capture(at slot) (value []float64) {
	if at.property == model.Weights {
		morph, _ := a.morphs.Lookup(at.entity)
		// Entities spawned from one value share its slice.
		a.morphs.Set(at.entity, components.Morph{Weights: slices.Clone(morph.Weights)})
		for _, weight := range morph.Weights {
			value = append(value, float64(weight))
		}
		return value
	}
	if !a.transforms.Has(at.entity) {
		a.transforms.Set(at.entity, components.Transform{})
	}
	t := a.transforms.Get(at.entity)
	switch fillBlank(&t); at.property {
	case model.Position:
		return append(value, t.Position[:]...)
	case model.Scale:
		return append(value, t.Scale[:]...)
	default:
		return new(quaternion(t.Rotation))[:]
	}
}

// write passes over an entity that has died or lost the component.
func (a *animator) write(at slot, value []float64) {
	if at.property == model.Weights {
		a.writeWeights(at.entity, value)
		return
	}
	if !a.transforms.Has(at.entity) {
		return
	}
	t := a.transforms.Mut(at.entity)
	switch fillBlank(t); at.property {
	case model.Position:
		t.Position = mgl64.Vec3(value)
	case model.Scale:
		t.Scale = mgl64.Vec3(value)
	default:
		t.Rotation = mgl64.Quat{V: mgl64.Vec3(value), W: value[3]}
	}
}

func (a *animator) writeWeights(e ecs.Entity, value []float64) {
	if !a.morphs.Has(e) {
		return
	}
	morph := a.morphs.Mut(e)
	morph.Weights = morph.Weights[:0]
	for _, weight := range value {
		morph.Weights = append(morph.Weights, float32(weight))
	}
}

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

// targetsOf is findTargets for a clip that is to be played.
func (s *Scene) targetsOf(clip *model.Clip, root ecs.Entity) []ecs.Entity {
	found := s.findTargets(clip, root)
	if len(found) > 0 && slices.Max(found) == 0 {
		panic(fmt.Sprintf("frontend: the clip %q moves nothing under %v; play it on an entity that has its targets, such as %q",
			clip.Name(), root, clip.Tracks()[0].Target))
	}
	return found
}

// findTargets returns the entity that each track moves under root, or zero.
func (s *Scene) findTargets(clip *model.Clip, root ecs.Entity) []ecs.Entity {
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
	for e := s.tree.after(root, root); e != 0; e = s.tree.after(e, root) {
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
