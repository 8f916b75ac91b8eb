package sensor_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSensingChangesNoColourAndKeepsNoMemory(t *testing.T) {
	scene, _ := boxes(1, mgl64.Vec3{}, components.Camera{})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	plain, before := stage.Image(t, engine), engine.Stats()
	stage.ExpectSame(t, "with the pictures", takeFrom(t, engine).Color, plain, 0)
	scene.Redraw()
	if stage.Image(t, engine); engine.Stats().TargetBytes != before.TargetBytes {
		t.Errorf("the targets take %d bytes, and took %d", engine.Stats().TargetBytes, before.TargetBytes)
	}
}

func TestWhatIsOpaqueIsDrawnOnce(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, framegraph.DefaultWith(framegraph.DefaultOptions{AmbientOcclusion: true, DepthShading: true}))
	scene.Spawn(stage.Card(1, stage.Lambert()))
	scene.Spawn(components.Drawable{Mesh: mesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{0.1, 0.1, 1}, {0.2, 0.1, -1}}})})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	plain, before := stage.Image(t, engine), engine.Stats()
	p, after := takeFrom(t, engine), engine.Stats()
	if stage.ExpectSame(t, "with the pictures", p.Color, plain, 0); after.DrawCalls != before.DrawCalls || len(p.Objects) != 2 {
		t.Errorf("%d draws became %d, and show %+v", before.DrawCalls, after.DrawCalls, p.Objects)
	}
}

func TestAntialiasingAndScaledTargetsChangeNoSample(t *testing.T) {
	scene, _ := boxes(2, mgl64.Vec3{}, components.Camera{})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	want := takeFrom(t, engine)
	stage.SetGraph(t, scene, framegraph.DefaultWith(framegraph.DefaultOptions{Edges: framegraph.FourSamples}))
	expectSame(t, "with four samples", takeFrom(t, engine), want, 0)
	stage.SetGraph(t, scene, framegraph.Group(framegraph.Target(framegraph.TargetOptions{Name: "half", Scale: 0.5, Pickable: true}, framegraph.Forward()),
		framegraph.Blit(asset.Attachment{Target: "half"}, framegraph.Rect{})))
	expectSame(t, "at half the size", takeFrom(t, engine), want, 0)
}

func TestTilesMakeTheWhole(t *testing.T) {
	scene, _ := boxes(4, mgl64.Vec3{}, components.Camera{FOV: 0.02, PixelAspect: 0.3, Shift: mgl64.Vec2{0.1, 0}})
	other := scene.Spawn(components.Camera{FOV: 0.1}, components.At(0, 0, 12))
	stage.SetGraph(t, scene, framegraph.Group(framegraph.Default(),
		framegraph.Viewport(framegraph.Rect{Width: 0.2, Height: 1}, framegraph.Clear(stage.Blue, framegraph.Camera(other, framegraph.Forward())))))
	engine := stage.NewEngine(t, scene, diorama.Options{Width: 4200, Height: 24})
	want := takeFrom(t, engine)
	var got *sensor.Pictures
	new(sensor.Sensor).Capture(scene, func(p *sensor.Pictures, err error) { got = testkit.Must(p, err) })
	// A crop has its captures drawn in tiles, as a poster does.
	testkit.Must(engine.Crop(t.Context(), image.Rect(3, 3, 9, 9)))
	expectSame(t, "in tiles", got, want, 0.002)
	if !slices.Equal(got.Views, want.Views) || len(want.Views) != 2 || got.Color.Rect != want.Color.Rect {
		t.Errorf("the views are %+v, want %+v", got.Views, want.Views)
	}
}

// approaching returns a scene with a card that comes a metre nearer, and gets redder, in each second.
func approaching(t *testing.T) *frontend.Scene {
	scene, _ := stage.New(t)
	card := scene.Spawn(components.Name("card"), components.Drawable{Mesh: mesh(stage.Pane(1)), Material: stage.Unlit(stage.Red)})
	scene.AddSystem(func(tick frontend.Tick) {
		ecs.Set(scene.World(), card, components.At(0, 0, tick.Time))
		ecs.Set(scene.World(), card, components.Tint(stage.Grey(tick.Time/8)))
	})
	return scene
}

