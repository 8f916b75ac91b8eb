package particles_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/replay"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// drive has an entity placed by the time in each update, starting now.
func drive(scene *frontend.Scene, e ecs.Entity, at func(seconds float64) components.Transform) {
	scene.AddSystem(func(t frontend.Tick) { ecs.Set(scene.World(), e, at(t.Time)) })
	scene.Update(0)
}

func circling(seconds float64) components.Transform {
	return stage.Turned(components.At(0.6*math.Cos(3*seconds), 0.6*math.Sin(3*seconds), 0), 0, 0, 3*seconds)
}

func TestParticlesLeftBehindStartFromWhereTheEmitterWasAtAnySteps(t *testing.T) {
	velocity := mgl64.Vec3{300, 0, -40}
	at := func(seconds float64) components.Transform {
		return stage.Turned(components.At(velocity.Mul(seconds).Add(mgl64.Vec3{6e6, 0, 0}).Elem()).Scaled(2, 2, 2), 0, 0, 2*seconds)
	}
	for seed := range uint64(4) {
		scene, _ := backendtest.Boxes(0)
		stage.SetGraph(t, scene, framegraph.FrustumCulling(false, framegraph.Sort([]framegraph.SortKey{framegraph.ByEntity}, framegraph.Opaque())))
		emitter := components.Emitter{Rate: 90, Life: 1, Velocity: mgl64.Vec3{1, 0, 0}, Gravity: mgl64.Vec3{0, -4, 0}, LeftBehind: true, Inherit: float64(seed) / 4}.WithDefaults()
		parent := scene.Spawn()
		scene.SpawnChild(parent, components.Drawable{Mesh: asset.Box(1, 1, 1)}, emitter)
		drive(scene, parent, at)
		s, random := backendtest.NewSender(t, scene, 2), rand.New(rand.NewPCG(seed, 1))
		r, elapsed := rig.New(t, s.Pool, backendtest.Roomy), time.Duration(0)
		for range 90 {
			step := time.Duration(random.IntN(4)*random.IntN(30)) * time.Millisecond
			scene.Update(step)
			elapsed += step
			draws, now := r.Run(s.Commit()), elapsed.Seconds()
			for n, end := emitter.Alive(now); n < end; n++ {
				if _, size, _ := emitter.Particle(n, now); size == 0 {
					continue
				}
				born := emitter.Born(n)
				record := &draws[0].Record
				age, got := now-born, affine.Widen(record.High).Add(affine.Widen(mgl32.Vec3{record.Rows[0][3], record.Rows[1][3], record.Rows[2][3]}))
				want := mgl64.TransformCoordinate(mgl64.Vec3{age, 0, 0}, at(born).Matrix()).Add(velocity.Mul(emitter.Inherit * age)).Add(mgl64.Vec3{0, -2 * age * age, 0})
				if draws = draws[1:]; got.Sub(want).Len() > 1e-5 {
					t.Fatalf("seed %d: at %v s particle %d is at %v, want %v", seed, now, n, got, want)
				}
			}
		}
	}
}

func TestAParticleKeepsTheRotationAndTheScaleOfItsBirth(t *testing.T) {
	for _, mirror := range []float64{1, -1} {
		scene, _ := stage.New(t)
		root := scene.Spawn(components.At(0.5, 0, 0).Scaled(2*mirror, 1, 1), components.Emitter{Count: 1, Life: 9, EndSize: 1, LeftBehind: true})
		scene.SpawnChild(root, components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.Pane(0.25))), Material: stage.Unlit(stage.Red)}, components.At(0, 0.5, 0))
		engine := stage.NewEngine(t, scene, diorama.Options{})
		for _, place := range []components.Transform{stage.Turned(components.At(-0.5, 0, 0).Scaled(-1, 3, 1), 1, 0, 1), components.At(math.NaN(), 0, 0), components.At(0, 0, 0)} {
			testkit.OK(t, engine.Step(t.Context(), 0), engine.Step(t.Context(), time.Second/4))
			ecs.Set(scene.World(), root, place)
			if place.Position.X() < 0 {
				stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(40, 12, 56, 20))
			}
		}
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(40, 12, 56, 20))
		ecs.Mut[components.Emitter](scene.World(), root).LeftBehind = false
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(28, 12, 36, 20))
	}
}

