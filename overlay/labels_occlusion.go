package overlay

import (
	"maps"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

// patience is the seconds for which a label must have been covered, or clear, before a running engine
// changes it. So one that passes behind a post or a fence does not flicker.
const patience = 0.15

// visibility is what is done with a label that may be covered.
type visibility uint8

const (
	inSight visibility = iota
	hidden
	// unsure keeps its room but is not drawn, since the rays do not yet meet what came with it.
	unsure
)

// occlusion casts rays to the labels that may be covered, and remembers how each fared.
type occlusion struct {
	scene *frontend.Scene
	// tick is this update's, and zero for a picture that is taken between updates.
	tick frontend.Tick
	// round counts the times that labels have been arranged, and tested is the last in which any ray was cast.
	round, tested uint64
	sweep         sweep
	// unsettled says that a label of this round is about to change. Meanwhile awake, which does
	// nothing, keeps the engine from sleeping.
	unsettled bool
	awake     *frontend.System
	history   map[sightKey]sighting
	// solid says whether each entity that a ray has met in this round hides things from each camera.
	solid map[[2]ecs.Entity]bool
}

type sightKey struct {
	camera, entity ecs.Entity
	instance       int32
}

type sighting struct {
	visibility
	// found is what its last ray said, and doubt for how many seconds that has been otherwise.
	found visibility
	doubt float64
	// round is the last in which it came up, and sweep the last in which it had a ray.
	round, sweep uint64
}

func (o *occlusion) init(scene *frontend.Scene) {
	o.scene, o.round, o.history, o.solid = scene, 2, map[sightKey]sighting{}, map[[2]ecs.Entity]bool{}
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Late: true}, func(t frontend.Tick) { o.tick = t })
}

// begin precedes a round's first ray. A running engine's rays meet the frame before, which costs far
// less. Any other picture depends on its own moment alone, so a video's frame equals a still.
func (o *occlusion) begin() {
	if o.tested = o.round; o.tick.Live {
		o.sweep.begin(&o.tick)
		return
	}
	o.sweep = sweep{}
	clear(o.history)
	o.scene.Sync()
}

// test decides on a candidate of some views with one camera and viewport.
func (o *occlusion) test(views []frontend.View, c *candidate) visibility {
	if o.tested != o.round {
		o.begin()
	}
	if !o.tick.Live {
		return o.cast(views, c)
	}
	key := sightKey{views[0].Camera, c.entity, c.instance}
	s, known := o.history[key]
	if due := s.sweep != o.sweep.number || s.visibility == unsure; due && o.sweep.allows() {
		s.found, s.sweep = o.cast(views, c), o.sweep.number
	} else if !known {
		return hidden
	}
	switch {
	case !known && s.found == inSight:
		s.visibility = unsure
	case s.round+1 == o.round && s.visibility != unsure && s.visibility != s.found && s.doubt+o.tick.Seconds < patience:
		s.doubt += o.tick.Seconds
	default:
		s.visibility, s.doubt = s.found, 0
	}
	s.round, o.unsettled = o.round, o.unsettled || s.visibility != s.found
	o.history[key] = s
	return s.visibility
}

func (o *occlusion) cast(views []frontend.View, c *candidate) visibility {
	if views[0].Covers(c.point, func(e ecs.Entity, instance int) bool { return o.hides(views, e) && !o.owns(c, e, instance) }) {
		return hidden
	}
	return inSight
}

// owns reports whether an entity, or one of its instances, is what a label is on.
func (o *occlusion) owns(c *candidate, e ecs.Entity, instance int) bool {
	if instance != int(c.instance) {
		return false
	}
	for e != 0 && e != c.entity {
		e = o.scene.Parent(e)
	}
	return e != 0
}

// hides reports whether some views draw an entity, and it cannot be seen through.
func (o *occlusion) hides(views []frontend.View, e ecs.Entity) bool {
	key := [2]ecs.Entity{views[0].Camera, e}
	solid, known := o.solid[key]
	if !known {
		if solid = admitted(views, e) && !o.emitted(e); solid {
			if d, _ := ecs.Lookup[components.Drawable](o.scene.World(), e); d.Material != nil {
				options := d.Material.Options()
				solid = options.AlphaMode != asset.Blend && (options.Transmission == nil || options.Transmission.Strength == 0)
			}
		}
		o.solid[key] = solid
	}
	return solid
}

// emitted reports whether an entity is drawn as particles, which rays meet as they were a frame ago.
func (o *occlusion) emitted(e ecs.Entity) bool {
	for e != 0 && !ecs.Has[components.Emitter](o.scene.World(), e) {
		e = o.scene.Parent(e)
	}
	return e != 0
}

// end closes a round, and now and then forgets the labels that have not come up for a while.
func (o *occlusion) end() {
	const memory = 64
	switch busy := o.tick.Live && o.tested == o.round && (o.unsettled || o.sweep.behind(&o.tick)); {
	case busy && o.awake == nil:
		o.awake = o.scene.AddSystem(func(frontend.Tick) {})
	case !busy && o.awake != nil:
		o.awake.Remove()
		o.awake = nil
	}
	clear(o.solid)
	if o.tick, o.unsettled, o.round = (frontend.Tick{}), false, o.round+1; o.round%memory == 0 {
		maps.DeleteFunc(o.history, func(_ sightKey, s sighting) bool { return s.round+memory < o.round })
	}
}
