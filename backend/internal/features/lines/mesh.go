package lines

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
)

// NewMesh uploads lines without indices, which a feature can draw in place of a mesh at any thickness.
// If they are too many, the mesh is empty.
func NewMesh(g asset.Geometry, gpu *frame.Builder) (*resources.Mesh, error) {
	m, packed := &resources.Mesh{Topology: asset.Lines}, resources.Pack(g, false)
	if err := packed.Fits(gpu.Limits); err != nil {
		return m, err
	}
	if q := quadsFor(&g, false); q != nil {
		m.Geometry, m.Parts = g, []resources.Part{q}
	}
	m.Vertices = packed.Upload(false, gpu)
	return m, nil
}

// Release frees what [NewMesh] returned.
func Release(m *resources.Mesh, gpu *frame.Builder) {
	m.Vertices.Release(gpu)
	for _, part := range m.Parts {
		part.Release(gpu)
	}
}
