package overlay

import (
	"cmp"
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

func (p *Panel) rowHeight() int { return p.face.height + p.overlay.pixels(4) }

// row takes the next place, of this height.
func (p *Panel) row(height int) image.Rectangle {
	r := image.Rectangle{image.Pt(p.left, p.top), image.Pt(max(p.right, p.left+1), p.top+height)}
	p.top += height
	return r
}

// control is a row with a little room around it.
func (p *Panel) control(height int) image.Rectangle {
	gap := p.overlay.pixels(2)
	r := p.row(height + 2*gap)
	r.Min.Y, r.Max.Y = r.Min.Y+gap, r.Max.Y-gap
	return r
}

// visible returns the part of r that scrolling leaves in sight.
func (p *Panel) visible(r image.Rectangle) image.Rectangle { return r.Intersect(cmp.Or(p.body, r)) }

func (p *Panel) box(r image.Rectangle, color asset.Color) {
	if shown := p.visible(r); !shown.Empty() {
		p.marks = append(p.marks, mark{box: shown, color: color, radius: p.overlay.pixels(4)})
	}
}

// bar is a box with square corners.
func (p *Panel) bar(r image.Rectangle, color asset.Color) {
	if shown := p.visible(r); !shown.Empty() {
		p.marks = append(p.marks, mark{box: shown, color: color})
	}
}

// write puts one line in r, aligned left at 0 and right at 1, and cuts off the end that has no room.
func (p *Panel) write(r image.Rectangle, text string, color asset.Color, align float64) {
	if p.visible(r).Empty() {
		return
	}
	l := p.face.line(split(text)[0])
	spare := r.Dx() - l.width
	if spare < 0 && l.backward {
		align = 1
	} else if spare < 0 {
		align = 0
	}
	p.writeLine(r, l, r.Min.X+round(align*float64(spare)), color)
}

// writeLine puts a line's left end at x, and cuts it off at r's sides. The marks of some scripts
// reach into the rows above and below.
func (p *Panel) writeLine(r image.Rectangle, l *line, x int, color asset.Color) {
	corner := image.Pt(x, r.Min.Y+(r.Dy()-p.face.height)/2)
	r.Min.Y, r.Max.Y = r.Min.Y-p.face.height/2, r.Max.Y+p.face.height/2
	if shown := p.visible(r); !shown.Empty() {
		p.marks = append(p.marks, mark{box: image.Rectangle{Min: corner}, color: color, line: l, clip: shown})
	}
}

// clicks counts the times that the left button went down in r, and came up there.
func (p *Panel) clicks(r image.Rectangle) (count int) {
	r = p.visible(r)
	for _, s := range p.strokes {
		if s.ended && s.from.In(r) && s.to.In(r) {
			count++
		}
	}
	return count
}

// shade returns the colour of a control: this one, unless the pointer is on it.
func (p *Panel) shade(r image.Rectangle, resting asset.Color) asset.Color {
	if r = p.visible(r); p.hover.In(r) || slices.ContainsFunc(p.strokes, func(s stroke) bool { return s.from.In(r) && s.to.In(r) }) {
		return hotColor
	}
	return resting
}

// labelled adds a row with a label at its left, and returns the rest of it.
func (p *Panel) labelled(label string) image.Rectangle {
	r := p.control(p.rowHeight())
	if label != "" {
		split := r.Min.X + min(max(p.face.width(label)+p.face.height/2, r.Dx()/3), r.Dx()/2)
		p.write(image.Rect(r.Min.X, r.Min.Y, split-p.face.height/4, r.Max.Y), label, textColor, 0)
		r.Min.X = split
	}
	return r
}

// inside returns the part of a control that its text may take.
func (p *Panel) inside(r image.Rectangle) image.Rectangle {
	r.Min.X, r.Max.X = r.Min.X+p.face.height/3, r.Max.X-p.face.height/3
	return r
}
