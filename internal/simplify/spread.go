package simplify

import (
	"math"
	"slices"
)

// scalarWeight is how many radii a scalar counts as, that is off by all of its spread.
const scalarWeight = 0.6

// spread is the scalars at evenly spaced ranks, between the least and the greatest. Levels are made before a
// colour scale is chosen, and its range may be that of all the values or of most of them. So a value is
// measured both by its size and by its rank, and one outlier does not make the rest look alike.
type spread []float64

func spreadOf(scalars []float32) (s spread) {
	const samples, ranks, tails = 4096, 8, 256
	var sample []float64
	low, high := math.Inf(1), math.Inf(-1)
	for i, value := range scalars {
		if v := float64(value); v*0 == 0 {
			if low, high = min(low, v), max(high, v); int(mix(uint32(i))%uint32(len(scalars))) < samples {
				sample = append(sample, v)
			}
		}
	}
	slices.Sort(sample)
	s = append(s, low)
	for rank, tail := 0, len(sample)/tails; rank <= ranks && len(sample) > 0; rank++ {
		s = append(s, sample[tail+rank*(len(sample)-1-2*tail)/ranks])
	}
	return slices.Compact(append(s, high))
}

// appendWeighted appends two attributes for a scalar. One that is not finite is far from all that are.
func (s spread) appendWeighted(to []float32, scalar float32) []float32 {
	var size, rank float64
	switch v := float64(scalar); {
	case math.IsNaN(v):
		size, rank = -1, 2
	case math.IsInf(v, 0):
		size = math.Copysign(2, v)
	case v > s[0]:
		above, _ := slices.BinarySearch(s, v)
		size = (v - s[0]) / (s[len(s)-1] - s[0])
		rank = (float64(above-1) + (v-s[above-1])/(s[above]-s[above-1])) / float64(len(s)-1)
	}
	return append(to, float32(size*scalarWeight), float32(rank*scalarWeight))
}
