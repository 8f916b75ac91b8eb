package bvh

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Lens is the way from a mesh's space into a picture. Each vector is an affine function.
type Lens struct {
	// A point is at X/W, Y/W, in pixels from the pointer. Z is its depth, and it shows if that is from 0 to Far.
	X, Y, Z, W mgl64.Vec4
	Far        float64
	// Radius is how many pixels from the pointer a search reaches.
	Radius float64
}

// Spot is the place on a line or a point that is nearest to the pointer.
type Spot struct {
	// Index is the line's or the point's, and Share how far along the line it is, from 0 to 1.
	Index       int
	Share       float64
	X, Y, Depth float64
}

// Finder gathers the spots within a lens's radius.
type Finder interface {
	// Wants may say no to all the spots between two corners, of which none is nearer than a depth.
	Wants(low, high mgl64.Vec2, depth float64) bool
	Take(Spot)
}

// Marks are lines or points: each has this many Corners, 2 or 1. Without Indices, the Positions are taken in order.
type Marks struct {
	Positions []mgl32.Vec3
	Indices   []uint32
	Corners   int
}

func (m *Marks) len() int { return cmp.Or(len(m.Indices), len(m.Positions)) / m.Corners }

// part returns a run of them, as a tree with no nodes.
func (m *Marks) part(first, count int) Tree {
	t := Tree{positions: m.Positions, last: m.Corners - 1, leafSize: markLeafSize}
	if len(m.Indices) > 0 {
		t.indices = m.Indices[first*m.Corners:][:count*m.Corners]
	} else {
		t.positions = m.Positions[first*m.Corners:][:count*m.Corners]
	}
	return t
}

// nearby is one search of a run of marks.
type nearby struct {
	*Lens
	finder Finder
	tree   Tree
	first  int
}

// entry returns a depth that nothing in a box is nearer than, or NaN if nothing in it is wanted.
func (s *nearby) entry(b *affine.Box) float64 {
	nearest, farthest := span(b, &s.Z)
	if !(farthest >= 0 && nearest <= s.Far) || b.Min[0] > b.Max[0] {
		return math.NaN()
	}
	leastW, mostW := span(b, &s.W)
	leastW = max(leastW, math.SmallestNonzeroFloat32)
	var low, high mgl64.Vec2
	for axis, f := range [...]*mgl64.Vec4{&s.X, &s.Y} {
		least, most := span(b, f)
		if least > s.Radius*mostW || most < -s.Radius*mostW {
			return math.NaN()
		}
		low[axis], high[axis] = min(least/leastW, least/mostW), max(most/leastW, most/mostW)
	}
	if !s.finder.Wants(low, high, nearest) {
		return math.NaN()
	}
	return nearest
}

func (s *nearby) visit(nodes []node, order []uint16, index uint32) {
	switch n := &nodes[index]; {
	case math.IsNaN(s.entry(&n.box)):
	case n.count > 0:
		for _, mark := range order[n.at:][:n.count] {
			s.try(uint32(mark))
		}
	default:
		near, far := index+1, n.at
		if measure(&s.Z, &nodes[far].box.Min)+measure(&s.Z, &nodes[far].box.Max) < measure(&s.Z, &nodes[near].box.Min)+measure(&s.Z, &nodes[near].box.Max) {
			near, far = far, near
		}
		s.visit(nodes, order, near)
		s.visit(nodes, order, far)
	}
}

// scan tries every mark.
func (s *nearby) scan() {
	if s.tree.last > 0 || len(s.tree.indices) > 0 {
		for mark := range s.tree.len() {
			s.try(uint32(mark))
		}
		return
	}
	// A cloud may be scanned whole, so this tells with the least work that a point is to one side.
	x, w := s.X, s.W.Mul(s.Radius*(1+1e-9))
	for i := range s.tree.positions {
		p := &s.tree.positions[i]
		a, b, c := float64(p[0]), float64(p[1]), float64(p[2])
		if math.Abs(x[0]*a+x[1]*b+x[2]*c+x[3]) <= w[0]*a+w[1]*b+w[2]*c+w[3] {
			s.try(uint32(i))
		}
	}
}

// try compares in such a way that a point which is not finite fails.
func (s *nearby) try(mark uint32) {
	p := s.tree.corner(mark, 0)
	x, y, z, w, share := measure(&s.X, p), measure(&s.Y, p), measure(&s.Z, p), measure(&s.W, p), 0.0
	if s.tree.last > 0 {
		q := s.tree.corner(mark, 1)
		from := mgl64.Vec4{x, y, z, w}
		along := mgl64.Vec4{measure(&s.X, q), measure(&s.Y, q), measure(&s.Z, q), measure(&s.W, q)}.Sub(from)
		if share = s.nearestShare(from, along); math.IsNaN(share) {
			return
		}
		x, y, z, w = from.Add(along.Mul(share)).Elem()
		z = min(max(z, 0), s.Far) // An end that was cut off may have been rounded past its plane.
	}
	if reach := s.Radius * w; x*x+y*y <= reach*reach && z >= 0 && z <= s.Far && w > 0 && w <= math.MaxFloat64 {
		s.finder.Take(Spot{s.first + int(mark), share, x / w, y / w, z})
	}
}

// nearestShare returns how far along a line the part that shows comes nearest to the pointer, or NaN if none shows.
func (l *Lens) nearestShare(from, along mgl64.Vec4) float64 {
	first, last := 0.0, 1.0
	if ends := [...]float64{from[2], from[2] + along[2]}; max(ends[0], ends[1]) < 0 || min(ends[0], ends[1]) > l.Far {
		return math.NaN()
	} else if along[2] != 0 {
		atNear, atFar := -from[2]/along[2], (l.Far-from[2])/along[2]
		first, last = max(min(atNear, atFar), 0), min(max(atNear, atFar), 1)
	}
	a, b := from.Add(along.Mul(first)), from.Add(along.Mul(last))
	start := a.Vec2().Mul(1 / a[3])
	way := b.Vec2().Mul(1 / b[3]).Sub(start)
	shown := min(max(-start.Dot(way)/way.Dot(way), 0), 1)
	// Of a line that points at the eye, the near end shows.
	if way.Dot(way) < 1e-12 {
		if shown = 0; along[2] < 0 {
			shown = 1
		}
	}
	// In perspective, the far half of a line takes less than half of its picture.
	return first + (last-first)*shown*a[3]/(shown*a[3]+(1-shown)*b[3])
}
