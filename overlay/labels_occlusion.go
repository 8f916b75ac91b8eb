package overlay

import (
	"maps"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

// patience is the seconds for which a label must have been covered, or clear, before it changes. So
// one that passes behind a post or a fence does not flicker.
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
	// exact says that this round's rays meet the scene as it is.
	exact   bool
	history map[sightKey]sighting
	// solid says whether each entity that a ray has met in this round hides things from each camera.
	solid map[[2]ecs.Entity]bool
}

type sightKey struct {
	camera, entity ecs.Entity
	instance       int32
}

type sighting struct {
	visibility
	// doubt is for how many seconds the rays have said otherwise.
	doubt float64
	round uint64
}

func (o *occlusion) init(scene *frontend.Scene) {
	o.scene, o.round, o.history, o.solid = scene, 2, map[sightKey]sighting{}, map[[2]ecs.Entity]bool{}
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Late: true}, func(t frontend.Tick) { o.tick = t })
}

// begin precedes a round's first ray. A picture that stands alone must be right at once. The later frames
// of a window or a video go by the frame before, which costs far less.
func (o *occlusion) begin() {
	follows := o.tested+1 == o.round && o.tick.Seconds > 0 && o.tick.Seconds < patience
	if o.exact, o.tested = !o.tick.Live && !follows, o.round; o.exact {
		o.scene.Sync()
	}
}

// test decides on a candidate of some views with one camera and viewport.
func (o *occlusion) test(views []frontend.View, c *candidate) visibility {
	if o.tested != o.round {
		o.begin()
	}
	found := inSight
	if views[0].Covers(c.point, func(e ecs.Entity, instance int) bool { return o.hides(views, e) && !o.owns(c, e, instance) }) {
		found = hidden
	}
	key := sightKey{views[0].Camera, c.entity, c.instance}
	last, known := o.history[key]
	next := sighting{visibility: found, round: o.round}
	switch {
	case o.exact:
	case !known && found == inSight:
		next.visibility = unsure
	case last.round+1 == o.round && last.visibility != unsure && last.visibility != found && last.doubt+o.tick.Seconds < patience:
		next.visibility, next.doubt = last.visibility, last.doubt+o.tick.Seconds
	}
	if o.history[key] = next; next.visibility != found {
		o.scene.Redraw()
	}
	return next.visibility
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
		if solid = admitted(views, e); solid {
			if d, _ := ecs.Lookup[components.Drawable](o.scene.World(), e); d.Material != nil {
				options := d.Material.Options()
				solid = options.AlphaMode != asset.Blend && (options.Transmission == nil || options.Transmission.Strength == 0)
			}
		}
		o.solid[key] = solid
	}
	return solid
}

// end closes a round, and now and then forgets the labels that have not come up for a while.
func (o *occlusion) end() {
	const memory = 64
	clear(o.solid)
	if o.tick, o.round = (frontend.Tick{}), o.round+1; o.round%memory == 0 {
		maps.DeleteFunc(o.history, func(_ sightKey, s sighting) bool { return s.round+memory < o.round })
	}
}
