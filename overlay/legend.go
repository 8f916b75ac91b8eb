package overlay

import (
	"math"
	"strconv"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	usualLegend, shortestLegend, longestLegend = 180, 40, 4000
	// barWidth is also the side of a swatch. LegendGap parts a colour from its label.
	barWidth, tickLength, legendGap = 16, 4, 7
	// mostStrips are the rectangles in a bar, and mostCategories those that are listed.
	mostStrips, mostCategories = 512, 100
)

// LegendOptions describe a legend.
type LegendOptions struct {
	// Title is over the colours, with the Unit after it in brackets.
	Title, Unit string
	Place       Place
	Horizontal  bool
	// Length is that of the bar, from 40 to 4,000. Zero means 180, or 270 if it is horizontal.
	Length float64
	// Categories name the colours of a categorical map, from 0 up. One with no name is left out.
	// With none, the numbers from the scale's Min to its Max are listed, or else all the map's.
	Categories []string
	// Format, unless it is nil, writes the numbers.
	Format func(float64) string
}

// Legend shows what a scale's colours mean: a bar with ticks at round numbers, or a list of up to 100
// categories. It has a panel's dark ground, so it reads over any picture.
func (o *Overlay) Legend(scale asset.ColorScale, options LegendOptions) {
	l := legend{overlay: o, scale: scale, LegendOptions: options}
	l.line = o.Measure("0", labelStyle()).Y()
	if title := l.title(); title != "" {
		l.text(mgl64.Vec2{}, mgl64.Vec2{}, title, Style{Color: textColor})
		l.top = l.high.Y() + legendGap
	}
	if scale.Map.Kind() == asset.Categorical {
		l.addCategories()
	} else {
		l.addBar()
	}
	if scale.NaN.A > 0 {
		l.addSwatch(mgl64.Vec2{0, l.high.Y() + legendGap}, scale.NaN, "No data")
	}
	l.draw()
}

// legend gathers its parts before it draws them, since its size decides its place.
type legend struct {
	LegendOptions
	overlay *Overlay
	scale   asset.ColorScale
	// line is the height of a label, and top where the title ends.
	line, top float64
	// high is the far corner of the parts.
	high  mgl64.Vec2
	fills []legendFill
	texts []legendText
}

type legendFill struct {
	Box
	color asset.Color
}

type legendText struct {
	corner mgl64.Vec2
	text   string
	style  Style
}

func labelStyle() Style { return Style{Size: 12, Color: textColor} }

func (l *legend) title() string {
	if l.Title == "" || l.Unit == "" {
		return l.Title + l.Unit
	}
	return l.Title + " (" + l.Unit + ")"
}

func (l *legend) reach(corner mgl64.Vec2) {
	l.high = mgl64.Vec2{max(l.high[0], corner[0]), max(l.high[1], corner[1])}
}

func (l *legend) fill(box Box, color asset.Color) {
	if l.reach(mgl64.Vec2{box.X + box.Width, box.Y + box.Height}); color.A > 0 {
		l.fills = append(l.fills, legendFill{box, color})
	}
}

// text returns where it ends on the right.
func (l *legend) text(at, pivot mgl64.Vec2, text string, style Style) float64 {
	size := l.overlay.Measure(text, style)
	corner := at.Sub(mgl64.Vec2{pivot[0] * size[0], pivot[1] * size[1]})
	l.reach(corner.Add(size))
	l.texts = append(l.texts, legendText{corner, text, style})
	return corner[0] + size[0]
}

// framed adds a light edge around a box, without which the dark end of a map would be lost in the ground.
func (l *legend) framed(box Box) {
	l.fill(Box{box.X - 1, box.Y - 1, box.Width + 2, box.Height + 2}, faintColor)
	l.fill(box, wellColor)
}

func (l *legend) draw() {
	c, inset := l.overlay.Canvas(l.Place, l.high[0]+2*padding, l.high[1]+2*padding), mgl64.Vec2{padding, padding}
	c.Rect(c.Bounds(), ShapeStyle{Fill: panelColor, Radius: padding / 2})
	for _, f := range l.fills {
		c.Rect(Box{f.X + padding, f.Y + padding, f.Width, f.Height}, ShapeStyle{Fill: f.color})
	}
	for _, t := range l.texts {
		c.Text(t.corner.Add(inset), mgl64.Vec2{}, t.text, t.style)
	}
}

func (l *legend) addSwatch(at mgl64.Vec2, color asset.Color, name string) (right float64) {
	box := Box{at[0] + 1, at[1] + 1, barWidth, barWidth - 2}
	l.framed(box)
	l.fill(box, color)
	return l.text(at.Add(mgl64.Vec2{barWidth + legendGap + 1, barWidth / 2}), mgl64.Vec2{0, 0.5}, name, labelStyle())
}

