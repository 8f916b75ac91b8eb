// Package depthshading is the feature that shades points by the depths around them, since they have
// no normals to light. Comparing the depth before and after them tells their pixels from other things'.
package depthshading

import (
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
)

// farthest is the most pixels away that it looks.
const farthest = 16

var (
	//go:embed depthshading.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// uniform has the memory layout of the fields in depthshading.wgsl.
type uniform struct{ strength, pixels float32 }

type shading struct {
	targets *targets.Pool
	// These name images.
	before, after int
	joined        views.Sequence
}

// New returns the feature.
func New(layout *targets.Layout, images *targets.Pool, shaders *shader.Library) feature.Feature {
	s := &shading{targets: images, before: shaders.AddImage("opaque_depth"), after: shaders.AddImage("depth")}
	block := shader.AddWithUniform[uniform](shaders, chunk)
	return feature.Feature{
		Prepare: func() { layout.Widen(farthest, 2, func(s *plan.Step) bool { return s.DepthShading > 0 }) },
		Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
			// It looks just past the widest point.
			*block.In(b) = uniform{float32(v.Step.DepthShading), min(v.Margin+1, farthest, float32(max(targets.Reach(v.FullViewport.Dy()), 1)))}
		}},
		Follow: s.follow,
	}
}

func asks(v *views.RenderView) bool {
	return v.Step.DepthShading > 0 && v.Step.Action == plan.DrawOpaque && v.DrawsItems() && v.HasDepth && !v.Shadow && !v.AtCorners &&
		slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool { return v.DrawableOf(id).Mesh.Topology == asset.Points })
}

func (s *shading) follow(all []*views.RenderView) []*views.RenderView {
	if !slices.ContainsFunc(all, asks) {
		return all
	}
	s.joined.Reset()
	for _, v := range all {
		if s.joined.Keep(v); !asks(v) {
			continue
		}
		isPoints := func(item *culling.Item) bool { return v.Drawable(item).Mesh.Topology == asset.Points }
		before, after := s.targets.HoldDepth("before points", v.Step.Target), s.targets.HoldDepth("after points", v.Step.Target)
		v.HandOver()
		s.joined.Like(v).Fill(v.Items, func(item *culling.Item) bool { return !isPoints(item) })
		s.joined.Copy(v, before, v.Viewport)
		s.joined.Like(v).Fill(v.Items, isPoints)
		s.joined.Copy(v, after, v.Viewport)
		shade := s.joined.Screen(v, "shade by depth")
		shade.Read(s.before, before)
		shade.Read(s.after, after)
		shade.State.Blending = asset.BlendMultiply
	}
	return s.joined.Views
}