func expectCardAt(t *testing.T, p *sensor.Pictures, second int) {
	t.Helper()
	stage.ExpectNear(t, p.Color, 32, 32, asset.RGB(float32(second)/8, 0, 0), 2)
	if o, _ := p.ObjectAt(32, 32); math.Abs(float64(p.DepthAt(32, 32))-float64(10-second)) > 1e-5 || o.Path != "/card" {
		t.Errorf("at %d s, %+v is %v ahead", second, o, p.DepthAt(32, 32))
	}
}

func TestFramesAndTheirRecordingComeInOrder(t *testing.T) {
	var s sensor.Sensor
	path, second := filepath.Join(t.TempDir(), "run.rec"), 0
	engine := stage.NewEngine(t, approaching(t), diorama.Options{Record: path})
	for p, err := range s.Frames(t.Context(), engine, 6, time.Second) {
		second++
		expectCardAt(t, testkit.Must(p, err), second)
	}
	// A loop that is left early spoils nothing.
	for range s.Frames(t.Context(), engine, 100, 0) {
		break
	}
	expectCardAt(t, testkit.Must(s.Take(t.Context(), engine)), 6)
	if testkit.OK(t, engine.Close()); second != 6 {
		t.Errorf("there were %d frames", second)
	}
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.OK(t, r.Close()) }()
	for _, frame := range []int{2, 2, 5, 1} {
		expectCardAt(t, testkit.Must(new(sensor.Sensor).Replay(t.Context(), r, frame, 0, 0)), frame)
	}
	stage.ExpectNear(t, testkit.Must(r.Image(t.Context(), 4, 0, 0)), 32, 32, asset.RGB(0.5, 0, 0), 2)
	if _, err := s.Replay(t.Context(), r, 0, 0, 0); err == nil {
		t.Error("frame 0 was drawn")
	}
}

func TestASystemCapturesWhatItThenDestroys(t *testing.T) {
	scene := approaching(t)
	var got []*sensor.Pictures
	keep := func(p *sensor.Pictures, err error) { got = append(got, testkit.Must(p, err)) }
	scene.AddSystem(func(tick frontend.Tick) {
		if tick.Time == 1 {
			new(sensor.Sensor).Capture(scene, keep)
			(&sensor.Sensor{NoNormals: true, NoEntities: true}).Capture(scene, keep)
		}
	})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	testkit.OK(t, engine.Step(t.Context(), time.Second))
	card, _ := scene.Find("card")
	scene.Destroy(card)
	testkit.OK(t, engine.Flush(t.Context()))
	expectCardAt(t, got[0], 1)
	if _, seen := got[1].ObjectAt(32, 32); seen || got[1].Normals != nil || got[1].IDs != nil || !slices.Equal(got[0].Depth, got[1].Depth) {
		t.Error("a sensor of depth alone gave more, or other depths")
	}
}

func TestARunningEngineWakesForACapture(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, stage.Lambert()))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var got sensor.Pictures
	// The engine would sleep after its first frame.
	capture := sync.OnceFunc(func() {
		new(sensor.Sensor).Capture(scene, func(p *sensor.Pictures, err error) {
			got = *testkit.Must(p, err)
			stop()
		})
	})
	testkit.OK(t, stage.NewEngine(t, scene, diorama.Options{OnFrame: func(diorama.Stats) { capture() }}).Run(ctx))
	if depth := got.DepthAt(32, 32); math.Abs(float64(depth)-9.995) > 1e-4 {
		t.Errorf("the card is %v ahead", depth)
	}
}