func (l *legend) addCategories() {
	first, names := 0, l.Categories
	if len(names) == 0 {
		first, names = l.numbered()
	}
	at, listed := mgl64.Vec2{0, l.top}, 0
	for n, name := range names {
		if name == "" || listed == mostCategories {
			continue
		}
		right := l.addSwatch(at, l.scale.Step(first+n), name)
		if listed++; l.Horizontal && right < l.length() {
			at[0] = right + 2*legendGap
		} else {
			at = mgl64.Vec2{0, l.high[1] + tickLength}
		}
	}
}

// numbered names the categories by their numbers.
func (l *legend) numbered() (first int, names []string) {
	const most = 1 << 24
	low, high := 0.0, float64(l.scale.Map.Len()-1)
	if s := l.scale; (s.Min != 0 || s.Max != 0) && math.Abs(s.Min)+math.Abs(s.Max) < most {
		low, high = math.Round(min(s.Min, s.Max)), math.Round(max(s.Min, s.Max))
	}
	for n := low; n <= high && len(names) < mostCategories; n++ {
		if names = append(names, strconv.Itoa(int(n))); l.Format != nil {
			names[len(names)-1] = l.Format(n)
		}
	}
	return int(low), names
}

func (l *legend) length() float64 {
	switch {
	case l.Length > 0:
		return mgl64.Clamp(l.Length, shortestLegend, longestLegend)
	case l.Horizontal:
		return 1.5 * usualLegend
	}
	return usualLegend
}

func (l *legend) addBar() {
	length, ends := l.length(), [2]float64{}
	ticks, widest := l.ticks(length)
	for i, c := range [...]asset.Color{l.scale.Below, l.scale.Above} {
		if c.A > 0 {
			ends[i] = barWidth
		}
	}
	// A label is centred on its tick, and so may pass the end of the bar.
	start := l.top + max(l.line/2, ends[1]) + length
	if l.Horizontal {
		start = max(widest/2, ends[0]) + 1
		l.reach(mgl64.Vec2{2*start + length})
	}
	// part is the box from one distance along the bar to another, and likewise across it.
	part := func(from, to, near, far float64) Box {
		if l.Horizontal {
			return Box{start + from, l.top + 1 + near, to - from, far - near}
		}
		return Box{1 + near, start - to, far - near, to - from}
	}
	l.framed(part(0, length, 0, barWidth))
	steps := l.scale.Steps()
	strips := min(steps, mostStrips)
	for n := range strips {
		l.fill(part(length*float64(n)/float64(strips), length*float64(n+1)/float64(strips), 0, barWidth), l.scale.Step((2*n+1)*steps/(2*strips)))
	}
	for i, box := range [...]Box{part(1-barWidth, -tickLength, 0, barWidth), part(length+tickLength, length+barWidth-1, 0, barWidth)} {
		if ends[i] > 0 {
			l.framed(box)
			l.fill(box, [...]asset.Color{l.scale.Below, l.scale.Above}[i])
		}
	}
	for _, t := range ticks {
		// The ticks at the ends continue the frame.
		at := (length + 1) * mgl64.Clamp(l.scale.Share(t.value), 0, 1)
		l.fill(part(at-1, at, barWidth, barWidth+1+tickLength), faintColor)
		label, pivot := part(at-0.5, at-0.5, barWidth+legendGap+1, 0), mgl64.Vec2{0, 0.5}
		if l.Horizontal {
			pivot = mgl64.Vec2{0.5, 0}
		}
		l.text(mgl64.Vec2{label.X, label.Y}, pivot, t.label, labelStyle())
	}
}

// ticks returns the most that have room along a bar, and the width of their longest label.
func (l *legend) ticks(length float64) (ticks []tick, widest float64) {
	for most := int(length/(1.6*l.line)) + 1; ; most = min(most, len(ticks)) - 1 {
		ticks, widest = ticksOf(l.scale, max(most, 2)), 0
		closest := math.Inf(1)
		for i := range ticks {
			if l.Format != nil {
				ticks[i].label = l.Format(ticks[i].value)
			}
			if widest = max(widest, l.overlay.Measure(ticks[i].label, labelStyle()).X()); i > 0 {
				closest = min(closest, length*(l.scale.Share(ticks[i].value)-l.scale.Share(ticks[i-1].value)))
			}
		}
		if most <= 2 || l.Horizontal && closest >= widest+2*legendGap || !l.Horizontal && closest >= l.line {
			return ticks, widest
		}
	}
}
