package draco

import (
	"context"
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/internal/arrays"
)

// octahedron is a square grid onto which the directions are unfolded. Those with a positive x
// fill a diamond in its middle. Coordinates are stored from 0 to twice the radius, and are
// worked on from the centre.
type octahedron struct {
	radius int32
	step   float32
	// turned says that corrections are given as if the prediction were in the lower left quarter.
	turned bool
}

func octahedronOf(bits int) octahedron {
	radius := int32(1)<<(bits-1) - 1
	return octahedron{radius: radius, step: 2 / float32(2*radius)}
}

// unitVector has conversions that forbid fused arithmetic, which would change the last bit.
func (o *octahedron) unitVector(out *[3]float32, stored []int32) {
	y, z := float32(float32(stored[0])*o.step)-1, float32(float32(stored[1])*o.step)-1
	x := 1 - magnitude(y) - magnitude(z)
	if x < 0 {
		y, z = y+withSign(x, y), z+withSign(x, z)
	}
	square := float32(x*x) + float32(y*y) + float32(z*z)
	scale := 1 / float32(math.Sqrt(float64(square)))
	*out = [3]float32{x * scale, y * scale, z * scale}
}

const signBit = 1 << 31

func magnitude(f float32) float32 { return math.Float32frombits(math.Float32bits(f) &^ signBit) }

// withSign returns f, negated if of is negative.
func withSign(f, of float32) float32 {
	return math.Float32frombits(math.Float32bits(f) ^ math.Float32bits(of)&signBit)
}

func abs[T int32 | int64](n T) T { return max(n, -n) }

// mirror swaps the inside of the diamond with its outside.
func (o *octahedron) mirror(s, t int32) (int32, int32) {
	switch r := o.radius; {
	case s >= 0 && t >= 0:
		return r - t, r - s
	case s <= 0 && t <= 0:
		return -r - t, -r - s
	case s > 0:
		return t + r, s - r
	default:
		return t - r, s + r
	}
}

// correct replaces a correction with the stored value, given a prediction.
func (o *octahedron) correct(s, t int32, value *[2]int32) {
	outside := abs(s)+abs(t) > o.radius
	if outside {
		s, t = o.mirror(s, t)
	}
	// Turning the correction back does as well as turning the prediction there and the result back.
	ds, dt := value[0], value[1]
	switch {
	case !o.turned:
	case s > 0 && t >= 0:
		ds, dt = -ds, -dt
	case s >= 0 && t < 0:
		ds, dt = -dt, ds
	case s <= 0 && t > 0:
		ds, dt = dt, -ds
	}
	if s, t = o.wrap(s+ds), o.wrap(t+dt); outside {
		s, t = o.mirror(s, t)
	}
	*value = [2]int32{s + o.radius, t + o.radius}
}

func (o *octahedron) wrap(n int32) int32 {
	return n + (2*o.radius+1)*(oneIf(n < -o.radius)-oneIf(n > o.radius))
}

// project returns the place on the grid of a direction, or of its reverse.
func (o *octahedron) project(v vector, reverse bool) (s, t int32) {
	const limit = 1 << 29
	size := int64(min(uint64(abs(v.x))+uint64(abs(v.y)), math.MaxInt64))
	if size = int64(min(uint64(size)+uint64(abs(v.z)), math.MaxInt64)); size > limit {
		v = v.scaled(1, size/limit)
		size = abs(v.x) + abs(v.y) + abs(v.z)
	}
	r := o.radius
	x, y, z := r, int32(0), int32(0)
	if size != 0 {
		x, y = int32(v.x*int64(r)/size), int32(v.y*int64(r)/size)
		z = (r - abs(x) - abs(y)) * (1 - 2*oneIf(v.z < 0))
	}
	if reverse {
		x, y, z = -x, -y, -z
	}
	if x >= 0 {
		return o.canonical(y, z)
	}
	return o.canonical((r-abs(z))*(1-2*oneIf(y < 0)), (r-abs(y))*(1-2*oneIf(z < 0)))
}

// canonical picks one of the places on the grid's border that stand for the same direction.
func (o *octahedron) canonical(s, t int32) (int32, int32) {
	switch r := o.radius; {
	case abs(s) != r && abs(t) != r:
	case abs(s) == abs(t):
		return r, r
	case s == -r && t > 0, s == r && t < 0:
		return s, -t
	case t == r && s < 0, t == -r && s > 0:
		return -s, t
	}
	return s, t
}

func (d *decoder) normalPrediction(c, positions *column, count, method, transform int) func([]int32) error {
	size := uint32(d.int32())
	if size%2 == 0 || size < 3 || size >= 1<<maxBits {
		d.fail("its octahedron cannot be %d wide", size)
		return nil
	}
	o := octahedronOf(bits.Len32(size))
	if o.turned = transform == onTurnedOctahedron; o.turned || d.version < v2_2 {
		d.int32() // its centre
	}
	if method == byDifference {
		return func(numbers []int32) error {
			var last [2]int32
			values := arrays.Cast[[2]int32](numbers)
			return inOrder(d.ctx, count, func(lo, hi int) error {
				for i := lo; i < hi; i++ {
					o.correct(last[0]-o.radius, last[1]-o.radius, &values[i])
					last = values[i]
				}
				return nil
			})
		}
	}
	if d.version < v2_2 && d.choice("normal prediction mode", 2) == 0 {
		d.retired("prediction of normals from one triangle")
	}
	places, reversed := d.places(positions), d.flags(count)
	d.afford(count, 24)
	return func(numbers []int32) error {
		w, err := c.walk()
		if err != nil {
			return err
		}
		return o.restore(d.ctx, arrays.Cast[[2]int32](numbers), w, places, reversed)
	}
}

// restore predicts each normal to be the sum of those of its triangles, weighted by area.
func (o *octahedron) restore(ctx context.Context, values [][2]int32, w *walk, positions task[places], flags task[[]bool]) error {
	reversed, err := flags()
	if err != nil {
		return err
	}
	p, err := positions()
	if err != nil {
		return err
	}
	sums := make([]vector, len(values))
	err = inOrder(ctx, len(w.vertex)/3, func(lo, hi int) error {
		for corner := int32(3 * lo); corner < int32(3*hi); corner += 3 {
			origin := p.at(corner)
			normal := p.at(corner + 1).sub(origin).cross(p.at(corner + 2).sub(origin))
			for _, v := range w.vertex[corner:][:3] {
				sums[v] = sums[v].add(normal)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return inAnyOrder(ctx, len(sums), func(lo, hi int) {
		for v := lo; v < hi; v++ {
			i := w.values[v]
			s, t := o.project(sums[v], reversed[i])
			o.correct(s, t, &values[i])
		}
	})
}
