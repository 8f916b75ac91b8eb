package resources

import (
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

// Pieces are what a view can draw in place of a whole mesh: parts of it, and simpler forms of those.
// They are a [Part] of the mesh. Each goes to the GPU when it is first drawn.
type Pieces struct {
	// List is indexed by an item's piece. Number 0 stands for the whole mesh, and is empty.
	List []Piece
	// Indices are the mesh's own, in the order of its parts.
	Indices []uint32

	mu      sync.Mutex
	indices frame.ID
}

// Piece is a region of a mesh, at one level of detail.
type Piece struct {
	// Level is how many times its triangles have been about halved.
	Level, Triangles int
	// Partial says that it is not all of the mesh, and lies within this sphere of the mesh's space.
	Partial bool
	Center  mgl32.Vec3
	Radius  float32
	// At level 0 it is the run of Indices from First. Otherwise it is Geometry.
	First    int
	Geometry *asset.Geometry

	vertices Vertices
}

// Piece returns nil for number 0.
func (m *Mesh) Piece(number uint32) *Piece {
	if number == 0 {
		return nil
	}
	return &PartOf[*Pieces](m).List[number]
}

// Triangles returns the positions and the indices of a piece, or nothing for a lazy mesh.
func (m *Mesh) Triangles(number uint32) (positions []mgl32.Vec3, indices []uint32) {
	switch piece := m.Piece(number); {
	case len(m.Geometry.Positions) == 0:
		return nil, nil
	case piece == nil:
		return m.Geometry.Positions, m.Geometry.Indices
	case piece.Level > 0:
		return piece.Geometry.Positions, piece.Geometry.Indices
	default:
		return m.Geometry.Positions, PartOf[*Pieces](m).Indices[piece.First:][:3*piece.Triangles]
	}
}

// Upload returns the vertices of a piece above level 0, and otherwise indices into the mesh's own.
// Any goroutine may call it.
func (p *Pieces) Upload(number uint32, gpu *frame.Builder) (*Vertices, frame.Slice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	piece := &p.List[number]
	if piece.Level > 0 {
		if piece.vertices.Buffer == 0 {
			packed := Pack(*piece.Geometry, false)
			piece.vertices = packed.Upload(false, gpu)
		}
		return &piece.vertices, frame.Slice{}
	}
	if p.indices == 0 {
		p.indices = gpu.NewBuffer("parts", frame.IndexBuffer, 4*len(p.Indices))
		gpu.Write(p.indices, 0, arrays.Cast[byte](p.Indices))
	}
	return nil, frame.Slice{Buffer: p.indices, Offset: 4 * uint64(piece.First)}
}

// UploadAll lets go of every piece's memory, for a lazy mesh.
func (p *Pieces) UploadAll(gpu *frame.Builder) {
	for number := 1; number < len(p.List); number++ {
		p.Upload(uint32(number), gpu)
		p.List[number].Geometry = nil
	}
	p.Indices = nil
}

// Release implements [Part].
func (p *Pieces) Release(gpu *frame.Builder) {
	for i := range p.List {
		p.List[i].vertices.Release(gpu)
	}
	gpu.Release(&p.indices)
}
