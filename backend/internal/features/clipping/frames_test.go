package clipping_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestOnlyWhatAPlaneCrossesPaysForIt(t *testing.T) {
	scene, _ := stage.New(t)
	root, each := scene.Spawn(components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{1})), cube(0.5, stage.Red)
	scene.SpawnChild(root, each, components.At(-0.25, 0, 0))
	scene.SpawnChild(root, each, components.At(0.25, 0, 0))
	r, build := rig.Of(t, scene)
	if drawn := build(); len(drawn) != 1 || strings.Contains(r.Sources(), "engine_planes") {
		t.Fatalf("%d objects were drawn, with:\n%s", len(drawn), r.Sources())
	}
	uncut := len(r.Live)
	for frame := range 20 {
		ecs.Mut[components.Clip](scene.World(), root).Planes[0].Point[0] = 0.02 * float64(frame+1)
		if drawn := build(); len(drawn) != 3 || r.Records > 0 || frame > 0 && len(r.Out.Frame.Pipelines) > 0 {
			t.Fatalf("frame %d has %d objects and caps, %d new records and %d new pipelines", frame, len(drawn), r.Records, len(r.Out.Frame.Pipelines))
		}
	}
	if build(); len(r.Out.Frame.Buffers) > 0 {
		t.Error("a cap was made again under a plane that is still")
	}
	ecs.Remove[components.Clip](scene.World(), root)
	if build(); len(build()) != 2 || len(r.Live) != uncut {
		t.Errorf("%d GPU objects are left of %d", len(r.Live), uncut)
	}
}

func TestInstancesThatAreCutAlikeShareDraws(t *testing.T) {
	scene, _ := stage.New(t)
	var row components.Instances
	for i := range 100 {
		row.Positions = append(row.Positions, mgl64.Vec3{float64(i-50) / 64})
	}
	scene.Spawn(cube(0.01, stage.Red), row, front)
	r, build := rig.Of(t, scene)
	if drawn := build(); len(drawn) != 200 || r.Out.Counts.DrawCalls != 2 {
		t.Errorf("%d objects and caps took %d draws", len(drawn), r.Out.Counts.DrawCalls)
	}
}

func TestACloudSpendsItsBudgetOnWhatIsKept(t *testing.T) {
	const pages, page = 4, 1 << 14
	cloud := asset.Geometry{Topology: asset.Points}
	for n := range pages * page {
		cloud.Positions = append(cloud.Positions, mgl32.Vec3{float32(n/page)/2 - 0.8 + float32(n%128)/2000, float32(n%page/128) / 2000})
	}
	scene, _ := stage.New(t)
	scene.Spawn(components.Drawable{Mesh: meshOf(cloud)}, right)
	r, build := rig.Of(t, scene)
	if build(); r.Out.Counts.Points != pages*page/2 {
		t.Errorf("%d points were drawn", r.Out.Counts.Points)
	}
}

func TestRaysHitCapsOutOfViewAndExplainNamesTheClip(t *testing.T) {
	scene, _ := stage.New(t)
	root := scene.Spawn(right, components.Name("knife"))
	unseen, gone := scene.SpawnChild(root, cube(1, stage.Red), components.At(0, 50, 0)), scene.SpawnChild(root, cube(0.5, stage.Red), components.At(0.5, 0, 0))
	stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
	hit, _ := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{3, 50, 0}, Direction: mgl64.Vec3{-1}})
	if hit.Entity != unseen || hit.Triangle != -1 || math.Abs(hit.Distance-3) > 1e-8 || hit.Normal != (mgl64.Vec3{1}) {
		t.Errorf("the ray gave %+v", hit)
	}
	if hit, ok := scene.Pick(48, 32); ok {
		t.Errorf("a pick gave %+v", hit)
	}
	if said := fmt.Sprint(scene.Explain(gone)); !strings.Contains(said, `clipped away by the Clip of `+root.String()+` ("knife")`) {
		t.Errorf("Explain said %s", said)
	}
}

// sweep times frames in which a plane moves through an entity, up to some way from its middle.
func sweep(b *testing.B, name string, noGPU bool, reach float64, all ...any) {
	b.Run(name, func(b *testing.B) {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{}, components.At(0, 0, 4))
		e := scene.Spawn(append(all, components.ClipPlane(mgl64.Vec3{}, mgl64.Vec3{0, 0, 1}))...)
		engine := stage.NewEngine(b, scene, diorama.Options{NoGPU: noGPU, Width: 1280, Height: 720})
		step := func(frame int) {
			ecs.Mut[components.Clip](scene.World(), e).Planes[0].Point[2] = reach * math.Sin(float64(frame))
			testkit.OK(b, engine.Step(b.Context(), 0), engine.Flush(b.Context()))
		}
		step(-1)
		for frame := 0; b.Loop(); frame++ {
			step(frame)
		}
		b.ReportMetric(float64(engine.Stats().DrawCalls), "draws")
		b.ReportMetric(float64(engine.Stats().Triangles), "triangles")
	})
}

// balls are strewn through a box that is 2 wide and high.
func balls(count int, depth float64) (in components.Instances) {
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		in.Positions = append(in.Positions, mgl64.Vec3{2*random.Float64() - 1, 2*random.Float64() - 1, depth * (random.Float64() - 0.5)})
	}
	return in
}

func sweepAll(b *testing.B, noGPU bool) {
	sweep(b, "200k triangles", noGPU, 0.3, components.Drawable{Mesh: asset.Sphere(1, 448)})
	sweep(b, "2M triangles", noGPU, 0.3, components.Drawable{Mesh: asset.Sphere(1, 1416)})
	for _, count := range []int{10_000, 100_000} {
		sweep(b, fmt.Sprint(count, " instances"), noGPU, 0.3, components.Drawable{Mesh: asset.Sphere(0.01, 12)}, balls(count, 2))
	}
}

func BenchmarkMovingPlaneBuilt(b *testing.B) { sweepAll(b, true) }
func BenchmarkMovingPlaneDrawn(b *testing.B) { sweepAll(b, false) }

func BenchmarkEveryInstanceCapped(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		sweep(b, fmt.Sprint(count, " instances"), true, 1e-4, components.Drawable{Mesh: asset.Box(0.002, 0.002, 0.002)}, balls(count, 1e-3))
	}
}
