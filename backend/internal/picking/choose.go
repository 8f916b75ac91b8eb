package picking

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// grain is the greatest thickness at which points read as the surface of a cloud, and not one by one.
const grain = 4

// choice is one pick's, among the marks that it has found.
type choice struct {
	*Picker
	window  string
	pointer mgl64.Vec2
}

// choose returns the mark nearest to the pointer that is not hidden. Of those that cover it, that is the front one.
func (p *Picker) choose(window string, pointer mgl64.Vec2) (shown, bool) {
	c, found := choice{p, window, pointer}, p.marks.found
	p.marks.choosing = true
	defer func() { p.marks.choosing = false }()
	slices.SortFunc(found, func(a, b mark) int {
		if a.gap != b.gap {
			return cmp.Compare(a.gap, b.gap)
		}
		return cmp.Or(-c.order(a.view, b.view, pointer), cmp.Compare(b.depth, a.depth), cmp.Compare(a.offset.Len(), b.offset.Len()),
			cmp.Compare(a.Entity.Index(), b.Entity.Index()), a.Instance-b.Instance, a.Index-b.Index, b.view.StepIndex-a.view.StepIndex)
	})
	for i := range found {
		if m := &found[i]; !c.hidden(m) && !c.behindCloud(m) {
			return m.shown, true
		}
	}
	return shown{}, false
}

// behindCloud reports whether nearer points lie on three sides of the pointer. A mark then shows
// only through a gap in a cloud, and the cloud is what is meant.
func (c *choice) behindCloud(m *mark) bool {
	if m.thickness > grain {
		return false
	}
	// A slanted cloud must not hide itself.
	slack := 2 * (c.rules.Radius + grain) * m.pixel
	var quadrants [4]bool
	sides := 0
	for i := 0; i < len(c.marks.found) && sides < 3; i++ {
		other := &c.marks.found[i]
		q := &quadrants[math.Float64bits(other.offset[0])>>63*2+math.Float64bits(other.offset[1])>>63]
		if !*q && other.Topology == asset.Points && other.thickness <= grain && other.ahead < m.ahead-slack && other.view == m.view && !c.hidden(other) {
			*q, sides = true, sides+1
		}
	}
	return sides == 3
}

// hidden reports whether a surface covers the part of a mark that is nearest to the pointer.
func (c *choice) hidden(m *mark) bool {
	if m.tested {
		return m.hidden
	}
	at := c.pointer
	if m.gap > 0 {
		at = at.Add(m.offset.Mul(m.gap / m.offset.Len()))
	}
	surface, found := c.surfaceAt(c.window, at[0], at[1])
	m.tested, m.hidden = true, !c.reaches(m.view, at) || found && c.covers(&surface, m, at)
	return m.hidden
}

func (c *choice) covers(surface *shown, m *mark, at mgl64.Vec2) bool {
	if order := c.order(surface.view, m.view, at); order != 0 {
		return order > 0
	}
	later := &m.shown
	if surface.view.StepIndex > m.view.StepIndex {
		later = surface
	}
	if state, _ := stateIn(later.view, c.scene.Tree.Drawable(later.Entity.Index()).Material); state.DepthTest == asset.Always {
		return later == surface
	}
	// A mark that lies on the surface is within about a pixel of its plane, though many pixels behind if that is slanted.
	const steepest = 32
	slack, apart := (1+m.thickness/16)*m.pixel, surface.Point.Sub(m.Point)
	return surface.depth > m.depth && (apart.Dot(surface.Normal) > slack || apart.Len() > steepest*m.thickness*m.pixel)
}

// isWireframe reports whether a view shows only the edges of an entity, which then hides nothing.
func isWireframe(v *views.RenderView, entity uint32) bool {
	_, found := slices.BinarySearchFunc(v.Wireframes, entity, func(item culling.Item, i uint32) int { return cmp.Compare(item.Entity, i) })
	return found
}

// reaches reports whether a view covers a point, and is not cleared there.
func (c *choice) reaches(view *views.RenderView, at mgl64.Vec2) (reaches bool) {
	for v := range c.viewsAt(c.window, at[0], at[1]) {
		reaches = v == view || reaches && v.Step.Action != plan.ClearAll
	}
	return reaches
}

// order is 0 if two views share their depth at a point, and otherwise positive if the first lies over the second.
func (c *choice) order(a, b *views.RenderView, at mgl64.Vec2) int {
	if a == b {
		return 0
	}
	apart := a.Step.Target != b.Step.Target
	for v := range c.viewsAt(c.window, at[0], at[1]) {
		between := (v.StepIndex < a.StepIndex) != (v.StepIndex < b.StepIndex)
		apart = apart || between && v.Step.Action.Clears() && v.Step.Target == a.Step.Target
	}
	if !apart {
		return 0
	}
	return a.StepIndex - b.StepIndex
}
