package clipping

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// Where solids overlap, so do their caps, and rounding would choose between those at each pixel. So a
// cap is lifted over each larger one that it may touch: a stone shows in its fruit.

// mostRank keeps a cap within a quarter of a pixel of its plane, and mostNeighbours bounds the work on a heap of caps.
const mostRank, mostNeighbours = 15, 1024

// patch is a cap, with its rectangle along two axes of its plane.
type patch struct {
	*views.Cap
	rendertree.Object
	// number is its place among the object's.
	number    int
	normal    mgl64.Vec3
	low, high mgl64.Vec2
	area      float64
}

// areaOf returns that of a face in the world, rounded so that equal ones mostly tie.
func (s *slice) areaOf(f *face, world *affine.Matrix) float64 {
	const kept = 1 << 12
	x, y := new(spatial.Ray{Direction: affine.Widen(s.key.Plane.Vec3())}).Across()
	turn := world.Mat4().Mat3()
	fraction, exponent := math.Frexp(f.area * turn.Mul3x1(x).Cross(turn.Mul3x1(y)).Len())
	return math.Ldexp(math.Round(fraction*kept)/kept, exponent)
}

// patchOf leaves out the Cap and its number.
func patchOf(t *rendertree.Tree, o *cutObject, s placed, f *face) patch {
	var world affine.Matrix
	t.Matrix(o.Object, &world)
	p := patch{Object: o.Object, normal: o.planes[s.plane].normal, area: s.areaOf(f, &world)}
	half := f.box.Size().Mul(0.5)
	var center mgl64.Vec3
	center[0], center[1], center[2] = world.Apply(affine.Widen(f.box.Min).Add(half).Elem())
	x, y := new(spatial.Ray{Direction: p.normal}).Across()
	for i, axis := range [...]mgl64.Vec3{x, y} {
		reach := 0.0
		for column := range half {
			reach += math.Abs(axis.Dot(world.Column(column))) * half[column]
		}
		// Those that only touch need no ranks.
		reach *= 1 - 1e-4
		p.low[i], p.high[i] = axis.Dot(center)-reach, axis.Dot(center)+reach
	}
	return p
}

// compareHeights puts a cap after those that it lies over.
func compareHeights(a, b *patch) int {
	return cmp.Or(cmp.Compare(b.area, a.area), cmp.Compare(b.Entity, a.Entity), cmp.Compare(b.Instance, a.Instance), cmp.Compare(b.number, a.number))
}

// rank sets the rank of each cap.
func rank(patches []patch) {
	slices.SortFunc(patches, func(a, b patch) int {
		return cmp.Or(slices.Compare(a.normal[:], b.normal[:]), cmp.Compare(a.low[0], b.low[0]), compareHeights(&a, &b))
	})
	var pairs [][2]*patch
	for i := range patches {
		a := &patches[i]
		for n, found := i+1, 0; n < min(len(patches), i+mostNeighbours) && found < 4*mostRank && patches[n].normal == a.normal && patches[n].low[0] < a.high[0]; n++ {
			b := &patches[n]
			if b.low[1] >= a.high[1] || a.low[1] >= b.high[1] {
				continue
			}
			if found++; compareHeights(a, b) < 0 {
				pairs = append(pairs, [2]*patch{a, b})
			} else {
				pairs = append(pairs, [2]*patch{b, a})
			}
		}
	}
	// In this order, the lower of a pair has its rank already.
	slices.SortFunc(pairs, func(a, b [2]*patch) int { return compareHeights(a[0], b[0]) })
	for _, pair := range pairs {
		pair[1].Rank = max(pair[1].Rank, min(pair[0].Rank+1, mostRank))
	}
}
