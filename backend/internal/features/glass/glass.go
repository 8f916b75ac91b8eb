// Package glass is the feature that shows what is behind a surface which lets light through. Such
// surfaces are drawn after what is opaque, and read a copy of the target.
package glass

import (
	_ "embed"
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
	// panes are the glass in a view. Its other items are drawn early or late, and some of all are also drawn behind the glass.
	panes               []pane
	early, late, behind []culling.Item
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
			// A crop has only so many pixels around it, and fewer are left for glass behind glass.
			if *reach.In(b) = float32(targets.Reach(v.FullViewport.Dy())); v.Behind != nil {
				*reach.In(b) /= 3
			}
		}, Draw: adjust},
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
		if !g.hasGlass(v) {
			g.joined.Keep(v)
			continue
		}
		// An extension's draws come first, in the view itself.
		if slices.ContainsFunc(v.ExtensionDraws, drawsGlass) {
			g.copyBackdrop(v, &survey{pixels: v.Viewport, solid: true, frosted: true})
			v.Read(g.backdrop, g.copies[v.Index])
		}
		g.joined.Keep(v)
		g.split(v)
	}
	return g.joined.Views
}

func drawsGlass(d *views.ExtensionDraw) bool { return d.Material.Traits.Glass }

func (g *glass) hasGlass(v *views.RenderView) bool {
	if v.Step.Action != plan.DrawBlended || !v.DrawsEntities() || v.Shadow || v.ShapeOnly {
		return false
	}
	isGlass := func(id arbiter.ID) bool { return v.DrawableOf(id).Material.Traits.Glass }
	inItems := v.DrawsItems() && slices.ContainsFunc(v.Drawables, isGlass)
	if !inItems && !slices.ContainsFunc(v.ExtensionDraws, drawsGlass) {
		return false
	}
	format := g.targets.Shape(v.Step.Target).Colors[0]
	return format != frame.NoFormat && format != frame.R32Float
}

func adjust(d *views.MeshDraw) {
	switch {
	case !d.Key.Glass:
	case d.View.Shadow && d.Material.Patchy && d.Key.Linked.BuiltIn():
		d.Key.Stage = "shadow of glass"
	case !d.View.Shadow && d.Key.OneRecord:
		// What blends is drawn after an extension's glass, and would be lost behind its depth.
		d.Key.State.DepthWrite = asset.Off
	}
}
