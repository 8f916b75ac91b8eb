package camera_test

import (
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestFollowingSeesWhatIsDrawnInTheSameFrame(t *testing.T) {
	d := newDice(1)
	s := newSet(t)
	parent, offset := s.Spawn(d.place(9)), vec{1, 2, 5}
	s.SetParent(s.camera, parent)
	car := s.SpawnChild(s.Spawn(components.At(6e6, 0, 0)), components.At(0, 0, 0), frontend.Smooth{})
	s.give(camera.Follow{Entity: car, Offset: offset, Aim: vec{0, 1, 0}, Up: vec{0, 1, 0}, Done: s.done})
	s.AddSystemWith(frontend.SystemOptions{Step: 70 * time.Millisecond}, func(frontend.Tick) {
		if s.World().Alive(car) {
			ecs.Set(s.World(), car, d.place(3))
		}
		ecs.Set(s.World(), parent, d.place(9))
	})
	for range 40 {
		s.Update(frame)
		expectNear(t, "the eye", s.eye(), s.WorldPosition(car).Add(offset), 1e-7)
		s.expectLooksAt(s.WorldPosition(car).Add(vec{0, 1, 0}))
	}
	s.Destroy(car)
	s.Update(frame)
	s.expectEndings(nil)
}

func TestHeadingTurnsTheCameraAndNeverTiltsIt(t *testing.T) {
	for _, c := range []struct{ up, side, offset vec }{{vec{0, 1, 0}, vec{1, 0, 0}, vec{0, 2, -6}}, {vec{0, 0, 1}, vec{1, 0, 0}, vec{0, -6, 2}}} {
		s := newSet(t)
		plane := s.Spawn(components.At(0, 0, 0))
		s.give(camera.Follow{Entity: plane, Offset: c.offset, Heading: true, Up: c.up})
		for yaw := 0.0; yaw < 14; yaw += 0.9 {
			heading, ahead := mgl64.QuatRotate(yaw, c.up), c.side.Cross(c.up)
			ecs.Set(s.World(), plane, components.Transform{Rotation: heading.Mul(mgl64.QuatRotate(math.Sin(yaw), c.side)).Mul(mgl64.QuatRotate(yaw, ahead)), Scale: vec{2, 3, 4}})
			s.Update(frame)
			expectNear(t, "the eye", s.eye(), heading.Rotate(c.offset), 1e-9)
			expectNear(t, "the tilt", vec{s.right().Dot(c.up)}, vec{}, 1e-9)
		}
	}
}

func TestLagIsTheSameAtAnyStepAndComesToRest(t *testing.T) {
	const lag, speed, spin = 0.25, 8.0, 0.5
	for _, steps := range []int{1, 3, 200} {
		s := newSet(t)
		car := s.Spawn(components.At(0, 0, 0))
		follow := camera.Follow{Entity: car, Offset: vec{0, 0, 5}, Lag: lag, Heading: true}
		s.give(follow)
		s.run(1, 0)
		drive := s.AddSystem(func(t frontend.Tick) {
			ecs.Set(s.World(), car, stage.Turned(components.At(speed*t.Time, 0, 0), 0, spin*t.Time, 0))
			s.give(follow)
		})
		s.run(steps, 600*time.Millisecond/time.Duration(steps))
		late := 0.6 + lag*math.Expm1(-0.6/lag)
		expectNear(t, "the eye", s.eye(), vec{speed*late + 5*math.Sin(spin*late), 0, 5 * math.Cos(spin*late)}, 1e-9)
		s.expectLooksAt(s.WorldPosition(car))
		drive.Remove()
		s.run(40, 5*frame)
		expectNear(t, "the eye at rest", s.eye(), vec{speed*0.6 + 5*math.Sin(spin*0.6), 0, 5 * math.Cos(spin*0.6)}, 1e-9)
		s.expectAsleep()
	}
}

func TestTheUserOrbitsWhatIsFollowedAsIfItStoodStill(t *testing.T) {
	offset := vec{0, 3, 8}
	s, still := newSet(t, frontend.Orbit{}), newSet(t, components.LookAt(offset, vec{}), frontend.Orbit{})
	car := s.Spawn(cube, components.At(0, 0, 0))
	still.Spawn(cube)
	s.give(camera.Follow{Entity: car, Offset: offset, Done: s.done})
	for step := range 30 {
		ecs.Mut[components.Transform](s.World(), car).Position[0] += 0.7
		for _, each := range []*set{s, still} {
			switch step % 4 {
			case 1:
				each.drag(frontend.MouseLeft, 9, 2)
			case 2:
				each.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: 1})
			case 3:
				each.drag(frontend.MouseRight, 2, 1)
			}
			each.run(1, frame)
		}
		expectNear(t, "the offset", s.eye().Sub(s.WorldPosition(car)), still.eye(), 1e-9)
		expectNear(t, "the front", s.front(), still.front(), 1e-9)
	}
	s.expectEndings()
	s.expectAsleep()
	ecs.Mut[camera.Follow](s.World(), s.camera).Offset = vec{4, 0, 0}
	s.run(1, frame)
	expectNear(t, "a new offset", s.eye().Sub(s.WorldPosition(car)), vec{4, 0, 0}, 1e-9)
}

func TestWithNoOffsetACameraFollowsFromWhereItIsOrFrames(t *testing.T) {
	placed, blank := newSet(t, components.At(1, 2, 3)), newSet(t)
	for _, s := range []*set{placed, blank} {
		car := s.Spawn(cube, components.At(20, 0, 0))
		s.give(camera.Follow{Entity: car})
		s.run(1, frame)
		eye := s.eye()
		ecs.Set(s.World(), car, components.At(math.NaN(), 0, 0))
		s.run(1, frame)
		ecs.Set(s.World(), car, components.At(25, 0, 0))
		s.run(1, frame)
		expectNear(t, "the eye", s.eye(), eye.Add(vec{5, 0, 0}), 1e-9)
		s.expectLooksAt(vec{25, 0, 0})
	}
	expectNear(t, "the eye", placed.eye(), vec{6, 2, 3}, 1e-9)
	if distance := blank.eye().Sub(vec{25, 0, 0}).Len(); distance < 2 || distance > 6 {
		t.Errorf("a cube is followed from %v away", distance)
	}
}
