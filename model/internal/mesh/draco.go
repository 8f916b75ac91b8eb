package mesh

import (
	"github.com/diorama3d/diorama/internal/codec/draco"
	"github.com/diorama3d/diorama/model/internal/source"
)

// DracoTriangleBytes is what a triangle from Draco is counted as, besides its indices. A few bytes
// can hold millions on three vertices, and each takes more than this once it is drawn.
const DracoTriangleBytes = 80

// DracoBudgets returns one for decoding a model's streams, and one for the meshes made from them.
func DracoBudgets(s *source.Source) (decoding, meshes *source.Budget) {
	return s.Budget("decoding", draco.FreeBytes, draco.BytesPerByte), s.Budget("geometry from Draco", draco.FreeBytes, draco.BytesPerByte)
}
