package points

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/spatial"
)

// defaultBudget is that of a step that sets none.
const defaultBudget = 4_000_000

// seenPage is one page of one object.
type seenPage struct {
	// Range is all of it.
	views.Range
	// area is in proportion to what it covers of the picture.
	area float64
	// It is the page of this number in its mesh.
	mesh   *resources.Mesh
	number int
}

// thinner holds the memory for thinning one view.
type thinner struct {
	tree *rendertree.Tree
	// pages are those of this frame, and ranges has what is drawn of each.
	pages  []seenPage
	ranges []views.Range
	// When the view is a crop, whole is what the whole picture sees, and wholePages are its pages.
	whole      culling.Visible
	wholePages []seenPage
}

// thin gives each batch of a cloud a range for each page in view.
func (t *thinner) thin(v *views.RenderView) {
	items := v.Items
	for n := range v.Batches {
		b := &v.Batches[n]
		if b.Partial = isThinned(t.tree.Drawables[b.Kind.Drawable()].Mesh); b.Partial {
			for i, item := range items[:b.Objects] {
				t.pages = t.appendPages(t.pages, v, item.Object, b.FirstSlot+uint32(i), &v.Visible.Frustum)
			}
		}
		items = items[b.Objects:]
	}
	if len(t.pages) == 0 {
		return
	}
	// Every crop of a picture must pick the same density.
	sharing := t.pages
	if v.Camera != v.Viewer {
		sharing = t.findWholePages(v)
	}
	density := densityFor(sharing, cmp.Or(v.Step.PointBudget, defaultBudget))
	t.ranges = slices.Grow(t.ranges[:0], len(t.pages))
	for n, rest := 0, t.pages; len(rest) > 0; n++ {
		b, first := &v.Batches[n], len(t.ranges)
		for ; len(rest) > 0 && rest[0].FirstSlot < b.FirstSlot+b.Slots; rest = rest[1:] {
			r := rest[0].Range
			r.Count = rest[0].countAt(density)
			t.ranges = append(t.ranges, r)
		}
		b.Ranges = t.ranges[first:]
	}
}

// findWholePages returns those that the view would see if it were not a crop.
func (t *thinner) findWholePages(v *views.RenderView) []seenPage {
	t.whole.Aim(&culling.Query{Camera: v.Viewer, Viewer: v.Viewer, Unculled: v.Unculled}, v.FullViewport, v.Margin)
	t.whole.Find(t.tree)
	t.wholePages = arrays.Emptied(t.wholePages)
	for o := range t.whole.Objects(t.tree) {
		if isThinned(t.tree.Drawable(o.Entity).Mesh) && !v.CutsAway(o) && v.Check(o.Entity, asset.Points) == views.Drawn {
			t.wholePages = t.appendPages(t.wholePages, v, o, 0, &t.whole.Frustum)
		}
	}
	return t.wholePages
}

func (t *thinner) appendPages(pages []seenPage, v *views.RenderView, o rendertree.Object, slot uint32, frustum *spatial.Frustum) []seenPage {
	var world affine.Matrix
	t.tree.Matrix(o, &world)
	stretch, d := world.Stretch(), t.tree.Drawable(o.Entity)
	for n, p := range d.Mesh.Pages {
		if p.Count == 0 {
			continue
		}
		bounds := resources.Widen(p.Box)
		size := bounds.Size().Mul(stretch)
		x, y, z := world.Apply(bounds.Center().Elem())
		radius := size.Len()/2 + stretch*float64(d.Material.Displacement)
		cutAway := !d.Material.LeavesBounds && v.FateOf(o.Entity, [...]float64{x, y, z}, radius) == views.Gone
		if sphere, _ := spatial.Enclose(x, y, z, radius); d.Material.Billboard == 0 && (cutAway || !frustum.Touches(&sphere)) {
			continue
		}
		// A scan is of surfaces, so a page covers about its box's largest face.
		slices.Sort(size[:])
		area := size[2] * max(size[1], size[2]/64)
		if !v.Viewer.Orthographic {
			distance := max(v.Viewer.Distance(x, y, z), size[2]/2)
			area /= distance * distance
		}
		if !(area > 0) {
			area = math.SmallestNonzeroFloat32
		}
		pages = append(pages, seenPage{views.Range{FirstSlot: slot, Slots: 1, First: p.First, Count: p.Count}, area, d.Mesh, n})
	}
	return pages
}

// countAt returns how many of a page's points are drawn at a density.
func (p *seenPage) countAt(density float64) uint32 {
	return uint32(min(density*p.area, float64(p.Count)))
}

// densityFor returns about the most points for each unit of area that keep within a budget.
func densityFor(pages []seenPage, budget int) float64 {
	fits := func(density float64) bool {
		sum := 0
		for i := range pages {
			sum += int(pages[i].countAt(density))
		}
		return sum <= budget
	}
	if fits(math.Inf(1)) {
		return math.Inf(1)
	}
	low, high := -256.0, 256.0
	for high-low > 1e-3 {
		if middle := (low + high) / 2; fits(math.Exp2(middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Exp2(low)
}
