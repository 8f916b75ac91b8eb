package shader

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
)

// Scale is the kind of a material's colour scale, or zero if it has none.
type Scale arbiter.ScaleKind

// Logarithmic reports whether the scale is, for templates.
func (s Scale) Logarithmic() bool { return s == Scale(arbiter.LogScale) }

// Categorical reports whether its map is, for templates.
func (s Scale) Categorical() bool { return s == Scale(arbiter.CategoryScale) }

// SetScalar gives a record a number to be coloured by. That takes the last eleven bits of each low part
// of the position, which keeps 38 in all: so no record grows, and a shader that does not look for the
// number needs no change. The very last bit, which [Split] leaves clear, says that it is there.
func (r *Record) SetScalar(value float32) {
	const taken, mask = 11, 1<<11 - 1
	bits := uint64(math.Float32bits(value))<<1 | 1
	for axis := range r.Rows {
		low := &r.Rows[axis][3]
		*low = math.Float32frombits(math.Float32bits(*low)&^mask | uint32(bits>>(taken*axis))&mask)
	}
}
