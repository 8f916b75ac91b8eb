package scalars_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// BenchmarkFrame draws 640×360 pictures, with no scale for comparison, and with a new range or new values in each.
func BenchmarkFrame(b *testing.B) {
	for kind, counts := range [...][2]int{{100_000, 1_000_000}, {100_000, 1_000_000}, {10_000, 100_000}} {
		for _, count := range counts {
			for _, change := range []string{"plain", "range", "values"} {
				b.Run(fmt.Sprintf("%s=%d/%s", [...]string{"vertices", "points", "instances"}[kind], count, change), func(b *testing.B) {
					benchmarkFrame(b, kind, count, change)
				})
			}
		}
	}
}

func benchmarkFrame(b *testing.B, kind, count int, change string) {
	scene, _ := stage.New(b)
	g, material := sheet([...]asset.Topology{asset.Triangles, asset.Points, asset.Points}[kind], int(math.Sqrt(float64(count))), across), stage.Lambert()
	mesh := testkit.Must(asset.NewMesh(g))
	entity := scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
	send := func() { testkit.OK(b, mesh.Edit(0, asset.Geometry{Scalars: g.Scalars})) }
	if kind == 2 {
		in := components.Instances{Scalars: g.Scalars}
		for _, p := range g.Positions {
			in.Positions = append(in.Positions, mgl64.Vec3{float64(p[0]), float64(p[1])})
		}
		ecs.Set(scene.World(), entity, stage.Card(0.005, material))
		send = func() { ecs.Set(scene.World(), entity, in) }
	}
	e, frame := stage.NewEngine(b, scene, diorama.Options{Width: 640, Height: 360}), 0.0
	next := func() {
		if frame++; change != "plain" {
			material.SetRange(0, 1+frame/100)
		}
		if change == "values" || frame < 3 {
			send()
		}
		testkit.Must(e.Image(b.Context()))
	}
	next()
	next()
	for b.Loop() {
		next()
	}
	b.ReportMetric(float64(e.Stats().UploadedBytes), "uploaded-B/op")
}
