package backend

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
)

// defaultPointBudget is that of a step that sets none.
const defaultPointBudget = 4_000_000

// portion is the start of one page of one instance of a cloud.
type portion struct {
	// slot is a place among the view's slots.
	slot, first, count uint32
	// area is in proportion to what the page covers of the picture.
	area float64
}

// thinner shares a view's budget among the pages of its clouds.
type thinner struct {
	portions []portion
	// When the view is a crop, whole is what the whole picture sees, and rivals are its pages.
	whole  sight
	rivals []portion
}

// thin gives the commands of clouds their portions.
func (v *view) thin(t *tree) {
	h, item := &v.thinner, 0
	h.portions = h.portions[:0]
	for n := range v.commands {
		c := &v.commands[n]
		if look := lookOf(c.kind); t.assets.meshOf(look).cloud && v.casts == nil && t.assets.materialOf(look).hasPassIn(v.step) {
			c.portions[0] = len(h.portions)
			for i, it := range v.sorter.items[item:][:c.entities] {
				h.portions = v.appendPages(h.portions, t, it, c.first+uint32(i), &v.sight.frustum)
			}
			c.portions[1] = len(h.portions)
		}
		item += int(c.entities)
	}
	if len(h.portions) == 0 {
		return
	}
	rivals := h.portions
	if v.eye != v.viewer {
		rivals = v.findRivals(t)
	}
	density := densityFor(rivals, cmp.Or(v.step.PointBudget, defaultPointBudget))
	for i := range h.portions {
		h.portions[i].count = h.portions[i].at(density)
	}
}

// findRivals returns the portions that the view would have if it were not a crop.
func (v *view) findRivals(t *tree) []portion {
	h, s := &v.thinner, &v.thinner.whole
	s.aim(&v.viewer, &v.viewer, v.whole, v.sight.culls, t.assets.thickest)
	s.find(t)
	h.rivals = h.rivals[:0]
	rest, once := s.copies, []uint32{nobody}
	for _, i := range s.entities {
		instances := once
		if t.copiesOf(i) != nil {
			end := slices.Index(rest, nobody)
			instances, rest = rest[:end], rest[end+1:]
		}
		if t.assets.meshOf(t.rows[i].look).cloud && v.shows(t, i) {
			for _, n := range instances {
				h.rivals = v.appendPages(h.rivals, t, item{entity: i, instance: n}, 0, &s.frustum)
			}
		}
	}
	return h.rivals
}

func (v *view) appendPages(portions []portion, t *tree, it item, slot uint32, frustum *spatial.Frustum) []portion {
	var world affine.Matrix
	t.matrixOf(it, &world)
	stretch, look := world.Stretch(), &t.assets.looks[t.rows[it.entity].look]
	material := &t.assets.materials[look.material]
	for _, p := range t.assets.meshes[look.mesh].pages {
		bounds := p.bounds()
		size := bounds.Size().Mul(stretch)
		x, y, z := world.Apply(bounds.Center().Elem())
		if sphere, _ := spatial.Enclose(x, y, z, size.Len()/2+stretch*float64(material.Displacement)); material.Billboard == 0 && !frustum.Touches(&sphere) {
			continue
		}
		// Scans are of surfaces, so a page's is about its box's largest face.
		slices.Sort(size[:])
		area := size[2] * max(size[1], size[2]/64)
		if !v.viewer.orthographic {
			distance := max(v.viewer.distance(x, y, z), size[2]/2)
			area /= distance * distance
		}
		if !(area > 0) {
			area = math.SmallestNonzeroFloat32
		}
		portions = append(portions, portion{slot, p.first, p.count, area})
	}
	return portions
}

// at returns how many of a whole page's points there are to draw at a density.
func (p *portion) at(density float64) uint32 { return uint32(min(density*p.area, float64(p.count))) }

// densityFor returns about the most points for each unit of area that keep within a budget.
func densityFor(pages []portion, budget int) float64 {
	fits := func(density float64) bool {
		sum := 0
		for i := range pages {
			sum += int(pages[i].at(density))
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
