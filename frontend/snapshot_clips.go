package frontend

import (
	"maps"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

func (c *snapshot) noteClips(e ecs.Entity) {
	if copied, ok := ecs.Lookup[instance](c.world, e); ok {
		c.model.Files = append(c.model.Files, copied.model.Files...)
	} else if c.scene.animator.players[e] == nil {
		return
	}
	c.animated = append(c.animated, e)
}

// clipsOn returns those of the model whose root e is, and then any others that play on e.
func (c *snapshot) clipsOn(e ecs.Entity) (clips []*model.Clip) {
	if copied, ok := ecs.Lookup[instance](c.world, e); ok {
		clips = slices.Clone(copied.model.Clips)
	}
	for _, playback := range c.scene.Playbacks(e) {
		if !slices.Contains(clips, playback.clip) {
			clips = append(clips, playback.clip)
		}
	}
	return clips
}

// addClips makes one clip of each, which moves all the copies that it applies to.
func (c *snapshot) addClips() {
	slices.Sort(c.model.Files)
	c.model.Files = slices.Compact(c.model.Files)
	var order []*model.Clip
	tracks := map[*model.Clip][]model.Track{}
	for _, e := range c.animated {
		for _, clip := range c.clipsOn(e) {
			found := c.tracksOf(clip, e)
			if len(found) > 0 && tracks[clip] == nil {
				order = append(order, clip)
			}
			tracks[clip] = append(tracks[clip], found...)
		}
	}
	for _, clip := range order {
		own, err := model.NewClip(clip.Name(), tracks[clip]...)
		if err != nil {
			panic(err) // They are a clip's already.
		}
		c.model.Clips = append(c.model.Clips, own)
	}
}

// tracksOf returns a clip's, for the nodes of what it would move on root.
func (c *snapshot) tracksOf(clip *model.Clip, root ecs.Entity) (tracks []model.Track) {
	for i, target := range c.scene.findTargets(clip, root) {
		track := clip.Tracks()[i]
		var last *model.Node
		for _, e := range c.scene.animator.holders(target, track.Property) {
			if track.Node = c.nodes[e]; track.Property == model.Weights && c.drawn[e].node != nil {
				track.Node = c.drawn[e].node
			}
			if track.Node == nil || track.Node == last {
				continue
			}
			if c.repeated[track.Node] {
				c.warn(repeatsFrozen)
			}
			track.Target, last = track.Node.Name, track.Node
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// variedPart is a drawable that a model's variants may change.
type variedPart struct {
	drawnPart
	at drawnAt
}

// addVariants joins those of one name. A part that the program has changed stays as it is.
func (c *snapshot) addVariants() {
	var names []string
	var models []*model.Model
	parts := map[*model.Model][]variedPart{}
	for _, e := range c.animated {
		copied, _ := ecs.Lookup[instance](c.world, e)
		for _, p := range copied.parts {
			at := c.drawn[p.entity]
			if at.node == nil || at.index >= len(at.node.Drawables) || p.index >= len(p.node.Drawables) || ecs.Get[components.Drawable](c.world, p.entity) != p.shown {
				continue
			}
			if parts[copied.model] == nil {
				models = append(models, copied.model)
			}
			parts[copied.model] = append(parts[copied.model], variedPart{p, at})
		}
	}
	for _, m := range models {
		for _, name := range m.Variants {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return
	}
	var mutex sync.Mutex
	tinted := maps.Clone(c.tinted)
	c.model.Variants, c.model.LoadVariant = slices.Clone(names), func(index int) model.Variant {
		mutex.Lock()
		defer mutex.Unlock()
		joined := model.Variant{Drawables: map[*model.Node][]components.Drawable{}}
		for _, m := range models {
			if own := slices.Index(m.Variants, names[index]); own >= 0 && m.LoadVariant != nil {
				addVariant(&joined, m.LoadVariant(own), parts[m], tinted)
			}
		}
		return joined
	}
}

func addVariant(to *model.Variant, own model.Variant, parts []variedPart, tinted tintedMaterials) {
	to.Warnings = append(to.Warnings, own.Warnings...)
	for _, p := range parts {
		if to.Drawables[p.at.node] == nil {
			to.Drawables[p.at.node] = slices.Clone(p.at.node.Drawables)
		}
		to.Drawables[p.at.node][p.at.index] = tinted.apply(own.Drawable(p.node, p.index), p.at.tint)
	}
}
