package picking

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// Explain says what each view of the last frame did with an entity.
func (s *Scene) Explain(e ecs.Entity) (verdicts []arbiter.Verdict) {
	for i, v := range s.Views {
		if !v.Step.Action.Draws() {
			continue
		}
		reason := s.whyNot(v, e)
		verdict := arbiter.Verdict{View: v.Step.Path, Drawn: reason == "", Reason: reason}
		if verdict.Drawn && !v.Shadow {
			verdict.Level, verdict.Triangles = s.levelOf(v, e.Index())
		}
		// The shadow maps of a step count as one view.
		if s.Views[i-1].Step != v.Step {
			verdicts = append(verdicts, verdict)
		} else if verdict.Drawn {
			verdicts[len(verdicts)-1] = verdict
		}
	}
	return verdicts
}

// levelOf returns the level and the triangles of an entity's most detailed object, or zeros if that was
// not simplified. For a mesh in parts, the level is that of all that were drawn, taken together.
func (s *Scene) levelOf(v *views.RenderView, i uint32) (level, triangles int) {
	type tally struct{ drawn, whole int }
	objects, mesh := map[uint32]tally{}, s.Tree.Drawable(i).Mesh
	for _, item := range v.Items {
		if item.Entity != i {
			continue
		}
		piece := mesh.Piece(item.Piece)
		if piece == nil {
			return 0, 0
		}
		sum := objects[item.Instance]
		objects[item.Instance] = tally{sum.drawn + piece.Triangles, sum.whole + piece.Triangles<<piece.Level}
	}
	var most tally
	for _, own := range objects {
		if cmp.Or(own.drawn-most.drawn, most.whole-own.whole) > 0 {
			most = own
		}
	}
	if most.drawn == most.whole {
		return 0, 0
	}
	return max(int(math.Round(math.Log2(float64(most.whole)/float64(most.drawn)))), 1), most.drawn
}

// whyNot returns "" for an entity that the view drew.
func (s *Scene) whyNot(v *views.RenderView, e ecs.Entity) string {
	switch {
	case int(e.Index()) >= s.Tree.Len():
		return "it is newer than the last frame"
	case !s.Tree.Draws(e):
		return "it had no Drawable with a mesh"
	case slices.ContainsFunc(v.ExtensionDraws, func(c *views.ExtensionDraw) bool { return c.Record.Entity == e.Index() }):
		return ""
	}
	if reason := s.whyNowhere(e.Index()); reason != "" {
		return reason
	}
	return s.whyNotIn(v, e.Index())
}

// whyNowhere gives the reasons that hold in every view.
func (s *Scene) whyNowhere(i uint32) string {
	t := s.Tree
	mesh, modified, world := t.Drawable(i).Mesh, t.Modified(i), t.World(t.Entity(i))
	x, y, z := world.Column(0), world.Column(1), world.Column(2)
	hider, broken := t.HiddenBy(i)
	who := "it"
	if hider != i {
		who = "its ancestor " + t.Describe(t.Entity(hider))
	}
	switch {
	case mesh.ID == 0:
		return "its Drawable has no mesh, and no extension drew it in this view"
	case hider != 0 && broken:
		return who + " has a broken transform"
	case hider != 0:
		return who + " is hidden"
	case !mesh.Bounds.Solid && mesh.Fault == "" && len(mesh.Geometry.Positions) > 0:
		return "none of its mesh's points is finite"
	case !mesh.Bounds.Solid:
		return cmp.Or(mesh.Fault, "its mesh is empty")
	case modified != nil && modified.Fault != nil:
		return modified.Fault.Error()
	case t.Instances(i) != nil && !t.Index.Spheres[i].Present():
		return "it has no instance or particle to draw"
	case x.Cross(y).Len()+y.Cross(z).Len()+z.Cross(x).Len() == 0:
		return "it or an ancestor has a zero scale"
	}
	return ""
}

