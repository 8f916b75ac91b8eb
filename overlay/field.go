package overlay

import (
	"cmp"
	"image"

	"github.com/diorama3d/diorama/frontend"
)

// TextFieldOptions describe a text field.
type TextFieldOptions struct {
	// Key tells it from its siblings, where its label changes. Empty means the label.
	Key string
	// Hint is shown faintly while it is empty.
	Hint string
	// OnEnter has it report the Enter key, and not each change.
	OnEnter bool
}

// field is what a text field keeps.
type field struct {
	// The selection is the bytes between anchor and caret.
	caret, anchor int
	// before is the text when it got the focus.
	before string
	// left is where the line's left end is from that of its room.
	left int
}

// TextField adds one line of text that the user can edit, and reports whether it just has changed.
// From a click on it until Enter, Escape or a click elsewhere, no key reaches the scene. Escape
// also puts back what it held, and Tab goes to the panel's next field.
func (p *Panel) TextField(label string, text *string) (changed bool) {
	return p.TextFieldWith(TextFieldOptions{}, label, text)
}

// TextFieldWith is like TextField, with options.
func (p *Panel) TextFieldWith(options TextFieldOptions, label string, text *string) (used bool) {
	box := p.labelled(label)
	c, actions := p.focusable(cmp.Or(options.Key, label), false, box)
	room, focused, was := p.inside(box), p.overlay.focus.on == c, *text
	e := editor{field: c.field, face: p.face, text: *text, copy: p.overlay.scene.Copy}
	for _, a := range actions {
		e.do(a, a.at.X-room.Min.X-e.left)
		used = used || a.Kind == frontend.Press && a.Key == frontend.KeyEnter
	}
	if e.text != was {
		*text = e.text
	}
	if !c.box.Empty() {
		p.drawField(&e, box, options.Hint, focused)
	}
	if options.OnEnter {
		return used
	}
	return e.text != was
}

func (p *Panel) drawField(e *editor, box image.Rectangle, hint string, focused bool) {
	rim, thin, room, l := p.shade(box, controlColor), max(p.overlay.pixels(1), 1), p.inside(box), e.line()
	if focused {
		rim = accentColor
	}
	p.box(box, rim)
	p.box(box.Inset(thin), wellColor)
	e.scroll(l, room.Dx()-thin, focused)
	origin, top, bottom := room.Min.X+e.left, box.Min.Y+2*thin, box.Max.Y-2*thin
	if focused {
		for _, s := range e.selected(l) {
			p.bar(image.Rect(origin+s.from, top, origin+s.to, bottom).Intersect(room), accentColor)
		}
	}
	if p.writeLine(room, l, origin, textColor); e.text == "" {
		p.write(room, hint, hintColor, 0)
	}
	if focused {
		x := origin + l.caretAt(e.caret)
		p.bar(image.Rect(x, top, x+thin, bottom), textColor)
	}
}

// scroll moves the line as little as shows the caret, or with no focus its start.
func (f *field) scroll(l *line, room int, focused bool) {
	switch spare := room - l.width; {
	case spare >= 0 && !l.backward || !focused && !l.backward:
		f.left = 0
	case spare >= 0 || !focused:
		f.left = spare
	default:
		x := l.caretAt(f.caret)
		f.left = min(max(min(max(f.left, -x), room-x), spare), 0)
	}
}

// selected returns the stretches to highlight, from left to right. Where directions mix there are several.
func (f *field) selected(l *line) (stretches []span) {
	start, end := f.selection()
	if start == end {
		return nil
	}
	for _, g := range l.graphemes() {
		if g.start < start || g.end > end {
			continue
		}
		from, to := min(g.from, g.to), max(g.from, g.to)
		if n := len(stretches) - 1; n >= 0 && from <= stretches[n].to && to >= stretches[n].from {
			stretches[n].from, stretches[n].to = min(from, stretches[n].from), max(to, stretches[n].to)
		} else {
			stretches = append(stretches, span{from: from, to: to})
		}
	}
	return stretches
}

func (f *field) selection() (start, end int) { return min(f.caret, f.anchor), max(f.caret, f.anchor) }
