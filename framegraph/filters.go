package framegraph

import (
	"slices"

	"github.com/diorama3d/diorama/internal/plan"
)

// A filter of SmoothEdges is two steps in a row: one copies the viewport, and the next draws it back.

// filtersAgain notes a filter's viewport, and reports whether it overlaps an earlier one with the same copy.
func (r *resolver) filtersAgain(copied string, viewport plan.Rect) bool {
	earlier := r.filtered[copied]
	r.filtered[copied] = append(earlier, viewport)
	return slices.ContainsFunc(earlier, viewport.Overlaps)
}

// dropFilters removes these copies, and the filters that use them.
func (r *resolver) dropFilters(copies map[string]bool) {
	steps := r.plan.Steps
	r.plan.RemoveTargets(copies)
	r.plan.Steps = steps[:0]
	for i := 0; i < len(steps); i++ {
		if s := &steps[i]; s.Action == plan.CopyColor && copies[s.Target] {
			i++
		} else {
			r.plan.Steps = append(r.plan.Steps, *s)
		}
	}
}

// gatherFilters has each filter wait until a step could tell, and then runs those that have waited
// together: the copies first. A copy ends a GPU pass, so a grid of views would otherwise take one each.
func (r *resolver) gatherFilters() {
	// Each step is compared with all that wait.
	const mostWaiting = 64
	var copies, filters []plan.Step
	steps, done := r.plan.Steps, r.plan.Steps[:0]
	run := func() { done, copies, filters = append(append(done, copies...), filters...), copies[:0], filters[:0] }
	for i := 0; i < len(steps); i++ {
		s := &steps[i]
		if s.Action != plan.CopyColor {
			if !r.leavesAlone(s, filters) {
				run()
			}
			done = append(done, *s)
			continue
		}
		if i++; len(filters) == mostWaiting || !r.leavesAlone(&steps[i], filters) {
			run()
		}
		copies, filters = append(copies, *s), append(filters, steps[i])
	}
	run()
	r.plan.Steps = done
}

// leavesAlone reports whether a step neither reads nor writes what some filters of one layer do.
func (r *resolver) leavesAlone(s *plan.Step, filters []plan.Step) bool {
	if len(filters) == 0 || r.plan.IsShadows(s.Target) {
		return true
	}
	if s.Target != filters[0].Target || s.Layer != filters[0].Layer || s.Action == plan.Dispatch {
		return false
	}
	for i := range filters {
		if s.Viewport.Overlaps(filters[i].Viewport) {
			return false
		}
	}
	return true
}
