package overlay

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/frontend"
)

// keypadEnter is a USB usage code that has no name among the keys.
const keypadEnter frontend.Key = 0x58

// control is a row that can have the keyboard: a text field or a choice. It lasts while it is drawn.
type control struct {
	panel *panelState
	key   controlKey
	// box is the part that shows, in the panel's pixels.
	box image.Rectangle
	// inbox has what has come since it was last drawn.
	inbox []action
	// One of these is nil.
	field *field
	list  *list
}

type controlKey struct {
	// path is that of its trees and its own name.
	path   string
	choice bool
	// earlier counts those like it before it in the panel.
	earlier int
}

// action is input for a control. The pointer's X and Y are replaced by at, in the panel's pixels.
type action struct {
	frontend.Event
	at image.Point
	// first says that it gave the control the focus.
	first bool
	// word is for Control or Alt, and shortcut for Control or Meta.
	shift, word, shortcut bool
}

// focus gives the keyboard to one control. It moves as each event comes, and not when the rows are
// next drawn, so that what is typed right after a click or an Enter goes to the right place.
type focus struct {
	on *control
	// dragged is the control on which the left button went down.
	dragged *control
	// modifiers are those that are held, a bit each.
	modifiers uint8
	// taken are the keys that went down on a control. They repeat, even after it has let go.
	taken []frontend.Key
}

// take sees each event before the scene does.
func (o *Overlay) take(e frontend.Event) bool {
	f, p := &o.focus, &o.pointer
	switch isButton := e.Key >= frontend.MouseLeft; {
	case e.Kind == frontend.FocusLost:
		f.dragged, f.modifiers, f.taken = nil, 0, nil
	case e.Kind == frontend.Type:
		return f.send(f.on, e, p.at, false)
	case e.Kind == frontend.Press && !isButton:
		return f.press(e)
	case e.Kind == frontend.Release && !isButton:
		f.release(e.Key)
	case e.Kind == frontend.Scroll && p.over() != nil && f.onList(p.at):
		return f.send(f.on, e, p.at, false)
	}
	taken := p.take(e)
	f.follow(e, p)
	return taken
}

// follow moves the focus by the pointer, and passes on the drags that begin on a control.
func (f *focus) follow(e frontend.Event, p *pointer) {
	switch left := e.Key == frontend.MouseLeft; {
	case e.Kind == frontend.Press && left:
		c := f.under(p)
		first, closes := c != f.on, c != nil && c == f.on && c.list != nil && !f.onList(p.at)
		if f.on, f.dragged = c, c; closes {
			f.on, f.dragged = nil, nil
		}
		if c != nil {
			p.gripped = nil
		}
		f.send(f.on, e, p.at, first)
	case e.Kind == frontend.Press && p.ours == 0:
		f.on = nil
	case e.Kind == frontend.PointerMove:
		f.send(f.dragged, e, p.at, false)
	case e.Kind == frontend.Release && left:
		if c := f.dragged; f.send(c, e, p.at, false) && c == f.on && c.list != nil && c.list.picks(p.at.Sub(c.panel.bounds.Min)) {
			f.on = nil
		}
		f.dragged = nil
	}
}

// under returns the control that the pointer is on, or nil.
func (f *focus) under(p *pointer) *control {
	panel := p.over()
	if panel == nil {
		return nil
	}
	if f.onList(p.at) {
		return f.on
	}
	for _, c := range panel.controls {
		if p.at.Sub(panel.bounds.Min).In(c.box) {
			return c
		}
	}
	return nil
}

// onList reports whether a pixel is on the list of an open choice, which lies over every panel.
func (f *focus) onList(pixel image.Point) bool {
	return f.on != nil && f.on.list != nil && pixel.Sub(f.on.panel.bounds.Min).In(f.on.list.box)
}

func modifierBit(key frontend.Key) uint8 {
	if key < frontend.KeyLeftControl || key > frontend.KeyRightMeta {
		return 0
	}
	return 1 << (key - frontend.KeyLeftControl)
}

// held reports whether a modifier on the left is, or its twin on the right.
func (f *focus) held(left frontend.Key) bool {
	return (f.modifiers|f.modifiers>>4)&modifierBit(left) != 0
}

