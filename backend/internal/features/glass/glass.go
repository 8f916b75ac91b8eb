// Package glass is the feature that shows what is behind a surface which lets light through. Such
// surfaces are drawn after what is opaque, and read a copy of the target.
package glass

import (
	_ "embed"
	"image"
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	//go:embed glass.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

type glass struct {
	assets  *resources.Assets
	targets *targets.Pool
	// These name images.
	backdrop, opaqueDepth int
	joined                views.Sequence
	// copies has the last backdrop of each view, by its index.
	copies map[int]*targets.Target
}

// New returns the feature. Its WGSL must come before that of the layers over glass, and it must
// follow the views before what blends is put in order.
func New(assets *resources.Assets, layout *targets.Layout, images *targets.Pool, shaders *shader.Library) feature.Feature {
	g := &glass{assets: assets, targets: images, copies: map[int]*targets.Target{}, backdrop: shaders.AddImage("backdrop"), opaqueDepth: shaders.AddImage("opaque_depth")}
	reach := shader.AddWithUniform[float32](shaders, chunk)
	return feature.Feature{
		Prepare: func() {
			// Glass looks aside as far as the reach, and blurs over half as much again. Glass behind it adds a third of that.
			for range 2 * min(assets.Refracting, 1) {
				layout.Widen(targets.MaxReach, 1<<(levelsFor(layout.Size.Y)-1), func(s *plan.Step) bool { return s.Action == plan.DrawBlended })
			}
		},
		Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
			*reach.In(b) = float32(targets.Reach(v.FullViewport.Dy()))
		}},
		Follow: g.follow,
	}
}

// levelsFor returns how many mipmaps the widest blur needs, in a viewport of this height.
func levelsFor(height int) int { return bits.Len(uint(targets.Reach(height)/3)) + 1 }

func (g *glass) follow(all []*views.RenderView) []*views.RenderView {
	if !slices.ContainsFunc(all, g.hasGlass) {
		return all
	}
	g.joined.Reset()
	clear(g.copies)
	for _, v := range all {
		if g.joined.Keep(v); g.hasGlass(v) {
			g.split(v)
		}
	}
	return g.joined.Views
}

func (g *glass) hasGlass(v *views.RenderView) bool {
	if v.Step.Action != plan.DrawBlended || !v.DrawsItems() || v.Shadow || v.ShapeOnly {
		return false
	}
	isGlass := func(id arbiter.ID) bool { return v.DrawableOf(id).Material.Traits.Glass }
	if !slices.ContainsFunc(v.Drawables, isGlass) {
		return false
	}
	format := g.targets.Shape(v.Step.Target).Colors[0]
	return format != frame.NoFormat && format != frame.R32Float
}

// survey is what a view's glass comes to.
type survey struct {
	// pixels hold all of it.
	pixels         image.Rectangle
	solid, frosted bool
	// layered says that some may be behind some other, and last is the index of the nearest.
	layered bool
	last    int
}

func (g *glass) survey(v *views.RenderView) (s survey) {
	for i := range v.Items {
		item := &v.Items[i]
		if m := v.Drawable(item).Material; m.Traits.Glass {
			pixels := v.Footprint(item)
			s.layered = s.layered || pixels.Overlaps(s.pixels) || m.DoubleSided && !m.Solid || !g.assets.Convex(v.Drawable(item).Mesh, m, item.Kind.Pose() != 0)
			s.pixels, s.solid, s.frosted, s.last = s.pixels.Union(pixels), s.solid || m.Solid, s.frosted || m.Frosted, i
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
	isGlass := func(item *culling.Item) bool { return v.Drawable(item).Material.Traits.Glass }
	// What cannot be drawn a second time, behind the glass, comes before it if it is sorted there.
	early := func(item *culling.Item) bool {
		m := v.Drawable(item).Material
		return !m.Traits.Glass && (m.Shading == asset.ShadowOnly || !g.assets.OwnFragmentStage(m) || g.assets.HasEffects(m))
	}
	g.joined.Like(v).Fill(v.Items[:s.last], early)
	behind := func(item *culling.Item) bool {
		m := v.Drawable(item).Material
		return (s.layered || !m.Traits.Glass) && m.Shading != asset.ShadowOnly && g.assets.OwnFragmentStage(m) && !g.assets.HasEffects(m) && v.Footprint(item).Overlaps(s.pixels)
	}
	// A second sample has only some tiles, and so sees through to the first.
	if !v.AtCorners {
		if v.HasDepth && v.Any(behind) {
			g.drawBehind(v, &s, isGlass, behind)
		}
		g.copyBackdrop(v, &s)
	}
	g.reader(v).Fill(v.Items, isGlass)

	rest, n := g.joined.Like(v), -1
	rest.Fill(v.Items, func(item *culling.Item) bool { n++; return !isGlass(item) && (n > s.last || !early(item)) })
}

// drawBehind puts the nearest glass in the target's depth, and draws some items only where they are behind that.
func (g *glass) drawBehind(v *views.RenderView, s *survey, isGlass, wanted func(*culling.Item) bool) {
	opaque := g.targets.HoldDepth("behind glass", v.Step.Target)
	g.joined.Copy(v, opaque, v.Viewport)
	front := g.joined.Like(v)
	front.ReadNothing()
	front.NoColors, front.ShapeOnly = true, true
	front.Fill(v.Items, func(item *culling.Item) bool { return isGlass(item) && !g.assets.HasEffects(v.Drawable(item).Material) })

	if s.layered {
		g.copyBackdrop(v, s)
	}
	layers := g.reader(v)
	layers.Read(g.opaqueDepth, opaque)
	layers.State, layers.Skips, layers.Scissor = asset.State{DepthTest: asset.Greater, DepthWrite: asset.Off}, ignoresDepth, s.pixels
	layers.Fill(v.Items, wanted)
}

func ignoresDepth(s asset.State) bool { return !views.TestsDepth(&s) }

// copyBackdrop copies what a view's target holds around its glass.
func (g *glass) copyBackdrop(v *views.RenderView, s *survey) {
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
}

// reader appends an empty view that reads another's backdrop, if it has one yet.
func (g *glass) reader(v *views.RenderView) *views.RenderView {
	reader := g.joined.Like(v)
	reader.ReadNothing()
	reader.Read(g.backdrop, g.copies[v.Index])
	reader.Step.BlendLayers = 0
	return reader
}
