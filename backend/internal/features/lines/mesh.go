package lines

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
)

// NewMesh uploads lines without indices, which a feature can draw in place of a mesh at any thickness.
// If they are too many, the mesh is empty. One that grows has room for as many again.
func NewMesh(g asset.Geometry, grows bool, gpu *frame.Builder) (*resources.Mesh, error) {
	m, packed := &resources.Mesh{Topology: asset.Lines}, resources.Pack(g, false)
	if err := packed.Fits(gpu.Limits); err != nil {
		return m, err
	}
	if q := quadsFor(&g, grows); q != nil {
		m.Geometry, m.Parts = g, []resources.Part{q}
	}
	m.Vertices = packed.Upload(grows, gpu)
	return m, nil
}

// CopyScalars gives what [NewMesh] returned the scalars that its ends now have, as vertices of another mesh.
func CopyScalars(m, from *resources.Mesh, ends []uint32, gpu *frame.Builder) {
	if !m.Vertices.Holds(len(ends)) {
		return
	}
	patch := asset.MeshPatch{Geometry: resources.Gather(&asset.Geometry{Scalars: from.Geometry.Scalars}, ends, nil)}
	m.Vertices.Overwrite(&patch, gpu)
	if q := resources.PartOf[*quads](m); q != nil {
		m.Geometry.Scalars = patch.Scalars
		q.Release(gpu)
	}
}

// Release frees what [NewMesh] returned.
func Release(m *resources.Mesh, gpu *frame.Builder) {
	m.Vertices.Release(gpu)
	for _, part := range m.Parts {
		part.Release(gpu)
	}
}
