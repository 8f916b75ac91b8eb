package affine

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Box is a box along the axes, in the precision of a mesh.
type Box struct{ Min, Max mgl32.Vec3 }

// EmptyBox returns a box that holds nothing, ready to be extended.
func EmptyBox() Box {
	const far = math.MaxFloat32
	return Box{mgl32.Vec3{far, far, far}, mgl32.Vec3{-far, -far, -far}}
}

// BoxOf returns the least box that holds the points.
func BoxOf(points []mgl32.Vec3) Box {
	b := EmptyBox()
	for i := range points {
		b.Extend(&points[i])
	}
	return b
}

// Finite reports whether a point has no NaN and no infinity.
func Finite(p *mgl32.Vec3) bool { return p[0]*0+p[1]*0+p[2]*0 == 0 }

// FiniteBoxOf is BoxOf for the points that are finite, which it counts.
func FiniteBoxOf(points []mgl32.Vec3) (b Box, count int) {
	b = EmptyBox()
	for i := range points {
		if Finite(&points[i]) {
			b.Extend(&points[i])
			count++
		}
	}
	return b, count
}

// Extend grows b to hold p.
func (b *Box) Extend(p *mgl32.Vec3) { b.extend(p, p) }

// Union grows b to hold o, which may be empty.
func (b *Box) Union(o *Box) { b.extend(&o.Min, &o.Max) }

// extend compares by hand, since min and max pay for NaNs that cannot occur.
func (b *Box) extend(low, high *mgl32.Vec3) {
	for axis := range 3 {
		if low[axis] < b.Min[axis] {
			b.Min[axis] = low[axis]
		}
		if high[axis] > b.Max[axis] {
			b.Max[axis] = high[axis]
		}
	}
}

// Contains reports whether all of o is in b.
func (b *Box) Contains(o *Box) bool {
	return b.Min[0] <= o.Min[0] && b.Min[1] <= o.Min[1] && b.Min[2] <= o.Min[2] &&
		b.Max[0] >= o.Max[0] && b.Max[1] >= o.Max[1] && b.Max[2] >= o.Max[2]
}

// Size returns the lengths of its sides, which in float32 could overflow.
func (b *Box) Size() mgl64.Vec3 { return Widen(b.Max).Sub(Widen(b.Min)) }

// LongestAxis returns 0, 1 or 2: of equally long axes, the first.
func (b *Box) LongestAxis() (longest int) {
	size := b.Size()
	for axis := 1; axis < 3; axis++ {
		if size[axis] > size[longest] {
			longest = axis
		}
	}
	return longest
}

// Spread moves the bits of a cell's number, of up to ten, three places apart. Those of three axes
// then interleave into a Morton code.
func Spread(cell uint64) uint64 {
	cell = (cell | cell<<16) & 0x030000ff
	cell = (cell | cell<<8) & 0x0300f00f
	cell = (cell | cell<<4) & 0x030c30c3
	return (cell | cell<<2) & 0x09249249
}