func (f *focus) press(e frontend.Event) (taken bool) {
	f.modifiers |= modifierBit(e.Key)
	c, repeats := f.on, slices.Contains(f.taken, e.Key)
	if c == nil {
		return repeats
	}
	if !repeats {
		f.taken = append(f.taken, e.Key)
	}
	if e.Key == keypadEnter {
		e.Key = frontend.KeyEnter
	}
	switch f.send(c, e, image.Point{}, false); e.Key {
	case frontend.KeyEnter, frontend.KeyEscape:
		f.on = nil
	case frontend.KeyTab:
		f.on = c.neighbour(f.held(frontend.KeyLeftShift))
		f.send(f.on, e, image.Point{}, true)
	}
	return true
}

// release lets the event go on, since the scene may have seen the key go down.
func (f *focus) release(key frontend.Key) {
	f.modifiers &^= modifierBit(key)
	f.taken = slices.DeleteFunc(f.taken, func(k frontend.Key) bool { return k == key })
}

// send reports whether there is a control to send to.
func (f *focus) send(c *control, e frontend.Event, pixel image.Point, first bool) bool {
	if c == nil {
		return false
	}
	control, alt := f.held(frontend.KeyLeftControl), f.held(frontend.KeyLeftAlt)
	if c.list != nil && e.Kind == frontend.Press && e.Key == frontend.MouseLeft {
		c.list.scrubbing = pixel.Sub(c.panel.bounds.Min).In(c.list.bar)
	}
	if e.Kind == frontend.Release && c.list != nil && !c.list.picks(pixel.Sub(c.panel.bounds.Min)) {
		return true
	}
	c.inbox = append(c.inbox, action{
		Event: e, at: pixel.Sub(c.panel.bounds.Min), first: first,
		shift: f.held(frontend.KeyLeftShift), word: control || alt, shortcut: (control || f.held(frontend.KeyLeftMeta)) && !alt,
	})
	return true
}

// neighbour returns the next text field of its panel, or the one before, going round at the ends.
func (c *control) neighbour(before bool) *control {
	all, step := c.panel.controls, 1
	if before {
		step = len(all) - 1
	}
	for i, start := 1, slices.Index(all, c); i <= len(all); i++ {
		if next := all[(start+i*step)%len(all)]; next.field != nil {
			return next
		}
	}
	return nil
}

// keep takes the focus from a control that is no longer shown.
func (f *focus) keep(shown []*panelState) {
	for _, c := range []**control{&f.on, &f.dragged} {
		if *c != nil && (!slices.Contains(shown, (*c).panel) || !slices.Contains((*c).panel.controls, *c)) {
			*c = nil
		}
	}
}

// focusable returns the state of the next row that can have the keyboard, and its input.
func (p *Panel) focusable(name string, choice bool, box image.Rectangle) (*control, []action) {
	if p.seen == nil {
		p.seen = map[controlKey]int{}
	}
	key := controlKey{path: p.path + "\x00" + name, choice: choice}
	key.earlier, p.seen[key] = p.seen[key], p.seen[key]+1
	c := p.state.byKey[key]
	if c == nil {
		c = &control{panel: p.state, key: key}
		if choice {
			c.list = &list{}
		} else {
			c.field = &field{}
		}
	}
	actions := c.inbox
	if c.box, c.inbox = p.visible(box), nil; len(actions) > 0 {
		// They may change what the rows above have already shown.
		p.overlay.scene.Redraw()
	}
	if slices.ContainsFunc(actions, func(a action) bool { return a.Kind == frontend.Type || a.Key == frontend.KeyTab && a.first }) {
		p.state.scroll += max(box.Max.Y-p.body.Max.Y, 0) - max(p.body.Min.Y-box.Min.Y, 0)
	}
	p.controls = append(p.controls, c)
	return c, actions
}

// setControls forgets those that have not been drawn.
func (s *panelState) setControls(controls []*control) {
	if !slices.Equal(controls, s.controls) {
		s.controls, s.byKey = controls, make(map[controlKey]*control, len(controls))
		for _, c := range controls {
			s.byKey[c.key] = c
		}
	}
}
