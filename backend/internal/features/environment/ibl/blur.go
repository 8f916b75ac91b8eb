package ibl

import (
	"math"

	"github.com/diorama3d/diorama/jobs"
	"gonum.org/v1/gonum/dsp/fourier"
)

// negligible is the weight at which a lobe ends.
const negligible = 1e-4

// spectrum is the Fourier transform of a row, for each colour.
type spectrum [3][]complex128

func newSpectrum(width int) (s spectrum) {
	for c := range s {
		s[c] = make([]complex128, width/2+1)
	}
	return s
}

// addProduct adds a row convolved with some weights. The race detector would make it take
// seconds, and sees all of s when that is transformed.
//
//go:norace
func (s *spectrum) addProduct(row *spectrum, weights []complex128) {
	for c := range s {
		sum, light := s[c][:len(weights)], row[c][:len(weights)]
		for i, weight := range weights {
			sum[i] += light[i] * weight
		}
	}
}

// blur is the work of [Image.blurred].
type blur struct {
	from, to Image
	// rows are those of from, with zeros between the pixels if to is wider.
	rows []spectrum
	// turns holds the cosine of the longitude between two pixels, by how many columns they are apart.
	turns  []float64
	alpha2 float64
}

// blurred returns what a GGX lobe sees in each direction, from straight above its surface, at
// once or twice m's width. Along a row the weights only shift, so they are a product of spectra.
func (m Image) blurred(width int, roughness float64, pool *jobs.Pool) Image {
	b := blur{from: m, to: newImage(width), rows: make([]spectrum, m.Height), turns: make([]float64, width), alpha2: math.Pow(roughness, 4)}
	for shift := range b.turns {
		b.turns[shift] = math.Cos(2 * math.Pi * ((float64(shift)+0.5)/float64(width) - 0.5/float64(m.Width)))
	}
	fft, values, ratio := fourier.NewFFT(width), make([]float64, width), width/m.Width
	for y := range b.rows {
		for c := range b.rows[y] {
			for x, light := range m.row(y) {
				values[x*ratio] = float64(light[c])
			}
			b.rows[y][c] = fft.Coefficients(nil, values)
		}
	}
	pool.For(b.to.Height/2, 4, b.fill)
	return b.to
}

// fill makes some rows of the upper half, and their mirror images, which have the same weights.
func (b *blur) fill(lo, hi int) {
	width := b.to.Width
	fft, values, weights := fourier.NewFFT(width), make([]float64, width), make([]complex128, width/2+1)
	for y := lo; y < hi; y++ {
		upper, lower, total := newSpectrum(width), newSpectrum(width), 0.0
		for from := range b.rows {
			if b.weigh(values, y, from) {
				fft.Coefficients(weights, values)
				upper.addProduct(&b.rows[from], weights)
				lower.addProduct(&b.rows[len(b.rows)-1-from], weights)
				total += real(weights[0])
			}
		}
		// A transform and its inverse multiply by the width, and the zeros took some of the weights.
		scale := 1 / (total * float64(b.from.Width))
		for half, sum := range [...]spectrum{upper, lower} {
			row := b.to.row([...]int{y, b.to.Height - 1 - y}[half])
			for c := range sum {
				for x, light := range fft.Sequence(values, sum[c]) {
					row[x][c] = float32(max(light*scale, 0))
				}
			}
		}
	}
}

// weigh finds how much each pixel of a row counts toward the first of row y, and reports whether any does.
func (b *blur) weigh(weights []float64, y, from int) bool {
	radius, height := b.to.latitude(y)
	fromRadius, fromHeight := b.from.latitude(from)
	clear(weights)
	// The weights fall away on both sides of the nearest pixel, or the nearest two.
	nearest := b.to.Width/b.from.Width - 1
	for shift := nearest; shift <= len(weights)/2; shift++ {
		cosine := radius*fromRadius*b.turns[shift] + height*fromHeight
		spread := b.alpha2 / ((1+cosine)/2*(b.alpha2-1) + 1)
		weight := spread * spread * cosine
		if weight <= negligible {
			return shift > nearest
		}
		weights[shift], weights[(nearest-shift)&(len(weights)-1)] = weight*fromRadius, weight*fromRadius
	}
	return true
}
