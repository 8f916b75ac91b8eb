package pyramid

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/srgb"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

func scaled(window image.Rectangle, by int) image.Rectangle {
	return image.Rectangle{window.Min.Mul(by), window.Max.Mul(by)}
}

// covering returns the squares of a side that a window touches.
func covering(window image.Rectangle, side int) image.Rectangle {
	return image.Rectangle{window.Min.Div(side), window.Max.Add(image.Pt(side-1, side-1)).Div(side)}
}

// patch is a window's pixels.
type patch struct {
	image.Rectangle
	pixels []raster.Pixel
}

// cover makes the patch one of another window, with undefined pixels.
func (p *patch) cover(window image.Rectangle) {
	p.Rectangle, p.pixels = window, arrays.Resized(p.pixels, window.Dx()*window.Dy())
}

func (p *patch) row(part image.Rectangle, y int) []raster.Pixel {
	return raster.Row(p.pixels, p.Rectangle, part, y)
}

func (p *patch) cut(from *patch, window image.Rectangle) {
	p.cover(window)
	p.paste(from)
}

// paste copies what another patch has of this one's window.
func (p *patch) paste(from *patch) {
	shared := p.Intersect(from.Rectangle)
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		copy(p.row(shared, y), from.row(shared, y))
	}
}

// halve makes the patch the next level of one that starts at even coordinates.
func (p *patch) halve(fine *patch, kind Kind) {
	means := [...]func(into, upper, lower []raster.Pixel){Heights: meanHeights, Colors: meanColors}[kind]
	p.cover(covering(fine.Rectangle, 2))
	for y := p.Min.Y; y < p.Max.Y; y++ {
		// An odd last row or column counts twice, which leaves the mean of those that exist.
		upper, lower := fine.row(fine.Rectangle, 2*y), fine.row(fine.Rectangle, min(2*y+1, fine.Max.Y-1))
		means(p.row(p.Rectangle, y), upper, lower)
	}
}

// meanHeights leaves out voids.
func meanHeights(into, upper, lower []raster.Pixel) {
	for x := range into {
		right := min(2*x+1, len(upper)-1)
		a, b, c, d := upper[2*x], upper[right], lower[2*x], lower[right]
		sum := float64(a.Height()) + float64(b.Height()) + float64(c.Height()) + float64(d.Height())
		if into[x] = raster.FromHeight(float32(sum / 4)); math.IsNaN(sum) {
			var m mean
			into[x] = m.ofHeights([]raster.Pixel{a, b, c, d}, evenly, 1).height()
		}
	}
}

var evenly = []float64{1, 1, 1, 1}

func meanColors(into, upper, lower []raster.Pixel) {
	g := sRGB()
	for x := range into {
		right := min(2*x+1, len(upper)-1)
		a, b, c, d := upper[2*x], upper[right], lower[2*x], lower[right]
		if a&b&c&d>>24 != 0xff {
			var m mean
			into[x] = m.ofColors([]raster.Pixel{a, b, c, d}, evenly, 1).color()
			continue
		}
		red := g.light[uint8(a)] + g.light[uint8(b)] + g.light[uint8(c)] + g.light[uint8(d)]
		green := g.light[uint8(a>>8)] + g.light[uint8(b>>8)] + g.light[uint8(c>>8)] + g.light[uint8(d>>8)]
		blue := g.light[uint8(a>>16)] + g.light[uint8(b>>16)] + g.light[uint8(c>>16)] + g.light[uint8(d>>16)]
		into[x] = raster.FromColor(color.NRGBA{g.shade[uint16(red/4)], g.shade[uint16(green/4)], g.shade[uint16(blue/4)], 255})
	}
}

// mean sums weighted pixels: heights that are not void, or light by its opacity, so that nodata
// does not darken an edge. The conversions forbid fused multiply-adds, which differ between processors.
type mean struct {
	sums [3]float64
	// weight is that of the data, and area that of all the pixels.
	weight, area float64
}

// ofHeights adds pixels, each with its own weight times that of them all.
func (m *mean) ofHeights(pixels []raster.Pixel, weights []float64, all float64) *mean {
	for i, pixel := range pixels {
		if w := float64(weights[i] * all); pixel != raster.Void {
			m.sums[0] += float64(w * float64(pixel.Height()))
			m.weight += w
		}
	}
	return m
}

func (m *mean) height() raster.Pixel {
	if m.weight == 0 {
		return raster.Void
	}
	return raster.FromHeight(float32(m.sums[0] / m.weight))
}

func (m *mean) ofColors(pixels []raster.Pixel, weights []float64, all float64) *mean {
	g := sRGB()
	for i, pixel := range pixels {
		c, area := pixel.Color(), float64(weights[i]*all)
		w := float64(area * float64(c.A))
		m.sums[0] += float64(w * float64(g.light[c.R]))
		m.sums[1] += float64(w * float64(g.light[c.G]))
		m.sums[2] += float64(w * float64(g.light[c.B]))
		m.weight, m.area = m.weight+w, m.area+area
	}
	return m
}

func (m *mean) color() raster.Pixel {
	if m.weight == 0 {
		return 0
	}
	shade := &sRGB().shade
	return raster.FromColor(color.NRGBA{shade[uint16(m.sums[0]/m.weight)], shade[uint16(m.sums[1]/m.weight)], shade[uint16(m.sums[2]/m.weight)], uint8(m.weight/m.area + 0.5)})
}

// gamma converts between sRGB bytes and 16 bits of linear light.
type gamma struct {
	light [256]uint32
	shade [1 << 16]uint8
}

var sRGB = sync.OnceValue(func() *gamma {
	toLight := func(shade float64) uint32 { return uint32(math.Round(math.MaxUint16 * srgb.Decode(shade/255))) }
	g := new(gamma)
	var light uint32
	for shade := range g.light {
		g.light[shade] = toLight(float64(shade))
		for end := min(toLight(float64(shade)+0.5), math.MaxUint16); light <= end; light++ {
			g.shade[light] = uint8(shade)
		}
	}
	return g
})
