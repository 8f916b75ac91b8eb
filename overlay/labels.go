package overlay

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// Label is a component that shows text just above its entity. It shows in each view of the
// main window that can be picked and that admits the entity, even if something stands in front.
//
// Labels never overlap: where they would, only the one that comes first is shown. Of more than
// [Overlay.MaxLabels], those shown are spread over the view. Each that exists costs a little in every update.
type Label struct {
	// Text past 256 bytes is shown as an ellipsis.
	Text string
	// Style with neither colour is white on a dark box.
	Style Style
	// Offset is from the entity's origin, in metres along the world's axes.
	Offset mgl64.Vec3
	// Distance is how far from the camera it can be seen, in metres. Zero means any.
	Distance float64
	// Priority puts it before the labels that have less. Among equals, the nearest comes first.
	Priority int
}

// OnFirstUse gives the world's scene an overlay. The world calls it.
func (Label) OnFirstUse(w *ecs.World) {
	if scene := ecs.Resource[frontend.Scene](w); scene != nil {
		Of(scene)
	}
}

const usualMost = 100

// labels is the memory for choosing them.
type labels struct {
	placed   *ecs.Query2[Label, components.Transform]
	unplaced *ecs.Query[Label]
	// best holds the first candidate in each cell of a grid over the view, so that few need sorting.
	best  []candidate
	taken []image.Rectangle
}

type candidate struct {
	label    *Label
	entity   ecs.Entity
	point    mgl64.Vec3
	pixel    image.Point
	distance float64
	priority int
	// rank is its place among those in its part of the view.
	rank int
}

func (c *candidate) compare(other *candidate) int {
	switch {
	case c.priority != other.priority:
		return cmp.Compare(other.priority, c.priority)
	case c.distance != other.distance:
		return cmp.Compare(c.distance, other.distance)
	}
	return cmp.Compare(c.entity, other.entity)
}

// labelSheets has one for each camera and viewport.
func (o *Overlay) labelSheets() (sheets []content) {
	if o.labels.placed.Count()+o.labels.unplaced.Count() == 0 {
		return nil
	}
	views := slices.DeleteFunc(o.scene.Views(), func(v frontend.View) bool { return !v.Pickable || v.Window != "" || v.Camera == 0 })
	for len(views) > 0 {
		shared := pass{camera: views[0].Camera, viewport: views[0].Viewport}
		var alike, others []frontend.View
		for _, v := range views {
			if v.Camera == shared.camera && v.Viewport == shared.viewport {
				alike = append(alike, v)
			} else {
				others = append(others, v)
			}
		}
		sheets, views = append(sheets, content{shared, o.arrange(o.candidates(alike))}), others
	}
	return sheets
}

// candidates returns the labels that some views with one camera and viewport could show, in order.
func (o *Overlay) candidates(views []frontend.View) []candidate {
	const mostAcross = 256
	l, size := &o.labels, image.Pt(o.scene.Size())
	cell := max(o.pixels(usualSize), size.X/mostAcross, size.Y/mostAcross, 1)
	columns, perPixel := size.X/cell+2, 1/float64(cell)
	l.best = append(l.best[:0], make([]candidate, columns*(size.Y/cell+2))...)
	var c candidate
	o.eachLabel(func(e ecs.Entity, label *Label, origin *mgl64.Vec3) {
		point := mgl64.Vec3{origin[0] + label.Offset[0], origin[1] + label.Offset[1], origin[2] + label.Offset[2]}
		pixel, distance, ok := views[0].Project(point)
		if !ok || label.Text == "" || label.Distance != 0 && distance > label.Distance {
			return
		}
		c.entity, c.priority, c.distance = e, label.Priority, distance
		if best := &l.best[min(int(pixel[1]*perPixel)*columns+int(pixel[0]*perPixel), len(l.best)-1)]; (best.label == nil || c.compare(best) < 0) && admitted(views, e) {
			*best = candidate{label, e, point, image.Pt(int(pixel[0]), int(pixel[1])), distance, label.Priority, 0}
		}
	})
	found := slices.DeleteFunc(l.best, func(c candidate) bool { return c.label == nil })
	slices.SortFunc(found, func(a, b candidate) int { return a.compare(&b) })
	return spread(found, views[0].Viewport.Pixels(size.X, size.Y), cmp.Or(o.MaxLabels, usualMost))
}

// spread moves the first candidate in each of some equal parts of a viewport ahead of the rest
// of its priority, so that the few that are shown are not all in the foreground.
func spread(candidates []candidate, viewport image.Rectangle, parts int) []candidate {
	if len(candidates) <= parts || parts < 1 {
		return candidates
	}
	side, seen := max(int(math.Sqrt(float64(viewport.Dx()*viewport.Dy()/parts))), 1), map[image.Point]int{}
	for i := range candidates {
		part := candidates[i].pixel.Div(side)
		candidates[i].rank, seen[part] = seen[part], seen[part]+1
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.priority, a.priority), a.rank-b.rank) })
	return candidates
}

func admitted(views []frontend.View, e ecs.Entity) bool {
	for i := range views {
		if views[i].Admits(e) {
			return true
		}
	}
	return false
}

// eachLabel visits every one, with its entity's place in the world.
func (o *Overlay) eachLabel(visit func(ecs.Entity, *Label, *mgl64.Vec3)) {
	var found mgl64.Vec3
	for rows := range o.labels.placed.All() {
		labels, places := rows.A.Read(), rows.B.Read()
		for i, e := range rows.Entities {
			if o.scene.Parent(e) == 0 {
				visit(e, &labels[i], &places[i].Position)
			} else {
				found = o.scene.WorldPosition(e)
				visit(e, &labels[i], &found)
			}
		}
	}
	for rows := range o.labels.unplaced.All() {
		for i, e := range rows.Entities {
			found = o.scene.WorldPosition(e)
			visit(e, &rows.A.Read()[i], &found)
		}
	}
}

// arrange lays out the candidates for which there is room.
func (o *Overlay) arrange(candidates []candidate) (groups []group) {
	const gap = 4
	taken := o.labels.taken[:0]
	for _, c := range candidates {
		if len(groups) >= cmp.Or(o.MaxLabels, usualMost) {
			break
		}
		// Most that fail do so here, before their text is laid out.
		if foot := c.pixel.Sub(image.Pt(0, o.pixels(gap)+1)); slices.ContainsFunc(taken, foot.In) {
			continue
		}
		style := c.label.Style
		if style.Color == (asset.Color{}) && style.Background == (asset.Color{}) {
			style.Background = asset.RGB(0, 0, 0).WithAlpha(0.85)
		}
		g, size := o.caption(shorten(c.label.Text), style, 0.5)
		g.anchor, g.offset = anchor{c.point, true}, image.Pt(-size.X/2, -size.Y-o.pixels(gap))
		if box := (image.Rectangle{Max: size}).Add(c.pixel.Add(g.offset)); !slices.ContainsFunc(taken, box.Overlaps) {
			groups, taken = append(groups, g), append(taken, box.Inset(-1))
		}
	}
	o.labels.taken = taken
	return groups
}

func shorten(text string) string {
	const longest = 256
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
