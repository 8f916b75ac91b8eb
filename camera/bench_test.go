package camera_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// sizes runs a benchmark at a usual size and at ten times that. Prepare returns what is timed.
func sizes(b *testing.B, name string, usual int, prepare func(s *set, d dice, size int) func()) {
	for _, size := range []int{usual, 10 * usual} {
		b.Run(fmt.Sprintf("%s=%d", name, size), func(b *testing.B) {
			s := newSet(b)
			s.run(1, 0)
			for timed := prepare(s, newDice(1), size); b.Loop(); {
				timed()
			}
		})
	}
}

func (d dice) points(count int) (points []vec) {
	for range count {
		points = append(points, d.vec(100))
	}
	return points
}

func (s *set) giving(component any) func() {
	return func() {
		s.give(component)
		s.Update(frame)
	}
}

func BenchmarkFrame(b *testing.B) {
	sizes(b, "triangles", 200_000, func(s *set, _ dice, size int) func() {
		s.Spawn(components.Drawable{Mesh: asset.Sphere(1, int(math.Sqrt(float64(size))))})
		return s.giving(camera.Frame{})
	})
	sizes(b, "entities", 10_000, func(s *set, d dice, size int) func() {
		for range size {
			s.Spawn(cube, d.place(100))
		}
		return s.giving(camera.Frame{})
	})
	sizes(b, "instances", 50_000, func(s *set, d dice, size int) func() {
		s.Spawn(components.Drawable{Mesh: asset.Sphere(1, 16)}, components.Instances{Positions: d.points(size)})
		return s.giving(camera.Frame{})
	})
}

// BenchmarkFrameAFloor is the worst case: copies that are all turned differently, and all reach about as low.
func BenchmarkFrameAFloor(b *testing.B) {
	sizes(b, "instances", 50_000, func(s *set, d dice, size int) func() {
		var in components.Instances
		for _, p := range d.points(size) {
			in.Positions, in.Rotations = append(in.Positions, vec{p[0], 0, p[2]}), append(in.Rotations, d.place(1).Rotation)
		}
		s.Spawn(components.Drawable{Mesh: asset.Cone(1, 1, 500)}, in)
		return s.giving(camera.Frame{})
	})
}

func BenchmarkPath(b *testing.B) {
	sizes(b, "start/points", 10_000, func(s *set, d dice, size int) func() { return s.giving(camera.Path{Points: d.points(size)}) })
	sizes(b, "update/points", 10_000, func(s *set, d dice, size int) func() {
		s.giving(camera.Path{Points: d.points(size), Loop: true})()
		return func() { s.Update(frame) }
	})
}

func BenchmarkFollow(b *testing.B) {
	sizes(b, "cameras", 10, func(s *set, _ dice, size int) func() {
		car := s.Spawn(components.At(0, 0, 0))
		for range size {
			s.Spawn(components.Camera{}, camera.Follow{Entity: car, Offset: vec{0, 2, 6}, Heading: true, Lag: 0.2})
		}
		return func() {
			ecs.Mut[components.Transform](s.World(), car).Position[0]++
			s.Update(frame)
		}
	})
}
