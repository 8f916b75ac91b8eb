package lines

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
)

// strips are a mesh's lines with what each must know of its neighbours. They are made on first use.
type strips struct {
	mesh *resources.Mesh
	err  error
	// changed and scalarsChanged are the mesh's when they were last brought up to date.
	changed, scalarsChanged uint64
	// joiner is kept while the mesh is edited only at its end, and is otherwise nil.
	joiner *joiner
}

func (s *strips) Release(gpu *frame.Builder) {
	if s.mesh != nil {
		Release(s.mesh, gpu)
	}
}

// useStrips puts them in the place of a draw's mesh, or reports why it cannot.
func (l *lines) useStrips(d *views.MeshDraw) bool {
	m := d.Mesh
	s := resources.PartOf[*strips](m)
	if s == nil {
		return false // The mesh is lazy, and its geometry is on its way.
	}
	if s.changed != m.Changed && !s.extend(&m.Geometry, l.gpu) {
		s.remake(m, l.gpu)
	} else if s.scalarsChanged != m.ScalarsChanged {
		CopyScalars(s.mesh, m, endsFrom(&m.Geometry, 0), l.gpu)
	}
	if s.changed, s.scalarsChanged = m.Changed, m.ScalarsChanged; s.err != nil {
		d.View.Report.Once(fmt.Sprintf("%v: its Strips are left out: %v", d.Material, s.err))
		return false
	}
	d.Mesh, d.Vertices = s.mesh, &s.mesh.Vertices
	return true
}

// endsFrom returns the vertex at each end of the lines, from one end on.
func endsFrom(g *asset.Geometry, first int) []uint32 {
	if len(g.Indices) > 0 {
		return g.Indices[first:countEnds(g)]
	}
	ends := make([]uint32, countEnds(g)-first)
	for i := range ends {
		ends[i] = uint32(first + i)
	}
	return ends
}

func (s *strips) remake(m *resources.Mesh, gpu *frame.Builder) {
	j, out, edited := &joiner{}, gather(&m.Geometry, 1), m.Pages != nil
	j.add(out.Positions)
	if out.Tangents = j.tangents; edited {
		s.joiner, j.tangents = j, slices.Clone(j.tangents)
	}
	s.Release(gpu)
	s.mesh, s.err = NewMesh(out, edited, gpu)
}

// extend uploads the lines that were appended, and reports false if that will not do.
func (s *strips) extend(g *asset.Geometry, gpu *frame.Builder) bool {
	if s.joiner == nil || !s.mesh.Vertices.Holds(countEnds(g)) {
		return false
	}
	v, old := &s.mesh.Vertices, len(s.joiner.ends)
	added := resources.Gather(g, endsFrom(g, old), nil)
	first := s.joiner.add(added.Positions)
	// The upload reads them later, when the joiner may have changed them again.
	tangents := slices.Clone(s.joiner.tangents[first:])
	added.Tangents, v.Count = nil, uint32(countEnds(g))
	v.Overwrite(&asset.MeshPatch{FirstVertex: old, Geometry: added}, gpu)
	v.Overwrite(&asset.MeshPatch{FirstVertex: first, Geometry: asset.Geometry{Tangents: tangents}}, gpu)
	return true
}

// editStrips drops the joiner if an edit changes more than the scalars of the lines that it has.
func editStrips(edit *resources.MeshEdit) {
	s := resources.PartOf[*strips](edit.Mesh)
	if s == nil || s.joiner == nil {
		return
	}
	joined := len(s.joiner.ends)
	if countEnds(&edit.Mesh.Geometry) < joined || slices.ContainsFunc(edit.Patches, func(p asset.MeshPatch) bool {
		if len(p.Indices) > 0 {
			return p.FirstIndex < joined
		}
		return p.FirstVertex < edit.OldCount && !p.OnlyScalars()
	}) {
		s.joiner = nil
	}
}
