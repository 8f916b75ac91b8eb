package aids_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/aids"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// whirl is a vector field over a square of side 2.
func whirl(count int) aids.Arrows {
	side := int(math.Ceil(math.Sqrt(float64(count))))
	a := aids.Arrows{Scale: 3 / float64(side)}
	for i := range count {
		x, z := 2*float64(i%side)/float64(side)-1, 2*float64(i/side)/float64(side)-1
		a.Positions, a.Vectors = append(a.Positions, mgl64.Vec3{x, 0, z}), append(a.Vectors, mgl64.Vec3{-z, 0.3, x})
	}
	return a
}

// coil is a path of 20 turns over the same square.
func coil(count int) (points []mgl64.Vec3) {
	for i := range count {
		share := float64(i) / float64(count)
		sin, cos := math.Sincos(40 * math.Pi * share)
		points = append(points, mgl64.Vec3{share * cos, share / 4, share * sin})
	}
	return points
}

// timeFrames times pictures of 1280×720 with the default graph, each after a change.
func timeFrames(b *testing.B, scene *frontend.Scene, change func()) {
	camera := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 2, 2.2}, mgl64.Vec3{}))
	engine := stage.NewEngine(b, scene, diorama.Options{Width: 1280, Height: 720})
	stage.Image(b, engine)
	for b.Loop() {
		ecs.Mut[components.Transform](scene.World(), camera).Position[0] += 1e-4
		change()
		stage.Image(b, engine)
	}
}

func BenchmarkAids(b *testing.B) {
	for _, c := range []struct {
		name  string
		usual int
		aid   func(count int) aids.Aid
	}{
		{"arrows", 100_000, func(n int) aids.Aid { return whirl(n) }},
		{"lines", 10_000, func(n int) aids.Aid { return aids.Lines{Points: coil(n)} }},
		{"dashes", 10_000, func(n int) aids.Aid { return aids.Lines{Points: coil(n), Dash: 0.05} }},
		{"tubes", 5_000, func(n int) aids.Aid { return aids.Tubes{Points: coil(n), Radius: 0.01} }},
	} {
		for _, count := range []int{c.usual, 10 * c.usual} {
			b.Run(fmt.Sprintf("%s/%d/still", c.name, count), func(b *testing.B) {
				scene := frontend.NewScene()
				testkit.Must(aids.Add(scene, 0, c.aid(count)))
				timeFrames(b, scene, func() {})
			})
			b.Run(fmt.Sprintf("%s/%d/changing", c.name, count), func(b *testing.B) {
				scene, aid := frontend.NewScene(), c.aid(count)
				e := testkit.Must(aids.Add(scene, 0, aid))
				timeFrames(b, scene, func() { testkit.OK(b, aids.Set(scene, e, aid)) })
			})
		}
	}
}

func BenchmarkAxes(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			scene := frontend.NewScene()
			for _, at := range coil(count) {
				testkit.Must(aids.Add(scene, scene.Spawn(components.At(at.Elem())), aids.Axes{Length: 0.03}))
			}
			timeFrames(b, scene, func() {})
		})
	}
}

func BenchmarkEdges(b *testing.B) {
	for _, segments := range []int{142, 448} {
		mesh := asset.Sphere(1, segments)
		g, _ := mesh.Geometry()
		for _, c := range []struct {
			name  string
			edges components.Edges
		}{{"none", components.Edges{Thickness: -1}}, {"thin", components.Edges{}}, {"thick", components.Edges{Thickness: 2}}} {
			b.Run(fmt.Sprintf("%d/%s", g.Primitives(), c.name), func(b *testing.B) {
				scene := frontend.NewScene()
				scene.Spawn(components.Drawable{Mesh: mesh}, c.edges)
				timeFrames(b, scene, func() {})
			})
		}
		b.Run(fmt.Sprintf("%d/finding", g.Primitives()), func(b *testing.B) {
			for b.Loop() {
				g.Edges(0)
			}
		})
	}
}

func BenchmarkGrid(b *testing.B) {
	for _, grids := range []int{0, 1, 10} {
		b.Run(fmt.Sprint(grids), func(b *testing.B) {
			scene := frontend.NewScene()
			for i := range grids {
				scene.Spawn(components.Grid{}, components.At(0, -float64(i), 0))
			}
			timeFrames(b, scene, func() {})
		})
	}
}
