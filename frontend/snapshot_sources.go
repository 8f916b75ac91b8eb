package frontend

import (
	"maps"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

func (c *snapshot) noteSource(m *model.Model) {
	if !c.isSource[m] {
		c.sources, c.isSource[m] = append(c.sources, m), true
	}
}

// joinSources takes what the instantiated models have beside their nodes and clips, as [model.Join] does.
func (c *snapshot) joinSources() {
	var (
		mutex sync.Mutex
		each  []*model.Model
	)
	parts, tinted := c.variedParts(), maps.Clone(c.tinted)
	for _, m := range c.sources {
		own := &model.Model{Name: m.Name, Files: m.Files, Notices: m.Notices, Unread: m.Unread}
		if parts[m] != nil {
			own.Variants = m.Variants
		}
		if m.LoadVariant != nil {
			own.LoadVariant = func(index int) model.Variant {
				mutex.Lock()
				defer mutex.Unlock()
				return onParts(m.LoadVariant(index), parts[m], tinted)
			}
		}
		each = append(each, own)
	}
	all, to := model.Join(each...), c.model
	slices.Sort(all.Files)
	to.Files, to.Notices, to.Unread = slices.Compact(all.Files), all.Notices, all.Unread
	to.Variants, to.LoadVariant = slices.Clone(all.Variants), all.LoadVariant
}

// variedPart is a drawable that a model's variants may change.
type variedPart struct {
	drawnPart
	at drawnAt
}

// variedParts leaves out those that the program has changed, which stay as they are.
func (c *snapshot) variedParts() map[*model.Model][]variedPart {
	parts := map[*model.Model][]variedPart{}
	for _, e := range c.animated {
		copied, _ := ecs.Lookup[instance](c.world, e)
		for _, p := range copied.parts {
			at := c.drawn[p.entity]
			if at.node == nil || at.index >= len(at.node.Drawables) || p.index >= len(p.node.Drawables) || ecs.Get[components.Drawable](c.world, p.entity) != p.shown {
				continue
			}
			parts[copied.model] = append(parts[copied.model], variedPart{p, at})
		}
	}
	return parts
}

// onParts returns a model's variant for the snapshot's nodes.
func onParts(own model.Variant, parts []variedPart, tinted tintedMaterials) model.Variant {
	to := model.Variant{Drawables: map[*model.Node][]components.Drawable{}, Warnings: own.Warnings}
	for _, p := range parts {
		if to.Drawables[p.at.node] == nil {
			to.Drawables[p.at.node] = slices.Clone(p.at.node.Drawables)
		}
		to.Drawables[p.at.node][p.at.index] = tinted.apply(own.Drawable(p.node, p.index), p.at.tint)
	}
	return to
}
