package glass

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
)

// survey is what a view's glass comes to.
type survey struct {
	// pixels hold all of it.
	pixels         image.Rectangle
	solid, frosted bool
	// layered says that some may be behind some other.
	layered bool
}

type pane struct {
	item   *culling.Item
	pixels image.Rectangle
}

func (g *glass) survey(v *views.RenderView) (s survey) {
	g.panes = g.panes[:0]
	for i := range v.Items {
		item := &v.Items[i]
		if m := v.Drawable(item).Material; m.Traits.Glass {
			pixels := v.Footprint(item)
			s.layered = s.layered || pixels.Overlaps(s.pixels) || m.DoubleSided && !m.Solid || !g.assets.Convex(v.Drawable(item).Mesh, m, item.Kind.Pose() != 0)
			s.pixels, s.solid, s.frosted = s.pixels.Union(pixels), s.solid || m.Solid, s.frosted || m.Frosted
			g.panes = append(g.panes, pane{item, pixels})
		}
	}
	return s
}

// split has other views draw a view's items: what is behind its glass, the glass, and the rest.
func (g *glass) split(v *views.RenderView) {
	s := g.survey(v)
	if s.pixels.Empty() || v.AtCorners && g.copies[v.Index] == nil {
		return
	}
	v.HandOver()
	g.listOthers(v)
	g.joined.Like(v).Fill(g.early, nil)

	var opaque *targets.Target
	if g.listBehind(v, &s); v.HasDepth && (len(g.behind) > 0 || s.solid) {
		opaque = g.targets.HoldDepth("behind glass", v.Step.Target)
	}
	// A second sample has only some tiles, and so sees through to the first.
	if opaque != nil && !v.AtCorners {
		if g.joined.Copy(v, opaque, v.Viewport); len(g.behind) > 0 {
			g.drawBehind(v, &s, opaque)
		}
	}
	if g.copyBackdrop(v, &s); !s.solid {
		opaque = nil
	}
	nearest := g.reader(v, opaque)
	nearest.Step.BlendLayers = 0
	nearest.Fill(v.Items, func(item *culling.Item) bool { return v.Drawable(item).Material.Traits.Glass })
	g.joined.Like(v).Fill(g.late, nil)
}

// splits reports whether an item can be drawn twice: where it is behind glass, and where it is not.
func (g *glass) splits(v *views.RenderView, item *culling.Item) bool {
	m := v.Drawable(item).Material
	return m.Shading != asset.ShadowOnly && g.assets.OwnFragmentStage(m) && !g.assets.HasEffects(m) && !usesStencil(v, item)
}

func usesStencil(v *views.RenderView, item *culling.Item) bool {
	for _, state := range v.Drawable(item).Material.Passes(v.Step, shader.ForMeshes) {
		if state.Stencil != (asset.Stencil{}) {
			return true
		}
	}
	return false
}

// listOthers sorts what is not glass into early and late. What cannot be split is early unless it is known to be in front.
func (g *glass) listOthers(v *views.RenderView) {
	g.early, g.late = g.early[:0], g.late[:0]
	// Those that use the stencil keep their order.
	stencilIsEarly := false
	for i := range slices.Backward(v.Items) {
		switch item := &v.Items[i]; {
		case v.Drawable(item).Material.Traits.Glass:
		case !g.splits(v, item) && (stencilIsEarly && usesStencil(v, item) || g.mayBeBehind(v, item)):
			g.early, stencilIsEarly = append(g.early, *item), stencilIsEarly || usesStencil(v, item)
		default:
			g.late = append(g.late, *item)
		}
	}
	slices.Reverse(g.early)
	slices.Reverse(g.late)
}

func (g *glass) mayBeBehind(v *views.RenderView, item *culling.Item) bool {
	pixels, box := v.Footprint(item), v.Box(item)
	return slices.ContainsFunc(g.panes, func(p pane) bool {
		return p.pixels.Overlaps(pixels) && !new(v.Box(p.item)).IsBehind(&box, &v.Camera)
	})
}

// listBehind puts the glass first. Where layers are not put in order, it would paint over what was drawn since its backdrop.
func (g *glass) listBehind(v *views.RenderView, s *survey) {
	g.behind = g.behind[:0]
	for _, p := range g.panes {
		if s.layered && g.splits(v, p.item) {
			g.behind = append(g.behind, *p.item)
		}
	}
	for i := range g.late {
		if item := &g.late[i]; g.splits(v, item) && v.Footprint(item).Overlaps(s.pixels) {
			g.behind = append(g.behind, *item)
		}
	}
}

// drawBehind puts the nearest glass in the target's depth, and draws what is behind that.
func (g *glass) drawBehind(v *views.RenderView, s *survey, opaque *targets.Target) {
	front := g.joined.Like(v)
	front.ReadNothing()
	front.NoColors, front.ShapeOnly, front.Step.BlendLayers = true, true, 0
	front.Fill(v.Items, func(item *culling.Item) bool {
		m := v.Drawable(item).Material
		return m.Traits.Glass && !g.assets.HasEffects(m)
	})

	behind := &views.Behind{Far: opaque, FarImage: g.opaqueDepth}
	if s.layered {
		behind.Pixels = g.copyBackdrop(v, s)
		behind.Backdrop = g.copies[v.Index]
	}
	layers := g.reader(v, opaque)
	layers.Read(g.backdrop, behind.Backdrop)
	layers.Behind, layers.State, layers.Skips, layers.Scissor = behind, asset.State{DepthTest: asset.Greater, DepthWrite: asset.Off}, ignoresDepth, s.pixels
	layers.Fill(g.behind, nil)
}

func ignoresDepth(s asset.State) bool { return !views.TestsDepth(&s) }

// copyBackdrop copies what a view's target holds around its glass, and returns those pixels.
func (g *glass) copyBackdrop(v *views.RenderView, s *survey) image.Rectangle {
	if v.AtCorners {
		return image.Rectangle{}
	}
	like, pixels := g.targets.Shape(v.Step.Target), s.pixels
	shape := targets.Shape{Target: shader.Target{Colors: [frame.MaxColors]frame.Format{like.Colors[0]}, Samples: 1}, Size: like.Size, Layers: 1}
	levels := levelsFor(v.FullViewport.Dy())
	unit := 1 << (levels - 1)
	if s.solid || s.frosted {
		pixels = pixels.Inset(-3*targets.Reach(v.FullViewport.Dy())/2 - 2*unit).Intersect(v.Viewport)
	}
	if s.frosted {
		// Each texel of a mipmap must be the same square of pixels in every crop.
		shape.Levels, shape.Size = levels, like.Size.Add(image.Pt(unit-1, unit-1)).Div(unit).Mul(unit)
	}
	g.copies[v.Index], _ = g.targets.HoldOwn("backdrop", shape)
	g.joined.Copy(v, g.copies[v.Index], pixels)
	return pixels
}

// reader appends an empty view that reads another's backdrop, and the depth of what is opaque unless that is nil.
func (g *glass) reader(v *views.RenderView, opaque *targets.Target) *views.RenderView {
	reader := g.joined.Like(v)
	reader.ReadNothing()
	reader.Read(g.backdrop, g.copies[v.Index])
	reader.Read(g.opaqueDepth, opaque)
	return reader
}
