package overlay

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/asset"
)

// tick is a number on a legend's bar.
type tick struct {
	value float64
	label string
}

// ticksOf returns from two to a given number of them, in order.
func ticksOf(s asset.ColorScale, most int) []tick {
	low, high := s.Range()
	// A float32's 0.1 is a little over a tenth, but was meant as one.
	low, high = shortest(low), shortest(high)
	var values []float64
	switch {
	case s.Bands >= 2:
		values = bandEdges(low, high, s, most)
	case s.Log:
		values = decades(low, high, most)
	}
	if len(values) < 2 {
		values = roundNumbers(low, high, most)
	}
	if len(values) < 2 {
		values = []float64{low, high}
	}
	return labelled(values, s.Log)
}

func shortest(v float64) float64 {
	decimal, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', -1, 32), 64)
	return decimal
}

// timesPower returns n times a power of ten, as near as a float can be.
func timesPower(n float64, exponent int) float64 {
	if exponent < 0 {
		return n / math.Pow10(-exponent)
	}
	return n * math.Pow10(exponent)
}

// roundNumbers returns the multiples of the least of 1, 2 and 5 times a power of ten that has few enough.
func roundNumbers(low, high float64, most int) (values []float64) {
	const slack = 1e-6
	for exponent := int(math.Floor(math.Log10((high - low) / float64(most)))); ; exponent++ {
		for _, digit := range [...]float64{1, 2, 5} {
			step := timesPower(digit, exponent)
			first, last := math.Ceil(low/step-slack), math.Floor(high/step+slack)
			if last-first >= float64(most) {
				continue
			}
			for n := range int(last-first) + 1 {
				values = append(values, timesPower((first+float64(n))*digit, exponent))
			}
			return values
		}
	}
}

// decades returns powers of ten, with their doubles and fives if there is room, or none if even those are too few.
func decades(low, high float64, most int) (values []float64) {
	const slack, fewest = 1 + 1e-6, 3
	digits := []float64{1, 2, 5}
	for every := 0; ; every++ {
		values = values[:0]
		for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high*slack; exponent++ {
			for _, digit := range digits {
				if v := timesPower(digit, exponent); exponent%max(every, 1) == 0 && low <= v*slack && v <= high*slack {
					values = append(values, v)
				}
			}
		}
		if every == 0 && len(values) < fewest {
			return nil
		} else if digits = digits[:1]; len(values) <= most {
			return values
		}
	}
}

// bandEdges returns every edge, or every few: if it can, so that the last is among them.
func bandEdges(low, high float64, s asset.ColorScale, most int) (values []float64) {
	bands := s.Steps()
	every := bands/most + 1
	for wider := 2 * every; wider >= bands/most+1; wider-- {
		if bands%wider == 0 && wider < bands {
			every = wider
		}
	}
	for n := 0; n <= bands; n += every {
		share := float64(n) / float64(bands)
		if values = append(values, low*(1-share)+high*share); s.Log {
			values[len(values)-1] = low * math.Pow(high/low, share)
		}
	}
	return values
}

// labelled writes each with the digits that it needs beside its neighbours: all the same, unless they are a log scale's.
func labelled(values []float64, log bool) []tick {
	const longest, smallest = 1e7, 1e-4
	ticks, places := make([]tick, len(values)), make([]int, len(values))
	for i, v := range values {
		gap := math.Abs(v - values[max(i-1, 1-i)])
		if log {
			gap = min(gap, v)
		}
		places[i] = lastPlace(v, gap)
	}
	common, largest := slices.Min(places), max(-values[0], values[len(values)-1])
	for i, v := range values {
		place := places[i]
		if !log {
			place = common
		}
		v = timesPower(math.Round(timesPower(v, -place)), place) + 0 // which has no −0
		label := strconv.FormatFloat(v, 'f', max(-place, 0), 64)
		if v == 0 && (largest >= longest || largest < smallest) {
			label = "0"
		} else if largest >= longest || largest < smallest || log && values[0] < smallest {
			digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', 12, 64), "e")
			power, _ := strconv.Atoi(exponent)
			label = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + "e" + strconv.Itoa(power)
		}
		ticks[i] = tick{values[i], strings.ReplaceAll(label, "-", "−")}
	}
	return ticks
}

// lastPlace returns the power of ten of the last digit that a number needs, to be within a two-hundredth of a gap.
func lastPlace(v, gap float64) int {
	place := int(math.Floor(math.Log10(gap))) + 1
	for math.Abs(timesPower(math.Round(timesPower(v, -place)), place)-v) > gap/200 {
		place--
	}
	return place
}
