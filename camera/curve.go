package camera

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// curve goes smoothly through some points, and is measured along its length. It is a centripetal
// Catmull-Rom spline, which makes no loop or cusp between two of them.
type curve struct {
	// spans has one between each two points that differ, and starts how far along each begins.
	spans  []span
	starts []float64
	// stops are how far along each point is, and for a loop then the first again.
	stops []float64
	first mgl64.Vec3
	loop  bool
}

// pieces is how many parts a span is measured in.
const pieces = 8

// span is a cubic, from its start at 0 to 1.
type span struct {
	start, b, c, d mgl64.Vec3
	// lengths are those to the end of each piece.
	lengths [pieces]float64
}

func newCurve(points []mgl64.Vec3, loop bool) *curve {
	c := &curve{first: points[0], loop: loop}
	if loop {
		points = append(slices.Clip(points), points[0])
	}
	distinct := slices.Compact(slices.Clone(points))
	c.spans, c.stops = make([]span, 0, len(distinct)-1), make([]float64, 1, len(points))
	for i, along := 1, 0.0; i < len(points); i++ {
		if points[i] != points[i-1] {
			s := newSpan(distinct, len(c.spans), loop)
			c.spans, c.starts, along = append(c.spans, s), append(c.starts, along), along+s.lengths[pieces-1]
		}
		c.stops = append(c.stops, along)
	}
	return c
}

// newSpan returns the one that starts at a point. An open curve goes straight on beyond its ends.
func newSpan(points []mgl64.Vec3, i int, loop bool) span {
	chord := func(i int) (way mgl64.Vec3, knot float64) {
		last := len(points) - 1
		if loop {
			i = (i + last) % last
		}
		i = min(max(i, 0), last-1)
		way = points[i+1].Sub(points[i])
		return way, math.Sqrt(way.Len())
	}
	way, knot := chord(i)
	tangent := func(other mgl64.Vec3, otherKnot float64) mgl64.Vec3 {
		return way.Mul(otherKnot).Add(other.Mul(knot * knot / otherKnot)).Mul(1 / (knot + otherKnot))
	}
	out, in := tangent(chord(i-1)), tangent(chord(i+1))
	s := span{start: points[i], b: out, c: way.Mul(3).Sub(out.Mul(2)).Sub(in), d: out.Add(in).Sub(way.Mul(2))}
	sum := 0.0
	for piece := range s.lengths {
		sum += s.measure(float64(piece)/pieces, float64(piece+1)/pieces)
		s.lengths[piece] = sum
	}
	return s
}

func (s *span) speed(t float64) float64 {
	var sum float64
	for axis := range 3 {
		rate := s.b[axis] + t*(2*s.c[axis]+3*t*s.d[axis])
		sum += rate * rate
	}
	return math.Sqrt(sum)
}

// measure returns the length of a short part, by Gauss's rule of three points.
func (s *span) measure(from, to float64) float64 {
	middle, half := (from+to)/2, (to-from)/2
	aside := half * math.Sqrt(0.6)
	return half * (5*s.speed(middle-aside) + 8*s.speed(middle) + 5*s.speed(middle+aside)) / 9
}

// at returns the point some way along. It bisects, since the speed may be zero where a curve turns back.
func (s *span) at(along float64) mgl64.Vec3 {
	piece, _ := slices.BinarySearch(s.lengths[:pieces-1], along)
	if piece > 0 {
		along -= s.lengths[piece-1]
	}
	from := float64(piece) / pieces
	t := from
	for step := 0.5 / pieces; step > 1e-13; step /= 2 {
		if s.measure(from, t+step) <= along {
			t += step
		}
	}
	return s.start.Add(s.b.Add(s.c.Add(s.d.Mul(t)).Mul(t)).Mul(t))
}

func (c *curve) length() float64 { return c.stops[len(c.stops)-1] }

// at returns the point some way along. Beyond its ends a loop goes round, and any other stays.
func (c *curve) at(along float64) mgl64.Vec3 {
	if c.length() == 0 {
		return c.first
	}
	if c.loop {
		along -= c.length() * math.Floor(along/c.length())
	}
	i, found := slices.BinarySearch(c.starts, along)
	if !found {
		i = max(i-1, 0)
	}
	return c.spans[i].at(along - c.starts[i])
}

// track is a curve, and the time at each of its stops.
type track struct {
	*curve
	times []float64
}

// along returns how far it has gone at a time. The speed changes smoothly, and is never negative.
func (t *track) along(time float64) float64 {
	i, _ := slices.BinarySearch(t.times, time)
	if i == 0 || i == len(t.times) {
		return t.stops[min(i, len(t.stops)-1)]
	}
	seconds, way := t.times[i]-t.times[i-1], t.stops[i]-t.stops[i-1]
	s, out, in := (time-t.times[i-1])/seconds, t.speedAt(i-1)*seconds, t.speedAt(i)*seconds
	return t.stops[i-1] + s*(out+s*(3*way-2*out-in+s*(out+in-2*way)))
}

// speedAt returns that at a stop: the harmonic mean of those on either side, which is zero beside a pause.
func (t *track) speedAt(stop int) float64 {
	last := len(t.times) - 1
	before, after := max(stop-1, 0), min(stop, last-1)
	if t.loop {
		before, after = (stop+last-1)%last, stop%last
	}
	// A point that is given twice, with no Times, takes no time and has no speed.
	var slowness, sides float64
	for _, i := range [...]int{before, after} {
		if seconds := t.times[i+1] - t.times[i]; seconds > 0 {
			slowness, sides = slowness+seconds/(t.stops[i+1]-t.stops[i]), sides+1
		}
	}
	return sides / slowness
}
