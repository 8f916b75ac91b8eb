package overlay

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

const usualWidth, padding = 260, 8

var (
	panelColor, titleColor = asset.SRGB(24, 27, 34).WithAlpha(0.99), asset.SRGB(46, 52, 66)
	controlColor, hotColor = asset.SRGB(58, 65, 82), asset.SRGB(78, 88, 112)
	accentColor, wellColor = asset.SRGB(56, 120, 210), asset.SRGB(14, 16, 21)
	textColor, faintColor  = asset.SRGB(232, 235, 240), asset.SRGB(158, 166, 182)
	hintColor              = asset.SRGB(110, 118, 134)
)

// PanelOptions describe a panel.
type PanelOptions struct {
	// Title folds the panel when it is clicked, and moves it when it is dragged.
	Title string
	// Key tells it from the others, where its title changes. Empty means the title. Those
	// with the same are told apart by their order in the update.
	Key   string
	Place Place
	// Width is 260 if it is zero. The height is that of the rows, which scroll if the picture has no room.
	Width float64
}

// Panel adds rows to a panel, each below the last. It is good only during the call that gave it.
// The rows show the caller's values and change them in place, so there is nothing to keep in step.
type Panel struct {
	overlay *Overlay
	state   *panelState
	face    *face
	marks   []mark
	// Pixels are from the panel's corner. The next row goes at top, from left to right.
	left, right, top int
	// body is where the rows can be seen.
	body image.Rectangle
	// strokes began in the panel. Hover is the pointer, if that is on it and free.
	strokes []stroke
	hover   image.Point
	// path names the trees that the next row is in.
	path string
	// controls are those so far, and seen counts them by name.
	controls []*control
	seen     map[controlKey]int
	// opened is nil unless a choice is open.
	opened *opened
}

// panelState is what lasts from one update to the next.
type panelState struct {
	// bounds are in the picture, as it was last shown.
	bounds image.Rectangle
	// moved is how far it has been dragged, and dragged the part of that which the present stroke did.
	moved, dragged image.Point
	folded         bool
	// scroll and overflow are the pixels of rows that are hidden above, and in all.
	scroll, overflow int
	// flipped holds the paths of the trees that are not as they started.
	flipped map[string]bool
	// controls are the rows that can have the keyboard, in order.
	controls []*control
	byKey    map[controlKey]*control

	// These have come since it was last drawn.
	strokes []stroke
	wheel   float64
}

// Panel shows a panel, whose rows a function adds, unless it is folded.
func (o *Overlay) Panel(options PanelOptions, rows func(*Panel)) {
	state := o.stateOf(cmp.Or(options.Key, options.Title))
	p, picture := o.begin(state), image.Pt(o.scene.Size())
	width := min(max(o.pixels(cmp.Or(options.Width, usualWidth)), 4*p.rowHeight()), 1<<14)
	title := image.Rect(0, 0, width, p.rowHeight()+o.pixels(2))
	p.steer(title)
	room := int(float64(picture.Y) * cmp.Or(options.Place.Within.Height, 1))
	p.body = image.Rect(0, title.Max.Y, width, max(room-2*o.pixels(margin), title.Max.Y+p.rowHeight()))
	height := title.Max.Y
	if state.folded {
		state.wheel = 0
	} else {
		height = p.fill(rows)
	}

	body := p.marks
	p.marks, p.body = nil, image.Rectangle{}
	p.box(image.Rect(0, 0, width, height), panelColor)
	p.box(title, titleColor)
	p.write(title.Add(image.Pt(o.pixels(padding), 0)).Intersect(title), options.Title, textColor, 0)
	g := group{marks: append(p.marks, body...)}
	g.anchor, g.offset = o.place(options.Place, image.Pt(width, height))
	home := g.offset.Add(image.Pt(round(g.anchor.point[0]*float64(picture.X)), round(g.anchor.point[1]*float64(picture.Y))))
	if corner := home.Add(state.moved); state.moved != (image.Point{}) {
		// Its title must stay within reach.
		state.moved = image.Pt(max(min(corner.X, picture.X-width), 0), max(min(corner.Y, picture.Y-title.Max.Y), 0)).Sub(home)
	}
	g.offset, state.bounds = g.offset.Add(state.moved), image.Rect(0, 0, width, height).Add(home.Add(state.moved))
	o.groups.Add(o.scene, g)
	o.drawn.Add(o.scene, state)
	if state.setControls(p.controls); p.opened != nil {
		g.marks = p.drawList(picture)
		o.lists.Add(o.scene, g)
	}
}

