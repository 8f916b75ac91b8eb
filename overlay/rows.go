package overlay

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
)

// Text adds text, whose lines wrap at the panel's edge. Those that read from the right start there.
func (p *Panel) Text(text string) {
	const leftToRightMark, rightToLeftMark = "\u200e", "\u200f"
	for _, text := range split(text) {
		whole, direction, align := p.face.line(text), "", 0.0
		// A piece must keep the direction of the whole, whatever its own first letter.
		if whole.backward {
			direction, align = rightToLeftMark, 1
		} else if slices.ContainsFunc(whole.glyphs, func(g placed) bool { return g.backward }) {
			direction = leftToRightMark
		}
		whole.wrap(p.right-p.left, func(piece string) { p.write(p.row(p.face.height), direction+piece, textColor, align) })
	}
}

// Value adds a name at the left, and its value at the right or, if that is too long, below.
func (p *Panel) Value(name, value string) {
	r := p.row(p.face.height)
	p.write(r, name, faintColor, 0)
	if p.face.width(name)+p.face.height+p.face.width(value) <= r.Dx() && !strings.Contains(value, "\n") {
		p.write(r, value, textColor, 1)
	} else {
		p.indented(func() { p.Text(value) })
	}
}

func (p *Panel) indented(rows func()) {
	p.left += p.face.height * 3 / 4
	rows()
	p.left -= p.face.height * 3 / 4
}

// Button adds one, and reports whether it has been clicked.
func (p *Panel) Button(label string) (clicked bool) {
	r := p.control(p.rowHeight())
	p.box(r, p.shade(r, controlColor))
	p.write(r, label, textColor, 0.5)
	return p.clicks(r) > 0
}

// Checkbox adds one that flips on, and reports whether it just has.
func (p *Panel) Checkbox(label string, on *bool) (changed bool) {
	r := p.control(p.face.height)
	if changed = p.clicks(r)%2 == 1; changed {
		*on = !*on
	}
	square := image.Rectangle{r.Min, r.Min.Add(image.Pt(r.Dy(), r.Dy()))}
	if p.box(square, p.shade(r, controlColor)); *on {
		p.box(square.Inset(r.Dy()/5), asset.SRGB(110, 175, 255))
	}
	r.Min.X += r.Dy() * 3 / 2
	p.write(r, label, textColor, 0)
	return changed
}

// TreeOptions describe a row of a tree.
type TreeOptions struct {
	// Key tells it from its siblings, where its label changes or is not its own. Empty means the label.
	Key string
	// Open starts it so, and Selected highlights it.
	Open, Selected bool
}

// Tree adds a row that opens and closes when it is clicked, and reports that click. While it is
// open, children is called, to add rows beneath it. With nil children it is a leaf.
func (p *Panel) Tree(label string, children func()) (clicked bool) {
	return p.TreeWith(TreeOptions{}, label, children)
}

// TreeWith is like Tree, with options.
func (p *Panel) TreeWith(options TreeOptions, label string, children func()) (clicked bool) {
	r, outer := p.row(p.face.height+p.overlay.pixels(2)), p.path
	path := outer + "\x00" + cmp.Or(options.Key, label)
	if clicked = p.clicks(r) > 0; p.clicks(r)%2 == 1 && children != nil {
		if p.state.flipped[path] {
			delete(p.state.flipped, path)
		} else {
			p.state.flipped[path] = true
		}
	}
	if color := p.shade(r, asset.Color{}); options.Selected {
		p.box(r, accentColor)
	} else if color.A > 0 {
		p.box(r, color)
	}
	open := children != nil && options.Open != p.state.flipped[path]
	if children != nil {
		p.arrow(r, open)
	}
	r.Min.X += p.face.height * 3 / 4
	if p.write(r, label, textColor, 0); open {
		p.path = path
		p.indented(children)
		p.path = outer
	}
	return clicked
}

// arrow draws a triangle at the start of a row, from lines, since a font may have none.
func (p *Panel) arrow(row image.Rectangle, down bool) {
	size := max(p.face.height/4, 2)
	middle := image.Pt(row.Min.X+size+1, row.Min.Y+row.Dy()/2)
	for i := range size {
		line := image.Rect(i-size/2, i-size, i-size/2+1, size-i)
		if down {
			line = image.Rect(line.Min.Y, line.Min.X, line.Max.Y, line.Max.X)
		}
		p.bar(line.Add(middle), faintColor)
	}
}
