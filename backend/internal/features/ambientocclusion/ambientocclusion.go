// Package ambientocclusion is the feature that dims ambient light where surfaces shut it out. A view's
// opaque things are first drawn as depth alone. From that, a quarter of its pixels work out how
// much they see of their surroundings, and the view then reads the result as it shades.
package ambientocclusion

import (
	_ "embed"
	"image"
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

// blurReach is how many pixels away the blur and the view look, between them.
const blurReach = 8

var (
	//go:embed ambientocclusion.wgsl
	source string
	//go:embed horizons.wgsl
	horizons string
	chunk    = shader.MustParse(source+horizons, nil)
)

// uniform has the memory layout of the fields in ambientocclusion.wgsl.
type uniform struct{ strength, metres, pixels float32 }

type occluder struct {
	assets  *resources.Assets
	targets *targets.Pool
	// These name images.
	depth, occlusion int
	joined           views.Sequence
	// found has the image that holds the occlusion of what each camera sees.
	found map[sight]*targets.Target
}

type sight struct {
	visible  *culling.Visible
	target   string
	viewport image.Rectangle
}

func sightOf(v *views.RenderView) sight { return sight{v.Visible, v.Step.Target, v.Viewport} }

// New returns the feature.
func New(assets *resources.Assets, layout *targets.Layout, images *targets.Pool, shaders *shader.Library) feature.Feature {
	o := &occluder{assets: assets, targets: images, depth: shaders.AddImage("depth"), occlusion: shaders.AddImage("occlusion"), found: map[sight]*targets.Target{}}
	block := shader.AddWithUniform[uniform](shaders, chunk)
	return feature.Feature{
		Prepare: func() {
			layout.Widen(targets.MaxReach, blurReach/2, func(s *plan.Step) bool { return s.AmbientOcclusion > 0 && s.Action == plan.DrawOpaque })
		},
		Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
			*block.In(b) = uniform{float32(v.Step.AmbientOcclusion), float32(v.Step.OcclusionRadius), float32(targets.Reach(v.FullViewport.Dy()))}
		}},
		Follow: o.follow,
	}
}

func asks(v *views.RenderView) bool {
	return v.Step.AmbientOcclusion > 0 && v.DrawsEntities() && !v.Shadow && !v.Viewport.Empty()
}

func (o *occluder) follow(all []*views.RenderView) []*views.RenderView {
	if !slices.ContainsFunc(all, asks) {
		return all
	}
	o.joined.Reset()
	clear(o.found)
	for i, v := range all {
		if asks(v) && v.Step.Action == plan.DrawOpaque && !v.AtCorners {
			o.found[sightOf(v)] = o.measure(v, all[i+1:])
		}
		if o.joined.Keep(v); asks(v) {
			v.Read(o.occlusion, o.found[sightOf(v)])
		}
	}
	return o.joined.Views
}

// measure appends the views that find a view's occlusion, and returns where they leave it: nil if it has no surfaces.
func (o *occluder) measure(v *views.RenderView, later []*views.RenderView) *targets.Target {
	occludes := func(item *culling.Item) bool {
		d := v.Drawable(item)
		return d.Mesh.Topology == asset.Triangles && !o.assets.HasEffects(d.Material)
	}
	// A ground that shows only shadows is in a later view, and so is dense glass, which would seem to float without.
	standsOut := func(item *culling.Item) bool {
		m := v.Drawable(item).Material
		return (m.Shading == asset.ShadowOnly || m.Dense) && occludes(item)
	}
	var blended *views.RenderView
	if i := slices.IndexFunc(later, func(b *views.RenderView) bool { return asks(b) && b.Step.Action == plan.DrawBlended }); i >= 0 && sightOf(later[i]) == sightOf(v) && later[i].Any(standsOut) {
		blended = later[i]
	}
	if len(v.ExtensionDraws) == 0 && !v.Any(occludes) && blended == nil {
		return nil
	}
	shape := targets.Shape{Target: shader.Target{Depth: frame.Depth32Float, Samples: 1}, Size: o.targets.Shape(v.Step.Target).Size, Layers: 1}
	solids := o.drawDepth(v, occludes)
	if solids.Skips = hidesNothing; !slices.ContainsFunc(v.ExtensionDraws, func(d *views.ExtensionDraw) bool { return o.assets.HasEffects(d.Material) }) {
		solids.ExtensionDraws = v.ExtensionDraws
	}
	var depth *targets.Target
	if o.mayStartWithDepth(v) {
		depth, solids.NoColors = o.targets.HoldDepth("occluders", v.Step.Target), true
		o.joined.Copy(v, depth, v.Viewport)
	} else {
		depth, _ = o.targets.HoldOwn("occluders", shape)
		solids.Redirect(depth)
		solids.ClearsLayer = true
	}
	if blended != nil {
		rest := o.drawDepth(blended, standsOut)
		rest.Redirect(depth)
		rest.State.DepthWrite = asset.On
	}

	shape.Depth, shape.Colors[0] = frame.NoFormat, frame.R32Float
	noisy, _ := o.targets.HoldOwn("noisy occlusion", shape)
	smooth, _ := o.targets.HoldOwn("occlusion", shape)
	o.quarter(v, "find occlusion", noisy).Read(o.depth, depth)
	o.quarter(v, "blur occlusion", smooth).Read(o.occlusion, noisy)
	return smooth
}

// hidesNothing also holds for a pass that tests the stencil, which has not been drawn yet.
func hidesNothing(s asset.State) bool {
	return s.DepthWrite != asset.On || s.Stencil.Test != 0 && s.Stencil.Test != asset.Always
}

// mayStartWithDepth reports whether a view's own target can take the depth first. It then shades nothing that is hidden.
func (o *occluder) mayStartWithDepth(v *views.RenderView) bool {
	differs := func(m *resources.Material) bool {
		for _, s := range m.Passes(v.Step, shader.ForMeshes) {
			if s.DepthTest != asset.LessOrEqual {
				return true
			}
		}
		return !v.Plain(m) || o.assets.HasEffects(m)
	}
	return o.targets.Shape(v.Step.Target).Samples == 1 && v.HasDepth &&
		!slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool { return differs(v.DrawableOf(id).Material) }) &&
		!slices.ContainsFunc(v.ExtensionDraws, func(d *views.ExtensionDraw) bool { return d.Material.Traits.Blends() || differs(d.Material) })
}

func (o *occluder) drawDepth(v *views.RenderView, wanted func(*culling.Item) bool) *views.RenderView {
	depth := o.joined.Like(v)
	depth.ShapeOnly, depth.OneCopy, depth.Step.BlendLayers, depth.Step.DepthShading = true, true, 0, 0
	depth.Fill(v.Items, wanted)
	return depth
}

// quarter appends a view that runs a block over the top left quarter of a view's pixels.
func (o *occluder) quarter(v *views.RenderView, stage string, into *targets.Target) *views.RenderView {
	pass := o.joined.Screen(v, stage)
	pass.Redirect(into)
	pass.Scissor = image.Rectangle{v.Viewport.Min, v.Viewport.Min.Add(v.Viewport.Size().Div(2)).Add(image.Pt(1, 1))}.Intersect(v.Viewport)
	return pass
}
