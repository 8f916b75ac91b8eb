package scenes_test

import (
	"bytes"
	"image"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
)

type setting struct {
	framesInFlight, workers int
	culling                 bool
}

// churnFilm returns every frame of a randomly edited scene, and the entities drawn.
func churnFilm(t *testing.T, seed uint64, entities int, s setting) (film []*image.NRGBA, drawn int) {
	c := churn.New(seed, entities)
	c.Scene.AddSystem(func(tick frontend.Tick) {
		if c.Edit(12); tick.Frame%8 == 0 {
			c.MoveAll()
		}
	})
	stage.SetGraph(t, c.Scene, fg.Clear(stage.Black, fg.FrustumCulling(s.culling, fg.Forward())))
	pool := jobs.NewPool(s.workers)
	defer pool.Close()
	e := stage.NewEngine(t, c.Scene, diorama.Options{
		Jobs: pool, FramesInFlight: s.framesInFlight, OnFrame: func(s diorama.Stats) { drawn += s.Drawn },
	})
	for img, err := range e.Frames(t.Context(), 16, time.Second/60) {
		film = append(film, stage.Keep(t, img, err))
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	// The scene has broken transforms, which are errors here.
	if afresh, _ := stage.NewEngine(t, c.Scene, diorama.Options{}).Image(t.Context()); afresh == nil || !bytes.Equal(afresh.Pix, film[len(film)-1].Pix) {
		t.Fatalf("%d entities, %+v: a new engine draws another picture", entities, s)
	}
	return film, drawn
}

func TestLatencyWorkersAndCullingNeverChangeThePicture(t *testing.T) {
	for seed, entities := range []int{60, 400, 2500} {
		want, unculled := churnFilm(t, uint64(seed), entities, setting{1, 1, false})
		if len(want) != 16 || bytes.Equal(want[3].Pix, want[4].Pix) {
			t.Fatalf("%d frames, which must differ", len(want))
		}
		for _, s := range []setting{{1, 2, true}, {2, 8, true}, {3, 1, true}, {7, 3, true}} {
			got, drawn := churnFilm(t, uint64(seed), entities, s)
			for frame := range want {
				if !bytes.Equal(got[frame].Pix, want[frame].Pix) {
					t.Fatalf("%d entities, %+v: frame %d differs", entities, s, frame)
				}
			}
			if drawn > unculled/2 {
				t.Errorf("%d entities, %+v: culling kept %d of %d", entities, s, drawn, unculled)
			}
		}
	}
}

func TestAModelLooksTheSameAnEarthRadiusAway(t *testing.T) {
	m, err := gltf.Load(t.Context(), filepath.Join(testkit.Corpus(t), "models/gltf/FlightHelmet/FlightHelmet.gltf"), nil)
	if err != nil {
		t.Fatal(err)
	}
	// The small one is the size of a bolt.
	for _, scale := range []float64{1, 0.02} {
		at := func(origin mgl64.Vec3) *image.NRGBA {
			scene := frontend.NewScene()
			stage.SetGraph(t, scene, fg.Clear(stage.Blue, fg.Forward()))
			scene.Instantiate(m, components.Transform{Position: origin}.Scaled(scale, scale, scale))
			scene.Spawn(components.Camera{Near: 0.001}, components.LookAt(origin.Add(mgl64.Vec3{0.5, 0.6, 0.8}.Mul(scale)), origin.Add(mgl64.Vec3{0, 0.35 * scale, 0})))
			return stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: 256, Height: 256}))
		}
		near, far := at(mgl64.Vec3{}), at(mgl64.Vec3{3, -4, 12}.Mul(6_400_000.0/13))
		if covered := stage.Extent(near, stage.Blue); covered != near.Rect || near.NRGBAAt(128, 100).B == 255 {
			t.Fatal("the model is not in the middle of the picture")
		}
		for y := 1; y < 255; y++ {
			for x := 1; x < 255; x++ {
				if testkit.Distance(near.NRGBAAt(x, y), far.NRGBAAt(x, y)) > 1 && !onEdge(near, x, y) {
					t.Fatalf("scale %g: pixel (%d, %d) is %v at the origin and %v far away", scale, x, y, near.NRGBAAt(x, y), far.NRGBAAt(x, y))
				}
			}
		}
	}
}

func onEdge(img *image.NRGBA, x, y int) bool {
	const step = 16
	here := img.NRGBAAt(x, y)
	return max(testkit.Distance(here, img.NRGBAAt(x-1, y)), testkit.Distance(here, img.NRGBAAt(x+1, y)),
		testkit.Distance(here, img.NRGBAAt(x, y-1)), testkit.Distance(here, img.NRGBAAt(x, y+1))) > step
}

func TestATieInDepthGoesToTheLaterEntityWhateverTheHistory(t *testing.T) {
	scene, _ := stage.New(t)
	drawable := stage.Card(1, stage.Unlit(stage.Red))
	first := scene.Spawn(drawable)
	scene.Spawn(stage.Card(1, stage.Unlit(stage.Green)))
	e := stage.NewEngine(t, scene, diorama.Options{})
	for _, edit := range []func(){
		func() {},
		func() { ecs.Remove[components.Drawable](scene.World(), first) },
		func() { scene.Spawn(stage.Card(0.1, stage.Unlit(stage.Blue)), components.At(0.9, 0, 0)) },
		func() { ecs.Set(scene.World(), first, drawable) },
	} {
		edit()
		stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Green)
	}
}
