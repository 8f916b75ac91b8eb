package lines

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

// strips are a mesh's lines with what each must know of its neighbours. They are made on first use.
type strips struct {
	mesh *resources.Mesh
	err  error
	// changed is the mesh's Changed when they were made.
	changed uint64
}

func (s *strips) Release(gpu *frame.Builder) {
	if s.mesh != nil {
		Release(s.mesh, gpu)
	}
}

// useStrips puts them in the place of a draw's mesh, or reports why it cannot.
func (l *lines) useStrips(d *views.MeshDraw) bool {
	s := resources.PartOf[*strips](d.Mesh)
	if s == nil {
		return false // The mesh is lazy, and its geometry is on its way.
	}
	if s.changed != d.Mesh.Changed {
		s.Release(l.gpu)
		s.mesh, s.err = NewMesh(joined(&d.Mesh.Geometry), l.gpu)
		s.changed = d.Mesh.Changed
	}
	if s.err != nil {
		d.View.Report.Once(fmt.Sprintf("%v: its Strips are left out: %v", d.Material, s.err))
		return false
	}
	d.Mesh, d.Vertices = s.mesh, &s.mesh.Vertices
	return true
}

// joined writes out the lines. An end's tangent has the other end of the line that it meets, or else
// its own position, and then how far along its strip it is.
func joined(g *asset.Geometry) asset.Geometry {
	out := gather(g, 1)
	ends := out.Positions
	out.Tangents = make([]mgl32.Vec4, len(ends))
	for first, end := 0, 2; first < len(ends); first, end = end, end+2 {
		for end < len(ends) && ends[end] == ends[end-1] {
			end += 2
		}
		joinStrip(ends[first:end], out.Tangents[first:end])
	}
	return out
}

func joinStrip(ends []mgl32.Vec3, into []mgl32.Vec4) {
	meet := func(before, after int) {
		into[before+1], into[after] = ends[after+1].Vec4(into[before+1][3]), ends[before].Vec4(into[after][3])
	}
	// Lines of no length are passed over, and lie within their neighbours.
	first, last, count, along := 0, 0, 0, 0.0
	for i := 0; i < len(ends); i += 2 {
		into[i] = ends[i].Vec4(float32(along))
		along += affine.Widen(ends[i+1]).Sub(affine.Widen(ends[i])).Len()
		switch into[i+1] = ends[i+1].Vec4(float32(along)); {
		case ends[i] != ends[i+1] && count == 0:
			first, last, count = i, i, 1
		case ends[i] != ends[i+1]:
			meet(last, i)
			last, count = i, count+1
		}
	}
	if count > 2 && ends[last+1] == ends[first] {
		meet(last, first)
	}
	for i := 0; i < len(ends) && count > 0; i += 2 {
		if ends[i] == ends[i+1] {
			into[i][3], into[i+1][3] = passedOver, passedOver
		}
	}
}

// passedOver takes the place of the distance along for a line that is not drawn.
const passedOver = -1
