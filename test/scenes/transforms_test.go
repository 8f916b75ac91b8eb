package scenes_test

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestATransformWithOnlyAPositionIsDrawnHoweverItIsWritten(t *testing.T) {
	scene, camera := stage.New(t)
	w, parent := scene.World(), scene.Spawn(components.Transform{})
	leaf := scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Red)), components.Transform{})
	scene.SpawnChild(parent, stage.Card(0.5, stage.Unlit(stage.Green)))
	scene.SetHidden(camera, true)
	stage.SetGraph(t, scene, fg.Camera(camera, fg.Clear(stage.Black, fg.Forward())))
	e := stage.NewEngine(t, scene, diorama.Options{})
	picture := func(place func(mgl64.Vec3) components.Transform) []byte {
		for entity, at := range map[ecs.Entity]mgl64.Vec3{camera: {0, 0.25, 10}, leaf: {-0.5, 0, 0}, parent: {0.5, 0, 0}} {
			*ecs.Mut[components.Transform](w, entity) = place(at)
		}
		img, err := e.Image(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return img.Pix
	}
	want := picture(func(at mgl64.Vec3) components.Transform { return components.At(at.Elem()) })
	got := picture(func(at mgl64.Vec3) components.Transform { return components.Transform{Position: at} })
	if !bytes.Equal(got, want) || bytes.Count(got, []byte{255, 0, 0, 255}) < stage.Side*stage.Side/16 {
		t.Error("the picture is not that of components.At, or lacks the red card")
	}
}

func TestABrokenTransformHidesOnlyItsSubtreeAndIsReportedOnce(t *testing.T) {
	for name, breakIt := range map[string]func(*components.Transform){
		"NaN position":   func(t *components.Transform) { t.Position[1] = math.NaN() },
		"infinite scale": func(t *components.Transform) { t.Scale[2] = math.Inf(1) },
		"NaN rotation":   func(t *components.Transform) { t.Rotation.V[0] = math.NaN() },
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			root := scene.Spawn(stage.Card(2, stage.Unlit(stage.Green)))
			arm := scene.SpawnChild(root, components.Transform{}, components.Name("arm"))
			scene.SpawnChild(arm, stage.Card(1, stage.Unlit(stage.Red)), components.At(0, 0, 1))
			var log bytes.Buffer
			e := stage.NewEngine(t, scene, diorama.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})

			breakIt(ecs.Mut[components.Transform](scene.World(), arm))
			for img, err := range e.Frames(t.Context(), 5, time.Second) {
				stage.ExpectPixel(t, stage.Keep(t, img, err), 32, 32, stage.Green)
			}
			if p := e.Problems(); len(p) != 1 || p[0].Entity != arm || strings.Count(log.String(), `\"arm\"`) != 1 {
				t.Errorf("problems: %v\nlog: %s", p, &log)
			}
			var problem diorama.Problem
			if img, err := e.Image(t.Context()); img == nil || !errors.As(err, &problem) || problem.Entity != arm {
				t.Errorf("Image said %v", err)
			}

			ecs.Set(scene.World(), arm, components.At(0, 0, 0))
			stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
		})
	}
}
