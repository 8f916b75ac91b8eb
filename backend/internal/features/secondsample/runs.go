package secondsample

import (
	"image"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
)

// run is views that follow each other into one target, to be smoothed together. Those of shadow maps
// and captures may be among them.
type run struct {
	views []*views.RenderView
	grid
	// open has the crowded tiles and those after them, which have their last corners.
	crowded, open tiles.Set
	// corners is the target of the second sample.
	corners *targets.Target
}

// mark is a viewport that a view has drawn in, or only cleared.
type mark struct {
	viewport image.Rectangle
	drawn    bool
}

// touches reports whether a view changes the target of its run.
func touches(v *views.RenderView) bool {
	return !v.Shadow && (v.Step.Action.Draws() || v.Step.Action.Clears() || v.Step.Action == plan.DrawScreen)
}

func asks(v *views.RenderView) bool {
	return v.SecondSample && v.Step.Action == plan.DrawOpaque && len(v.Items) > 0
}

func (s *sampler) findRuns(all []*views.RenderView) {
	if s.runs = s.runs[:0]; !slices.ContainsFunc(all, asks) {
		return
	}
	maps.DeleteFunc(s.marks, func(_ string, marks []mark) bool { return len(marks) == 0 })
	for target, marks := range s.marks {
		s.marks[target] = marks[:0]
	}
	for len(all) > 0 {
		n := s.runLength(all)
		if s.cameras.Layout.MayHaveTwin(all[0].Step.Target) {
			if slices.ContainsFunc(all[:n], asks) && !s.pickTiles(arrays.Next(&s.runs), all[:n]) {
				s.runs = s.runs[:len(s.runs)-1]
			}
			s.addMarks(all[:n])
		}
		all = all[n:]
	}
}

// runLength counts the views of the first run. It goes by the plan, since captures and shadow maps have views only in some frames.
func (s *sampler) runLength(all []*views.RenderView) int {
	first, length, shadowed := all[0].Step, 1, false
	captures := func(step *plan.Step) bool { return step.Action == plan.TakeCapture || step.Action == plan.TakeBuffer }
	for n := 1; n < len(all) && first.Smoothed && touches(all[0]); n++ {
		last, v := all[length-1], all[n]
		if v.Shadow || captures(v.Step) {
			continue
		}
		if !touches(v) || !v.Step.Smoothed || v.Step.Target != first.Target {
			break
		}
		// New shadow maps may be drawn over those that the run has yet to read again.
		shadowed = shadowed || last.Step.Shadows != ""
		for i := last.StepIndex + 1; shadowed && i < v.StepIndex; i++ {
			if !captures(&s.cameras.Layout.Plan.Steps[i]) {
				return length
			}
		}
		length = n + 1
	}
	return length
}

func (s *sampler) addMarks(run []*views.RenderView) {
	for _, v := range run {
		marks, own := s.marks[v.Step.Target], mark{v.FullViewport, !v.Step.Action.Clears()}
		if touches(v) && (len(marks) == 0 || marks[len(marks)-1] != own) {
			s.marks[v.Step.Target] = append(marks, own)
		}
	}
}
