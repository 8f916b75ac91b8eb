package gltf

import (
	"slices"

	"github.com/diorama3d/diorama/model/internal/source"
)

// The package comment states these limits.
const (
	mebibyte     = 1 << 20
	maxNodeDepth = 1024
	// An array of objects may have freeItems, and one more for each bytesPerItem.
	freeItems, bytesPerItem = 10_000, 8
)

func geometryBudget(f *source.Source, doc *document) *source.Budget {
	each := int64(32)
	if slices.ContainsFunc(doc.Accessors, func(a accessorJSON) bool { return a.Sparse != nil }) ||
		slices.ContainsFunc(doc.BufferViews, func(v bufferViewJSON) bool { return v.Extensions.Meshopt != nil }) {
		each *= 4 // a face's morph targets or a regular grid take that much less room
	}
	return f.Budget("decoded geometry", 16*mebibyte, each)
}
