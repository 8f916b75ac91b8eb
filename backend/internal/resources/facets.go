package resources

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// maxWelded is the most triangles that are welded. Larger meshes are seldom
// instanced often enough to repay the time.
const maxWelded = 512

// weldFacets returns a form of g with fewer vertices, for untextured materials,
// if every triangle has one normal all over; and otherwise nothing.
//
// Such a mesh repeats each corner for every face that meets there. But a shader
// can take a whole triangle's normal from its first vertex, so the other two may
// be any at the right place. A box then needs 8 vertices instead of 24.
func weldFacets(g asset.Geometry) asset.Geometry {
	if g.Topology != asset.Triangles || len(g.Normals) == 0 || len(g.Colors)+len(g.Joints)+len(g.Targets) > 0 || g.Primitives() > maxWelded {
		return asset.Geometry{}
	}
	facets, ok := facetsOf(g)
	if !ok {
		return asset.Geometry{}
	}
	w := welder{at: map[mgl32.Vec3]uint32{}, leaders: map[oriented]uint32{}, shared: map[oriented]int{}}
	for _, f := range facets {
		for _, corner := range f.corners {
			w.shared[oriented{corner, f.normal}]++
		}
	}
	for _, f := range facets {
		first, leader := w.lead(f)
		w.Indices = append(w.Indices, leader, w.vertexAt(f.corners[(first+1)%3]), w.vertexAt(f.corners[(first+2)%3]))
	}
	return w.Geometry
}

type facet struct {
	corners [3]mgl32.Vec3
	normal  mgl32.Vec3
}

func facetsOf(g asset.Geometry) (facets []facet, flat bool) {
	for i := range 3 * g.Primitives() {
		vertex := i
		if len(g.Indices) > 0 {
			vertex = int(g.Indices[i])
		}
		if i%3 == 0 {
			facets = append(facets, facet{normal: g.Normals[vertex]})
		}
		if facets[i/3].normal != g.Normals[vertex] {
			return nil, false
		}
		facets[i/3].corners[i%3] = g.Positions[vertex]
	}
	return facets, true
}

type oriented struct{ position, normal mgl32.Vec3 }

type welder struct {
	asset.Geometry
	// at holds a vertex for each position, and leaders those that carry a normal.
	at      map[mgl32.Vec3]uint32
	leaders map[oriented]uint32
	// shared counts the triangles that a vertex could lead.
	shared map[oriented]int
	// leads says, for each vertex, whether it already carries a normal.
	leads []bool
}

// lead picks the corner that a facet starts from, and returns the vertex there. It
// prefers one that has the right normal, then one that has none yet.
func (w *welder) lead(f facet) (first int, vertex uint32) {
	best := -1
	for i, corner := range f.corners {
		candidate := oriented{corner, f.normal}
		if leader, ok := w.leaders[candidate]; ok {
			return i, leader
		}
		if free := w.vertexAt(corner); !w.leads[free] && w.shared[candidate] > best {
			first, vertex, best = i, free, w.shared[candidate]
		}
	}
	if best < 0 {
		vertex = w.add(f.corners[first])
	}
	w.Normals[vertex], w.leads[vertex], w.leaders[oriented{f.corners[first], f.normal}] = f.normal, true, vertex
	return first, vertex
}

func (w *welder) vertexAt(position mgl32.Vec3) uint32 {
	vertex, ok := w.at[position]
	if !ok {
		vertex = w.add(position)
		w.at[position] = vertex
	}
	return vertex
}

func (w *welder) add(position mgl32.Vec3) uint32 {
	w.Positions, w.Normals, w.leads = append(w.Positions, position), append(w.Normals, mgl32.Vec3{}), append(w.leads, false)
	return uint32(len(w.Positions) - 1)
}
