// Package section finds the solids among a mesh's triangles, and the faces that a plane cuts through them.
package section

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

// Triangles are a mesh's, or those of one of its poses. All but Positions may be empty.
type Triangles struct {
	Positions []mgl32.Vec3
	Indices   []uint32
	Colors    []asset.Color
	Scalars   []float32
}

func (t *Triangles) count() int { return cmp.Or(len(t.Indices), len(t.Positions)) / 3 }

// vertex returns that of a corner. Each triangle has three corners in a row.
func (t *Triangles) vertex(corner int) uint32 {
	if len(t.Indices) > 0 {
		return t.Indices[corner]
	}
	return uint32(corner)
}

func (t *Triangles) corner(n int) mgl32.Vec3 { return t.Positions[t.vertex(n)] }

func (t *Triangles) triangle(n int) [3]mgl32.Vec3 {
	return [3]mgl32.Vec3{t.corner(3 * n), t.corner(3*n + 1), t.corner(3*n + 2)}
}

// following returns the next corner around a triangle.
func following(corner int) int { return corner - corner%3 + (corner+1)%3 }

// run is how many triangles share a box.
const run = 64

// Shells are the connected surfaces of a mesh.
type Shells struct {
	// of has each triangle's, as an index into list.
	of   []uint32
	list []shell
	// boxes let a plane skip runs of triangles.
	boxes []affine.Box
	// turned, unless nil, marks the triangles that count as facing the other way.
	turned []bool
	// lids close the openings that are hidden.
	lids []lid
}

// FindShells goes by positions alone, so vertices that are split for their normals or their maps still join.
func FindShells(t Triangles) *Shells {
	s, count := &Shells{}, t.count()
	loose, shells := s.connect(&t)
	if s.turned = misturned(&t, loose, s.of, shells); s.turned != nil {
		t = turnedOver(&t, s.turned)
		loose, shells = s.connect(&t)
	}
	s.list = slices.Repeat([]shell{{box: affine.EmptyBox()}}, shells)
	s.boxes = slices.Repeat([]affine.Box{affine.EmptyBox()}, (count+run-1)/run)
	for n, of := range s.of {
		corners := t.triangle(n)
		s.list[of].add(&corners)
		for i := range corners {
			s.boxes[n/run].Extend(&corners[i])
		}
	}
	for _, corners := range loose {
		s.addRim(&t, corners)
	}
	var into []uint32
	s.list, into = seal(s.list)
	for n, of := range s.of {
		s.of[n] = into[of]
	}
	s.plug(&t)
	return s
}

// connect gives each triangle its shell, and returns the edges that join none.
func (s *Shells) connect(t *Triangles) (loose [][]uint64, shells int) {
	joined := newSets(t.count())
	loose = pairEdges(t, joined)
	s.of, shells = joined.number()
	return loose, shells
}

// Open reports whether any shell is, or has hidden openings, so that other meshes might close it or its inside may show.
func (s *Shells) Open() bool {
	return slices.ContainsFunc(s.list, func(own shell) bool { return !own.closed || len(own.rim) > 0 })
}

// weld returns, for each vertex, the first at its position.
func weld(positions []mgl32.Vec3) []uint32 {
	width := bits.Len(uint(len(positions))) + 1
	table, first := make([]uint32, 1<<width), make([]uint32, len(positions))
	for i, p := range positions {
		var hash uint64
		for _, x := range p {
			hash = (hash ^ hash>>29 ^ uint64(math.Float32bits(x+0))) * 0x9e3779b97f4a7c15 // The sum turns -0 into 0.
		}
		at := int(hash >> (64 - width))
		for table[at] != 0 && positions[table[at]-1] != p {
			at = (at + 1) & (len(table) - 1)
		}
		table[at] = cmp.Or(table[at], uint32(i+1))
		first[i] = table[at] - 1
	}
	return first
}

// pairEdges joins in twos the triangles of each edge that has as many running each way. It returns the
// other edges, each as the corners at which triangles start along it.
func pairEdges(t *Triangles, joined sets) (loose [][]uint64) {
	places := weld(t.Positions)
	ends := func(corner int) (from, to uint32) {
		return places[t.vertex(corner)], places[t.vertex(following(corner))]
	}
	// Edges are listed by their lower end, each with its higher end above its corner.
	stops := make([]uint32, len(places)+1)
	for corner := range 3 * t.count() {
		from, to := ends(corner)
		stops[min(from, to)+1]++
	}
	for i := range places {
		stops[i+1] += stops[i]
	}
	edges := make([]uint64, 3*t.count())
	for corner := range edges {
		from, to := ends(corner)
		edges[stops[min(from, to)]] = uint64(max(from, to))<<32 | uint64(corner)
		stops[min(from, to)]++
	}
	start, shared := uint32(0), wedges{}
	for low, stop := range stops[:len(places)] {
		rest := edges[start:stop]
		for slices.Sort(rest); len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n]>>32 == rest[0]>>32 {
				n++
			}
			switch a, b := uint32(rest[0]), uint32(rest[n-1]); {
			case int(rest[0]>>32) == low: // It has no length.
			case n == 2 && places[t.vertex(int(a))] != places[t.vertex(int(b))]:
				joined.join(a/3, b/3)
			case !shared.join(t, rest[:n], joined):
				loose = append(loose, rest[:n])
			}
			rest = rest[n:]
		}
		start = stop
	}
	return loose
}

// addRim adds an edge to the rim of each shell that runs along it more often one way than the other.
func (s *Shells) addRim(t *Triangles, corners []uint64) {
	shellOf := func(edge uint64) uint32 { return s.of[uint32(edge)/3] }
	slices.SortStableFunc(corners, func(a, b uint64) int { return cmp.Compare(shellOf(a), shellOf(b)) })
	first := int(uint32(corners[0]))
	along, excess := rimEdge{t.corner(first), t.corner(following(first))}, 0
	for i, edge := range corners {
		if excess--; t.corner(int(uint32(edge))) == along[0] {
			excess += 2
		}
		if i+1 < len(corners) && shellOf(corners[i+1]) == shellOf(edge) {
			continue
		}
		if own := &s.list[shellOf(edge)]; excess > 0 {
			own.rim = append(own.rim, along)
		} else if excess < 0 {
			own.rim = append(own.rim, rimEdge{along[1], along[0]})
		}
		excess = 0
	}
}

// sets is a union-find, in which a set's root is its lowest member.
type sets []uint32

func newSets(count int) sets {
	s := make(sets, count)
	for i := range s {
		s[i] = uint32(i)
	}
	return s
}

func (s sets) root(i uint32) uint32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(a, b uint32) {
	a, b = s.root(a), s.root(b)
	s[max(a, b)] = min(a, b)
}

// number uses the sets up, and returns each member's, counted from zero.
func (s sets) number() (of []uint32, count int) {
	for i, parent := range s {
		if int(parent) == i {
			s[i] = uint32(count)
			count++
		} else {
			s[i] = s[parent]
		}
	}
	return s, count
}