func TestAReplayThatSeeksAndANewEngineDrawTheSameTrail(t *testing.T) {
	scene, _ := stage.New(t)
	e := scene.Spawn(stage.Card(0.08, stage.Unlit(stage.Red)), components.Emitter{Rate: 70, Life: 1.5, Spread: 0.1, LeftBehind: true, Inherit: 0.1})
	// It rests for a while.
	drive(scene, e, func(seconds float64) components.Transform { return circling(min(seconds, max(1, seconds-0.5))) })
	path := filepath.Join(t.TempDir(), "run.rec")
	engine := stage.NewEngine(t, scene, diorama.Options{Record: path})
	var pictures []*image.NRGBA
	for picture, err := range engine.Frames(t.Context(), 90, time.Second/30) {
		pictures = append(pictures, testkit.Must(picture, err))
	}
	testkit.OK(t, engine.Close())
	if covered := stage.Extent(pictures[89], stage.Red); covered.Dy() < 32 {
		t.Errorf("the trail covers %v", covered)
	}
	stage.ExpectSame(t, "a new engine", stage.Render(t, scene), pictures[89], 0)
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.OK(t, r.Close()) }()
	for _, frame := range []int{88, 3, 50, 40} {
		stage.ExpectSame(t, fmt.Sprint("frame ", frame), testkit.Must(r.Image(t.Context(), frame, stage.Side, stage.Side)), pictures[frame-1], 0)
	}
}

func TestATrailIsBoundedByLifeAndSendsLittle(t *testing.T) {
	const life, rate = 20, 60
	scene, stop := frontend.NewScene(), math.Inf(1)
	e := scene.Spawn(components.Emitter{Life: life, LeftBehind: true})
	drive(scene, e, func(seconds float64) components.Transform { return circling(min(seconds, stop)) })
	sender, encoder := backendtest.NewSender(t, scene, 1), wire.NewEncoder()
	send := func(frames int) (bytes int) {
		for range frames {
			scene.Update(time.Second / rate)
			bytes += len(testkit.Must(encoder.Encode(wire.Frame{Batch: sender.Commit()})).Data)
		}
		return bytes / frames
	}
	poses := func() []arbiter.TrailPose {
		trail, _ := ecs.Lookup[arbiter.Trail](scene.World(), e)
		return trail.AppendTo(nil)
	}
	if bytes := send(3 * life * rate); bytes > 300 || len(poses()) < life*rate || len(poses()) > life*rate+24 {
		t.Errorf("a frame takes %d bytes, and there are %d poses", bytes, len(poses()))
	}
	stop = 0
	send(2)
	resting := poses()
	if send(rate); !slices.Equal(poses(), resting) {
		t.Error("the trail of an emitter at rest has changed")
	}
	ecs.Remove[components.Emitter](scene.World(), e)
	if send(1); len(poses()) > 0 {
		t.Error("the trail outlasts its emitter")
	}
}

func BenchmarkParticles(b *testing.B) {
	for _, c := range []struct {
		left           bool
		emitters, each int
	}{{false, 1, 100_000}, {true, 1, 100_000}, {true, 1, 1_000_000}, {true, 100, 100}, {true, 1000, 100}} {
		b.Run(fmt.Sprintf("left=%v/emitters=%d/each=%d", c.left, c.emitters, c.each), func(b *testing.B) {
			scene, _ := stage.New(b)
			parent, spark := scene.Spawn(), stage.Card(0.01, nil)
			for range c.emitters {
				scene.SpawnChild(parent, spark, components.Emitter{Start: 1e-9, Rate: float64(c.each) / 2, Life: 2, Spread: 0.1, LeftBehind: c.left, Inherit: 0.1})
			}
			drive(scene, parent, circling)
			for range 130 {
				scene.Update(time.Second / 60)
			}
			engine := stage.NewEngine(b, scene, diorama.Options{NoGPU: true})
			for stage.Step(b, engine, 6); b.Loop(); {
				testkit.OK(b, engine.Step(b.Context(), time.Second/60), engine.Flush(b.Context()))
			}
		})
	}
}
