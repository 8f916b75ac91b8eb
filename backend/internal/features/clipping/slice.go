package clipping

import (
	"github.com/diorama3d/diorama/backend/internal/features/clipping/section"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
)

// sliceKey is all that decides a slice, but for poses. It is in the mesh's space, so an object
// keeps its slices while it moves along with its planes, and objects that are cut alike share them.
type sliceKey struct {
	*body
	section.Cut
	// posed is the entity, if any share has a pose.
	posed uint32
	// valued is when the mesh's scalars were last edited, which leaves it its body.
	valued uint64
}

// slice is where a plane goes through a body.
type slice struct {
	key sliceKey
	// sources are the triangles of the body's shares, and original is the mesh of the first.
	sources  []*resources.Collider
	original *resources.Mesh

	faces            []face
	intricate        bool
	serial, lastUsed uint64
}

// face is the part of a slice that is one cap.
type face struct {
	// mesh has no vertices until a view draws it.
	mesh resources.Mesh
	box  affine.Box
	area float64
}

// make may run beside that of other slices.
func (s *slice) make(with *section.Slicer) {
	parts := make([]section.Part, len(s.sources))
	for i, source := range s.sources {
		share := &s.key.shares[i]
		parts[i] = section.Part{
			Triangles: section.Triangles{Positions: source.Positions, Indices: source.Indices}, Shells: share.shells, Solids: share.solids, Posed: s.key.posed != 0,
		}
	}
	parts[0].Colors, parts[0].Scalars = s.original.Geometry.Colors, s.original.Geometry.Scalars
	found, ok := with.Slice(parts, s.key.Cut)
	s.faces, s.intricate = make([]face, len(found)), !ok
	for i, f := range found {
		s.faces[i] = face{resources.Mesh{Geometry: f.Geometry, Collider: resources.ColliderOf(&f.Geometry).ShortLived()}, affine.BoxOf(f.Positions), f.Area}
	}
}

func (f *face) upload(frameNumber uint64, gpu *frame.Builder) *resources.Mesh {
	if f.mesh.Changed == 0 {
		f.mesh.Changed, f.mesh.Vertices = frameNumber, new(resources.Pack(f.mesh.Geometry, false)).Upload(false, gpu)
	}
	return &f.mesh
}

// release also tells the features that have made something of its meshes.
func (s *slice) release(gpu *frame.Builder) {
	for i := range s.faces {
		s.faces[i].mesh.Vertices.Release(gpu)
		s.faces[i].mesh.Changed = 0
	}
}