func TestWhatCannotBeSensed(t *testing.T) {
	hidden, _ := stage.New(t)
	stage.SetGraph(t, hidden, framegraph.NoPicking(framegraph.Forward()))
	for phrase, engine := range map[string]*diorama.Engine{
		"no view": stage.NewEngine(t, hidden, diorama.Options{}), "NoGPU": stage.NewEngine(t, approaching(t), diorama.Options{NoGPU: true}),
	} {
		if p, err := new(sensor.Sensor).Take(t.Context(), engine); p != nil || err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error is %v, want %q", err, phrase)
		}
	}
	for _, k := range []components.Intrinsics{
		{}, {Width: 64, Height: 64, FX: 0, FY: 9}, {Width: 64, Height: 64, FX: -9, FY: -9}, {Width: 64, Height: 64, FX: math.Inf(1), FY: 9},
		{Width: 64, Height: 64, FX: 9, FY: 9, CX: math.NaN()}, {FX: 9, FY: 9},
	} {
		scene, _ := boxes(1, mgl64.Vec3{}, components.Camera{}.WithIntrinsics(k))
		p, err := new(sensor.Sensor).Take(t.Context(), stage.NewEngine(t, scene, diorama.Options{}))
		if err == nil || !strings.Contains(err.Error(), "intrinsics must be") || slices.Max(p.Depth) != 0 || len(p.Objects)+len(p.Views) > 0 {
			t.Errorf("%+v gave the error %v", k, err)
		}
	}
}

func TestIDsDependNeitherOnTheViewNorOnWhatHasGone(t *testing.T) {
	idsOf := func(p *sensor.Pictures, known map[sensor.Object]uint32) {
		t.Helper()
		for _, o := range p.Objects {
			id := o.ID
			o.ID = 0
			for other, its := range known {
				if (other == o) != (its == id) {
					t.Fatalf("%+v has the id %d, and %+v had %d", o, id, other, its)
				}
			}
			known[o] = id
		}
	}
	known := map[sensor.Object]uint32{}
	for _, eye := range []mgl64.Vec3{{0, 0, 5}, {5, 0, 0}, {0, 1, -12}} {
		scene, camera := boxes(5, mgl64.Vec3{}, components.Camera{})
		ecs.Set(scene.World(), camera, components.LookAt(eye, mgl64.Vec3{}))
		idsOf(take(t, scene, 64, 64), known)
	}

	var s sensor.Sensor
	scene, _ := stage.New(t)
	engine, card := stage.NewEngine(t, scene, diorama.Options{}), stage.Card(0.1, stage.Lambert())
	rows := []ecs.Entity{scene.Spawn(card, components.At(0, 0.3, 0)), scene.Spawn(card, components.At(0, 0.6, 0))}
	clear(known)
	var places []mgl64.Vec3
	for i := range 5 {
		places = append(places, mgl64.Vec3{0.2 * float64(i), 0, 0})
		for _, row := range rows {
			ecs.Set(scene.World(), row, components.Instances{Positions: slices.Clone(places)})
		}
		passing := scene.Spawn(card)
		idsOf(testkit.Must(s.Take(t.Context(), engine)), known)
		scene.Destroy(passing)
	}
	if len(known) != 15 {
		t.Errorf("%d objects were seen", len(known))
	}
}

func TestPathsOfALongChainStayShort(t *testing.T) {
	scene, _ := stage.New(t)
	e := scene.Spawn()
	for range 2000 {
		e = scene.SpawnChild(e, components.Name("é"))
	}
	scene.SpawnChild(e, components.Name("end"), stage.Card(1, stage.Lambert()))
	if path := take(t, scene, 8, 8).Objects[0].Path; len(path) > 1100 || !strings.HasPrefix(path, "…") || !strings.HasSuffix(path, "/é/end") {
		t.Errorf("the path is %q", path)
	}
}

func TestRandomScenesAreTheSameSharedOrDrawnAgain(t *testing.T) {
	for seed := range uint64(3) {
		c := churn.New(seed, 60)
		engine := stage.NewEngine(t, c.Scene, diorama.Options{})
		c.Edit(100)
		c.Vary(40)
		pictures := func() *sensor.Pictures {
			p, err := new(sensor.Sensor).Take(t.Context(), engine)
			// Random scenes have faults of their own, but none in a shader.
			if p == nil || err != nil && strings.Contains(err.Error(), "WGSL") {
				t.Fatal(err)
			}
			c.Scene.Redraw()
			plain, _ := engine.Image(t.Context())
			stage.ExpectSame(t, fmt.Sprint("the colour of seed ", seed), p.Color, plain, 0)
			return p
		}
		want := pictures()
		stage.SetGraph(t, c.Scene, framegraph.Group(drawsNothing(), c.Scene.FrameGraph()))
		got := pictures()
		expectSame(t, fmt.Sprint("seed ", seed), got, want, 0)
	}
}
