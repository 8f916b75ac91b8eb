package camera_test

import (
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
)

func (s *set) target() vec { return ecs.Get[frontend.Orbit](s.World(), s.camera).Target }

func TestAFlightIsSmoothLevelAndTheSameAtAnyStep(t *testing.T) {
	for seed := range uint64(30) {
		d := newDice(seed)
		scale := func() float64 { return math.Pow(10, 8*d.Float64()-2) }
		from, to := d.vec(scale()), d.vec(scale())
		start, eye := components.LookAt(from.Add(d.vec(scale())), from), to.Add(d.vec(scale()))
		fine, coarse := newSet(t, start, frontend.Orbit{Target: from}), newSet(t, start, frontend.Orbit{Target: from})
		fine.give(camera.FlyTo{Eye: eye, Target: to, Seconds: 4, Done: fine.done})
		coarse.give(camera.FlyTo{Eye: eye, Target: to, Seconds: 4})
		for step := 1; step <= 400; step++ {
			was, front := fine.eye(), fine.front()
			fine.Update(time.Second / 100)
			// A step is a small part of the distance to what is seen, and the first and last are far smaller.
			most, distance := 0.35, fine.target().Sub(fine.eye()).Len()
			if step == 1 || step == 400 {
				most = 0.002
			}
			if moved := fine.eye().Sub(was).Len() / distance; !(moved < most) || fine.front().Sub(front).Len() > most/10 || math.Abs(fine.right().Y()) > 1e-9 {
				t.Fatalf("seed %d, step %d: it moved by %v, turned from %v to %v, and has its right at %v", seed, step, moved, front, fine.front(), fine.right())
			}
			if step%100 == 0 {
				coarse.Update(time.Second)
				expectNear(t, "the eye at long steps", coarse.eye(), fine.eye(), 1e-6*distance)
			}
		}
		expectNear(t, "the eye", fine.eye(), eye, 1e-8)
		fine.expectLooksAt(to)
		fine.expectEndings(nil)
		fine.run(1, frame)
		fine.expectAsleep()
	}
}

func TestADragEndsAFlightWithNoJump(t *testing.T) {
	for _, controls := range []any{frontend.Orbit{}, frontend.Fly{}} {
		s := newSet(t, components.LookAt(vec{0, 3, 9}, vec{}), controls)
		s.give(camera.Frame{Entity: s.Spawn(cube, components.At(40, 0, 0)), Seconds: 1, Done: s.done})
		s.run(25, frame)
		eye, front := s.eye(), s.front()
		s.drag(frontend.MouseLeft, 0.01, 0)
		s.run(9, frame)
		expectNear(t, "the eye", s.eye(), eye, 0.03)
		expectNear(t, "the front", s.front(), front, 0.001)
		s.expectEndings(camera.ErrInterrupted)
		s.expectAsleep()
	}
}

func TestOneMoveTakesAnothersPlace(t *testing.T) {
	s := newSet(t, components.At(0, 0, 9))
	s.give(camera.Path{Points: []vec{{}, {1, 0, 0}}, Done: s.done})
	s.run(1, frame)
	s.give(camera.FlyTo{Eye: vec{5, 5, 5}, Done: s.done})
	s.give(camera.FlyTo{Eye: vec{6, 6, 6}, Done: s.done})
	s.run(1, frame)
	if ecs.Has[camera.Path](s.World(), s.camera) || !ecs.Has[camera.FlyTo](s.World(), s.camera) {
		t.Errorf("it has %v", s.World().Components(s.camera))
	}
	ecs.Remove[camera.FlyTo](s.World(), s.camera)
	s.expectAsleep()
	s.give(camera.FlyTo{Eye: vec{7, 7, 7}, Done: s.done})
	s.Destroy(s.camera)
	s.Update(frame)
	s.expectEndings(camera.ErrInterrupted, camera.ErrInterrupted, camera.ErrInterrupted, camera.ErrInterrupted)
}

func TestChainedFlightsLoseNoTime(t *testing.T) {
	var eyes []vec
	for _, steps := range []int{2, 150} {
		s := newSet(t, components.At(0, 0, 9))
		s.give(camera.FlyTo{Eye: vec{5, 5, 5}, Seconds: 1, Done: func(error) { s.give(camera.FlyTo{Eye: vec{-9, 1, 0}, Seconds: 1}) }})
		s.run(steps, 1500*time.Millisecond/time.Duration(steps))
		eyes = append(eyes, s.eye())
	}
	expectNear(t, "the eye", eyes[0], eyes[1], 1e-9)
}

func TestAFlightEndsAsAFrameWouldOnWhatHasMoved(t *testing.T) {
	for _, lens := range []components.Camera{{}, {Orthographic: true, Height: 300}} {
		s := newSet(t, lens, components.LookAt(vec{0, 30, 90}, vec{}))
		subject := s.Spawn(cube, components.At(40, 0, 0))
		s.give(camera.Frame{Entity: subject, Fly: true, Done: s.done})
		for i := 0; len(s.endings) == 0 && i <= 300; i++ {
			ecs.Mut[components.Transform](s.World(), subject).Position[2] += 0.1
			s.run(1, frame)
		}
		eye, height := s.eye(), ecs.Get[components.Camera](s.World(), s.camera).Height
		s.give(camera.Frame{Entity: subject})
		s.run(1, 0)
		expectNear(t, "the eye", eye, s.eye(), 1e-9)
		expectNear(t, "the height", vec{height}, vec{ecs.Get[components.Camera](s.World(), s.camera).Height}, 1e-9)
		s.expectEndings(nil)
	}
}

func TestAFlightGoesRoundAPlanetAndLandsUpright(t *testing.T) {
	const radius = 6.4e6
	site := vec{0.3, -0.5, -1}.Normalize().Mul(radius)
	for _, start := range []components.Transform{components.LookAt(vec{0, 0, 3 * radius}, vec{}), components.LookAt(vec{0, radius + 50, 90}, vec{0, radius, 0})} {
		s := newSet(t, start)
		s.Spawn(components.Extent{Bounds: asset.Bounds{Min: vec{-radius, -radius, -radius}, Max: vec{radius, radius, radius}}, Core: radius})
		s.give(camera.FlyTo{Eye: site.Mul(1 + 1e-5).Add(site.Cross(vec{1e-4, 0, 0})), Target: site, Done: s.done})
		for range 301 {
			if s.Update(frame); !(s.eye().Len() > radius) {
				t.Fatalf("it is %v under the ground", radius-s.eye().Len())
			}
		}
		s.expectEndings(nil)
		if s.expectLooksAt(site); math.Abs(s.right().Dot(site))/radius > 1e-6 {
			t.Errorf("its right is %v", s.right())
		}
	}
}

func TestAPilotStaysAboveTheGroundAndTakesOver(t *testing.T) {
	land := testkit.Must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 3000, Relief: 400}))
	s := newSet(t, terrain.Pilot{})
	land.Spawn(s.Scene)
	s.give(camera.Path{Points: []vec{{-900, -999, 0}, {900, -999, 0}}, Seconds: 1, Done: s.done})
	for range 20 {
		s.Update(frame)
		if height := s.eye().Y() - testkit.Must(land.Ground(t.Context(), s.eye())).Point.Y(); math.Abs(height-1) > 0.01 {
			t.Fatalf("it is %v above the ground", height)
		}
	}
	s.expectEndings()
	eye := s.eye()
	s.drag(frontend.MouseLeft, 1, 0)
	s.Update(frame)
	s.expectEndings(camera.ErrInterrupted)
	expectNear(t, "the eye", s.eye(), eye, 0.1)
}
