// Package transparency is the feature that blends surfaces in the right order at each pixel, where
// sorting whole objects would not. It peels them from the back: one draw finds the farthest depth that is
// left, and the next blends just what is at that depth. So each fragment is shaded once, by its
// usual shader, and what is left after the last layer blends in the sorted order.
package transparency

import (
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	//go:embed transparency.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

type peeler struct {
	targets   *targets.Pool
	lastLayer int
	tangle    tangle
	joined    views.Sequence
}

// New returns the feature.
func New(tree *rendertree.Tree, assets *resources.Assets, images *targets.Pool, shaders *shader.Library) feature.Feature {
	shaders.Add(chunk)
	p := &peeler{targets: images, lastLayer: shaders.AddImage("last_layer"), tangle: tangle{tree: tree, assets: assets}}
	return feature.Feature{Follow: p.follow}
}

func asks(v *views.RenderView) bool {
	return v.Step.Action == plan.DrawBlended && v.Step.BlendLayers > 1 && v.DrawsItems() && v.HasDepth && !v.Shadow
}

func (p *peeler) follow(all []*views.RenderView) []*views.RenderView {
	if !slices.ContainsFunc(all, asks) {
		return all
	}
	p.joined.Reset()
	for _, v := range all {
		if p.joined.Keep(v); asks(v) && p.tangle.find(v) {
			v.HandOver()
			p.joined.Like(v).Fill(p.tangle.before, nil)
			p.peel(v, p.tangle.within)
			p.joined.Like(v).Fill(p.tangle.after, nil)
		}
	}
	return p.joined.Views
}

// peel appends the views that draw some of a view's items, layer by layer.
func (p *peeler) peel(v *views.RenderView, items []culling.Item) {
	last, next := p.targets.HoldDepth("last layer", v.Step.Target), p.targets.HoldDepth("next layer", v.Step.Target)
	find := func(stage string, into *targets.Target, test asset.Compare) *views.RenderView {
		finder := p.joined.Like(v)
		finder.ReadNothing()
		finder.Redirect(into)
		finder.Stage, finder.OneCopy, finder.State = stage, true, asset.State{DepthTest: test, DepthWrite: asset.On}
		finder.Scissor = p.tangle.pixels
		finder.Fill(items, nil)
		return finder
	}
	blend := func(test asset.Compare) {
		blender := p.joined.Like(v)
		blender.Depth, blender.OneCopy, blender.State = last, test == asset.Equal, asset.State{DepthTest: test}
		blender.Scissor = p.tangle.pixels
		blender.Fill(items, nil)
	}

	p.joined.Copy(v, last, v.Viewport)
	if p.tangle.layers > v.Step.BlendLayers {
		find("find solid", last, asset.LessOrEqual)
	}
	// This also blends what lies right on an opaque surface.
	blend(asset.Equal)
	for range min(p.tangle.layers, v.Step.BlendLayers) - 1 {
		start := p.joined.Screen(v, "start layer")
		start.Redirect(next)
		start.State.DepthWrite, start.AtCorners, start.Scissor = asset.On, false, p.tangle.pixels
		find("find layer", next, asset.GreaterOrEqual).Read(p.lastLayer, last)
		last, next = next, last
		blend(asset.Equal)
	}
	blend(asset.Less)
}
