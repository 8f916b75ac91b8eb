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
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

var (
	//go:embed edges.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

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
	// wireframes is memory for the view's.
	wireframes []culling.Item
}

type edges struct {
	tree   *rendertree.Tree
	all    *rendertree.Inherited[components.Edges]
	meshes meshes
	option int
	// thicknesses holds those of the components that are over a pixel, and thickest the greatest.
	thicknesses map[ecs.Entity]float32
	thickest    float32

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
		thicknesses: map[ecs.Entity]float32{},
		meshes:      meshes{gpu: gpu, report: problems, made: map[meshKey]*made{}}, groupOf: map[style]*group{}, styles: map[*views.RenderView]*style{},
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
	if e.all.Apply(changes); len(changes.Removed)+len(changes.Entities) == 0 {
		return
	}
	for _, entity := range slices.Concat(changes.Removed, changes.Entities) {
		delete(e.thicknesses, entity)
	}
	for i, entity := range changes.Entities {
		if s, _ := styleOf(&changes.Values[i]); s.thickness > 1 {
			e.thicknesses[entity] = s.thickness
		}
	}
	e.thickest = 0
	for _, thickness := range e.thicknesses {
		e.thickest = max(e.thickest, thickness)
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
		f := &e.found[i]
		f.groups, f.wireframes = f.groups[:0], f.wireframes[:0]
		e.sortOut(v, f)
	}
}

// sortOut groups the items that have edges, and takes wireframes out of the view.
func (e *edges) sortOut(v *views.RenderView, f *found) {
	var (
		last *components.Edges
		into *group
	)
	clear(e.groupOf)
	v.Drop(func(item *culling.Item) bool {
		c, d := e.all.Of(e.all.Nearest(item.Entity)), v.Drawable(item)
		if c == nil || d.Mesh.Topology != asset.Triangles || d.Material.Shading == asset.ShadowOnly {
			return false
		}
		if c != last {
			last, into = c, e.groupFor(c, f)
		}
		if into != nil && !v.Shadow {
			if into.items = append(into.items, *item); c.Wireframe {
				f.wireframes = append(f.wireframes, *item)
			}
		}
		return into != nil && c.Wireframe
	})
	v.Wireframes = f.wireframes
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
