package frontend

import (
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// player blends the clips that play on one entity. A call on one of them costs little more
// for there being thousands.
type player struct {
	animator *animator
	root     ecs.Entity
	// playbacks are in order of age. Left of them have left, and wait to be swept out.
	playbacks []*Playback
	left      int
	// replaced have made way for a later clip, and all fade out over the next fade seconds.
	replaced []*Playback
	fade     float64

	channels map[slot]*channel
	// moving are the channels that need writing.
	moving []*channel
	// awake is whether the animator lists it.
	awake bool
}

// slot is one property of one entity.
type slot struct {
	entity   ecs.Entity
	property model.Property
}

// bind gives a playback a leaf in each channel that it moves, making those that the player lacks.
func (p *player) bind(playback *Playback, targets []ecs.Entity) {
	tracks, leaves := playback.clip.Tracks(), make([]blend, 0, len(targets))
	for i, target := range targets {
		track := &tracks[i]
		for _, e := range p.animator.holders(target, track.Property) {
			at := slot{e, track.Property}
			c := p.channels[at]
			if c == nil {
				c = &channel{slot: at, rest: p.animator.capture(at)}
			}
			leaves = append(leaves, blend{channel: c, playback: playback, track: track})
		}
	}
	for i := range leaves { // only now, since capturing can panic
		leaf := &leaves[i]
		if c := p.channels[leaf.channel.slot]; c != nil {
			leaf.channel = c
		}
		p.channels[leaf.channel.slot] = leaf.channel
		leaf.channel.widen(leaf.track.Width())
		leaf.channel.add(leaf)
	}
	playback.leaves = leaves
}

// replaceAll has every clip so far fade out.
func (p *player) replaceAll(fade float64) {
	for _, playback := range p.playbacks {
		if playback.leaves != nil {
			playback.stopped, p.replaced = true, append(p.replaced, playback)
		}
	}
	clear(p.playbacks)
	p.playbacks, p.left, p.fade = p.playbacks[:0], 0, fade
	p.dropReplaced()
}

func (p *player) dropReplaced() {
	if p.fade == 0 {
		for _, playback := range p.replaced {
			p.unbind(playback)
		}
		p.replaced = nil
	}
}

func (p *player) unbind(playback *Playback) {
	for i := range playback.leaves {
		leaf := &playback.leaves[i]
		leaf.channel.remove(leaf)
		p.move(leaf.channel)
	}
	playback.leaves = nil
}

func (p *player) move(c *channel) {
	if !c.moving {
		c.moving, p.moving = true, append(p.moving, c)
	}
}

// note takes a change to a playback's time or weight.
func (p *player) note(playback *Playback) {
	if playback.stopped && playback.fade == 0 {
		p.unbind(playback)
		p.left++
	}
	for i := range playback.leaves {
		playback.leaves[i].outdate()
		p.move(playback.leaves[i].channel)
	}
}

// refresh shows the effect of an edit.
func (p *player) refresh(edited *Playback) {
	p.note(edited)
	p.blend()
	p.write()
	p.wake(edited)
}

// advance moves the clips on and blends them. It touches only the player's own memory.
func (p *player) advance(seconds float64) {
	for _, playback := range p.playbacks {
		if playback.busy() {
			playback.advance(seconds)
			p.note(playback)
		}
	}
	if seconds < p.fade {
		for _, playback := range p.replaced {
			playback.fadeTo(0, p.fade)
			playback.advance(seconds)
			p.note(playback)
		}
	}
	p.fade = max(p.fade-seconds, 0)
	p.dropReplaced()
	p.blend()
}

func (p *player) blend() {
	for _, c := range p.moving {
		c.evaluate()
	}
}

// write puts the blend in the scene, and lets go of what is out of use.
func (p *player) write() {
	for _, c := range p.moving {
		p.animator.write(c.slot, c.value)
		if c.moving = false; c.root == nil {
			delete(p.channels, c.slot)
		}
	}
	clear(p.moving)
	if p.moving = p.moving[:0]; 2*p.left > len(p.playbacks) {
		p.playbacks, p.left = slices.DeleteFunc(p.playbacks, func(playback *Playback) bool { return playback.leaves == nil }), 0
	}
	if len(p.playbacks)+len(p.replaced) == 0 && p.animator.players[p.root] == p {
		delete(p.animator.players, p.root)
	}
}

func (p *player) busy() bool {
	return len(p.replaced) > 0 || slices.ContainsFunc(p.playbacks, (*Playback).busy)
}

func (p *player) wake(edited *Playback) {
	if !p.awake && edited.busy() {
		p.awake, p.animator.awake = true, append(p.animator.awake, p)
		p.animator.scene.checkActive()
	}
}

func quaternion(q mgl64.Quat) [4]float64 {
	q = q.Normalize()
	return [4]float64{q.X(), q.Y(), q.Z(), q.W}
}
