package camera_test

import (
	"cmp"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

func TestAPathHasAnEvenSpeedThroughItsPointsAndLooksAhead(t *testing.T) {
	const steps = 1000
	for seed := range uint64(12) {
		d, s := newDice(seed), newSet(t)
		path := camera.Path{Seconds: 1, Loop: seed%2 == 0, Done: s.done}
		for angle := 0.0; angle < 5.5; angle += 0.3 + d.Float64() {
			path.Points = append(path.Points, vec{6e6 + 50*math.Cos(angle), 0, 50 * math.Sin(angle)}.Add(d.vec(2)))
		}
		path.Points = append(path.Points, path.Points[len(path.Points)-1])
		s.give(path)
		s.Update(0)
		expectNear(t, "the start", s.eye(), path.Points[0], 1e-8)
		var first float64
		for step, next := 0, 1; step < steps; step++ {
			was, front := s.eye(), s.front()
			s.Update(time.Second / steps)
			way := s.eye().Sub(was)
			if first = cmp.Or(first, way.Len()); math.Abs(way.Len()/first-1) > 1e-3 || s.front().Dot(way.Normalize()) < 0.95 || s.front().Sub(front).Len() > 0.04 {
				t.Fatalf("seed %d, step %d: it went %v after %v at first, and turned from %v to %v", seed, step, way, first, front, s.front())
			}
			for next < len(path.Points) && s.eye().Sub(path.Points[next]).Len() < first {
				next++
			}
			if step == steps-1 && next < len(path.Points) {
				t.Errorf("seed %d: it missed point %d", seed, next)
			}
		}
		if path.Loop {
			s.Update(7 * time.Second)
			expectNear(t, "the eye after laps", s.eye(), path.Points[0], 1e-6)
			s.expectEndings()
		} else {
			s.expectEndings(nil)
			s.run(1, frame)
			s.expectAsleep()
		}
	}
}

func TestATimedPathKeepsItsTimesPausesAndTargets(t *testing.T) {
	s := newSet(t)
	path := camera.Path{
		Points: []vec{{0, 1, 9}, {9, 2, 0}, {9, 2, 0}, {0, 90, -900}}, Targets: []vec{{}, {1, 0, 0}, {0, 0, 5}, {0, 0, 5}},
		Times: []float64{1, 2, 3, 4, 5}, Loop: true,
	}
	s.give(path)
	for i := range 9 {
		s.Update(time.Second / 2)
		if i == 2 {
			expectNear(t, "the eye in a pause", s.eye(), path.Points[1], 1e-9)
		}
		s.Update(time.Second / 2)
		expectNear(t, "the eye", s.eye(), path.Points[i%4], 1e-9)
		s.expectLooksAt(path.Targets[i%4])
	}
}

func TestAPathLooksAtAnEntityOrWhereThatWas(t *testing.T) {
	s := newSet(t)
	bird := s.Spawn(components.At(0, 0, 0))
	s.give(camera.Path{Points: []vec{{0, 0, 9}, {9, 0, 0}}, Entity: bird})
	ecs.Set(s.World(), bird, components.At(1, 5, 2))
	s.Update(frame)
	s.expectLooksAt(vec{1, 5, 2})
	s.Destroy(bird)
	s.Update(time.Second)
	s.expectLooksAt(vec{1, 5, 2})
}

func TestOddPathsArrive(t *testing.T) {
	for _, path := range []camera.Path{
		{Points: []vec{{1, 1, 1}, {1, 1, 1}}},
		{Points: []vec{{}, {0, 9, 0}}},
		{Points: []vec{{}, {9, 0, 0}, {}}},
		{Points: []vec{{}, {}, {}, {1e-9, 0, 0}, {1e9, 0, 0}}},
		{Points: []vec{{-1, 0, 0}, {1, 0, 0}}, Targets: []vec{{}}},
		{Points: []vec{{}, {}}, Targets: []vec{{1, 0, 0}, {0, 0, 1}}},
	} {
		s := newSet(t)
		path.Done = s.done
		s.give(path)
		s.run(20, time.Second/2)
		s.expectEndings(nil)
		expectNear(t, "the end", s.eye(), path.Points[len(path.Points)-1], 1e-3)
	}
}
