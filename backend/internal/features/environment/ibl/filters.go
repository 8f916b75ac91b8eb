package ibl

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// brightest keeps sums of light finite.
const brightest = 1e12

// resampled takes enough samples for each texel to miss no pixel.
func (m Image) resampled(width int, pool *jobs.Pool) Image {
	out, n := newImage(width), (m.Width+width-1)/width
	if m.Width == out.Width && m.Height == out.Height {
		for i, p := range m.Pixels {
			out.Pixels[i] = mgl32.Vec3{min(p[0], brightest), min(p[1], brightest), min(p[2], brightest)}
		}
		return out
	}
	across, down := float64(m.Width)/float64(n*out.Width), float64(m.Height)/float64(n*out.Height)
	pool.For(out.Height, 16, func(lo, hi int) {
		for y := lo * n; y < hi*n; y++ {
			row := out.row(y / n)
			for x := range width * n {
				row[x/n] = row[x/n].Add(m.at((float64(x)+0.5)*across-0.5, (float64(y)+0.5)*down-0.5).Mul(1 / float32(n*n)))
			}
		}
	})
	return out
}

// at interpolates between pixels, whose middles are at whole numbers.
func (m Image) at(x, y float64) (light mgl32.Vec3) {
	left, top := math.Floor(x), math.Floor(y)
	for j, down := range [...]float64{1 - y + top, y - top} {
		row := m.row(min(max(int(top)+j, 0), m.Height-1))
		for i, across := range [...]float64{1 - x + left, x - left} {
			for c, value := range row[(int(left)+i+m.Width)%m.Width] {
				light[c] += min(value, brightest) * float32(across*down)
			}
		}
	}
	return light
}

// halved weighs pixels by their solid angles.
func (m Image) halved() Image {
	out := newImage(m.Width / 2)
	for y := range out.Height {
		upper, _ := m.latitude(2 * y)
		lower, _ := m.latitude(2*y + 1)
		above, below, share := m.row(2*y), m.row(2*y+1), float32(upper/(upper+lower))
		for x := range out.Width {
			out.row(y)[x] = above[2*x].Add(above[2*x+1]).Mul(share / 2).Add(below[2*x].Add(below[2*x+1]).Mul((1 - share) / 2))
		}
	}
	return out
}

// matte sums, over all the light, the first three terms of a clamped cosine's
// Legendre series (Ramamoorthi and Hanrahan, 2001), with zz written as 1 - xx - yy.
func (m Image) matte() (weights [9]mgl32.Vec3) {
	var sums [9]mgl64.Vec3
	total := 0.0
	for row := range m.Height {
		radius, y := m.latitude(row)
		for column, light := range m.row(row) {
			right, ahead := math.Sincos(2 * math.Pi * ((float64(column)+0.5)/float64(m.Width) - 0.5))
			x, z := radius*right, -radius*ahead
			const q = 15.0 / 8
			for i, term := range [...]float64{3.0/8 + q*z*z, 2 * x, 2 * y, 2 * z, 2 * q * x * y, 2 * q * y * z, 2 * q * z * x, q * (x*x - z*z), q * (y*y - z*z)} {
				sums[i] = sums[i].Add(mgl64.Vec3{float64(light[0]), float64(light[1]), float64(light[2])}.Mul(term * radius))
			}
			total += radius
		}
	}
	for i, sum := range sums {
		weights[i] = mgl32.Vec3{float32(sum[0] / total), float32(sum[1] / total), float32(sum[2] / total)}
	}
	return weights
}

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
