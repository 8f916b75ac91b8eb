package views

import (
	"cmp"
	"image"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/internal/plan"
)

// These methods fill in the views that a feature adds once the plan's are sorted. Twin is a target
// with the shape of the other view's.

// Beside makes v a view that runs only its Own command, in the twin or, for nil, in the other's target.
func (v *RenderView) Beside(other *RenderView, twin *targets.Target) {
	own := v.scratch
	if own == nil {
		own = &scratch{}
	}
	own.step, own.slots = plan.Step{Action: plan.DrawOpaque, Target: other.Step.Target}, own.slots[:0]
	*v = RenderView{
		Index: other.Index, StepIndex: other.StepIndex, Step: &own.step, Viewport: image.Rect(0, 0, 1, 1), Twin: twin,
		Items: v.Items[:0], Batches: v.Batches[:0], scratch: own,
	}
}

// CopyFor makes v a view that copies pixels from the other's target to the twin.
func (v *RenderView) CopyFor(other *RenderView, twin *targets.Target, pixels image.Rectangle) {
	v.Beside(other, twin)
	v.Step.Action, v.Step.Source, v.Viewport = plan.CopyColor, other.Step.Target, pixels
}

// ClearDepthFor makes v a view that clears the depth of some of the twin's pixels.
func (v *RenderView) ClearDepthFor(other *RenderView, twin *targets.Target, pixels image.Rectangle) {
	v.Beside(other, twin)
	v.Step.Action, v.Viewport = plan.ClearDepthOnly, pixels
}

// Repeat makes v do what the other does, in the twin, at the top left corners of the pixels, and with only some of the items.
func (v *RenderView) Repeat(other *RenderView, twin *targets.Target, wanted func(*culling.Item) bool) {
	v.Beside(other, twin)
	items, batches, own := v.Items, v.Batches, v.scratch
	for i := range other.Items {
		if wanted(&other.Items[i]) {
			items = append(items, other.Items[i])
		}
	}
	*v = *other
	v.Twin, v.Items, v.Batches, v.scratch, v.Counts = twin, items, batches, own, Counts{Objects: len(items)}
	v.merge()
}

// hold returns the target that a view draws into.
func (e *Emitter) hold(v *RenderView) *targets.Target {
	return cmp.Or(v.Twin, e.Targets.Hold(v.Step.Target, v.StepIndex))
}
