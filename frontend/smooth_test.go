package frontend_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func (s subject) edit() *components.Transform { return ecs.Mut[components.Transform](s.World(), s.e) }

func TestFixedStepsAreShownOneStepLate(t *testing.T) {
	s, random := newSubject(t, frontend.Smooth{}), rand.New(rand.NewPCG(1, 2))
	s.AddSystemWith(frontend.SystemOptions{Step: time.Second / 10}, func(tick frontend.Tick) {
		s.edit().Position[0] += tick.Seconds
		s.edit().RotateY(tick.Seconds)
	})
	s.AddSystemWith(frontend.SystemOptions{Step: time.Second / 7}, func(frontend.Tick) {})
	s.AddSystem(func(tick frontend.Tick) { s.edit().Scale[0] = tick.Time })
	for now := 0.0; now < 20; {
		elapsed := float64(random.IntN(300)) / 1000
		now += elapsed
		late := max(now-0.1, 0)
		s.after(elapsed, -8+late, true)
		got := s.transform()
		if got.Rotation.Sub(mgl64.QuatRotate(late, mgl64.Vec3{0, 1, 0})).Len() > 1e-9 || math.Abs(got.Scale[0]-now) > 1e-9 {
			t.Fatalf("at %g s: %v", now, got)
		}
	}
}

func TestOtherChangesJump(t *testing.T) {
	s := newSubject(t, frontend.Smooth{})
	move := func() { s.edit().Position[0]++ }
	s.AddSystemWith(frontend.SystemOptions{Step: time.Second, Passive: true}, func(frontend.Tick) { move() })
	s.after(1.5, -7.5, true)
	s.edit().Position[0] = 20
	s.after(0.25, 20, false)
	s.after(0.5, 20.25, true)

	ecs.Remove[frontend.Smooth](s.World(), s.e)
	s.after(0, 21, false)
	ecs.Set(s.World(), s.e, frontend.Smooth{})
	s.after(1, 21.25, true)

	move = func() {
		s.edit().Position[0] = 50
		ecs.Set(s.World(), s.e, frontend.Smooth{})
	}
	s.after(1, 50, false)
	move = func() {}
	s.wantIdle()
}

func TestTimedPosesAreReplayed(t *testing.T) {
	s := newSubject(t, frontend.Smooth{Delay: 2 * time.Second})
	add := func(seconds, x float64) { s.AddPose(s.e, 1000+seconds, components.At(x, 0, 0)) }
	add(0, 0)
	equal(t, "wakes", portOf(s.Scene).Active, true)
	s.after(1, 0, true)
	add(2, 4)
	add(1, 1)
	s.after(1.5, 0.5, true)
	add(0.25, 99) // too late
	s.after(1, 2.5, true)
	s.after(5, 4, false)
	s.wantIdle()
	add(4, 0)
	s.after(1, 2, true)
	add(104, 100) // far ahead
	s.after(1, 99, true)
	s.after(1, 100, false)
	mustPanic(t, "give it a Smooth", func() { s.AddPose(s.Spawn(), 0, components.Transform{}) })
}

func TestAPositionAloneKeepsItsSizeUnderSmoothingAndClips(t *testing.T) {
	s, whole := newSubject(t, frontend.Smooth{}), mgl64.Vec3{1, 1, 1}
	moving := s.AddSystemWith(frontend.SystemOptions{Step: time.Second}, func(tick frontend.Tick) {
		*s.edit() = components.Transform{Position: mgl64.Vec3{tick.Time, 0, 0}}
		equal(t, "matrix", s.WorldMatrix(s.e), mgl64.Translate3D(tick.Time, 0, 0))
	})
	s.after(2.5, 1.5, true)
	equal(t, "between steps", s.transform().Scale, whole)

	moving.Remove()
	ecs.Remove[frontend.Smooth](s.World(), s.e)
	*s.edit() = components.Transform{}
	s.Play(s.e, clipOf(model.RotationTrack("", []float64{0}, mgl64.QuatRotate(1, mgl64.Vec3{0, 1, 0}))))
	equal(t, "turned by a clip", s.transform().Scale, whole)
}
