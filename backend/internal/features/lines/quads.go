package lines

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
)

// mostCornered is the most lines or points that are repeated for their corners, which takes four times
// the memory. Any more keep a GPU busy for longer than a draw takes. No point cloud has so few.
const mostCornered = 4096

// quads are a mesh's lines or points written out, since a vertex stage cannot follow indices
// to the other end. They are made on first use, and Count is the mesh's own.
type quads struct {
	resources.Vertices
	// cornered says that each is there four times, so that objects can be the instances.
	cornered bool
}

// endsOf returns the number of vertices in a line or a point.
func endsOf(t asset.Topology) int {
	if t == asset.Lines {
		return 2
	}
	return 1
}

// quadsFor returns nil if the mesh's own vertices will do. One that is edited gets no corners, which
// would multiply what each edit uploads.
func quadsFor(g *asset.Geometry, edited bool) *quads {
	switch {
	case g.Topology == asset.Triangles:
	case g.Primitives() <= mostCornered && !edited:
		return &quads{cornered: true}
	case g.Topology == asset.Lines && len(g.Indices) > 0:
		return &quads{}
	}
	return nil
}

// load writes out a lazy mesh at once, and without corners, since its geometry will not be kept.
func load(l *resources.MeshLoad) {
	if g := &l.Upload; l.Lazy && g.Topology == asset.Lines && len(g.Indices) > 0 {
		*g = resources.Gather(g, g.Indices, l.Pool)
	} else if q := quadsFor(&l.Geometry, l.Edited); q != nil && !l.Lazy {
		l.Parts = append(l.Parts, q)
	}
	if l.Geometry.Topology == asset.Lines && !l.Lazy {
		l.Parts = append(l.Parts, &strips{})
	}
}

// copies returns how many times each line or point is written.
func (q *quads) copies() int {
	if q.cornered {
		return 4
	}
	return 1
}

// gather writes out each line or point, this many times.
func gather(g *asset.Geometry, copies int) asset.Geometry {
	ends := endsOf(g.Topology)
	order := make([]uint32, copies*countEnds(g))
	for i := range order {
		if order[i] = uint32(i/(copies*ends)*ends + i%ends); len(g.Indices) > 0 {
			order[i] = g.Indices[order[i]]
		}
	}
	return resources.Gather(g, order, nil)
}

func countEnds(g *asset.Geometry) int { return g.Primitives() * endsOf(g.Topology) }

func (q *quads) upload(m *resources.Mesh, gpu *frame.Builder) {
	g := &m.Geometry
	written := gather(g, q.copies())
	if q.cornered && len(g.Targets) > 0 {
		// The corners share their end's moves.
		written.Targets = gather(g, 1).Targets
	}
	packed := resources.Pack(written, false)
	q.Vertices = packed.Upload(m.Pages != nil, gpu)
	q.Count = uint32(countEnds(g))
}

// edit rewrites the ends whose index or vertex has changed. A mesh with corners is loaded again, without.
func (l *lines) edit(edit *resources.MeshEdit) bool {
	g, q := &edit.Mesh.Geometry, resources.PartOf[*quads](edit.Mesh)
	switch {
	case q == nil:
		return true
	case q.cornered:
		return false
	case !q.Holds(countEnds(g)):
		q.Release(l.gpu)
		return true
	}
	q.Count = uint32(countEnds(g))
	rewrite := func(first, end int) {
		// The mesh may have been truncated since the patch.
		if end = min(end, countEnds(g)); first < end {
			q.Overwrite(&asset.MeshPatch{FirstVertex: first, Geometry: resources.Gather(g, g.Indices[first:end], nil)}, l.gpu)
		}
	}
	for _, patch := range edit.Patches {
		rewrite(patch.FirstIndex, patch.FirstIndex+len(patch.Indices))
		count := max(len(patch.Positions), len(patch.Normals), len(patch.Tangents), len(patch.UVs[0]), len(patch.UVs[1]), len(patch.Colors), len(patch.Scalars))
		if count > 0 && patch.FirstVertex < edit.OldCount {
			rewrite(endsUsing(g.Indices, patch.FirstVertex, count))
		}
	}
	return true
}

// endsUsing returns the span of the indices that name any of a run of vertices.
func endsUsing(indices []uint32, firstVertex, count int) (first, end int) {
	first = len(indices)
	for n, vertex := range indices {
		if vertex-uint32(firstVertex) < uint32(count) {
			first, end = min(first, n), n+1
		}
	}
	return first, end
}
