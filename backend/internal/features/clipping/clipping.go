// Package clipping is the feature that cuts entities by planes. Each view drops the objects that are
// wholly cut away, and marks those that a plane goes through, whose fragments alone are then tested.
// A cap is a mesh, which the CPU slices from the solid, so every view draws it as it does any surface.
package clipping

import (
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/picking"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

var (
	//go:embed clipping.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

type clipping struct {
	tree    *rendertree.Tree
	regions *regions
	solids  *solids
	caps    *capper
	blocks  blocks

	// cuts has the objects that any view cuts in this frame, and cut lists them.
	cuts map[rendertree.Object]*views.Cut
	cut  []cutObject
	// seen is indexed by view, and has the objects that it cuts.
	seen [][]cutObject
}

type cutObject struct {
	rendertree.Object
	*region
	views.Cut
	// capped says that it may have caps, which are from these slices.
	capped bool
	slices []placed
}

// Clipper is the feature, which joins the list in two places.
type Clipper struct{ *clipping }

// New returns one for a backend.
func New(tree *rendertree.Tree, assets *resources.Assets, shaders *shader.Library, gpu *frame.Builder, r *report.Report) Clipper {
	shaders.Add(chunk)
	c := &clipping{tree: tree, regions: newRegions(tree, r), blocks: blocks{gpu: gpu}, cuts: map[rendertree.Object]*views.Cut{}}
	c.solids = newSolids(tree, assets, c.regions)
	c.caps = newCapper(tree, assets, c.solids, gpu, r)
	return Clipper{c}
}

// AfterPoses returns the part that must come right after the feature that poses meshes.
func (c Clipper) AfterPoses(poses feature.Feature) feature.Feature {
	return feature.Feature{Bounds: c.solids.aroundPoses(poses.Bounds)}
}

// Feature returns the rest. It must select items before any other does.
func (c Clipper) Feature() feature.Feature {
	return feature.Feature{
		Apply:  c.apply,
		Bounds: rendertree.Modifier{Start: c.start},
		Select: c.selectItems,
		Views:  views.Hooks{Draw: c.draw},
		Picks:  picking.Hooks{Keep: c.keeps, Backs: c.showsBacks, Add: c.offerCaps, WhyNot: c.whyNot},
	}
}

func (c *clipping) apply(b *arbiter.Batch) {
	c.regions.apply(arbiter.Clips.In(b))
	c.solids.apply(&b.Assets)
}

func (c *clipping) start() { c.solids.update(c.regions.update()) }

func (c *clipping) selectItems(all []*views.RenderView) {
	clear(c.cuts)
	c.blocks.start()
	defer c.caps.trim()
	if c.cut = arrays.Emptied(c.cut); !c.regions.any() {
		return
	}
	cutter := views.Cutter{Cuts: c.cuts, OfObject: c.regions.fate, OfSphere: c.regions.fateOf, OfBox: c.regions.fateOfBox}
	c.seen = arrays.Resized(c.seen, len(all))
	for i, v := range all {
		c.seen[i], v.Cutter = arrays.Emptied(c.seen[i]), cutter
	}
	views.Each(c.tree.Pool, all, c.filter)
	for _, seen := range c.seen {
		for _, o := range seen {
			if _, listed := c.cuts[o.Object]; !listed {
				c.cuts[o.Object], c.cut = nil, append(c.cut, o)
			}
		}
	}
	c.caps.close(c.cut)
	for i := range c.cut {
		c.cuts[c.cut[i].Object] = &c.cut[i].Cut
	}
	c.regions.reportFaults()
}

// filter drops a view's items that are cut away, and marks those that are cut.
func (c *clipping) filter(v *views.RenderView) {
	regions, seen := finder{regions: c.regions}, c.seen[v.Index]
	v.Items = slices.DeleteFunc(v.Items, func(item culling.Item) bool {
		r := regions.of(item.Entity)
		switch r.fate(c.tree, item.Object) {
		case views.Gone:
			return true
		case views.Crossed:
			seen = append(seen, cutObject{Object: item.Object, region: r, Cut: views.Cut{Planes: r.hash, Version: r.hash}})
		case views.Whole:
		}
		return false
	})
	c.seen[v.Index] = seen
	for i := 0; len(seen) > 0; i++ {
		if item := &v.Items[i]; item.Object == seen[0].Object {
			item.Kind, seen = item.Kind|culling.Cut, seen[1:]
		}
	}
}
