package studio

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// animate poses the subjects, and starts their clips and the turntable.
func (p *Plan) animate(s *Studio) {
	o := &p.options
	var playing []*frontend.Playback
	for i, subject := range p.subjects {
		if subject.Clip == nil {
			continue
		}
		playback := s.Scene.PlayWith(frontend.PlayOptions{Loop: o.Play, Start: o.Time}, s.Subjects[i], subject.Clip)
		if !o.Play {
			playback.SetSpeed(0)
		} else if o.FPS > 0 {
			playing = append(playing, playback)
		}
	}
	if len(playing) == 0 && o.Turntable == 0 {
		return
	}
	var frames, seconds float64
	s.motion = s.Scene.AddSystem(func(t frontend.Tick) {
		if seconds += t.Seconds; o.FPS > 0 {
			seconds = frames / o.FPS
		}
		frames++
		for _, playback := range playing {
			playback.Seek(o.Time + seconds)
		}
		if o.Turntable != 0 {
			turn := mgl64.QuatRotate(-2*math.Pi*math.Mod(seconds, o.Turntable)/o.Turntable, mgl64.Vec3{0, 1, 0})
			ecs.Set(s.Scene.World(), s.turntable, components.Transform{Position: p.pivot.Sub(turn.Rotate(p.pivot)), Rotation: turn}.WithDefaults())
		}
	})
}
