// Package edges is the feature that draws lines along the edges of triangles, over their surfaces or in
// their place. The lines keep their object's record and its vertex stage, so they move as it does.
package edges

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	//go:embed edges.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// capCrease leaves a cap, which is flat, only its outline.
const capCrease = 4

// uniform has the memory layout of the fields in edges.wgsl.
type uniform struct {
	// color is zero for the surface's own.
	color     asset.Color
	thickness float32
}

// style is the same for edges that can share a view.
type style struct {
	uniform
	crease float64
}

// group is the items of a view that have one style.
type group struct {
	style
	items []culling.Item
}

// found is what one view has of edges.
type found struct {
	groups []*group
	// dropped counts the objects whose surfaces it leaves out.
	dropped int
}

type edges struct {
	tree   *rendertree.Tree
	all    *rendertree.Inherited[components.Edges]
	meshes meshes
	option int
	// thickest is the most that any component has had since there were none.
	thickest float32

	// found is indexed by view, and groupOf is memory for filling one.
	found   []found
	groupOf map[style]*group
	joined  views.Sequence
	// styles has one for each view that draws edges in this frame.
	styles map[*views.RenderView]*style
}

// New returns the feature. It must see the views' items after the second sample, and before any other
// changes them. Its draws must come before those of thick lines.
func New(tree *rendertree.Tree, shaders *shader.Library, gpu *frame.Builder, problems *report.Report) feature.Feature {
	e := &edges{
		tree: tree, all: rendertree.NewInherited[components.Edges](tree), option: shaders.AddOption("Edges", shader.Geometry),
		meshes: meshes{gpu: gpu, report: problems, made: map[meshKey]*made{}}, groupOf: map[style]*group{}, styles: map[*views.RenderView]*style{},
	}
	block := shader.AddWithUniform[uniform](shaders, chunk)
	return feature.Feature{
		Apply: e.apply,
		Views: views.Hooks{
			Setup: func(v *views.RenderView) { v.Margin = max(v.Margin, e.thickest) },
			Bind: func(v *views.RenderView, b *shader.Bindings) {
				if s := e.styles[v]; s != nil {
					*block.In(b), b.Options[e.option] = s.uniform, 1
				}
			},
			Draw: e.draw,
		},
		Select: e.selectItems,
		Follow: e.follow,
	}
}

func (e *edges) apply(b *arbiter.Batch) {
	changes := arbiter.Edges.In(b)
	if e.all.Apply(changes); !e.all.Any() {
		e.thickest = 0
	}
	for i := range changes.Values {
		if s, drawn := styleOf(&changes.Values[i]); drawn {
			e.thickest = max(e.thickest, s.thickness)
		}
	}
}

// styleOf fills in the defaults. It reports false if there are to be no edges.
func styleOf(c *components.Edges) (s style, drawn bool) {
	const thickest = 1024
	s = style{uniform{c.Color, min(cmp.Or(c.Thickness, 1), thickest)}, 0}
	if c.Crease > 0 {
		s.crease = c.Crease
	}
	if (c.Color.R+c.Color.G+c.Color.B+c.Color.A)*0 != 0 {
		s.color = asset.Color{}
	}
	if !c.Wireframe {
		s.color = cmp.Or(s.color, asset.SRGB(24, 26, 30))
	}
	return s, s.thickness > 0
}

func (e *edges) selectItems(all []*views.RenderView) {
	e.meshes.trim(e.all.Any())
	if e.found = e.found[:0]; !e.all.Any() {
		return
	}
	e.found = arrays.Resized(e.found, len(all))
	for i, v := range all {
		if e.found[i] = (found{groups: e.found[i].groups[:0]}); len(v.Items) > 0 {
			e.sortOut(v, &e.found[i])
		}
	}
}

// sortOut groups the items that have edges, and takes wireframes out of the view.
func (e *edges) sortOut(v *views.RenderView, f *found) {
	var (
		last *components.Edges
		into *group
	)
	clear(e.groupOf)
	f.dropped = v.Drop(func(item *culling.Item) bool {
		c, d := e.all.Nearest(item.Entity), v.Drawable(item)
		if c == nil || d.Mesh.Topology != asset.Triangles || d.Material.Shading == asset.ShadowOnly {
			return false
		}
		if c != last {
			last, into = c, e.groupFor(c, f)
		}
		if into != nil && !v.Shadow {
			into.items = append(into.items, *item)
		}
		return into != nil && c.Wireframe
	})
}

// groupFor returns nil for a component that turns edges off.
func (e *edges) groupFor(c *components.Edges, f *found) *group {
	s, drawn := styleOf(c)
	if drawn && e.groupOf[s] == nil {
		g := arrays.Next(&f.groups)
		g.style, g.items, e.groupOf[s] = s, g.items[:0], g
	}
	return e.groupOf[s]
}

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
	f := &e.found[v.Index]
	v.Counts.Objects, f.dropped = v.Counts.Objects+f.dropped, 0
	for _, g := range f.groups {
		// Views that draw nothing else may have come in any order, and draws need kinds together.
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
				e.meshes.need(c.Mesh, capCrease, e.tree, item.Entity)
			}
			return e.meshes.need(v.Drawable(item).Mesh, g.crease, e.tree, item.Entity) || len(v.Caps(item)) > 0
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
