package resources

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

// maxWelded is the most triangles that are welded. Larger meshes are seldom
// instanced often enough to repay the time.
const maxWelded = 512

// weld returns a form of g with fewer vertices, for untextured materials,
// if every triangle has one normal all over; and otherwise nothing.
//
// Such a mesh repeats each corner for every face that meets there. But a shader
// can take a whole triangle's normal from its first vertex, so the other two may
// be any at the right place. A box then needs 8 vertices instead of 24.
func (w *welder) weld(g asset.Geometry) asset.Geometry {
	if g.Topology != asset.Triangles || len(g.Normals) == 0 || len(g.Colors)+len(g.Scalars)+len(g.Joints)+len(g.Targets) > 0 || g.Primitives() > maxWelded || !w.findFacets(&g) {
		return asset.Geometry{}
	}
	indices := make([]uint32, 0, 3*len(w.facets))
	w.positions, w.normals, w.leads = w.positions[:0], w.normals[:0], w.leads[:0]
	for _, f := range w.facets {
		first, leader := w.lead(f)
		indices = append(indices, leader, w.vertexAt(f[(first+1)%3]), w.vertexAt(f[(first+2)%3]))
	}
	return asset.Geometry{Positions: slices.Clone(w.positions), Normals: slices.Clone(w.normals), Indices: indices}
}

// welder keeps its memory from one mesh to the next. The zero value is ready.
type welder struct {
	// facets hold indices of corners.
	facets  [][3]int
	corners []corner
	// placeAt finds an index of places by the bits of a position.
	placeAt map[[3]uint32]int
	places  []place

	positions, normals []mgl32.Vec3
	// leads says, for each vertex, whether it already carries a normal.
	leads []bool
}

// none is the index of a vertex that has not been added, and ends a list of corners.
const none = -1

type place struct {
	position mgl32.Vec3
	// corners starts the list of those that are here.
	vertex, corners int
}

// corner is a place with a normal.
type corner struct {
	normal      mgl32.Vec3
	place, next int
	// facets counts those that have it, and leader is the vertex that carries its normal.
	facets, leader int
}

// findFacets reports whether they are all flat.
func (w *welder) findFacets(g *asset.Geometry) bool {
	if w.placeAt == nil {
		w.placeAt = map[[3]uint32]int{}
	}
	clear(w.placeAt)
	w.facets, w.corners, w.places = arrays.Resized(w.facets, g.Primitives()), w.corners[:0], w.places[:0]
	var normal mgl32.Vec3
	for i := range 3 * len(w.facets) {
		vertex := i
		if len(g.Indices) > 0 {
			vertex = int(g.Indices[i])
		}
		if i%3 == 0 {
			normal = g.Normals[vertex]
		}
		if normal != g.Normals[vertex] {
			return false
		}
		at := w.cornerAt(g.Positions[vertex], normal)
		w.facets[i/3][i%3] = at
		w.corners[at].facets++
	}
	return true
}

func (w *welder) cornerAt(p, normal mgl32.Vec3) int {
	// Adding zero makes the two zeros one.
	bits := [3]uint32{math.Float32bits(p[0] + 0), math.Float32bits(p[1] + 0), math.Float32bits(p[2] + 0)}
	at, ok := w.placeAt[bits]
	if !ok {
		at, w.places = len(w.places), append(w.places, place{p, none, none})
		w.placeAt[bits] = at
	}
	first := &w.places[at].corners
	for c := *first; c != none; c = w.corners[c].next {
		if w.corners[c].normal == normal {
			return c
		}
	}
	w.corners = append(w.corners, corner{normal: normal, place: at, next: *first, leader: none})
	*first = len(w.corners) - 1
	return *first
}

// lead picks the corner that a facet starts from, and returns the vertex there. It
// prefers one that has the right normal, then one that has none yet.
func (w *welder) lead(facet [3]int) (first int, vertex uint32) {
	best := -1
	for i, at := range facet {
		c := &w.corners[at]
		if c.leader != none {
			return i, uint32(c.leader)
		}
		if free := w.vertexAt(at); !w.leads[free] && c.facets > best {
			first, vertex, best = i, free, c.facets
		}
	}
	c := &w.corners[facet[first]]
	if best < 0 {
		vertex = uint32(w.add(w.places[c.place].position))
	}
	w.normals[vertex], w.leads[vertex], c.leader = c.normal, true, int(vertex)
	return first, vertex
}

func (w *welder) vertexAt(corner int) uint32 {
	p := &w.places[w.corners[corner].place]
	if p.vertex == none {
		p.vertex = w.add(p.position)
	}
	return uint32(p.vertex)
}

func (w *welder) add(position mgl32.Vec3) int {
	w.positions, w.normals, w.leads = append(w.positions, position), append(w.normals, mgl32.Vec3{}), append(w.leads, false)
	return len(w.positions) - 1
}
