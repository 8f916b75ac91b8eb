package pyramid

import (
	"image/color"
	"math"
	"sync"

	"github.com/diorama3d/diorama/internal/srgb"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// meanHeight returns the mean of the pixels that are not void.
func meanHeight(a, b, c, d raster.Pixel) raster.Pixel {
	var sum, count float64
	for _, p := range [...]raster.Pixel{a, b, c, d} {
		if p != raster.Void {
			sum += float64(p.Height())
			count++
		}
	}
	if count == 0 {
		return raster.Void
	}
	return raster.FromHeight(float32(sum / count))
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

// meanColor averages light, weighted by opacity, so that nodata does not darken an edge.
func meanColor(a, b, c, d raster.Pixel) raster.Pixel {
	g := sRGB()
	var red, green, blue, opacity uint32
	for _, p := range [...]raster.Pixel{a, b, c, d} {
		c := p.Color()
		weight := uint32(c.A)
		red, green, blue, opacity = red+weight*g.light[c.R], green+weight*g.light[c.G], blue+weight*g.light[c.B], opacity+weight
	}
	if opacity == 0 {
		return 0
	}
	return raster.FromColor(color.NRGBA{g.shade[red/opacity], g.shade[green/opacity], g.shade[blue/opacity], uint8((opacity + 2) / 4)})
}
