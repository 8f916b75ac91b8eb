package passes_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/passes"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

// describe gives a word for each pass: c if it clears, a digit for each draw, and r for each read.
func describe(f *frame.Frame) string {
	var words []string
	for _, p := range f.Passes {
		word := strings.Repeat("c", int(shader.Flag(p.ClearDepth))) + strings.Repeat("x", len(p.Dispatches))
		for _, d := range p.Draws {
			word += fmt.Sprint(d.Count)
		}
		words = append(words, word+strings.Repeat("r", len(p.Reads)))
	}
	return strings.Join(words, " ")
}

func TestViewsShareAPassUntilSomethingComesBetweenThem(t *testing.T) {
	draw := func(target string, n uint32) *views.RenderView {
		return &views.RenderView{Step: &plan.Step{Target: target}, Commands: []views.RenderCommand{{Count: n}}}
	}
	do := func(action plan.Action, target string) *views.RenderView {
		return &views.RenderView{Step: &plan.Step{Action: action, Target: target, Capture: "shot"}, Viewport: image.Rect(0, 0, 8, 8)}
	}
	dispatch := &views.RenderView{Step: &plan.Step{Action: plan.Dispatch}, Dispatches: make([]frame.Dispatch, 1)}
	for want, all := range map[string][]*views.RenderView{
		"c":         nil,
		"c12":       {do(plan.ClearAll, ""), draw("", 1), draw("", 2)},
		"c1 c2":     {draw("", 1), do(plan.ClearDepthOnly, ""), draw("", 2)},
		"c1 c2 3":   {draw("", 1), draw("side", 2), draw("", 3)},
		"c1r 2":     {draw("", 1), do(plan.TakeCapture, ""), draw("", 2)},
		"c1 xx 2":   {draw("", 1), dispatch, dispatch, draw("", 2)},
		"c c c1 c2": {draw("layers", 1), draw("", 2)},
	} {
		m, layout := backendtest.NewMirror(t, frontend.NewScene()), &targets.Layout{MaxSide: 64, Picture: targets.Picture{Size: image.Pt(8, 8)}}
		m.Sync()
		layout.SetPlan(&arbiter.Plan{Targets: []plan.TargetOptions{{Name: "side"}, {Name: "layers", Layers: 3}}})
		e := passes.Encoder{Layout: layout, Targets: targets.NewPool(layout, m.Assets, m.GPU, &m.Report), Assets: m.Assets, Report: &m.Report}
		for _, v := range all {
			if v != dispatch {
				v.Target = e.Targets.Hold(v.Step.Target, -1)
			}
		}
		picture := e.Run(all, passes.Request{Captures: []arbiter.Request{{Name: "shot"}}}, &m.Frame)
		if got := describe(&m.Frame); got != want || len(m.Frame.Presents) != 1 || m.Frame.Presents[0].Texture != picture.Texture {
			t.Errorf("the passes are %q, want %q, with the presents %v", got, want, m.Frame.Presents)
		}
		if failure := m.Report.Captures[0].Failure; (failure == "") != strings.Contains(want, "r") {
			t.Errorf("%q: the capture's failure is %q", want, failure)
		}
	}
}
