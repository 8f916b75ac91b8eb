package frontend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

// PlayOptions say how a clip plays. The zero value plays it once, from its start, at
// once and in place of the entity's other clips, and then holds its last pose.
type PlayOptions struct {
	Loop bool
	// Speed multiplies time, and plays backwards if negative. Zero means 1.
	Speed float64
	// Start is where in the clip to begin, in seconds. Backwards, zero means its end.
	Start float64
	// Fade is the seconds over which it takes over from the other clips, or from rest.
	Fade float64
	// Mix leaves the other clips playing. Where several move the same thing, they
	// count by their weights: see [Playback.SetWeight].
	Mix bool
	// OnEnd is called in each update in which the clip reaches its end or loops, unless
	// it has been stopped or replaced. It runs before the systems, and may edit the scene.
	OnEnd func()
}

// Playback is one clip playing on one entity. Its methods take effect at once, and do
// nothing after it has stopped or the entity has died. They panic on a number that is not finite.
type Playback struct {
	player *player
	clip   *model.Clip
	// leaves are nil once it has left its player.
	leaves []blend

	time, speed float64
	loop        bool
	onEnd       func()
	// weight moves to goal over the next fade seconds.
	weight, goal, fade float64
	// ended is at the end that it was heading for, and due has yet to say so.
	ended, due bool
	// stopped leaves when it has faded out.
	stopped bool
}

// Play starts a clip on e and its descendants, once, in place of any that play on e.
// Each track moves the copy of its Node, else the first descendant with its name, else
// e if that has the name; a track with neither moves e. Tracks that find nothing are
// passed over, and if all do, Play panics. A target gains the Transform or Morph that
// it lacks, which cannot be done inside a query.
func (s *Scene) Play(e ecs.Entity, clip *model.Clip) *Playback {
	return s.PlayWith(PlayOptions{}, e, clip)
}

// PlayWith is like Play, with options.
func (s *Scene) PlayWith(options PlayOptions, e ecs.Entity, clip *model.Clip) *Playback {
	s.mustBeAlive(e)
	if clip == nil {
		panic("frontend: cannot play a nil clip; take one from a model's Clips, or make one with model.NewClip")
	}
	mustBeFinite("a clip's Speed or Start", options.Speed+options.Start)
	mustBeAmount("a clip's Fade", options.Fade)
	targets := s.targetsOf(clip, e)
	player := s.animator.playerOf(e)
	p := &Playback{player: player, clip: clip, speed: cmp.Or(options.Speed, 1), loop: options.Loop && clip.Duration() > 0, onEnd: options.OnEnd}
	player.bind(p, targets)
	if p.time = p.within(options.Start); options.Start == 0 && p.speed < 0 {
		p.time = clip.Duration()
	}
	p.fadeTo(1, options.Fade)
	if !options.Mix {
		player.replaceAll(options.Fade)
	}
	player.playbacks = append(player.playbacks, p)
	player.refresh(p)
	return p
}

// Playbacks returns the clips on e that have not been stopped or replaced, oldest first.
func (s *Scene) Playbacks(e ecs.Entity) []*Playback {
	s.mustBeAlive(e)
	if player := s.animator.players[e]; player != nil {
		return slices.DeleteFunc(slices.Clone(player.playbacks), func(p *Playback) bool { return p.stopped })
	}
	return nil
}

// Clip returns what is played.
func (p *Playback) Clip() *model.Clip { return p.clip }

// Time returns the seconds into the clip.
func (p *Playback) Time() float64 { return p.time }

// Playing reports whether it is moving on: not paused, at its end, stopped or replaced.
func (p *Playback) Playing() bool { return !p.stopped && p.running() }

// Seek goes to a time, which is wrapped if the clip loops and otherwise kept within it.
// A clip that had ended plays on from there.
func (p *Playback) Seek(seconds float64) {
	if mustBeFinite("a time to seek", seconds); !p.stopped {
		p.time, p.ended, p.due = p.within(seconds), false, false
		p.player.refresh(p)
	}
}

// SetSpeed sets what multiplies time. Zero pauses, and less plays backwards.
func (p *Playback) SetSpeed(speed float64) {
	if mustBeFinite("a speed", speed); !p.stopped {
		p.speed = speed
		p.ended = p.ended && (speed == 0 || p.atEnd())
		p.player.wake(p)
	}
}

// SetWeight sets how much the clip counts, over fade seconds. Clips that move the same
// thing are averaged by weight, and the rest pose makes up a sum under 1.
func (p *Playback) SetWeight(weight, fade float64) {
	mustBeAmount("a weight", weight)
	if mustBeAmount("a fade", fade); !p.stopped {
		p.fadeTo(weight, fade)
		p.player.refresh(p)
	}
}

// Stop ends the playback for good, over fade seconds. What no other clip moves goes back
// to rest: where it was before any did. To keep the pose instead, set the speed to zero.
func (p *Playback) Stop(fade float64) {
	if mustBeAmount("a fade", fade); !p.stopped {
		p.stopped = true
		p.fadeTo(0, fade)
		p.player.refresh(p)
	}
}

func (p *Playback) fadeTo(weight, seconds float64) {
	if p.goal, p.fade = weight, seconds; seconds == 0 {
		p.weight = weight
	}
}

func (p *Playback) busy() bool { return p.leaves != nil && (p.running() || p.fade > 0) }

func (p *Playback) running() bool { return p.speed != 0 && !p.ended }

func (p *Playback) atEnd() bool {
	return p.speed > 0 && p.time >= p.clip.Duration() || p.speed < 0 && p.time <= 0
}

func (p *Playback) within(seconds float64) float64 {
	duration := p.clip.Duration()
	if !p.loop {
		return min(max(seconds, 0), duration)
	}
	if seconds = math.Mod(seconds, duration); seconds < 0 {
		seconds += duration
	}
	return seconds
}

// advance moves time and the fade on. Players call it in parallel.
func (p *Playback) advance(seconds float64) {
	if seconds >= p.fade {
		p.weight, p.fade = p.goal, 0
	} else {
		p.weight += (p.goal - p.weight) * seconds / p.fade
		p.fade -= seconds
	}
	if !p.running() {
		return
	}
	if p.time += p.speed * seconds; p.atEnd() {
		p.time, p.ended, p.due = p.within(p.time), !p.loop, true
		if p.loop && p.speed < 0 && p.time == 0 { // or it would end again in the next update
			p.time = p.clip.Duration()
		}
	}
}

func mustBeFinite(what string, value float64) {
	if value*0 != 0 {
		panic(fmt.Sprintf("frontend: %s is %g; make it finite", what, value))
	}
}

func mustBeAmount(what string, value float64) {
	if value*0 != 0 || value < 0 {
		panic(fmt.Sprintf("frontend: %s is %g; make it finite and not negative", what, value))
	}
}
