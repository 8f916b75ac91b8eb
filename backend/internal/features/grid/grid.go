// Package grid is the feature that rules an endless plane. It has no mesh: a shader finds the plane at
// each pixel, between what is opaque and what blends.
package grid

import (
	"cmp"
	_ "embed"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	//go:embed grid.wgsl
	source string
	chunk  = shader.MustParse(source, map[string]float64{"levels": levels})
)

type ruler struct {
	cameras *views.Cameras
	report  *report.Report
	grids   rendertree.Sparse[components.Grid]
	joined  views.Sequence
	// uniforms has one for each view that draws a grid in this frame.
	uniforms map[*views.RenderView]uniform
}

// New returns the feature. It must follow the views after the second sample, and before any that splits what blends.
func New(cameras *views.Cameras, shaders *shader.Library, problems *report.Report) feature.Feature {
	r := &ruler{cameras: cameras, report: problems, uniforms: map[*views.RenderView]uniform{}}
	block := shader.AddWithUniform[uniform](shaders, chunk)
	return feature.Feature{
		Apply:   func(b *arbiter.Batch) { r.grids.Apply(arbiter.Grids.In(b)) },
		Prepare: r.check,
		Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
			if v.Stage == stage {
				*block.In(b) = r.uniforms[v]
			}
		}},
		Follow: r.follow,
	}
}

// stage names the block that draws it.
const stage = "grid"

func valid(g *components.Grid) bool {
	c := &g.Color
	return g.Spacing >= 0 && g.Thickness >= 0 && !math.IsNaN(0*(g.Spacing+float64(g.Thickness+c.R+c.G+c.B+c.A)))
}

func (r *ruler) check() {
	tree, listed := r.cameras.Tree, 0
	for e, g := range r.grids.Shown(tree) {
		if !valid(g) && listed < report.MaxListed {
			r.report.Problem(e, "the grid of %s is not drawn: it has a number that is negative or not finite", tree.Describe(e))
			listed++
		}
	}
}

// asks is false for a view that wants a technique or a pass by name, as it would be for the built-in material.
func asks(v *views.RenderView) bool {
	return v.Step.Action == plan.DrawBlended && v.DrawsEntities() && !v.Shadow && !v.Viewport.Empty() && len(v.Step.TechniqueKeys)+len(v.Step.PassKeys) == 0
}

func (r *ruler) follow(all []*views.RenderView) []*views.RenderView {
	if clear(r.uniforms); len(r.grids) == 0 {
		return all
	}
	r.joined.Reset()
	for _, v := range all {
		if asks(v) {
			r.addGrids(v)
		}
		r.joined.Keep(v)
	}
	return r.joined.Views
}

func (r *ruler) addGrids(v *views.RenderView) {
	tree, eye := r.cameras.Tree, r.cameras.Uncropped(v)
	for e, g := range r.grids.Shown(tree) {
		if !valid(g) || v.Step.Dropping(tree.Layers(e.Index())) >= 0 || tree.OutOfRange(e.Index(), &v.Viewer) != 0 {
			continue
		}
		u, seen := project(&eye, v.FullViewport.Size(), tree.World(e), g.Spacing)
		pixels := u.belowHorizon(v.FullViewport.Sub(v.Origin)).Intersect(cmp.Or(v.Scissor, v.Viewport))
		if !seen || pixels.Empty() {
			continue
		}
		u.color, u.thickness = cmp.Or(g.Color, asset.SRGB(140, 144, 152)), cmp.Or(g.Thickness, 1)
		own := r.joined.Screen(v, stage)
		own.Scissor = pixels
		own.State, r.uniforms[own] = asset.State{DepthTest: asset.LessOrEqual, Blending: asset.BlendOver}, u
	}
}
