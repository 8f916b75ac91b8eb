package tiles

import (
	"cmp"
	"math/bits"
	"regexp"
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
)

// Parameters is the component of a terrain whose producers take any. It has, for each layer, the entity
// whose material holds them, or zero.
type Parameters struct{ Of [MostLayers]ecs.Entity }

// layerSet has a bit for each of a ground's producers.
type layerSet uint16

const allLayers = ^layerSet(0)

// readers returns a layer's producer, with those that read it, directly or not.
func (d *Description) readers(layer int) layerSet {
	const first = 2 // The heights' producer comes before the layers'.
	set := layerSet(first) << layer
	for read := layer; read < len(d.Layers); read++ {
		if set&(first<<read) == 0 {
			continue
		}
		name := regexp.MustCompile(`\btile_` + regexp.QuoteMeta(d.Layers[read].Name) + `\b`)
		for later := read + 1; later < len(d.Layers); later++ {
			if name.MatchString(d.Layers[later].Shader) {
				set |= first << later
			}
		}
	}
	return set
}

// outdate marks, in every tile, the layers whose parameters have changed.
func (g *ground) outdate(f extension.Frame) {
	var changed layerSet
	for i := range g.producers {
		if p := &g.producers[i]; p.params != 0 {
			if version := f.MaterialVersion(p.params); version != p.version {
				p.version, changed = version, changed|p.readers
			}
		}
	}
	for i := 0; i < len(g.slots) && changed != 0; i++ {
		if t := g.slots[i]; t != nil {
			t.stale |= changed
		}
	}
}

// outdated appends the tiles that are to be drawn, and have layers to make again. The others keep until they
// are seen. A window takes as much work as new tiles may be, and those that have waited longest, so that
// all get their turn while a parameter keeps changing.
func (g *ground) outdated(f extension.Frame, to []*tile) []*tile {
	first := len(to)
	for _, t := range g.slots {
		if t != nil && t.stale != 0 && t.made && t.acquired == g.round && t.urgent {
			to = append(to, t)
		}
	}
	if f.Still() || len(to) == first {
		return to
	}
	// Even the last of them may be made before its parent, and so need another turn.
	f.Redraw()
	slices.SortStableFunc(to[first:], func(a, b *tile) int { return cmp.Or(cmp.Compare(a.madeIn, b.madeIn), cmp.Compare(a.Level, b.Level)) })
	left := g.TilesPerFrame * len(g.producers)
	for i, t := range to[first:] {
		if left -= bits.OnesCount16(uint16(t.stale)); left < 0 {
			return to[:first+i]
		}
	}
	return to
}
