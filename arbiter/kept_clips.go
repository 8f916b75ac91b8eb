package arbiter

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// capping knows the Clips that cap, for which a backend slices the geometry of meshes.
type capping struct {
	// layers has those of each, which are zero if it cuts its own descendants, and all has them together.
	layers map[ecs.Entity]components.Layers
	all    components.Layers
}

// update reports whether they may apply to other entities than before. Moving a plane makes no difference.
func (c *capping) update(b *Batch) (changed bool) {
	clips := Clips.In(b)
	for _, e := range clips.Removed {
		delete(c.layers, e)
		changed = true
	}
	for n, e := range clips.Entities {
		now := &clips.Values[n]
		if old, caps := c.layers[e]; caps != now.NoCaps && (!caps || old == now.Layers) {
			continue
		}
		if changed = true; c.layers == nil {
			c.layers = map[ecs.Entity]components.Layers{}
		}
		if c.layers[e] = now.Layers; now.NoCaps {
			delete(c.layers, e)
		}
	}
	if changed {
		c.all = 0
		for _, layers := range c.layers {
			c.all |= layers
		}
	}
	return changed || c.all != 0 && len(Layers.In(b).Entities)+len(Layers.In(b).Removed) > 0
}

// caps reports whether any applies to an entity.
func (c *capping) caps(w *ecs.World, e ecs.Entity) bool {
	layers, found := components.DefaultLayer, false
	for e != 0 && len(c.layers) > 0 {
		if own, caps := c.layers[e]; caps && own == 0 {
			return true
		}
		if own, ok := ecs.Lookup[components.Layers](w, e); ok && !found {
			layers, found = own, true
		}
		parent, _ := ecs.Lookup[Parent](w, e)
		e = ecs.Entity(parent)
	}
	return layers&c.all != 0
}