// whyNotIn gives the reasons that depend on the view.
func (s *Scene) whyNotIn(v *views.RenderView, i uint32) string {
	t, step := s.Tree, v.Step
	switch reason := v.Check(i, t.Drawable(i).Mesh.Topology); {
	case reason == views.WrongQueue && step.Action == plan.DrawBlended:
		return "its material is opaque, and this view draws what blends"
	case reason == views.WrongQueue:
		return "its material blends, and this view draws what is opaque"
	case !v.HasCamera:
		return "the view has no pixels, or no camera that works"
	case reason == views.CastsNoShadow:
		return "its material or its mesh casts no shadow"
	case reason == views.NoTechnique:
		return fmt.Sprintf("its material has no technique with the keys %q", step.TechniqueKeys)
	case reason == views.NoPass:
		return fmt.Sprintf("its material has no pass with the keys %q", step.PassKeys)
	case reason == views.WrongLayers:
		return fmt.Sprintf("it is on the layers %#b, which the filter %+v drops", t.Layers(i), step.Filters[step.Dropping(t.Layers(i))])
	case reason == views.TooFar:
		return "it is too far from the entity of a Near node"
	case reason == views.OutOfRange:
		level := t.OutOfRange(i, &v.Viewer)
		lod, distance := t.LOD(level, &v.Viewer)
		return fmt.Sprintf("the LOD of %s is %+v, and the camera is at %.4g", t.Describe(t.Entity(level)), *lod, distance)
	}
	for _, h := range s.hooks {
		if h.WhyNot != nil {
			if reason := h.WhyNot(v, i); reason != "" {
				return reason
			}
		}
	}
	_, seen := slices.BinarySearch(v.Visible.Entities, i)
	switch hidden := slices.IndexFunc(v.Hidden, func(h views.Hidden) bool { return h.Entity == i }); {
	case hidden >= 0 && !slices.ContainsFunc(v.Items, func(item culling.Item) bool { return item.Entity == i }):
		return "it is hidden behind " + t.Describe(t.Entity(v.Hidden[hidden].By))
	case seen:
		return ""
	case v.Shadow:
		return "its shadow falls outside the lights' maps, or out of view"
	case v.Camera != v.Viewer:
		return "it is outside the crop that was last drawn"
	}
	return "it is outside the camera's view"
}

// WarnIfEmpty gives the commonest reason why a frame drew nothing, once, until one draws something.
func (s *Scene) WarnIfEmpty(r *report.Report) {
	const sampled = 256
	t, picture := s.Tree, &s.Cameras.Layout.Picture
	if slices.ContainsFunc(s.Views, func(v *views.RenderView) bool { return v.Counts.Objects > 0 && !v.Shadow }) {
		s.saidEmpty = false
		return
	}
	if s.saidEmpty || len(t.Drawables) == 1 || picture.Size.X == 0 || !picture.Crop.Empty() && picture.Crop.Size() != picture.Size {
		return
	}
	s.saidEmpty = true
	reasons, entities := map[string]int{}, 0
	for i := uint32(0); int(i) < t.Len() && entities < sampled; i++ {
		if t.DrawableID(i) != 0 {
			entities++
			reasons[s.mainReason(i)]++
		}
	}
	if entities > 0 {
		commonest := slices.MaxFunc(slices.Sorted(maps.Keys(reasons)), func(x, y string) int { return reasons[x] - reasons[y] })
		r.Warn("no entity was drawn; for %d of the first %d, %s", reasons[commonest], entities, commonest)
	}
}

// mainReason is that of the first view that draws materials like the entity's.
func (s *Scene) mainReason(i uint32) string {
	for _, v := range s.Views {
		if v.Step.Action.Draws() && !v.Shadow && v.Check(i, asset.Triangles) != views.WrongQueue {
			return s.whyNot(v, s.Tree.Entity(i))
		}
	}
	return "the frame graph has no view for its material that is on; add Forward(), outside any NoDraw or Switch"
}
