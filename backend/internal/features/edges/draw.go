package edges

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
)

// capCrease is the one under which a cap's outline is kept, whatever its style.
const capCrease = 4

// follow draws edges as opaque lines would be, but after the sky, which those with alpha blend with.
func (e *edges) follow(all []*views.RenderView) []*views.RenderView {
	if clear(e.styles); len(e.found) == 0 {
		return all
	}
	e.joined.Reset()
	var waiting *views.RenderView
	for _, v := range all {
		if !v.Step.Sky {
			e.addViews(waiting)
			waiting = nil
		}
		switch {
		case !v.DrawsEntities() || v.Shadow:
		case v.Step.Action == plan.DrawBlended:
			e.addViews(v)
		default:
			waiting = v
		}
		e.joined.Keep(v)
	}
	e.addViews(waiting)
	return e.joined.Views
}

// addViews appends one for each group of a view, which may be nil.
func (e *edges) addViews(v *views.RenderView) {
	if v == nil {
		return
	}
	if !v.AtCorners {
		v.Counts.Objects += len(v.Wireframes)
	}
	for _, g := range e.found[v.Index].groups {
		// Objects of one kind share a draw if they are together.
		slices.SortStableFunc(g.items, func(a, b culling.Item) int {
			return cmp.Or(cmp.Compare(v.Drawable(&a).FirstUser, v.Drawable(&b).FirstUser), cmp.Compare(a.Kind, b.Kind))
		})
		own := e.joined.Like(v)
		own.Step.Action, own.Step.NearFirst, own.Step.AmbientOcclusion, own.Step.DepthShading = plan.DrawOpaque, false, 0, 0
		own.OneCopy, own.Skips, own.State = true, showsNoFront, asset.State{DepthWrite: asset.On, Blending: asset.BlendReplace}
		if g.color != (asset.Color{}) {
			own.Stage = "edges"
		}
		if own.Stage != "" && g.color.A < 1 {
			own.State.Blending = asset.BlendOver
		}
		own.Fill(g.items, func(item *culling.Item) bool {
			for _, c := range v.Caps(item) {
				e.meshes.need(c.Mesh, capCrease, false, e.tree, item.Entity)
			}
			d := v.Drawable(item)
			showsScalars := g.color == asset.Color{} || d.Material.AlphaMode == asset.Mask
			return e.meshes.need(d.Mesh, g.crease, showsScalars, e.tree, item.Entity) || len(v.Caps(item)) > 0
		})
		e.styles[own] = &g.style
	}
}

// showsNoFront is true of passes such as a mask, or a hull that makes an outline.
func showsNoFront(s asset.State) bool { return s.ColorWrite == asset.Off || s.Cull == asset.CullFront }

// draw puts a mesh's edges in its place.
func (e *edges) draw(d *views.MeshDraw) {
	key := &d.Key
	if key.Options[e.option] == 0 {
		return
	}
	s := e.styles[d.View]
	of := meshKey{d.Mesh, s.crease}
	if d.Cap != nil {
		of.crease = capCrease
	}
	d.Mesh = e.meshes.made[of].Mesh
	d.Vertices, key.Topology, key.Thick = &d.Mesh.Vertices, asset.Lines, s.thickness > 1
	// The tangents hold other things, so no map may read them.
	key.Faceted, key.Glass, key.Strips, key.Maps[shader.NormalMap] = false, false, false, shader.Map{}
	if key.AlphaMode == asset.Blend {
		key.AlphaMode = asset.Opaque
	}
}
