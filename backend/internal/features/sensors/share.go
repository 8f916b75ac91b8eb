package sensors

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
)

// sharing is one of the plan's views that fills the planes as it shades, and so is not drawn again.
// Most of a frame's vertices are in that view.
type sharing struct {
	// view is nil if none can. Parts are those that draw its items: itself, unless a feature has split it.
	view  *views.RenderView
	parts []*views.RenderView
}

// findSharing takes the first view that counts, if its target has just the samples that the planes
// want, and nothing in its depth yet.
func (s *sensor) findSharing(all []*views.RenderView) {
	s.shared = sharing{parts: s.shared.parts[:0]}
	first := slices.IndexFunc(s.planned, func(v *views.RenderView) bool { return counts(v.Step) && v.Step.Action.Draws() })
	v, layout := s.planned[first], s.cameras.Layout
	drawnBefore := slices.ContainsFunc(s.planned[:first], func(other *views.RenderView) bool {
		return other.StepIndex >= 0 && other.Step.Target == v.Step.Target && !other.Step.Action.Clears() && other.Step.Action != plan.Dispatch
	})
	if size, part := layout.Extent(v.Step.Target); drawnBefore || size != layout.Size || part != s.part || !layout.MayHaveTwin(v.Step.Target) || !s.showsAllItHas(v) {
		return
	}
	items := 0
	for _, other := range all {
		if other.Index == v.Index && other.Step.Action == plan.DrawOpaque && isUnchanged(other) && (other.DrawsItems() || len(other.ExtensionDraws) > 0) {
			if s.shared.parts = append(s.shared.parts, other); other.DrawsItems() {
				items += len(other.Items)
			}
		}
	}
	if items == len(v.Items) && len(s.shared.parts) > 0 {
		s.shared.view = v
	}
}

// showsAllItHas reports whether a view shows the nearest of its objects at each pixel, through the engine's fragment stage.
func (s *sensor) showsAllItHas(v *views.RenderView) bool {
	differs := func(m *resources.Material) bool {
		return !v.Plain(m) || m.Shading == asset.ShadowOnly || !s.assets.OwnFragmentStage(m)
	}
	return v.Step.Action == plan.DrawOpaque && v.HasCamera && len(v.Wireframes) == 0 &&
		!slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool { return differs(v.DrawableOf(id).Material) }) &&
		!slices.ContainsFunc(v.ExtensionDraws, func(d *views.ExtensionDraw) bool { return differs(d.Material) })
}

// isUnchanged reports whether a view draws into its step's target as the step says.
func isUnchanged(v *views.RenderView) bool {
	return v.Into == nil && v.Depth == nil && !v.NoColors && !v.AtCorners && v.Stage == "" && v.State == asset.State{} && v.Skips == nil
}

// keep appends one of the frame's views, and gives it the planes if it shares them.
func (s *sensor) keep(v *views.RenderView) {
	parts := s.shared.parts
	if s.shared.view == nil || !slices.Contains(parts, v) {
		s.joined.Keep(v)
		return
	}
	s.holdPlanes(v)
	v.Extra = s.planes
	s.joined.Keep(v)
	// The views that are drawn again go on from its depth.
	if v == parts[len(parts)-1] && slices.ContainsFunc(s.planned[v.Index+1:], func(later *views.RenderView) bool { return counts(later.Step) && draws(later) }) {
		s.joined.Copy(v, s.targets.Mix(nil, s.planes), v.Viewport)
	}
}
