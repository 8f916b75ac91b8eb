package frontend

import (
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// cameras keeps a scene's in order of age, which reused indices do not show.
type cameras struct {
	order []ecs.Entity
	// removed counts each entity's entries that are yet to be taken out. They are its first.
	removed map[ecs.Entity]int
	stale   int
}

func (c *cameras) init(w *ecs.World) {
	c.removed = map[ecs.Entity]int{}
	ecs.OnAdd(w, func(e ecs.Entity, _ *components.Camera) { c.order = append(c.order, e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *components.Camera) {
		c.removed[e]++
		if c.stale++; 2*c.stale > len(c.order) {
			c.list() // A scene with no engine might never be asked.
		}
	})
}

// list returns them, oldest first.
func (c *cameras) list() []ecs.Entity {
	if c.stale > 0 {
		c.stale, c.order = 0, slices.DeleteFunc(c.order, func(e ecs.Entity) bool {
			times := c.removed[e]
			if times > 1 {
				c.removed[e]--
			} else if times == 1 {
				delete(c.removed, e)
			}
			return times > 0
		})
	}
	return c.order
}
