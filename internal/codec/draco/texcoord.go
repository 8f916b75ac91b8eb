package draco

import (
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/internal/arrays"
)

// vector is a quantized position, or a difference of two. Its arithmetic wraps, as the encoder's did.
type vector struct{ x, y, z int64 }

func (v vector) add(w vector) vector { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) sub(w vector) vector { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) dot(w vector) int64  { return v.x*w.x + v.y*w.y + v.z*w.z }

func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// scaled returns v × times / over.
func (v vector) scaled(times, over int64) vector {
	return vector{v.x * times / over, v.y * times / over, v.z * times / over}
}

// places are a mesh's quantized positions, from which other attributes are predicted.
type places struct {
	*walk
	positions [][3]int32
}

func (p *places) at(corner int32) vector { return widen(&p.positions[p.valueAt(corner)]) }

func widen(v *[3]int32) vector { return vector{int64(v[0]), int64(v[1]), int64(v[2])} }

func (d *decoder) places(c *column) task[places] {
	if c == nil || c.numbers == nil || c.stride != 3 {
		d.fail("it is predicted from quantized positions, but none come before it")
	}
	return func() (p places, err error) {
		numbers, err := c.numbers()
		if err == nil {
			p.positions = arrays.Cast[[3]int32](numbers)
			p.walk, err = c.walk()
		}
		return p, err
	}
}

// texCoordPredictor gives each triangle the same shape in the texture as it has in space.
type texCoordPredictor struct {
	*predictor
	place
	// positions has that of each value.
	positions [][3]int32
	// sides says on which side of its known edge each triangle lies, last first.
	sides []bool
}

func (d *decoder) texCoordPrediction(c, positions *column, count int) func([]int32) error {
	at, places := d.place, d.places(positions)
	unchanged := d.flags(d.atMost("orientations", d.fixed(4), count))
	p := &texCoordPredictor{predictor: d.predictor(c), place: at}
	return func(numbers []int32) (err error) {
		p.numbers = numbers
		if p.sides, err = unchanged(); err != nil {
			return err
		}
		for i := 1; i < len(p.sides); i++ {
			p.sides[i] = p.sides[i] == p.sides[i-1]
		}
		if p.walk, err = c.walk(); err != nil {
			return err
		}
		from, err := places()
		if err != nil {
			return err
		}
		p.positions = make([][3]int32, count)
		err = inAnyOrder(d.ctx, count, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				p.positions[i] = from.positions[from.valueAt(p.corners[i])]
			}
		})
		if err != nil {
			return err
		}
		return inOrder(d.ctx, count, p.restore)
	}
}

func (p *texCoordPredictor) restore(lo, hi int) error {
	uvs := arrays.Cast[[2]int32](p.numbers)
	for i := int32(lo); i < int32(hi); i++ {
		a, b := p.bases[i].a, p.bases[i].b
		if a < 0 {
			p.follow(i, i-1)
			continue
		}
		if b < 0 || uvs[a] == uvs[b] || p.positions[a] == p.positions[b] {
			p.follow(i, a)
			continue
		}
		origin := widen(&p.positions[a])
		edge := widen(&p.positions[b]).sub(origin)
		square := edge.dot(edge)
		if len(p.sides) == 0 || square == 0 {
			return p.errorf("value %d cannot be predicted", i)
		}
		// The new corner is so far along the known edge and so far out from it, both times the edge's square.
		tip := widen(&p.positions[i]).sub(origin)
		along := edge.dot(tip)
		height := tip.sub(edge.scaled(along, square))
		out := root(uint64(height.dot(height)*square)) * int64(2*oneIf(pop(&p.sides))-1)
		u, v := int64(uvs[a][0]), int64(uvs[a][1])
		du, dv := int64(uvs[b][0])-u, int64(uvs[b][1])-v
		uvs[i][0] = p.correct(int32((u*square+along*du+out*dv)/square), uvs[i][0])
		uvs[i][1] = p.correct(int32((v*square+along*dv-out*du)/square), uvs[i][1])
	}
	return nil
}

// root returns a square root, rounded down. Near 2^64 the format's own method, Newton's, overflows
// and stops early, so large numbers must take the same steps.
func root(n uint64) int64 {
	if n < 1<<52 {
		return int64(math.Sqrt(float64(int64(n))))
	}
	for guess := uint64(1) << (bits.Len64(n) / 2); ; {
		if guess = (guess + n/guess) / 2; guess*guess <= n {
			return int64(guess)
		}
	}
}
