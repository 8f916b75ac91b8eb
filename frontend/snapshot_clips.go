package frontend

import (
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

func (c *snapshot) noteClips(e ecs.Entity) {
	if copied, ok := ecs.Lookup[instance](c.world, e); ok {
		c.noteSource(copied.model)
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
