package tiff

import (
	"cmp"
	"image/color"
	"math"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// painter makes colours of samples.
type painter struct {
	// look is not settled until the first pixel is painted.
	look                    func() look
	inverted, premultiplied bool
	noData                  float64
}

// look is how samples become shades.
type look struct {
	// tables have the red, the green and the blue of each value, unless there are too many values.
	tables          [3][]raster.Pixel
	colors, opacity *raster.Stretch
}

// lookOf takes a stretch and a palette that may be nil. flip is 255 if zero is white.
func (l *Layout) lookOf(stretch *raster.Stretch, palette []uint8, flip uint8) look {
	linear := raster.Linear(l.white())
	k := look{colors: cmp.Or(stretch, linear), opacity: linear}
	if k.colors.Opaque != 0 {
		k.opacity = raster.Linear(k.colors.Opaque)
	}
	for band := 0; band < len(k.tables) && l.HasWhite(); band++ {
		k.tables[band] = make([]raster.Pixel, 1<<(8*l.sampleBytes()))
		for i := range 1 << l.bits {
			shade := k.colors.Shade(float64(i)) ^ flip
			if palette != nil {
				shade = palette[band<<l.bits+i]
			}
			k.tables[band][i] = raster.Pixel(shade)<<(8*band) | raster.FromColor(color.NRGBA{A: 255})
		}
	}
	return k
}

func (p *painter) flip() uint8 {
	if p.inverted {
		return 255
	}
	return 0
}

func (p *painter) paint(r *rowReader, into []raster.Pixel) {
	k := p.look()
	if k.tables[0] != nil {
		p.lookUp(&k.tables, r.row, into)
	} else {
		p.stretch(k.colors, r, into)
	}
	if len(r.row) > 3 {
		p.fade(k.opacity, r.values(3, len(into)), into)
	}
}

func (p *painter) lookUp(tables *[3][]raster.Pixel, row []band, into []raster.Pixel) {
	reds, greens, blues, step := row[0].data, row[1].data, row[2].data, row[0].step
	if row[0].size == 1 {
		r, g, b := tables[0][:1<<8], tables[1][:1<<8], tables[2][:1<<8]
		for i := range into {
			into[i] = r[reds[i*step]] | g[greens[i*step]] | b[blues[i*step]]
		}
	} else {
		r, g, b := tables[0][:1<<16], tables[1][:1<<16], tables[2][:1<<16]
		for i := range into {
			at := i * step
			into[i] = r[little.Uint16(reds[at:at+2])] | g[little.Uint16(greens[at:at+2])] | b[little.Uint16(blues[at:at+2])]
		}
	}
	if !(p.noData >= 0 && p.noData < float64(len(tables[0]))) || p.noData != math.Trunc(p.noData) {
		return
	}
	// Only a pixel that has nodata's colour can be nodata.
	none := int(p.noData)
	suspect := tables[0][none] | tables[1][none] | tables[2][none]
	for i, pixel := range into {
		if pixel == suspect && row[0].at(i) == none && row[1].at(i) == none && row[2].at(i) == none {
			into[i] = 0
		}
	}
}

func (p *painter) stretch(s *raster.Stretch, r *rowReader, into []raster.Pixel) {
	reds, greens, blues, flip := r.values(0, len(into)), r.values(1, len(into)), r.values(2, len(into)), p.flip()
	isVoid := func(v float64) bool { return v == p.noData || math.IsNaN(v) }
	for i := range into {
		into[i] = raster.FromColor(color.NRGBA{s.Shade(reds[i]) ^ flip, s.Shade(greens[i]) ^ flip, s.Shade(blues[i]) ^ flip, 255})
		if isVoid(reds[i]) && isVoid(greens[i]) && isVoid(blues[i]) {
			into[i] = 0
		}
	}
}

// fade gives the pixels that are opaque their alpha.
func (p *painter) fade(opacity *raster.Stretch, alphas []float64, pixels []raster.Pixel) {
	for i, alpha := range alphas {
		c := pixels[i].Color()
		if c.A &= opacity.Shade(alpha); p.premultiplied && c.A < 255 {
			c = color.NRGBAModel.Convert(color.RGBA{min(c.R, c.A), min(c.G, c.A), min(c.B, c.A), c.A}).(color.NRGBA)
		}
		pixels[i] = raster.FromColor(c)
	}
}
