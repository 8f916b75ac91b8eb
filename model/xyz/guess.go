package xyz

import (
	"fmt"
	"math"
	"slices"
)

// smallCode is the highest class or return number. Colours that stay under it would all be black.
const smallCode = 31

// guess gives roles to columns that have no names, by their order and by what they hold.
func (t *table) guess(columns []column, numeric []int, ending string) {
	t.guessed = true
	whole := func(i int) bool { return all(columns[numeric[i]].numbers, isWhole) }
	first := columns[numeric[0]].numbers
	differ := len(first) > 1 && len(slices.Compact(slices.Sorted(slices.Values(first)))) == len(first)
	switch {
	case len(numeric) > 3 && differ && whole(0) && !whole(1):
		numeric = numeric[1:]
		t.doubt("the first column is taken for the points' numbers, and the next three for x, y and z")
	case len(numeric) > 4 && whole(0) && whole(1) && !whole(2) && !whole(3) && !whole(4) && !areNormals(columns, numeric[3:]):
		numeric = numeric[2:]
		t.doubt("the first two columns are taken for the scanner's row and column, and the next three for x, y and z")
	case len(numeric) > 3 && differ && len(first) > smallCode && slices.IsSorted(first):
		t.doubt("the first column is taken for x, though it rises as time would")
	case t.header != nil:
		t.doubt("its header names no x and y, so the first three columns of numbers are taken for x, y and z")
	}
	t.roles[numeric[0]], t.roles[numeric[1]], t.roles[numeric[2]] = x, y, z
	rest := numeric[3:]
	if ending != ".xyzrgb" {
		rest = t.withoutNormals(columns, rest, ending)
	}
	if at := t.chooseColors(columns, rest, ending); at >= 0 {
		t.roles[rest[at]], t.roles[rest[at+1]], t.roles[rest[at+2]] = red, green, blue
		rest = slices.Delete(rest, at, at+3)
	}
	if len(rest) > 0 {
		t.roles[rest[0]] = intensity
	}
}

func (t *table) doubt(text string) {
	t.warnings = append(t.warnings, text+"; a header such as id,x,y,z,intensity,red,green,blue can say otherwise")
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

func all(values []float64, holds func(float64) bool) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !holds(v) && !math.IsNaN(v) })
}

// areNormals reports whether the first three of some columns have unit length.
func areNormals(columns []column, some []int) bool {
	if len(some) < 3 {
		return false
	}
	a, b, c := columns[some[0]].numbers, columns[some[1]].numbers, columns[some[2]].numbers
	unit, other := 0, 0
	for i := range min(len(a), len(b), len(c)) {
		if square := a[i]*a[i] + b[i]*b[i] + c[i]*c[i]; math.Abs(square-1) < 0.03 {
			unit++
		} else if square > 0 {
			other++
		}
	}
	return unit > 20*other
}

// withoutNormals leaves out the first three neighbours that are those.
func (t *table) withoutNormals(columns []column, rest []int, ending string) []int {
	for at := range rest {
		if !areNormals(columns, rest[at:]) {
			continue
		}
		if ending != ".xyzn" && len(rest) < 6 && scaleOf(columns, rest[at:at+3]) != 0 {
			t.doubt(fmt.Sprintf("columns %d to %d have unit length, and are taken for normals, not colours", rest[at]+1, rest[at+2]+1))
		}
		return slices.Delete(rest, at, at+3)
	}
	return rest
}

// isCode reports whether a column holds small whole numbers, such as labels.
func (c *column) isCode() bool {
	return len(c.numbers) > smallCode && all(c.numbers, func(v float64) bool { return isWhole(v) && v <= smallCode })
}

// scaleOf returns the value that would be white if three columns were colours, or 0 if they cannot be.
func scaleOf(columns []column, three []int) float64 {
	var peaks []float64
	whole := true
	for _, i := range three {
		values := slices.DeleteFunc(slices.Clone(columns[i].numbers), math.IsNaN)
		if len(values) == 0 || slices.Min(values) < 0 {
			return 0
		}
		peak := slices.Max(values)
		whole = whole && all(values, isWhole)
		// A channel that is unused, or seen at few points, says nothing of the scale.
		if peak > 0 && len(values) > smallCode || peak > smallCode {
			peaks = append(peaks, peak)
		} else if peak > 1 {
			peaks = append(peaks, math.MaxUint8)
		}
	}
	if len(peaks) == 0 || slices.Max(peaks) <= 1 {
		return 1
	}
	switch low, high := slices.Min(peaks), slices.Max(peaks); {
	case !whole || high > math.MaxUint16:
		return 0
	case columns[three[1]].isCode() && columns[three[2]].isCode() && slices.Min(columns[three[1]].numbers) == 1: // They count returns.
		return 0
	case high <= math.MaxUint8:
		return math.MaxUint8
	case low > math.MaxUint8:
		return math.MaxUint16
	}
	return 0
}

// chooseColors returns where among some columns the three colours start, or -1.
func (t *table) chooseColors(columns []column, rest []int, ending string) int {
	var places []int
	for at := range len(rest) - 2 {
		if scaleOf(columns, rest[at:at+3]) != 0 {
			places = append(places, at)
		}
	}
	hasCode := func(at int) bool {
		return slices.ContainsFunc(rest[at:at+3], func(i int) bool { return columns[i].isCode() })
	}
	if likelier := slices.DeleteFunc(slices.Clone(places), hasCode); len(likelier) > 0 && ending != ".pts" {
		places = likelier
	}
	switch {
	case len(places) == 0:
		return -1
	case len(places) == 1:
		return places[0]
	case ending == ".pts" && slices.Contains(places, 1): // whose intensity comes first
		return 1
	}
	at := places[0]
	full := scaleOf(columns, rest[at:at+3])
	if opaque := all(columns[rest[at+3]].numbers, func(v float64) bool { return v == full }); opaque {
		return at
	}
	if len(rest) == 4 {
		at = 1
	}
	t.doubt(fmt.Sprintf("columns %d to %d are taken for red, green and blue", rest[at]+1, rest[at+2]+1))
	return at
}
