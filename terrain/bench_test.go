package terrain_test

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

var courses = map[string]terrain.Options{"flat": {Seed: 3, Size: 100_000, Relief: 4000}, "planet": {Seed: 3, Radius: terrain.EarthRadius}}

// course is a flight that climbs and dives between 20 m and 2 km, at its height in a second.
type course struct {
	land     *terrain.Terrain
	scene    *frontend.Scene
	camera   ecs.Entity
	distance float64
	frames   int
}

func newCourse(tb testing.TB, o terrain.Options) *course {
	land, err := terrain.New(tb.Context(), o)
	testkit.OK(tb, err)
	c := &course{land: land, scene: frontend.NewScene()}
	land.Spawn(c.scene)
	c.camera = c.scene.Spawn(components.Camera{}, components.Transform{})
	c.advance()
	return c
}

// advance moves the camera by a sixtieth of a second.
func (c *course) advance() {
	const radius = 30_000
	height := 200 * math.Pow(10, math.Sin(float64(c.frames)/200))
	c.frames, c.distance = c.frames+1, c.distance+height/60
	z, x := math.Sincos(c.distance / radius)
	spot := c.land.GroundNow(mgl64.Vec3{radius * x, terrain.EarthRadius, radius * z})
	pose := components.Transform{Position: spot.Point.Add(spot.Up.Mul(height))}.WithDefaults()
	pose.Face(pose.Position.Add(mgl64.Vec3{-z, -0.2, x}), spot.Up)
	ecs.Set(c.scene.World(), c.camera, pose)
}

// copyTime is that of a million values of 80 bytes, which the engine's goals go by.
func copyTime() time.Duration {
	from, to := make([][10]float64, 1e6), make([][10]float64, 1e6)
	var times []time.Duration
	for i := range 7 {
		from[i][0] = 1
		copy(from, to)
		start := time.Now()
		copy(to, from)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkFlight flies in real time, as in a window of 1280×720 at 60 Hz, with no GPU.
func BenchmarkFlight(b *testing.B) {
	for name, o := range courses {
		b.Run(name, func(b *testing.B) {
			const warmUp = 120
			c, baseline := newCourse(b, o), copyTime()
			ctx, stop := context.WithCancel(b.Context())
			defer stop()
			pace := time.NewTicker(time.Second / 60)
			defer pace.Stop()
			c.scene.AddSystem(func(frontend.Tick) {
				<-pace.C
				c.advance()
			})
			var times []time.Duration
			var produced int
			engine, err := diorama.NewEngine(c.scene, &diorama.Options{NoGPU: true, OnFrame: func(s diorama.Stats) {
				if times = append(times, s.Times.Extensions+s.Times.Cull+s.Times.Commands); len(times) == warmUp {
					produced = c.land.Stats().Produced
				} else if len(times) == warmUp+b.N {
					stop()
				}
			}})
			testkit.OK(b, err)
			testkit.OK(b, engine.Run(ctx))
			testkit.OK(b, engine.Close())
			times = slices.Sorted(slices.Values(times[warmUp:]))
			median, slow := times[len(times)/2], times[len(times)*99/100]
			b.ReportMetric(float64(median), "ns/op")
			b.ReportMetric(float64(median)/float64(baseline), "×copy")
			b.ReportMetric(float64(slow)/float64(median), "p99÷median")
			b.ReportMetric(float64(c.land.Stats().Produced-produced)/float64(len(times)), "tiles/frame")
		})
	}
}

// BenchmarkTiles makes all that a new place needs, on the CPU and on the GPU.
func BenchmarkTiles(b *testing.B) {
	for name, options := range map[string]diorama.Options{"no GPU": {NoGPU: true}, "GPU": {Device: stage.Device(b)}} {
		b.Run(name, func(b *testing.B) {
			o := courses["planet"]
			// A small picture with the usual detail leaves out the time to draw.
			o.Detail, options.Width, options.Height = 20, 128, 72
			c := newCourse(b, o)
			engine, err := diorama.NewEngine(c.scene, &options)
			testkit.OK(b, err)
			jump := func() int {
				c.distance += 20_000
				c.advance()
				testkit.OK(b, engine.Step(b.Context(), 0))
				testkit.OK(b, engine.Flush(b.Context()))
				return c.land.Stats().Produced
			}
			first, last := jump(), 0
			for b.Loop() {
				last = jump()
			}
			b.ReportMetric(float64(last-first)/b.Elapsed().Seconds(), "tiles/s")
			testkit.OK(b, engine.Close())
		})
	}
}

func BenchmarkGround(b *testing.B) {
	for name, o := range courses {
		c := newCourse(b, o)
		eye := c.scene.WorldPosition(c.camera)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.land.GroundNow(eye)
			}
		})
		benchScattered(b, name, c.land, 30_000)
		b.Run(name+" ray", func(b *testing.B) {
			for b.Loop() {
				_, _, _ = c.land.Raycast(b.Context(), eye, mgl64.Vec3{1, -0.2, 0})
			}
		})
	}
	benchScattered(b, "data", testkit.Must(terrain.New(b.Context(), terrain.Options{Elevation: bumps()})), 3000)
}

