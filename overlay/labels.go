package overlay

import (
	"cmp"
	"container/heap"
	"image"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// Label is a component that shows text just above its entity. It shows in each view of the
// main window that can be picked and that admits the entity.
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
	// Occluded hides it while something solid is in front of the point that it stands on, other
	// than its entity and that entity's descendants. Its room then goes to other labels.
	Occluded bool
}

// OnFirstUse gives the world's scene an overlay. The world calls it.
func (Label) OnFirstUse(w *ecs.World) {
	if scene := ecs.Resource[frontend.Scene](w); scene != nil {
		Of(scene)
	}
}

// InstanceLabels is a component that gives each of its entity's Instances a [Label]. Its functions
// are called at the end of each update, with the instance's index, and must not change the scene.
type InstanceLabels struct {
	// Text is called only for the few that are in view and seem to have room. Empty means no label.
	Text func(instance int) string
	// Priority is called for each that is in view. Nil means zero for all.
	Priority func(instance int) int

	// These are as in a Label. An instance never hides its own, but may hide another's.
	Style    Style
	Offset   mgl64.Vec3
	Distance float64
	Occluded bool
}

// OnFirstUse gives the world's scene an overlay. The world calls it.
func (InstanceLabels) OnFirstUse(w *ecs.World) { Label{}.OnFirstUse(w) }

const usualMost = 100

// labels is the memory for choosing them.
type labels struct {
	placed   *ecs.Query2[Label, components.Transform]
	unplaced *ecs.Query[Label]
	repeated *ecs.Query2[InstanceLabels, components.Instances]

	grid      grid
	occlusion occlusion
	taken     []image.Rectangle
}

func (l *labels) init(scene *frontend.Scene) {
	w := scene.World()
	l.placed, l.unplaced = ecs.NewQuery2[Label, components.Transform](w), ecs.NewQuery[Label](w, ecs.Without[components.Transform]())
	l.repeated = ecs.NewQuery2[InstanceLabels, components.Instances](w)
	l.occlusion.init(scene)
}

// labelSheets has one for each camera and viewport.
func (o *Overlay) labelSheets() (sheets []content) {
	l := &o.labels
	defer l.occlusion.end()
	if l.placed.Count()+l.unplaced.Count()+l.repeated.Count() == 0 {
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
		sheets, views = append(sheets, content{shared, o.arrange(alike, o.candidates(alike))}), others
	}
	return sheets
}

// arrange lays out the candidates that can be seen and for which there is room.
func (o *Overlay) arrange(views []frontend.View, waiting *queue) (groups []group) {
	l, gap := &o.labels, o.pixels(4)
	l.taken = l.taken[:0]
	for waiting.Len() > 0 && len(l.taken) < cmp.Or(o.MaxLabels, usualMost) {
		c := heap.Pop(waiting).(*candidate)
		// Most that fail do so here, before they have any text: no label is smaller than this.
		half := max(o.face(c.label.Style).height/2, 1)
		if core := image.Rect(0, -half, 1, 0).Add(c.pixel).Sub(image.Pt(0, gap)); slices.ContainsFunc(l.taken, core.Overlaps) {
			continue
		}
		seen, text := inSight, c.label.Text
		if c.label.Occluded {
			seen = l.occlusion.test(views, c)
		}
		if seen != hidden && c.text != nil {
			text = c.text(int(c.instance))
		}
		if seen == hidden || text == "" {
			if next := l.grid.successor(c, seen == hidden); next != nil {
				heap.Push(waiting, next)
			}
			continue
		}
		g, size := o.caption(shorten(text), boxed(c.label.Style), 0.5)
		g.anchor, g.offset = anchor{c.point, true}, image.Pt(-size.X/2, -size.Y-gap)
		if box := (image.Rectangle{Max: size}).Add(c.pixel.Add(g.offset)); !slices.ContainsFunc(l.taken, box.Overlaps) {
			if l.taken = append(l.taken, box.Inset(-1)); seen == inSight {
				groups = append(groups, g)
			}
		}
	}
	return groups
}

// boxed gives a style with neither colour a dark box.
func boxed(style Style) Style {
	if style.Color == (asset.Color{}) && style.Background == (asset.Color{}) {
		style.Background = asset.RGB(0, 0, 0).WithAlpha(0.85)
	}
	return style
}

func shorten(text string) string {
	const longest = 256
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
