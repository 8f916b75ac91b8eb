package raster

import (
	"fmt"
	"math"
	"slices"
)

// Stretch turns the samples of imagery into shades. All bands share it, which keeps their balance.
type Stretch struct {
	// Opaque is the alpha of a pixel that hides what is behind it, or 0 for the largest that fits.
	Opaque              float64
	black, white, gamma float64
	// shades are those of equal steps from black to white, and perUnit counts the steps in a sample's unit.
	shades  []uint8
	perUnit float64
}

// Linear returns the stretch from 0 to white. It is exact for whole numbers of up to 16 bits.
func Linear(white float64) *Stretch { return newStretch(0, white, 1, int(min(max(white, 255), 65535))) }

func newStretch(black, white, gamma float64, steps int) *Stretch {
	s := &Stretch{black: black, white: white, gamma: gamma, shades: make([]uint8, steps+1), perUnit: float64(steps) / (white - black)}
	for i := range s.shades {
		share := float64(i) / float64(steps)
		if gamma != 1 {
			share = math.Pow(share, 1/gamma)
		}
		s.shades[i] = uint8(float64(255*share) + 0.5)
	}
	return s
}

// Shade returns a sample's, which is black for a NaN.
func (s *Stretch) Shade(sample float64) uint8 {
	step := float64((sample-s.black)*s.perUnit) + 0.5
	if step >= float64(len(s.shades)) {
		return 255
	}
	if step > 0 {
		return s.shades[int(step)]
	}
	return 0
}

func (s *Stretch) String() string {
	text := fmt.Sprintf("from %.6g as black to %.6g as white", s.black, s.white)
	if s.gamma != 1 {
		text += fmt.Sprintf(", with a gamma of %g", s.gamma)
	}
	return text
}

// SurveyPixels is about how many a survey needs.
const SurveyPixels = 1 << 15

// Survey gathers pixels of imagery that has more than 8 bits, to choose its stretch by.
type Survey struct {
	// MayBePhotograph says that the samples have 16 unsigned bits, and so may be meant as they are.
	MayBePhotograph bool
	// lows and highs have each pixel's least and greatest band.
	lows, highs []float64
	// uneven says that some sample is not a byte that was widened to 16 bits.
	uneven    bool
	mostAlpha float64
}

// Add takes a pixel that shows. A band that is nodata is NaN.
func (s *Survey) Add(bands [3]float64, alpha float64) {
	const largest = 1e30
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range bands {
		if math.Abs(v) < largest {
			low, high, s.uneven = min(low, v), max(high, v), s.uneven || int64(v)%257 != 0
		}
	}
	// Scenes often have a border of one of these, and do not say that it is nodata.
	if low > high || low == high && (low == 0 || low == -9999 || low == math.MinInt16) {
		return
	}
	s.lows, s.highs, s.mostAlpha = append(s.lows, low), append(s.highs, high), max(s.mostAlpha, alpha)
}

func quantile(sorted []float64, share float64) float64 {
	return sorted[int(math.Round(share*float64(len(sorted)-1)))]
}

// Stretch returns nil if the samples are to be shown as they are.
func (s *Survey) Stretch() *Stretch {
	slices.Sort(s.lows)
	slices.Sort(s.highs)
	if len(s.lows) == 0 || s.MayBePhotograph && s.isPhotograph() {
		return nil
	}
	const clipped = 0.02
	low, white := quantile(s.lows, clipped), quantile(s.highs, 1-clipped)
	// Black rises above zero for data with an offset, such as Landsat's, but no further than
	// their contrast calls for: one flat colour must keep its hue.
	contrast := max(quantile(s.lows, 1-clipped)-low, white-quantile(s.highs, clipped))
	black := min(low, max(0, min(low-(white-low)/4, 8*contrast)))
	if !(white > black) {
		black = white - 1
	}
	// Clouds or snow at the top would leave the ground dark, so its middle is lifted.
	const darkest, mostGamma, steps = 0.3, 2.2, 4095
	middle := max(0, quantile(s.highs, 0.5)-black) / (white - black)
	gamma := math.Round(10*min(max(math.Log(middle)/math.Log(darkest), 1), mostGamma)) / 10
	stretch := newStretch(black, white, gamma, steps)
	if slices.Contains([]float64{1, 255, 1023, 2047, 4095, 16383}, s.mostAlpha) {
		stretch.Opaque = s.mostAlpha
	}
	return stretch
}

// isPhotograph holds for samples that use the upper half of 16 bits. So do the clouds in
// a Landsat scene, but that is mostly dark and yet has nothing near black.
func (s *Survey) isPhotograph() bool {
	const full, few = 1 << 16, 0.001
	if !s.uneven && len(slices.Compact(slices.Clone(s.highs))) > 1 {
		return true
	}
	return quantile(s.highs, 1-few) >= full/2 && (quantile(s.lows, few) < full/16 || quantile(s.highs, 0.5) >= full/4)
}