// benchScattered times the ground under 10,000 things that jump anywhere within reach, or walk.
func benchScattered(b *testing.B, name string, land *terrain.Terrain, reach float64) {
	random := rand.New(rand.NewPCG(1, 2))
	points, spots := make([]mgl64.Vec3, 10_000), make([]terrain.Spot, 10_000)
	jump := func(p *mgl64.Vec3) {
		*p = mgl64.Vec3{reach * (2*random.Float64() - 1), terrain.EarthRadius, reach * (2*random.Float64() - 1)}
	}
	walk := func(p *mgl64.Vec3) { p[0] += 1.5 / 60 }
	each := func() {
		for i, p := range points {
			spots[i] = testkit.Must(land.Ground(b.Context(), p))
		}
	}
	all := func() { testkit.OK(b, land.GroundAll(b.Context(), points, spots)) }
	for _, c := range []struct {
		name   string
		move   func(*mgl64.Vec3)
		ground func()
	}{{"jumping", jump, each}, {"jumping, all", jump, all}, {"walking", walk, each}, {"walking, all", walk, all}} {
		b.Run(name+" "+c.name, func(b *testing.B) {
			c.ground()
			for b.Loop() {
				for i := range points {
					c.move(&points[i])
				}
				c.ground()
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*len(points)), "µs/point")
		})
	}
}

// still returns a frame of a camera that has not moved for a while.
func still(tb testing.TB, o terrain.Options) (c *course, frame func()) {
	c = newCourse(tb, o)
	c.scene.Spawn(components.DirectionalLight{Shadows: true})
	engine, err := diorama.NewEngine(c.scene, &diorama.Options{NoGPU: true})
	testkit.OK(tb, err)
	tb.Cleanup(func() { testkit.OK(tb, engine.Close()) })
	frame = func() {
		c.scene.Redraw()
		testkit.OK(tb, engine.Step(context.Background(), time.Second/60))
	}
	for range 20 {
		frame()
	}
	return c, frame
}

func BenchmarkStill(b *testing.B) {
	for name, o := range courses {
		b.Run(name, func(b *testing.B) {
			c, frame := still(b, o)
			before := c.land.Stats().Produced
			b.ReportAllocs()
			for b.Loop() {
				frame()
			}
			b.ReportMetric(float64(c.land.Stats().Produced-before), "tiles")
		})
	}
}

func TestAStillCameraMakesNothing(t *testing.T) {
	for name, o := range courses {
		o.Grid, o.Atmosphere = 2, o.Radius > 0
		c, frame := still(t, o)
		before := c.land.Stats()
		if allocations := testing.AllocsPerRun(50, frame); allocations > 0 || c.land.Stats() != before || before.Quads == 0 {
			t.Errorf("%s: a frame allocates %v times, and %+v became %+v", name, allocations, before, c.land.Stats())
		}
	}
}

func TestMemoryStaysWithinItsBudget(t *testing.T) {
	o := courses["planet"]
	o.Grid, o.CacheBytes = 6, 8<<20
	c := newCourse(t, o)
	engine, err := diorama.NewEngine(c.scene, &diorama.Options{NoGPU: true, Width: 160, Height: 120})
	testkit.OK(t, err)
	heap := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	testkit.OK(t, engine.Step(t.Context(), 0))
	before := heap()
	for frame := range 10_000 {
		c.advance()
		testkit.OK(t, engine.Step(t.Context(), time.Second/60))
		if frame%2500 == 2499 {
			// A quarter of the budget is heights on the heap, and the frames have buffers of their own.
			if grown, s := heap()-before, c.land.Stats(); int64(grown) > o.CacheBytes/2 || int64(s.Bytes) > o.CacheBytes || s.Free > 0 {
				t.Fatalf("by frame %d the heap has grown by %d bytes, with %+v", frame, grown, s)
			}
		}
	}
	if s := c.land.Stats(); s.Produced < 5*(s.Used+s.Unused) {
		t.Errorf("the flight hardly turned the cache over: %+v", s)
	}
	testkit.OK(t, engine.Close())
}
