package targets_test

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/plan"
)

func TestACropDrawsItsMarginInEachTargetThatFollowsThePicture(t *testing.T) {
	l := targets.Layout{MaxSide: 4096, Picture: targets.Picture{Size: image.Pt(200, 100), Crop: image.Rect(50, 0, 100, 40)}}
	l.SetPlan(&arbiter.Plan{CropMargin: 5, Targets: []plan.TargetOptions{{Name: "half", Scale: 0.5}, {Name: "fixed", Width: 64, Height: 32}, {Name: "huge", Width: 9000, Height: 10}}})
	for name, want := range map[string]image.Rectangle{
		"": image.Rect(44, 0, 105, 45), "half": image.Rect(22, 0, 53, 23), "fixed": image.Rect(0, 0, 64, 32), "huge": image.Rect(0, 0, 4096, 10),
	} {
		if _, part := l.Extent(name); part != want {
			t.Errorf("%q draws %v, want %v", name, part, want)
		}
	}
}

func TestTargetsShareImagesOnlyWhenTheirStepsDoNotOverlap(t *testing.T) {
	m := backendtest.NewMirror(t, frontend.NewScene())
	l := targets.Layout{MaxSide: 4096, Picture: targets.Picture{Size: image.Pt(8, 8)}}
	graph := arbiter.Plan{Targets: []plan.TargetOptions{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "kept", Keep: true}}}
	for _, name := range []string{"a", "b", "a", "c", "kept"} {
		graph.Steps = append(graph.Steps, plan.Step{Action: plan.ClearAll, Target: name})
	}
	l.SetPlan(&graph)
	pool := targets.NewPool(&l, m.Assets, m.GPU, &m.Report)
	for frame := range 2 {
		m.Sync()
		pool.Begin()
		var held []*targets.Target
		for i, step := range graph.Steps {
			held = append(held, pool.Hold(step.Target, i))
		}
		a, b, c, kept := held[0], held[1], held[3], held[4]
		if a != held[2] || a.Images == b.Images || c.Images != a.Images || kept.Images == a.Images || kept.Images == b.Images {
			t.Errorf("frame %d: the targets have %+v", frame, held)
		}
		if kept.Dirty != (frame == 0) || !c.Dirty || pool.Held("c", 2) != nil || pool.Held("c", 3) != c {
			t.Errorf("frame %d: only new images and those of another target need clearing, and c can be read from its own step on", frame)
		}
		if bytes, made := pool.End(nil), len(m.Frame.Textures); bytes != 3*8*8*4 || made != 3*(1-frame) {
			t.Errorf("frame %d: made %d images, which take %d bytes", frame, made, bytes)
		}
	}
	m.Sync()
	l.SetPlan(&arbiter.Plan{})
	if pool.Begin(); pool.End(nil) != 0 || len(m.Frame.Releases) != 3 {
		t.Errorf("with no targets, it released %v", m.Frame.Releases)
	}
}
