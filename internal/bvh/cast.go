package bvh

import (
	"math"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// slack is the share of its terms that a box's range is padded by, against rounding.
const slack = 1e-14

// Side says which faces of triangles can be hit. A front is counter-clockwise in
// the ray's space.
type Side int8

// The sides.
const (
	Both  Side = 0
	Front Side = -1
	Back  Side = 1
)

// Ray is given by the way into its own space, where it runs from the origin up +Z.
// No matrix is inverted, so a mesh that is scaled flat can still be hit.
type Ray struct {
	// X, Y and Z are the rows of the affine map from the mesh's space to the ray's.
	X, Y, Z mgl64.Vec4
	// Reach is the greatest distance of a hit, and may be infinite.
	Reach float64
	Side  Side
	// Keep, if not nil, may turn a hit down. It sees them in no order, and none beyond one that it kept.
	Keep func(Hit) bool
}

// Hit is where a ray meets a triangle.
type Hit struct {
	Triangle int
	Distance float64
	// Normal is in the ray's space. It has unit length and faces the ray's origin.
	Normal mgl64.Vec3
	// Side is the one that was hit, and Weights are the corners' shares of the point.
	Side    Side
	Weights mgl64.Vec3
}

// search is one ray's walk, whose Reach shrinks with each hit.
type search struct {
	Ray
	tree *Tree
	// planes each hold the ray and run along one axis of the mesh. The ray's line
	// meets a box if all three cut it.
	planes [3]mgl64.Vec4
	hit    Hit
	found  bool
}

// Cast returns the nearest hit, and of equally near ones the first triangle's. No
// ray slips between triangles that share an edge.
func (t *Tree) Cast(r *Ray) (Hit, bool) {
	if len(t.nodes) == 0 {
		return Hit{}, false
	}
	s := search{Ray: *r, tree: t}
	for axis := range s.planes {
		s.planes[axis] = r.X.Mul(r.Y[axis]).Sub(r.Y.Mul(r.X[axis]))
	}
	s.visit(0, s.entry(0))
	return s.hit, s.found
}

// Scan returns what Cast would from a tree of these triangles, by trying each.
func Scan(positions []mgl32.Vec3, indices []uint32, r *Ray) (Hit, bool) {
	s := search{Ray: *r, tree: &Tree{positions: positions, indices: indices, last: 2}}
	for triangle := range uint32(s.tree.len()) {
		s.try(triangle)
	}
	return s.hit, s.found
}

// span returns the least and the most that an affine function is in b.
func span(b *affine.Box, f *mgl64.Vec4) (least, most float64) {
	least, most = f[3], f[3]
	size := math.Abs(f[3])
	for axis := range 3 {
		low, high := f[axis]*float64(b.Min[axis]), f[axis]*float64(b.Max[axis])
		if f[axis] < 0 {
			low, high = high, low
		}
		least, most, size = least+low, most+high, size+math.Abs(low)+math.Abs(high)
	}
	return least - size*slack, most + size*slack
}

// entry returns a distance that no hit under node n is nearer than, or NaN for a miss.
func (s *search) entry(n uint32) float64 {
	b := &s.tree.nodes[n].box
	for i := range s.planes {
		if least, most := span(b, &s.planes[i]); least > 0 || most < 0 {
			return math.NaN()
		}
	}
	if least, most := span(b, &s.Z); most >= 0 {
		return least
	}
	return math.NaN()
}

func (s *search) visit(index uint32, entry float64) {
	switch n := &s.tree.nodes[index]; {
	case !(entry <= s.Reach):
	case n.count > 0:
		for _, triangle := range s.tree.order[n.at:][:n.count] {
			s.try(triangle)
		}
	default:
		near, far := index+1, n.at
		toNear, toFar := s.entry(near), s.entry(far)
		if toFar < toNear {
			near, far, toNear, toFar = far, near, toFar, toNear
		}
		s.visit(near, toNear)
		s.visit(far, toFar)
	}
}

func (s *search) try(triangle uint32) {
	t := s.tree
	p, q, r := t.corner(triangle, 0), t.corner(triangle, 1), t.corner(triangle, 2)
	// Nearly all lie wholly to one side of the ray, and this tells so in a tenth of the time.
	if ax, bx, cx := measure(&s.X, p), measure(&s.X, q), measure(&s.X, r); ax > 0 && bx > 0 && cx > 0 || ax < 0 && bx < 0 && cx < 0 {
		return
	}
	a, b, c := s.place(p), s.place(q), s.place(r)
	u, v, w := edge(&b, &c), edge(&c, &a), edge(&a, &b)
	area := u + v + w
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) || area*float64(s.Side) < 0 {
		return
	}
	distance := (u*a[2] + v*b[2] + w*c[2]) / area
	if !(distance >= 0 && distance <= s.Reach) || s.found && distance == s.Reach && int(triangle) > s.hit.Triangle {
		return
	}
	normal := b.Sub(a).Cross(c.Sub(a))
	length, side := normal.Len(), math.Copysign(1, area)
	hit := Hit{int(triangle), distance, normal.Mul(-side / length), Side(side), mgl64.Vec3{u / area, v / area, w / area}}
	if length > 0 && (s.Keep == nil || s.Keep(hit)) {
		s.hit, s.Reach, s.found = hit, distance, true
	}
}

// place returns a corner in the ray's space.
func (s *search) place(p *mgl32.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{measure(&s.X, p), measure(&s.Y, p), measure(&s.Z, p)}
}

// measure applies an affine function. The conversions forbid fused multiply-adds, so that all calls agree.
func measure(f *mgl64.Vec4, p *mgl32.Vec3) float64 {
	return float64(f[0]*float64(p[0])) + float64(f[1]*float64(p[1])) + float64(f[2]*float64(p[2])) + f[3]
}

// edge says on which side of the line from a to b the ray passes. The conversions
// forbid fused multiply-adds, so that swapping a and b exactly negates it.
func edge(a, b *mgl64.Vec3) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }
