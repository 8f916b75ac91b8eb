package backend

import (
	"slices"

	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// view is the render view of one leaf of the frame graph, or of one shadow map of it.
type view struct {
	framing
	// sight is nil if the view has no pixels or no camera.
	sight *sight

	// origins are those of the step's proximity filters.
	origins []mgl64.Vec3
	sorter  sorter
	thinner thinner
	// slots are the records to draw, in order, and commands are runs of them.
	slots    []uint32
	commands []command
	// anchored are the extensions' draws.
	anchored []*anchoredDraw
	job      func(*jobs.Context) error
}

// command is one instanced draw.
type command struct {
	kind uint32
	// first and count are in slots, of which some entities have two.
	first, count, entities uint32
	// portions are the start and the end of a cloud's, among the view's.
	portions [2]int
}

func (b *Backend) newView() *view {
	v := &view{}
	v.job = func(*jobs.Context) error {
		v.build(b.tree)
		return nil
	}
	return v
}

func (b *Backend) buildViews(c *jobs.Context) error {
	for _, v := range b.views {
		if v.sight != nil && b.assets.mayDraw(v.step.Action) {
			c.Spawn("view", v.job)
		}
	}
	return nil
}

func (v *view) build(t *tree) {
	v.filter(t)
	// Stable sorts, the last key first, leave each key's ties in the order of the next.
	for _, key := range slices.Backward(v.step.Sort) {
		if key == plan.ByMaterial {
			v.sorter.byMaterial(t.assets)
		} else {
			v.sorter.byDistance(t, &v.eye, key == plan.BackToFront)
		}
	}
	v.merge(t.assets)
	v.thin(t)
}

// filter gives the sorter the sight's items that this view draws.
func (v *view) filter(t *tree) {
	kept := resized(v.sorter.items, len(v.sight.items))[:0]
	filtered := len(v.step.Filters)+len(v.step.Near) > 0
	blended := v.step.Action == plan.DrawBlended
	for _, it := range v.sight.items {
		if t.assets.blends(lookOf(it.kind)) == blended && (!filtered || v.passes(t, it.entity)) {
			kept = append(kept, it)
		}
	}
	v.sorter.items = kept
}

func (v *view) passes(t *tree, entity uint32) bool {
	layers := t.layersOf(entity)
	for _, filter := range v.step.Filters {
		if !filter.Passes(layers) {
			return false
		}
	}
	for i, near := range v.step.Near {
		x, y, z := t.center(entity)
		if !(v.origins[i].Sub(mgl64.Vec3{x, y, z}).Len() <= near.Distance) {
			return false
		}
	}
	return true
}

// merge makes one command of each run of items of the same kind.
func (v *view) merge(a *assets) {
	items := v.sorter.items
	slots := slices.Grow(v.slots[:0], len(items))
	for len(items) > 0 {
		kind, first, run := items[0].kind, len(slots), 0
		sidesApart := a.sidesApart(lookOf(kind))
		for ; run < len(items) && items[run].kind == kind; run++ {
			if sidesApart {
				slots = append(slots, items[run].slot|shader.BackFaces)
			}
			slots = append(slots, items[run].slot)
		}
		v.commands = append(v.commands, command{kind: kind, first: uint32(first), count: uint32(len(slots) - first), entities: uint32(run)})
		items = items[run:]
	}
	v.slots = slots
}
