package secondsample

import (
	"image"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
)

// follow puts the views that take the second sample around each run.
func (s *sampler) follow(all []*views.RenderView) []*views.RenderView {
	defer s.quads.finish()
	if len(s.runs) == 0 {
		return all
	}
	s.joined.Reset()
	next := 0
	for _, r := range s.runs {
		s.joined.Keep(all[next:r.views[0].Index]...)
		next = r.views[0].Index + len(r.views)
		s.sample(r)
	}
	s.joined.Keep(all[next:]...)
	return s.joined.Views
}

// inImage returns the pixels of tiles in the target's images, which may hold only a crop.
func (r *run) inImage(t tiles.Rect) image.Rectangle {
	return t.Scaled(tileSide).Add(r.origin).Sub(r.views[0].Origin)
}

// sample appends a run, and then has it draw its crowded tiles again, into a twin of its target.
func (s *sampler) sample(r *run) {
	first := r.views[0]
	var fresh bool
	r.corners, fresh = s.targets.HoldOwn("corners", s.targets.Shape(first.Step.Target))
	whole, open := image.Rectangle{Max: r.corners.Size}, image.Rectangle{}
	for t := range r.open.Runs(r.open.All(), true) {
		open = open.Union(r.inImage(t).Intersect(whole))
	}
	s.joined.Copy(first, r.corners, open)
	s.joined.Keep(r.views...)
	// Clearing all of the depth is quickest, but not for each of many small viewports.
	if !fresh {
		s.joined.ClearDepth(first, r.corners, open)
	}
	s.cover(r, open).ClearsLayer = fresh
	for _, v := range r.views {
		within := v.Viewport.Intersect(open)
		if !touches(v) || r.open.Count(r.touched(within.Add(v.Origin))) == 0 || s.writes(v) {
			continue
		}
		s.describe(v)
		l, again := s.lensOf(r, v), s.joined.Like(v)
		again.Fill(v.Items, func(item *culling.Item) bool {
			t := &s.traits[item.Kind.Drawable()]
			return !t.once && (t.anywhere || r.crowded.Count(l.reached(v, item)) > 0)
		})
		again.Into, again.AtCorners, again.ExtensionDraws, again.Counts.Resampled = r.corners, true, v.ExtensionDraws, len(again.Items)+len(v.ExtensionDraws)
		if again.Scissor = within; v.Step.Action.Clears() {
			s.cover(r, within)
		}
	}
	// The outermost pixels lack some of their corners.
	if within := open.Intersect(whole.Inset(1)); !within.Empty() {
		s.quads.mix(&s.joined.Beside(first).Own, r, within)
	}
}

func (s *sampler) cover(r *run, within image.Rectangle) *views.RenderView {
	v := s.joined.Beside(r.views[0])
	v.Into = r.corners
	s.quads.cover(&v.Own, r, within)
	return v
}
