package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

func leftToRight(a, b mgl64.Vec2) int {
	if a[0] != b[0] {
		return cmp.Compare(a[0], b[0])
	}
	return cmp.Compare(a[1], b[1])
}

// looseEnds returns, from left to right, the starts at which no segment stops and the stops at which none starts.
func looseEnds(segments []segment) (starts, stops []mgl64.Vec2) {
	ends := make([]mgl64.Vec2, 2*len(segments))
	from, to := ends[:len(segments)], ends[len(segments):]
	for i, s := range segments {
		from[i], to[i] = s.from, s.to
	}
	slices.SortFunc(from, leftToRight)
	slices.SortFunc(to, leftToRight)
	for len(from) > 0 && len(to) > 0 {
		switch order := leftToRight(from[0], to[0]); {
		case order < 0:
			starts, from = append(starts, from[0]), from[1:]
		case order > 0:
			stops, to = append(stops, to[0]), to[1:]
		default:
			from, to = from[1:], to[1:]
		}
	}
	return append(starts, from...), append(stops, to...)
}

// bridged closes the gaps that cracks and pinholes leave in a solid's outline, each by a segment to the nearest loose start.
func bridged(segments []segment) []segment {
	starts, stops := looseEnds(segments)
	for _, stop := range stops {
		best, least := 0, math.Inf(1)
		for i := 0; i < len(starts) && starts[i][0]-stop[0] < least; i++ {
			if gap := starts[i].Sub(stop).Len(); gap < least {
				best, least = i, gap
			}
		}
		segments = append(segments, segment{stop, starts[best]})
		copy(starts[1:], starts[:best])
		starts = starts[1:]
	}
	return segments
}
