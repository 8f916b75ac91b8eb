// Package transparency is the feature that blends surfaces in the right order at each pixel, where
// sorting whole objects would not. It peels them from the back: one draw finds the farthest depth that is
// left, and the next blends just what is at that depth. So each fragment is shaded once, by its
// usual shader, and what is left after the last layer blends in the sorted order.
package transparency

import (
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/asset"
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
	targets *targets.Pool
	// These name images.
	lastLayer, nearestLayer int
	tangle                  tangle
	joined                  views.Sequence

	// view is being peeled. Unless nearest is nil, its layers end at that depth.
	view                *views.RenderView
	last, next, nearest *targets.Target
}

// New returns the feature.
func New(tree *rendertree.Tree, assets *resources.Assets, images *targets.Pool, shaders *shader.Library) feature.Feature {
	shaders.Add(chunk)
	p := &peeler{targets: images, lastLayer: shaders.AddImage("last_layer"), nearestLayer: shaders.AddImage("nearest_layer"), tangle: tangle{tree: tree, assets: assets}}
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
			p.peel(v)
			p.joined.Like(v).Fill(p.tangle.after, nil)
		}
	}
	return p.joined.Views
}

// peel appends the views that draw the tangle, layer by layer.
func (p *peeler) peel(v *views.RenderView) {
	layers, more := min(p.tangle.layers, v.Step.BlendLayers), p.tangle.layers > v.Step.BlendLayers
	p.view, p.nearest = v, nil
	p.last, p.next = p.targets.HoldDepth("last layer", v.Step.Target), p.targets.HoldDepth("next layer", v.Step.Target)
	if v.Behind == nil {
		p.joined.Copy(v, p.last, v.Viewport)
	} else {
		p.nearest = p.targets.HoldDepth("nearest layer", v.Step.Target)
		p.joined.Copy(v, p.nearest, v.Viewport)
		p.joined.CopyDepth(v, v.Behind.Far, p.last)
	}
	if more && slices.ContainsFunc(p.tangle.taken, func(o *object) bool { return !o.glass }) {
		p.find("find solid", p.last, asset.LessOrEqual)
	}
	// The first blend also takes what lies right on an opaque surface. Behind glass, that must be found like any layer.
	if v.Behind != nil {
		p.advance("find first layer")
	}
	p.blend(asset.Equal)
	for range layers - 1 {
		p.advance("find layer")
		p.blend(asset.Equal)
	}
	if v.Behind == nil || more {
		p.blend(asset.Less)
	}
}

// draw appends a view of each of the tangle's ranks, once a function has made its changes.
func (p *peeler) draw(change func(*views.RenderView)) {
	for rank, items := range p.tangle.within {
		if len(items) > 0 {
			v := p.joined.Like(p.view)
			change(v)
			v.Scissor, v.State.DepthBias = p.tangle.pixels, float32(rank)
			v.Fill(items, nil)
		}
	}
}

func (p *peeler) find(stage string, into *targets.Target, test asset.Compare) {
	p.draw(func(v *views.RenderView) {
		v.ReadNothing()
		if v.Read(p.nearestLayer, p.nearest); into != p.last {
			v.Read(p.lastLayer, p.last)
		}
		v.Redirect(into)
		v.Stage, v.OneCopy, v.State = stage, true, asset.State{DepthTest: test, DepthWrite: asset.On}
	})
}

// advance finds the next layer, and makes it the last.
func (p *peeler) advance(stage string) {
	start := p.joined.Screen(p.view, "start layer")
	start.Redirect(p.next)
	start.State.DepthWrite, start.AtCorners, start.Scissor = asset.On, false, p.tangle.pixels
	p.find(stage, p.next, asset.GreaterOrEqual)
	p.last, p.next = p.next, p.last
}

// blend draws what is at the last layer, or all that is in front of it.
func (p *peeler) blend(test asset.Compare) {
	behind := p.view.Behind
	if behind != nil && behind.Backdrop != nil {
		p.joined.Copy(p.view, behind.Backdrop, behind.Pixels)
	}
	p.draw(func(v *views.RenderView) {
		v.Depth, v.OneCopy, v.State = p.last, test == asset.Equal, asset.State{DepthTest: test, DepthWrite: asset.Off}
		if behind != nil && test != asset.Equal {
			v.Read(behind.FarImage, nil)
			v.Read(p.nearestLayer, p.nearest)
		}
	})
}
