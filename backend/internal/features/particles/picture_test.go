package particles_test

import (
	"bytes"
	"image"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestParticlesDependOnTheTimeAloneAndAreWhereTheirFunctionSays(t *testing.T) {
	emitter := components.Emitter{Seed: 3, Rate: 12, Count: 30, Life: 2, Spread: 0.7, Velocity: mgl64.Vec3{0, 0.5, 0}, Gravity: mgl64.Vec3{0, -1, 0}, Color: stage.Red, EndColor: stage.Blue, EndSize: 1}
	var pictures []*image.NRGBA
	for _, steps := range []int{1, 25} {
		scene, _ := stage.New(t)
		e := scene.Spawn(stage.Card(0.08, stage.Unlit(asset.White())), emitter)
		engine := stage.NewEngine(t, scene, diorama.Options{})
		for range steps {
			testkit.OK(t, engine.Step(t.Context(), 2500*time.Millisecond/time.Duration(steps)))
		}
		img, filled, seen := stage.Image(t, engine), ecs.Get[components.Emitter](scene.World(), e), 0
		for index := range 30 {
			at, size, color := filled.Particle(index, 2.5)
			x, y := math.Floor(32+32*at.X()), math.Floor(32-32*at.Y())
			if hit, found := scene.Pick(x+0.5, y+0.5); size > 0 && found && hit.Instance == index {
				stage.ExpectPixel(t, img, int(x), int(y), color)
				seen++
			}
		}
		if pictures = append(pictures, img); seen < 10 {
			t.Errorf("only %d particles were found", seen)
		}
		testkit.OK(t, engine.Step(t.Context(), 2*time.Second))
		if stage.Image(t, engine); engine.Stats().Drawn != 0 {
			t.Errorf("%d particles outlive their emitter's end", engine.Stats().Drawn)
		}
	}
	if !bytes.Equal(pictures[0].Pix, pictures[1].Pix) {
		t.Error("the picture depends on the steps that led to it")
	}
}

func TestAnEmitterThatIsSetAgainCarriesOn(t *testing.T) {
	scene, _ := stage.New(t)
	engine := stage.NewEngine(t, scene, diorama.Options{})
	testkit.OK(t, engine.Step(t.Context(), 10*time.Second))
	burst := components.Emitter{Count: 20, Spread: 2}
	e := scene.Spawn(stage.Card(0.1, stage.Unlit(stage.Red)), burst)
	testkit.OK(t, engine.Step(t.Context(), time.Second/4))
	want := stage.Image(t, engine)
	ecs.Set(scene.World(), e, burst)
	testkit.OK(t, engine.Step(t.Context(), 0))
	if got := stage.Image(t, engine); !bytes.Equal(got.Pix, want.Pix) || engine.Stats().Drawn != burst.Count {
		t.Errorf("the picture changed, and has %d particles", engine.Stats().Drawn)
	}
}

func TestAnEmitterOnAGroupThrowsAllOfIt(t *testing.T) {
	scene, _ := stage.New(t)
	root := scene.Spawn(components.Emitter{Count: 1, Life: 9, Size: 1, EndSize: 1, Velocity: mgl64.Vec3{0.5, 0, 0}})
	child := scene.SpawnChild(root, stage.Card(0.25, stage.Unlit(stage.Red)), components.At(0, 0.5, 0))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for _, left := range []int{44, 52} {
		testkit.OK(t, engine.Step(t.Context(), time.Second*time.Duration(60-left)/16))
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(left, 12, left+8, 20))
	}
	scene.World().Add(child, components.Instances{Positions: make([]mgl64.Vec3, 2)})
	_, err := engine.Image(t.Context())
	testkit.ExpectError(t, err, "repeated twice over")
}