type panelKey struct {
	name string
	// earlier counts those of this name before it in the update.
	earlier int
}

func (o *Overlay) stateOf(name string) *panelState {
	key := panelKey{name: name}
	for o.drawn.Has(func(state *panelState) bool { return state == o.panels[key] }) {
		key.earlier++
	}
	if o.panels[key] == nil {
		o.panels[key] = &panelState{flipped: map[string]bool{}}
	}
	return o.panels[key]
}

// begin takes the input that has come for a panel, in its own pixels.
func (o *Overlay) begin(state *panelState) *Panel {
	p, pointer := &Panel{overlay: o, state: state, face: o.face(Style{}), strokes: state.strokes, hover: image.Pt(-1, -1)}, &o.pointer
	if len(state.strokes) > 0 {
		// A click may change what the rows above it have already shown.
		o.scene.Redraw()
	}
	if state.strokes = nil; pointer.gripped == state {
		p.strokes = append(p.strokes, stroke{from: pointer.from, to: pointer.at})
	}
	for i := range p.strokes {
		s := &p.strokes[i]
		corner := state.bounds.Min.Sub(state.dragged)
		s.from, s.to = s.from.Sub(corner), s.to.Sub(corner)
	}
	if pointer.ours == 0 && pointer.over() == state && !o.focus.onList(pointer.at) {
		p.hover = pointer.at.Sub(state.bounds.Min)
	}
	return p
}

// steer folds and moves the panel by its title.
func (p *Panel) steer(title image.Rectangle) {
	state, slop := p.state, p.overlay.pixels(4)
	p.strokes = slices.DeleteFunc(p.strokes, func(s stroke) bool {
		if !s.from.In(title) {
			return false
		}
		if by := s.to.Sub(s.from); state.dragged != (image.Point{}) || max(by.X, -by.X, by.Y, -by.Y) > slop {
			state.moved, state.dragged = state.moved.Add(by.Sub(state.dragged)), by
		} else if s.ended {
			state.folded = !state.folded
		}
		return true
	})
	if p.overlay.pointer.gripped != state {
		state.dragged = image.Point{}
	}
}

// fill adds the rows and a scroll bar, and returns the panel's height.
func (p *Panel) fill(rows func(*Panel)) int {
	state, inset := p.state, p.overlay.pixels(padding)
	// A touchpad's steps can be under a pixel, so what is left over waits for more.
	perNotch := 3 * float64(p.rowHeight())
	pixels := round(state.wheel * perNotch)
	if state.wheel -= float64(pixels) / perNotch; !(math.Abs(state.wheel) < 1) {
		state.wheel = 0
	}
	state.scroll = min(max(state.scroll-pixels, 0), state.overflow)
	p.left, p.right, p.top = inset, p.body.Max.X-inset, p.body.Min.Y+inset/2-state.scroll
	rows(p)
	end := p.top + state.scroll + inset/2
	if state.overflow = max(end-p.body.Max.Y, 0); state.overflow > 0 {
		shown, all := p.body.Dy(), end-p.body.Min.Y
		top := p.body.Min.Y + state.scroll*shown/all
		p.box(image.Rect(p.right+inset/3, top, p.right+2*inset/3, top+max(shown*shown/all, inset)), hotColor)
	}
	return min(end, p.body.Max.Y)
}

// retirePanels gives the pointer those that are drawn.
func (o *Overlay) retirePanels(drawn []*panelState) {
	const mostRemembered = 256
	for _, state := range o.pointer.shown {
		if !slices.Contains(drawn, state) {
			o.pointer.forget(state)
		}
	}
	o.pointer.shown = append(o.pointer.shown[:0], drawn...)
	o.focus.keep(drawn)
	if len(o.panels) > mostRemembered {
		maps.DeleteFunc(o.panels, func(_ panelKey, state *panelState) bool { return !slices.Contains(o.pointer.shown, state) })
	}
}
