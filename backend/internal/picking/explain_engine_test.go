package picking_test

import (
	"bytes"
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/gltf"
)

func TestExplainGivesEachReason(t *testing.T) {
	box := stage.Card(1, nil)
	for want, c := range map[string]struct {
		onParent, onChild any
		graph             fg.Node
	}{
		"Opaque: drawn":                          {},
		`v0 ("arm") is hidden`:                   {onParent: components.Hidden{}},
		"it is hidden":                           {onChild: components.Hidden{}},
		`("arm") has a broken transform`:         {onParent: components.At(math.NaN(), 0, 0)},
		"has a zero scale":                       {onParent: components.At(0, 0, 0).Scaled(0, 0, 0)},
		"outside the camera's view":              {onParent: components.At(9, 0, 0)},
		"no Drawable with a mesh":                {onChild: components.Drawable{}},
		"mesh is empty":                          {onChild: components.Drawable{Mesh: &asset.Mesh{}}},
		"nowhere.glb":                            {onChild: components.Drawable{Mesh: gltf.Mesh("nowhere.glb")}},
		"its material is opaque":                 {graph: fg.Blended()},
		"layers 0b110, which the filter {Any:1 ": {onParent: components.Layers(6), graph: fg.Layers(fg.LayerFilter{Any: 1}, fg.Opaque())},
		`no technique with the keys ["x-ray"]`:   {graph: fg.Technique("x-ray", fg.Opaque())},
		`no pass with the keys ["glow"]`:         {graph: fg.Pass("glow", fg.Opaque())},
		"no camera that works":                   {graph: fg.Camera(99, fg.Opaque())},
		"too far from the entity of a Near":      {graph: fg.Near(99, 1, fg.Opaque())},
	} {
		scene, _ := stage.New(t)
		parent := scene.Spawn(components.Name("arm"), components.Transform{})
		child := scene.SpawnChild(parent, box)
		for e, component := range map[ecs.Entity]any{parent: c.onParent, child: c.onChild} {
			if component != nil {
				scene.World().Add(e, component)
			}
		}
		if !c.graph.IsZero() {
			stage.SetGraph(t, scene, c.graph)
		}
		stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
		if got := scene.Explain(child); len(got) == 0 || !strings.Contains(got[0].String(), want) {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

func TestExplainAgreesWithWhatIsDrawn(t *testing.T) {
	c := churn.New(11, 200)
	stage.SetGraph(t, c.Scene, fg.Group(fg.Forward(), fg.Layers(fg.LayerFilter{Any: 2}, fg.Near(c.Camera, 20, fg.Forward()))))
	e := stage.NewEngine(t, c.Scene, diorama.Options{NoGPU: true, FramesInFlight: 1})
	for frame := range 30 {
		c.Edit(20)
		stage.Step(t, e, 1)
		drawn := 0
		for _, entity := range c.Alive() {
			for _, verdict := range c.Scene.Explain(entity) {
				if verdict.Drawn {
					drawn++
				}
			}
		}
		if drawn != e.Stats().Drawn {
			t.Fatalf("frame %d: %d verdicts say drawn, and %d were", frame, drawn, e.Stats().Drawn)
		}
	}
}

func TestAnEmptyFrameLogsItsCommonestReasonOnce(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(1, nil), components.Hidden{})
	scene.Spawn(stage.Card(1, nil), components.At(0, 0, 20))
	scene.Spawn(stage.Card(1, nil), components.At(0, 0, 30))
	scene.AddSystem(func(frontend.Tick) { scene.Redraw() })
	var log bytes.Buffer
	e := stage.NewEngine(t, scene, diorama.Options{NoGPU: true, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for range 9 {
		stage.Step(t, e, 1)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "for 2 of the first 3, it is outside the camera's view") {
		t.Errorf("the log is:\n%s", &log)
	}
}

func TestAStillOfNothingSaysWhy(t *testing.T) {
	scene, _ := stage.New(t)
	box := scene.Spawn(stage.Card(1, nil), components.At(9, 0, 0))
	stage.SetGraph(t, scene, fg.Group(fg.Opaque(), fg.NoDraw(fg.Opaque())))
	var log bytes.Buffer
	stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}))
	if said := scene.Explain(box); !strings.Contains(log.String(), "outside the camera's view") || len(said) != 2 || !strings.Contains(said[1].Reason, "NoDraw") {
		t.Errorf("the log is %q, and the explanation %v", &log, said)
	}
}
