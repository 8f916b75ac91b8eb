package secondsample

import (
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
	for len(all) > 0 {
		n := s.runLength(all)
		if target := all[0].Step.Target; s.cameras.Layout.MayHaveTwin(target) && touches(all[0]) {
			spoiled := s.spoiledIn(target)
			spoiled.removeCleared(all[:n])
			spoiled.addBorders(all[:n])
			if slices.ContainsFunc(all[:n], asks) && !s.pickTiles(arrays.Next(&s.runs), all[:n], spoiled) {
				s.runs = s.runs[:len(s.runs)-1]
			}
			spoiled.addDrawn(all[:n])
		}
		all = all[n:]
	}
	maps.DeleteFunc(s.spoiled, func(_ string, own *spoiled) bool { return own.frame != s.assets.FrameNumber })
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
