package overlay

import (
	"image"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/frontend"
)

// mostListed are the rows of an open choice that show at once.
const mostListed = 10

// list is what a choice keeps for while it is open.
type list struct {
	// box is where it was last drawn, and bar its scroll bar, in the panel's pixels. They are empty while it is closed.
	box, bar image.Rectangle
	// scrubbing says that the last press was on the bar.
	scrubbing bool
	// top is the first row that shows, with a fraction for a touchpad, and rows is how many do.
	top  float64
	rows int
	// marked is the row that Enter picks, and hover the pointer when that last moved it.
	marked int
	hover  image.Point
	// typed is the start of the row that is being looked for.
	typed string
}

// opened is a list that is waiting to learn where its panel is.
type opened struct {
	*list
	// under is the row that it hangs from.
	under   image.Rectangle
	choices []string
	chosen  int
}

// Choice adds a row that shows one of some choices, and when it is clicked lists them all. It reports
// whether chosen has just changed. If that is not the index of one, it shows none. While the list is
// open it has the keyboard: the arrows and typing move through it, and Enter picks.
func (p *Panel) Choice(label string, chosen *int, choices []string) (changed bool) {
	box, was := p.labelled(label), *chosen
	c, actions := p.focusable(label, true, box)
	for _, a := range actions {
		if a.first {
			*c.list = list{marked: min(max(*chosen, 0), len(choices)-1), top: float64(*chosen - mostListed/2), rows: mostListed, hover: a.at}
		}
		if row := c.list.do(a, choices); row >= 0 && row < len(choices) {
			*chosen = row
		}
	}
	f := &p.overlay.focus
	if f.on == c && (len(choices) == 0 || c.box.Empty()) {
		f.on = nil
	}
	if f.on == c {
		p.opened = &opened{c.list, box, choices, *chosen}
	} else {
		c.list.box, c.list.bar = image.Rectangle{}, image.Rectangle{}
	}
	p.box(box, p.shade(box, controlColor))
	room := p.inside(box)
	room.Max.X -= p.face.height * 3 / 4
	if *chosen >= 0 && *chosen < len(choices) {
		p.write(room, choices[*chosen], textColor, 0)
	}
	p.arrow(image.Rect(room.Max.X+p.face.height/6, box.Min.Y, box.Max.X, box.Max.Y), true)
	return *chosen != was
}

// picks reports whether letting go of the button at a pixel picks a row.
func (l *list) picks(at image.Point) bool { return at.In(l.box) && !at.In(l.bar) && !l.scrubbing }

func (l *list) rowAt(y int) int { return int(l.top) + (y-l.box.Min.Y)*l.rows/max(l.box.Dy(), 1) }

// do applies an action, and returns the row that it picks, or -1.
func (l *list) do(a action, choices []string) (picked int) {
	const rowsPerNotch = 3
	picked = -1
	switch {
	case a.Kind == frontend.Release:
		picked = l.rowAt(a.at.Y)
	case a.Kind == frontend.Scroll && finite(a.Y):
		if a.Flipped {
			a.Y = -a.Y
		}
		// Another row comes under the pointer, as if that had moved.
		l.top, l.hover = l.top-rowsPerNotch*a.Y, image.Point{}
	case a.Kind == frontend.Type:
		l.find(a.Text, choices)
	case l.scrubbing && (a.Kind == frontend.PointerMove || a.Key == frontend.MouseLeft):
		// The ends of the bar are the ends of the list, however short the thumb is.
		row := l.bar.Dy() / l.rows
		l.top = float64(a.at.Y-l.bar.Min.Y-row/2) / float64(max(l.bar.Dy()-row, 1)) * float64(len(choices)-l.rows)
	case a.Kind == frontend.Press && a.Key == frontend.KeyEnter:
		picked = l.marked
	case a.Kind == frontend.Press:
		l.key(a.Key, len(choices))
	}
	l.limit(len(choices))
	return picked
}

func (l *list) limit(count int) { l.top = max(min(l.top, float64(count-l.rows)), 0) }

func (l *list) key(key frontend.Key, count int) {
	steps := map[frontend.Key]int{
		frontend.KeyUp: -1, frontend.KeyPageUp: -l.rows, frontend.KeyHome: -count,
		frontend.KeyDown: 1, frontend.KeyPageDown: l.rows, frontend.KeyEnd: count, frontend.KeyBackspace: 0,
	}
	if step, ok := steps[key]; ok {
		l.typed = ""
		l.mark(min(max(l.marked+step, 0), count-1))
	}
}

// find marks the first choice that starts with all that has been typed or, failing that, with the last of it.
func (l *list) find(text string, choices []string) {
	for _, l.typed = range []string{l.typed + text, text} {
		if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(prefix(c, len(l.typed)), l.typed) }); i >= 0 {
			l.mark(i)
			return
		}
	}
	l.typed = ""
}

func (l *list) mark(row int) {
	l.marked, l.top = row, min(max(l.top, float64(row-l.rows+1)), float64(row))
}

// drawList returns the marks of the open list, below its row or, where there is more room, above.
func (p *Panel) drawList(picture image.Point) []mark {
	l, height, gap, corner := p.opened, p.rowHeight(), p.overlay.pixels(2), p.state.bounds.Min
	above, below := (corner.Y+l.under.Min.Y-2*gap)/height, (picture.Y-corner.Y-l.under.Max.Y-2*gap)/height
	l.rows = max(min(len(l.choices), mostListed, max(above, below)), 1)
	if l.box.Empty() {
		l.top = float64(l.marked - l.rows/2)
	}
	l.limit(len(l.choices))
	if l.box = image.Rect(l.under.Min.X, 0, l.under.Max.X, l.rows*height); l.rows <= below {
		l.box = l.box.Add(image.Pt(0, l.under.Max.Y+gap))
	} else {
		l.box = l.box.Add(image.Pt(0, l.under.Min.Y-gap-l.box.Dy()))
	}
	p.marks, l.bar = nil, image.Rectangle{}
	p.box(l.box.Inset(-max(gap/2, 1)), hotColor)
	p.box(l.box, wellColor)
	rows := l.box
	if hidden := len(l.choices) - l.rows; hidden > 0 {
		rows.Max.X -= 6 * gap
		l.bar = image.Rect(rows.Max.X, rows.Min.Y, l.box.Max.X, rows.Max.Y)
		thumb := max(rows.Dy()*l.rows/len(l.choices), height)
		top := rows.Min.Y + (rows.Dy()-thumb)*int(l.top)/hidden
		p.box(image.Rect(l.bar.Min.X, top, l.bar.Max.X, top+thumb).Inset(gap), hotColor)
	}
	if at := p.overlay.pointer.at.Sub(corner); at != l.hover && at.In(rows) {
		l.hover, l.marked = at, l.rowAt(at.Y)
	}
	for i := range l.rows {
		r, row := image.Rect(rows.Min.X, rows.Min.Y+i*height, rows.Max.X, rows.Min.Y+(i+1)*height), int(l.top)+i
		switch row {
		case l.chosen:
			p.box(r, accentColor)
		case l.marked:
			p.box(r, controlColor)
		}
		p.write(p.inside(r), l.choices[row], textColor, 0)
	}
	return p.marks
}
