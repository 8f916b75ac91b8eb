package asset

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

// weld gives each vertex the number of its point, which all those at one place share.
// Points are numbered in the order of their first vertices.
func weld(positions []mgl32.Vec3) (pointOf []uint32, points int) {
	pointOf = arrays.Resized[uint32](nil, len(positions))
	t := placeTable{positions, pointOf, arrays.Resized[atomic.Uint32](nil, 1<<bits.Len(uint(len(positions)+len(positions)/4)))}
	inRuns(len(positions), func(lo, hi int) {
		for vertex := lo; vertex < hi; vertex++ {
			t.add(uint32(vertex))
		}
	})
	for vertex, earlier := range pointOf {
		if int(earlier) == vertex {
			pointOf[vertex] = uint32(points)
			points++
		} else {
			pointOf[vertex] = pointOf[earlier]
		}
	}
	return pointOf, points
}

// placeTable is a hash table that goroutines fill together. In whatever order they do so,
// the first vertex at a place ends up linked to itself, and each other to an earlier one there.
type placeTable struct {
	positions []mgl32.Vec3
	links     []uint32
	// slots hold one more than the earliest vertex yet seen at a place.
	slots []atomic.Uint32
}

func (t *placeTable) add(vertex uint32) {
	at, mask := placeOf(&t.positions[vertex]), uint64(len(t.slots)-1)
	t.links[vertex] = vertex
	for i := at.hash(); ; {
		slot := &t.slots[i&mask]
		held := slot.Load()
		switch other := held - 1; {
		case held == 0:
			if slot.CompareAndSwap(0, vertex+1) {
				return
			}
		case t.positions[other] != t.positions[vertex] && placeOf(&t.positions[other]) != at:
			i++
		case other < vertex:
			t.links[vertex] = other
			return
		case slot.CompareAndSwap(held, vertex+1):
			t.links[other] = vertex
			return
		}
	}
}

// place is the bits of a position, rounded to 21 of its largest coordinate's. That closes the seam of a
// shape that was turned through 2π, whose sine is not quite 0. As bits, NaNs equal themselves too.
type place struct{ x, y, z uint32 }

func placeOf(p *mgl32.Vec3) place {
	const exponent, kept = 0xff << 23, 21
	largest := max(math.Float32bits(p[0])&exponent, math.Float32bits(p[1])&exponent, math.Float32bits(p[2])&exponent)
	// Adding this pushes the lower bits out of a float64.
	shift := float64(math.Float32frombits(largest)) * (3 << (52 - kept))
	round := func(v float32) uint32 { return math.Float32bits(float32(float64(v) + shift - shift)) }
	return place{round(p[0] + 0), round(p[1] + 0), round(p[2] + 0)} // −0 plus 0 is 0
}

func (p place) hash() uint64 {
	high, low := bits.Mul64(uint64(p.x)<<32|uint64(p.y)^0x9e3779b9, uint64(p.z)*0x9e3779b97f4a7c15+0xbf58476d1ce4e5b9)
	return (high ^ low) * 0x94d049bb133111eb >> 28
}
