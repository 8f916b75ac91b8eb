package overlay

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/frontend"
)

// pointer decides whether each event is for a panel or for the scene. A drag belongs to
// whichever it began on, wherever it goes.
type pointer struct {
	// shown are the panels of the last update, the topmost last.
	shown []*panelState
	focus *focus
	at    image.Point
	// here is false while the pointer is in another window, or has not been seen.
	here bool
	// ours and theirs are the buttons that were pressed on a panel, and on the scene, a bit each.
	ours, theirs uint
	// gripped is the panel on which the left button went down, at from.
	gripped *panelState
	from    image.Point
}

// stroke is a press of the left button, and where the pointer has got to.
type stroke struct {
	from, to image.Point
	ended    bool
}

// over returns the panel that the pointer is on, or nil.
func (p *pointer) over() *panelState {
	if !p.here || p.theirs != 0 {
		return nil
	}
	if p.focus.onList(p.at) {
		return p.focus.on.panel
	}
	for _, panel := range slices.Backward(p.shown) {
		if p.at.In(panel.bounds) {
			return panel
		}
	}
	return nil
}

// forget drops what has come for a panel that is gone, which would else act when it returns.
func (p *pointer) forget(panel *panelState) {
	panel.setControls(nil)
	if panel.strokes, panel.wheel = nil, 0; p.gripped == panel {
		p.gripped = nil
	}
}

func (p *pointer) take(e frontend.Event) bool {
	switch e.Kind {
	case frontend.PointerMove:
		p.at, p.here = image.Pt(round(e.X-0.5), round(e.Y-0.5)), e.Window == ""
		return p.ours != 0 || p.over() != nil
	case frontend.Press, frontend.Release:
		return e.Key >= frontend.MouseLeft && e.Key <= frontend.MouseForward && p.button(e.Key, e.Kind == frontend.Press)
	case frontend.Scroll:
		panel := p.over()
		if e.Flipped {
			e.Y = -e.Y
		}
		if panel != nil {
			panel.wheel += e.Y
		}
		return panel != nil
	case frontend.FocusLost:
		*p = pointer{shown: p.shown, focus: p.focus, at: p.at, here: p.here}
	}
	return false
}

func (p *pointer) button(key frontend.Key, down bool) (taken bool) {
	bit := uint(1) << (key - frontend.MouseLeft)
	switch {
	case !down:
		taken, p.ours, p.theirs = p.ours&bit != 0, p.ours&^bit, p.theirs&^bit
		if key == frontend.MouseLeft && p.gripped != nil {
			p.gripped.strokes, p.gripped = append(p.gripped.strokes, stroke{p.from, p.at, true}), nil
		}
		return taken
	case p.ours == 0 && p.over() == nil:
		p.theirs |= bit
		return false
	case key == frontend.MouseLeft:
		p.gripped, p.from = p.over(), p.at
	}
	p.ours |= bit
	return true
}
