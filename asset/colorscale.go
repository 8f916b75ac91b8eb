package asset

import (
	"cmp"
	"math"
)

// ColorScale turns numbers into colours. As a material's, it colours the Scalars of a [Geometry] or
// of an entity's instances, on the GPU. The zero value is viridis from 0 to 1.
type ColorScale struct {
	Map *Colormap
	// Min and Max get the map's first colour and its last. [ColorScale.Range] says what becomes of
	// a range that cannot be used. A categorical map ignores all but NaN.
	Min, Max float64
	// Log gives each factor of ten an equal share of the map.
	Log bool
	// Bands, from 2 to 256, cuts the range into that many equal parts of one colour each.
	Bands int
	// NaN is the colour of a missing value; zero means grey. Below and Above are those of values outside
	// the range; zero means the nearer end's, or that a cyclic map goes round again.
	NaN, Below, Above Color
}

const (
	maxBands = 256
	// A range is kept to what a float32 can be scaled by.
	leastScalar, mostScalar, mostRatio = 1e-37, 1e37, 1e50
	// scaleSlack is the share of a range by which a value may pass its ends and still count as inside,
	// and stepSlack that by which it may fall short of a colour. Interpolation is off by less.
	scaleSlack, stepSlack = 1e-4, 2e-6
	mostCategory          = 1 << 30
)

// Range returns the one that is used: Min and Max in order, as precise as a float32. If they are both
// zero, or not finite, it is 0 to 1. If they are equal, it is a tenth more on each side. With Log, a
// Min that is not positive becomes a thousandth of Max, and if neither is, the range is 1 to 10.
func (s ColorScale) Range() (low, high float64) {
	narrow := func(v float64) float64 { return float64(float32(max(-mostScalar, min(v, mostScalar)))) }
	low, high = narrow(min(s.Min, s.Max)), narrow(max(s.Min, s.Max))
	if low == high {
		low, high = narrow(low-math.Abs(low)/10), narrow(high+math.Abs(high)/10)
	}
	switch usable := s.Min*0+s.Max*0 == 0 && high-low > leastScalar; {
	case s.Log && (!usable || high <= 1000*leastScalar):
		return 1, 10
	case !usable:
		return 0, 1
	case s.Log && low <= 0:
		return narrow(high / 1000), high
	case s.Log:
		return narrow(max(low, high/mostRatio, leastScalar)), high
	}
	return low, high
}

// Fitted returns the scale with the range of the values, unless it has a Min or a Max. It passes over
// those that are not finite and, with Log, those that are not positive.
func (s ColorScale) Fitted(values []float32) ColorScale {
	if s.Min != 0 || s.Max != 0 {
		return s
	}
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, value := range values {
		if (value < low || value > high) && value*0 == 0 && (value > 0 || !s.Log) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low <= high {
		s.Min, s.Max = float64(low), float64(high)
	}
	return s
}

// Share returns how far along the range a value is: 0 at its start, and 1 at its end.
func (s ColorScale) Share(value float64) float64 {
	low, high := s.Range()
	if s.Log {
		return math.Log(max(value, 0)/low) / math.Log(high/low)
	}
	return (value - low) / (high - low)
}

// Steps returns how many colours the range has: its Bands, or else all the map's.
func (s ColorScale) Steps() int {
	if s.Bands < 2 || s.Map.Kind() == Categorical {
		return s.Map.Len()
	}
	return min(s.Bands, maxBands)
}

// Step returns the colour of one of its [ColorScale.Steps]. Past the last, they start again.
func (s ColorScale) Step(n int) Color {
	steps, colors := s.Steps(), s.Map.Len()
	if n = (n%steps + steps) % steps; steps == colors {
		return s.Map.color(n)
	}
	// The last band has the last colour, unless that is the first again.
	if s.Map.Kind() != Cyclic {
		steps--
	}
	return s.Map.color(min(n*colors/steps, colors-1))
}

// At returns the colour that the GPU gives a value.
func (s ColorScale) At(value float64) Color {
	value = float64(float32(value))
	switch {
	case math.IsNaN(value):
		return cmp.Or(s.NaN, SRGB(160, 160, 160))
	case s.Map.Kind() == Categorical:
		return s.Step(int(math.RoundToEven(max(-mostCategory, min(value, mostCategory)))))
	}
	share := max(-mostCategory, min(s.Share(value), mostCategory))
	switch outside := math.Abs(share-0.5) > 0.5+scaleSlack; {
	case outside && share < 0 && s.Below != Color{}:
		return s.Below
	case outside && share > 0 && s.Above != Color{}:
		return s.Above
	case outside && s.Map.Kind() == Cyclic:
		share -= math.Floor(share)
	}
	steps := float64(s.Steps())
	return s.Step(int(max(0, min((share+stepSlack)*steps, steps-1))))
}

// ColorScale returns the material's, as for a legend, or the zero one if it has none.
func (m *Material) ColorScale() ColorScale { return *cmp.Or(m.Options().ColorScale, &ColorScale{}) }

// SetRange sets the Min and the Max of the material's ColorScale, and gives it one if it has none.
// After that only a uniform is uploaded, so it may be called in every frame.
func (m *Material) SetRange(low, high float64) {
	m.options.update(func(o MaterialOptions) MaterialOptions {
		o.ColorScale = cmp.Or(o.ColorScale, &ColorScale{})
		o.ColorScale.Min, o.ColorScale.Max = low, high
		return o
	})
}
