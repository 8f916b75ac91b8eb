//go:build unix

package sensor_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/sensor"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

// BenchmarkModel is a textured model in the studio, at 1280×720 and at ten times the pixels.
func BenchmarkModel(b *testing.B) {
	m := testkit.Must(formats.Load(b.Context(), filepath.Join(testkit.Corpus(b), "models/gltf/FlightHelmet/FlightHelmet.gltf"), nil))
	for _, width := range []int{1280, 4048} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			s := testkit.Must(studio.New(&studio.Options{Width: width, Height: width * 9 / 16}, studio.Subject{Model: m}))
			compare(b, s.Scene, s.Camera, width)
		})
	}
}

// BenchmarkCity has this many named buildings, most of them in view.
func BenchmarkCity(b *testing.B) {
	for _, c := range []struct {
		count   int
		shadows bool
	}{{10_000, true}, {100_000, true}, {10_000, false}, {100_000, false}} {
		b.Run(fmt.Sprintf("%d/shadows=%t", c.count, c.shadows), func(b *testing.B) {
			count := c.count
			scene, random, side := frontend.NewScene(), rand.New(rand.NewPCG(1, 1)), int(math.Sqrt(float64(count)))
			building, extent := components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(asset.MaterialOptions{Roughness: 0.8})}, 20*float64(side)
			scene.Spawn(building, components.At(0, -0.5, 0).Scaled(extent, 1, extent))
			for i := range count {
				height := 5 + 10*random.ExpFloat64()
				scene.Spawn(building, components.Name(fmt.Sprint("building ", i)), components.At(float64(i%side-side/2)*20, height/2, float64(i/side-side/2)*20).Scaled(12, height, 12))
			}
			scene.Spawn(components.DirectionalLight{Shadows: c.shadows})
			compare(b, scene, scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0.45, 0.3, 0.6}.Mul(extent), mgl64.Vec3{})), 1280)
		})
	}
}

// BenchmarkTerrain fills the picture with a mountain.
func BenchmarkTerrain(b *testing.B) {
	heights := testkit.Must(dem.Open(b.Context(), filepath.Join(testkit.Corpus(b), "dem/st_helens_int16_lzw.tif"), nil))
	defer func() { testkit.OK(b, heights.Close()) }()
	for _, c := range []struct {
		name  string
		graph framegraph.DefaultOptions
	}{
		{name: "default"}, {"no shadows", framegraph.DefaultOptions{NoShadows: true}},
		{"jagged", framegraph.DefaultOptions{NoShadows: true, Edges: framegraph.Jagged}},
		{"four samples", framegraph.DefaultOptions{NoShadows: true, Edges: framegraph.FourSamples}},
	} {
		b.Run(c.name, func(b *testing.B) {
			scene := frontend.NewScene()
			stage.SetGraph(b, scene, framegraph.DefaultWith(c.graph))
			testkit.Must(terrain.New(b.Context(), terrain.Options{Elevation: heights})).Spawn(scene)
			scene.Spawn(components.DirectionalLight{Shadows: true})
			compare(b, scene, scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{2500, 4500, 4000}, mgl64.Vec3{0, 1200, 0})), 1280)
		})
	}
}

// BenchmarkScan is a point cloud, whose colour takes little more than placing its points.
func BenchmarkScan(b *testing.B) {
	m := testkit.Must(formats.Load(b.Context(), filepath.Join(testkit.Corpus(b), "laz/lone-star.copc.laz"), nil))
	s := testkit.Must(studio.New(nil, studio.Subject{Model: m}))
	compare(b, s.Scene, s.Camera, 1280)
}

// BenchmarkUnlit has about the cheapest colour there is: boxes with no light and no smoothing.
func BenchmarkUnlit(b *testing.B) {
	scene := frontend.NewScene()
	stage.SetGraph(b, scene, framegraph.Clear(stage.Black, framegraph.Forward()))
	box := components.Drawable{Mesh: asset.Box(1, 1, 1), Material: stage.Unlit(stage.Red)}
	scene.Spawn(box, components.At(0, -1, 0).Scaled(100, 1, 100))
	for i := range 100 {
		scene.Spawn(box, components.At(float64(i%10*2-9), 0, float64(i/10*2-9)))
	}
	compare(b, scene, scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{5, 9, 12}, mgl64.Vec3{})), 1280)
}

// BenchmarkSave writes all of a frame's files, at 1280×720 and at ten times the pixels.
func BenchmarkSave(b *testing.B) {
	for _, width := range []int{1280, 4048} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			scene, _ := boxes(1, mgl64.Vec3{}, components.Camera{})
			p := testkit.Must(sensor.Render(b.Context(), scene, &diorama.Options{Width: width, Height: width * 9 / 16, Device: stage.Device(b)}))
			b.Chdir(b.TempDir())
			for b.Loop() {
				testkit.OK(b, p.Save(b.Context(), sensor.Files{Color: "c.png", Depth: "d.tif", Normals: "n.png", Entities: "e.png"}))
			}
		})
	}
}

// cost is the time on the clock, and on all the processors.
type cost struct{ wall, cpu time.Duration }

func (c *cost) add(work func()) {
	cpu := func() time.Duration {
		var u syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on wrong arguments.
		return time.Duration(u.Utime.Nano() + u.Stime.Nano())
	}
	start, used := time.Now(), cpu()
	work()
	c.wall, c.cpu = c.wall+time.Since(start), c.cpu+cpu()-used
}

// compare takes turns at frames of colour alone and frames with all three pictures, each read
// back, while the camera circles. It reports what those add, as a share of a colour frame.
func compare(b *testing.B, scene *frontend.Scene, camera ecs.Entity, width int) {
	frames := 4 * 1280 / width
	scene.AddSystem(func(frontend.Tick) {
		at := ecs.Mut[components.Transform](scene.World(), camera)
		orbit, _ := ecs.Lookup[frontend.Orbit](scene.World(), camera)
		at.Position = mgl64.QuatRotate(0.002, mgl64.Vec3{0, 1, 0}).Rotate(at.Position.Sub(orbit.Target)).Add(orbit.Target)
		at.RotateY(0.002)
	})
	engine, s := stage.NewEngine(b, scene, diorama.Options{Width: width, Height: width * 9 / 16}), sensor.Sensor{}
	stage.Image(b, engine)
	if p := testkit.Must(s.Take(b.Context(), engine)); len(p.Objects) == 0 {
		b.Fatal("nothing is in view")
	}
	var color, all cost
	for b.Loop() {
		color.add(func() {
			for _, err := range engine.Frames(b.Context(), frames, 0) {
				testkit.OK(b, err)
			}
		})
		all.add(func() {
			for _, err := range s.Frames(b.Context(), engine, frames, 0) {
				testkit.OK(b, err)
			}
		})
	}
	perFrame := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(frames*b.N) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perFrame(color.wall), "ms/colour")
	b.ReportMetric(perFrame(all.wall), "ms/all")
	b.ReportMetric(float64(all.wall)/float64(color.wall)-1, "added")
	b.ReportMetric(perFrame(color.cpu), "cpu-ms/colour")
	b.ReportMetric(float64(all.cpu)/float64(color.cpu)-1, "added-cpu")
}
