package overlay

import (
	"cmp"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// Slider adds one that sets a value from low to high, if those are finite, and reports
// whether it just has.
func (p *Panel) Slider(label string, value *float64, low, high float64) (changed bool) {
	return p.SliderWith(SliderOptions{}, label, value, low, high)
}

// SliderOptions describe a slider.
type SliderOptions struct {
	// Step has it give only low plus whole steps, up to high. Unless it is positive and finite, any value will do.
	Step float64
}

// SliderWith is like Slider, with options.
func (p *Panel) SliderWith(options SliderOptions, label string, value *float64, low, high float64) (changed bool) {
	r, before := p.control(p.rowHeight()), *value
	for _, s := range p.strokes {
		if s.from.In(p.visible(r)) && finite(high-low) {
			share := mgl64.Clamp(float64(s.to.X-r.Min.X)/float64(max(r.Dx()-1, 1)), 0, 1)
			*value = options.at(share, low, high)
			changed = *value != before
		}
	}
	p.box(r, p.shade(r, controlColor))
	if share := (*value - low) / (high - low); share > 0 {
		p.box(image.Rect(r.Min.X, r.Min.Y, r.Min.X+round(min(share, 1)*float64(r.Dx())), r.Max.Y), accentColor)
	}
	text := figure(*value, high-low)
	if decimals, ok := options.decimals(low); ok && options.rounded(*value, low) == *value && math.Abs(*value) < 1e9 {
		text = strconv.FormatFloat(*value, 'f', decimals, 64)
	}
	p.captioned(r, label, text)
	return changed
}

// at returns the value at a share of the way from low to high.
func (o SliderOptions) at(share, low, high float64) float64 {
	steps := math.Abs(high-low) / o.Step
	if !(o.Step > 0) || !finite(o.Step) || !finite(steps) {
		return low*(1-share) + high*share
	}
	// The last step counts though rounding has left it a little short.
	whole := min(math.Round(share*steps), math.Floor(steps+1e-9))
	return mgl64.Clamp(o.rounded(low+math.Copysign(whole*o.Step, high-low), low), min(low, high), max(low, high))
}

// decimals returns how many the steps from low have, if that is only a few.
func (o SliderOptions) decimals(low float64) (count int, ok bool) {
	for _, v := range []float64{o.Step, low} {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
		count = max(count, len(fraction))
	}
	return count, count <= 9 && o.Step > 0 && finite(o.Step)
}

// rounded makes three steps of 0.1 equal to 0.3.
func (o SliderOptions) rounded(value, low float64) float64 {
	if decimals, ok := o.decimals(low); ok {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64) // It was just written.
	}
	if value == 0 {
		return 0 // Not its negative.
	}
	return value
}

func (p *Panel) captioned(r image.Rectangle, label, value string) {
	r = p.inside(r)
	p.write(r, value, textColor, 1)
	r.Max.X -= p.face.width(value) + p.face.height/3
	p.write(r, label, textColor, 0)
}

func finite(v float64) bool { return v*0 == 0 }

// figure writes a value to about a hundredth of a span.
func figure(value, span float64) string {
	if decimals := 2 - math.Floor(math.Log10(math.Abs(span))); decimals <= 6 && math.Abs(value) < 1e9 {
		return strconv.FormatFloat(value, 'f', int(max(decimals, 0)), 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// Plot adds a graph of values, from the left, with the last written out. It spans zero and
// all that are finite. Where there are more than pixels, each column shows the extremes of its own.
func (p *Panel) Plot(label string, values []float64) { p.PlotWith(PlotOptions{}, label, values) }

// PlotOptions describe a plot.
type PlotOptions struct {
	// Low and High are the values at its bottom and its top, and those beyond are drawn there.
	// Unless both are finite and Low is the less, it spans zero and all the finite values.
	Low, High float64
}

func (o PlotOptions) span(values []float64) (low, high float64) {
	if o.Low < o.High && finite(o.High-o.Low) {
		return o.Low, o.High
	}
	for _, v := range values {
		if finite(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// PlotWith is like Plot, with options.
func (p *Panel) PlotWith(options PlotOptions, label string, values []float64) {
	r := p.control(3 * p.face.height)
	if p.visible(r).Empty() {
		return
	}
	p.box(r, wellColor)
	low, high := options.span(values)
	last := ""
	if len(values) > 0 {
		last = figure(values[len(values)-1], high-low)
	}
	p.captioned(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+p.face.height), label, last)
	r.Min.Y += p.face.height
	r = r.Inset(p.overlay.pixels(2))
	level := func(v float64) int {
		return r.Max.Y - round((mgl64.Clamp(v, low, high)-low)/cmp.Or(high-low, 1)*float64(r.Dy()))
	}
	for i, columns := 0, min(len(values), r.Dx()); i < columns; i++ {
		bar := image.Rectangle{image.Pt(r.Min.X+i*r.Dx()/columns, level(0)), image.Pt(r.Min.X+(i+1)*r.Dx()/columns, level(0))}
		for _, v := range values[i*len(values)/columns : (i+1)*len(values)/columns] {
			if finite(v) {
				bar.Min.Y, bar.Max.Y = min(bar.Min.Y, level(v)), max(bar.Max.Y, level(v))
			}
		}
		p.bar(bar, accentColor)
	}
}
