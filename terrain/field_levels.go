package terrain

import (
	"math"
	"slices"
)

// coarser returns a field's mipmaps, one after another, down to one value. Each has half as many
// on a side as the last, rounded up. There is always at least one.
func coarser(values []float32, width, height int, categorical bool) []float32 {
	all := make([]float32, 0, len(values)/3+width+height+32)
	for len(all) == 0 || len(values) > 1 {
		first := len(all)
		for y := 0; y < height; y += 2 {
			north, south := values[y*width:][:width], values[min(y+1, height-1)*width:][:width]
			for x := 0; x < width; x += 2 {
				east := min(x+1, width-1)
				four := [4]float32{north[x], north[east], south[x], south[east]}
				value := four[0]/4 + four[1]/4 + four[2]/4 + four[3]/4
				if categorical || missing(value) {
					value = merged(four, categorical)
				}
				all = append(all, value)
			}
		}
		values, width, height = all[first:], (width+1)/2, (height+1)/2
	}
	return all
}

func missing(value float32) bool { return math.IsNaN(float64(value)) }

// merged returns the mean of those that are there, or the commonest category. It is missing if
// most are, so a river that is one value wide stays.
func merged(four [4]float32, categorical bool) float32 {
	var sum, count, commonest float32
	repeated := false
	for i, value := range slices.Backward(four[:]) {
		if missing(value) {
			continue
		}
		if again := slices.Contains(four[i+1:], value); again || !repeated {
			commonest, repeated = value, again
		}
		sum, count = sum+value/4, count+1
	}
	switch {
	case count < 2:
		return float32(math.NaN())
	case categorical:
		return commonest
	}
	return sum * (4 / count)
}
