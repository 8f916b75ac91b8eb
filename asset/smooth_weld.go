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
	inRuns(len(positions), t.addRun)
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

// addRun spares the table most of a soup's vertices, which repeat one just before them. The rest
// go in batches, so that the waits for their slots overlap.
func (t *placeTable) addRun(lo, hi int) {
	const recentBits, batchLength = 10, 128
	var recent [1 << recentBits]uint32
	var batch [batchLength]struct{ vertex, slot uint32 }
	positions, links, mask := t.positions, t.links, uint64(len(t.slots)-1)
	for vertex := uint32(lo); vertex < uint32(hi); {
		n := 0
		for ; vertex < uint32(hi) && n < batchLength; vertex++ {
			p := bitsOf(&positions[vertex])
			seen := &recent[(p.x*0x9e3779b1^bits.RotateLeft32(p.y*0x85ebca6b, 11)^bits.RotateLeft32(p.z*0xc2b2ae35, 22))*0x9e3779b1>>(32-recentBits)]
			if *seen < vertex && bitsOf(&positions[*seen]) == p {
				links[vertex] = *seen
				continue
			}
			*seen, links[vertex] = vertex, vertex
			batch[n].vertex, batch[n].slot = vertex, uint32(placeOf(&positions[vertex]).hash()&mask)
			n++
		}
		for i := range n {
			t.slots[batch[i].slot].Load()
		}
		for i := range n {
			t.add(batch[i].vertex, uint64(batch[i].slot))
		}
	}
}

func (t *placeTable) add(vertex uint32, i uint64) {
	for at, mask := &t.positions[vertex], uint64(len(t.slots)-1); ; {
		slot := &t.slots[i&mask]
		held := slot.Load()
		switch other := held - 1; {
		case held == 0:
			if slot.CompareAndSwap(0, vertex+1) {
				return
			}
		case bitsOf(&t.positions[other]) != bitsOf(at) && placeOf(&t.positions[other]) != placeOf(at):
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

// place is the bits of a position, as which even a NaN equals itself.
type place struct{ x, y, z uint32 }

func bitsOf(p *mgl32.Vec3) place {
	return place{math.Float32bits(p[0]), math.Float32bits(p[1]), math.Float32bits(p[2])}
}

// placeOf rounds a position to 21 bits of its largest coordinate. That closes the seam of a
// shape that was turned through 2π, whose sine is not quite 0.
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
