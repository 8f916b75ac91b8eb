package gpu

import (
	"encoding/binary"
	"image"
	"sync"

	"github.com/diorama3d/diorama/internal/srgb"
)

// This file is downsampleShader for the CPU, on four bytes a texel.

// lightSteps is how finely linear light is told apart: the darkest values of sRGB are five steps wide.
const lightSteps = 1 << 14

// curve converts between a colour channel's bytes and its light, from 0 to lightSteps.
type curve struct {
	light [256]uint32
	// bytes has room for any index that is masked, which spares a bounds check.
	bytes [2 * lightSteps]uint8
}

func newCurve(decode func(float64) float64) *curve {
	c, step := new(curve), 0
	for value := range c.light {
		c.light[value] = uint32(decode(float64(value)/255)*lightSteps + 0.5)
		for end := decode((float64(value)+0.5)/255) * lightSteps; float64(step) < end; step++ {
			c.bytes[step] = uint8(value)
		}
	}
	return c
}

var (
	srgbCurve   = sync.OnceValue(func() *curve { return newCurve(srgb.Decode) })
	linearCurve = sync.OnceValue(func() *curve { return newCurve(func(v float64) float64 { return v }) })
)

// shrink fills a level from the one above, which has this size.
func shrink(level, above []byte, size image.Point, curved bool, cutoff uint8) {
	if cutoff > 0 || size.X%2+size.Y%2 > 0 {
		choose(curved, srgbCurve, linearCurve)().shrink(level, above, size, cutoff)
		return
	}
	for row := size.X * pixelBytes; len(above) > 0; level, above = level[row/2:], above[2*row:] {
		if curved {
			srgbCurve().halve(level, above[:row], above[row:2*row])
		} else {
			halve(level, above[:row], above[row:2*row])
		}
	}
}

// halve averages each 2×2 texels of two rows, with every other channel in a word.
func halve(to, upper, lower []byte) {
	const others, halves = 0x00ff00ff00ff00ff, 0x00020002
	for ; len(to) >= 4 && len(upper) >= 8 && len(lower) >= 8; to, upper, lower = to[4:], upper[8:], lower[8:] {
		a, b := binary.LittleEndian.Uint64(upper), binary.LittleEndian.Uint64(lower)
		even, odd := a&others+b&others, a>>8&others+b>>8&others
		even, odd = (even+even>>32+halves)>>2&others, (odd+odd>>32+halves)>>2&others
		binary.LittleEndian.PutUint32(to, uint32(even|odd<<8))
	}
}

func (c *curve) halve(to, a, b []byte) {
	mean := func(p, q, r, s uint8) uint8 {
		return c.bytes[(c.light[p]+c.light[q]+c.light[r]+c.light[s]+2)/4%(2*lightSteps)]
	}
	for ; len(to) >= 4 && len(a) >= 8 && len(b) >= 8; to, a, b = to[4:], a[8:], b[8:] {
		to[0], to[1], to[2] = mean(a[0], a[4], b[0], b[4]), mean(a[1], a[5], b[1], b[5]), mean(a[2], a[6], b[2], b[6])
		to[3] = uint8((uint(a[3]) + uint(a[7]) + uint(b[3]) + uint(b[7]) + 2) / 4)
	}
}

// shares returns those of source texels 2i, 2i+1 and 2i+2 in texel i, along an axis of n.
func shares(to *[3]float32, i, n int) []float32 {
	switch {
	case n == 1:
		return append(to[:0], 1)
	case n%2 == 0:
		return append(to[:0], 0.5, 0.5)
	}
	each := 1 / float32(n)
	return append(to[:0], float32(n/2-i)*each, float32(n/2)*each, float32(i+1)*each)
}

// shrink takes any size, and cut-outs.
func (c *curve) shrink(level, above []byte, size image.Point, cutoff uint8) {
	var rows, columns [3]float32
	encode := func(light float32) uint8 { return c.bytes[min(int(light+0.5), lightSteps)] }
	for y := range max(size.Y/2, 1) {
		downs := shares(&rows, y, size.Y)
		for x := range max(size.X/2, 1) {
			var r, g, b, a float32
			for i, across := range shares(&columns, x, size.X) {
				for j, down := range downs {
					p, share := above[((2*y+j)*size.X+2*x+i)*pixelBytes:][:pixelBytes], across*down
					if p[3] < cutoff {
						continue
					} else if cutoff > 0 {
						share *= 255 / float32(p[3])
					}
					r, g, b, a = r+share*float32(c.light[p[0]]), g+share*float32(c.light[p[1]]), b+share*float32(c.light[p[2]]), a+share*float32(p[3])
				}
			}
			level[0], level[1], level[2], level[3] = encode(r), encode(g), encode(b), uint8(a+0.5)
			level = level[pixelBytes:]
		}
	}
}
