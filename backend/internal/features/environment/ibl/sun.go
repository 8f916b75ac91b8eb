package ibl

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// takeSun returns m without what stands out around its brightest texel, which becomes
// the light's sun. Nine weights would show that as a ring on the far side.
func (l *Light) takeSun(m Image) Image {
	// A sun is within about 20° of its middle, and this many times the mean light.
	const nearCosine, contrast = 0.94, 4
	var brightest int
	var sum, area float32
	for i, p := range m.Pixels {
		_, radius := m.direction(i)
		if sum, area = sum+p.Len()*radius, area+radius; p.Len() > m.Pixels[brightest].Len() {
			brightest = i
		}
	}
	middle, _ := m.direction(brightest)
	rest := Image{slices.Clone(m.Pixels), m.Width, m.Height}
	for i, p := range m.Pixels {
		if from, radius := m.direction(i); from.Dot(middle) > nearCosine && p.Len() > contrast*sum/area {
			rest.Pixels[i] = p.Mul(contrast * sum / area / p.Len())
			excess := p.Sub(rest.Pixels[i]).Mul(4 * radius / area)
			l.Sun, l.Toward = l.Sun.Add(excess), l.Toward.Add(from.Mul(excess.Len()))
		}
	}
	if l.Sun.Len() > 0 {
		l.Toward = l.Toward.Mul(1 / l.Sun.Len())
	}
	return rest
}

// direction returns that of a pixel, and the radius of its row.
func (m Image) direction(pixel int) (from mgl32.Vec3, radius float32) {
	level, up := m.latitude(pixel / m.Width)
	right, ahead := math.Sincos(2 * math.Pi * ((float64(pixel%m.Width)+0.5)/float64(m.Width) - 0.5))
	return mgl32.Vec3{float32(level * right), float32(up), float32(-level * ahead)}, float32(level)
}
