// Package overlay draws text and panels over a scene. It is a pass after the frame graph,
// made of ordinary assets, so it also shows in saved pictures, in recordings and on walls.
//
//   - Start: [Of].
//   - Text on the screen: [Overlay.Text], at a [Place], in a [Style].
//   - Text that follows an entity: [Label].
//   - Rectangles, lines and images: a [Canvas], from [Overlay.Picture] or [Overlay.Canvas].
//   - Buttons, checkboxes, sliders, text fields, choices, trees and plots: [Overlay.Panel].
//   - Another typeface: [LoadFont], [ParseFont], [Font.Or].
//
// Text and panels last for one update, or until the next step of a system that has a Step: call
// for them each time. They take the pointer before the scene does. Sizes are in pixels, times
// [Overlay.Scale].
//
// Text is UTF-8, and is shaped by its font's rules, in either direction. The default font has
// Latin, Greek and Cyrillic letters: for other scripts, load one that has them. A character that
// no font has is drawn as a box, with a warning in the log.
package overlay

import (
	"cmp"
	"image"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	usualSize = 14
	// margin is kept between what is placed and the picture's edge.
	margin = 10
)

// Overlay is a scene's. It belongs to the scene's goroutine.
type Overlay struct {
	// Scale multiplies every size, as does the density of a window's display. Zero means 1, or
	// more for a picture over 1,080 pixels high.
	Scale float64
	// Font is for panels, and for styles that name none. Nil means Go Regular.
	Font *Font
	// MaxLabels is the most that one view shows. Zero means 100.
	MaxLabels int

	scene *frontend.Scene
	// groups are the texts and panels, in order.
	groups frontend.Transient[group]
	// lists are those of open choices, which lie over the rest.
	lists   frontend.Transient[group]
	panels  map[panelKey]*panelState
	drawn   frontend.Transient[*panelState]
	pointer pointer
	focus   focus
	labels  labels
	setter  typesetter
	painter painter
}

// Of returns a scene's overlay, and gives it one the first time. While that has nothing to
// show, it costs nothing, and lets the engine sleep.
func Of(scene *frontend.Scene) *Overlay {
	if o := ecs.Resource[Overlay](scene.World()); o != nil {
		return o
	}
	w := scene.World()
	o := &Overlay{scene: scene, panels: map[panelKey]*panelState{}}
	o.painter.warnings = warnings{}
	o.setter = newTypesetter(o.painter.warnings)
	// This comes first, since the first query for labels calls Of again.
	ecs.SetResource(w, o)
	o.labels.init(scene)
	o.pointer.focus = &o.focus
	scene.Intercept(o.take)
	scene.OnShow(o.show)
	return o
}

// Style is how text looks. The zero value is 14 pixels, and white on nothing.
type Style struct {
	// Font is nil for the overlay's.
	Font *Font
	// Size is that of an em, up to 2,048 once it is scaled. Unless it is positive, it is 14.
	Size float64
	// Background, if it is not zero, is a box behind the text.
	Color, Background asset.Color
}

// Place is where something goes in the picture. The zero value is the top left corner.
type Place struct {
	// X runs from 0 at the left to 1 at the right, and Y from the top to the bottom. What is
	// placed stays inside: at 1, 1 it is in the corner, and at 0.5, 0.5 in the middle.
	X, Y float64
	// Offset then moves it right and down.
	Offset mgl64.Vec2
	// Within is the part of the picture that X and Y span, such as one player's viewport.
	// Zero means all of it.
	Within framegraph.Rect
}

// Text shows text, which may have several lines.
func (o *Overlay) Text(at Place, text string, style Style) {
	g, size := o.caption(text, style, at.X)
	g.anchor, g.offset = o.place(at, size)
	o.groups.Add(o.scene, g)
}

func (o *Overlay) scale() float64 {
	const largest = 32
	if o.Scale > 0 {
		return min(o.Scale*o.scene.Density(), largest)
	}
	return min(max(o.scene.Density(), o.growth()), largest)
}

// growth is the least scale that the picture's height calls for.
func (o *Overlay) growth() float64 {
	const usualHeight = 1080
	if o.Scale > 0 {
		return 0
	}
	_, height := o.scene.Size()
	return float64(height) / usualHeight
}

// pixels scales a length.
func (o *Overlay) pixels(length float64) int { return round(length * o.scale()) }

// round takes what is out of all reach, a NaN too, to where nothing is drawn.
func round(v float64) int {
	if !(math.Abs(v) < 1<<20) {
		return 1 << 20
	}
	return int(math.Floor(v + 0.5))
}

func (o *Overlay) face(style Style) *face {
	size := float64(usualSize)
	if style.Size > 0 {
		size = style.Size
	}
	return o.setter.face(cmp.Or(style.Font, o.Font, goRegular()), o.pixels(size))
}

// place returns the point of the picture that a box hangs on, and the box's corner from there.
func (o *Overlay) place(at Place, size image.Point) (anchor, image.Point) {
	within, inset := cmp.Or(at.Within, framegraph.Rect{Width: 1, Height: 1}), float64(o.pixels(margin))
	along := func(share, offset float64, length int) int {
		return round(inset - share*(2*inset+float64(length)) + offset*o.scale())
	}
	return anchor{point: mgl64.Vec3{within.X + at.X*within.Width, within.Y + at.Y*within.Height}},
		image.Pt(along(at.X, at.Offset.X(), size.X), along(at.Y, at.Offset.Y(), size.Y))
}

// caption lays out text with its corner at the origin. Lines are aligned left at 0, and right at 1.
func (o *Overlay) caption(text string, style Style, align float64) (g group, size image.Point) {
	f := o.face(style)
	lines, padding := make([]*line, 0, 4), image.Point{}
	for _, text := range split(text) {
		l := f.line(text)
		lines, size.X = append(lines, l), max(size.X, l.width)
	}
	if size.Y = len(lines) * f.height; style.Background != (asset.Color{}) {
		padding = image.Pt(f.height/3, f.height/8)
		g.marks = append(g.marks, mark{box: image.Rectangle{Max: size.Add(padding.Mul(2))}, color: style.Background, radius: f.height / 4})
	}
	for i, l := range lines {
		corner := padding.Add(image.Pt(round(mgl64.Clamp(align, 0, 1)*float64(size.X-l.width)), i*f.height))
		g.marks = append(g.marks, mark{box: image.Rectangle{Min: corner}, color: cmp.Or(style.Color, asset.White()), line: l})
	}
	return g, size.Add(padding.Mul(2))
}

// show gives the scene the labels, texts and panels.
func (o *Overlay) show() {
	contents, dropped := apart(o.groups.Take(o.scene))
	contents = append(contents, content{groups: o.lists.Take(o.scene)})
	if dropped > 0 {
		o.painter.warnings.once("the overlay leaves out some images", "limit", mostImages)
	}
	o.painter.paint(o.scene, append(o.labelSheets(), contents...), o.growth())
	o.setter.endUpdate()
	o.retirePanels(o.drawn.Take(o.scene))
}
