package gltf

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
)

// withFinitePoints leaves out the points that glTF cannot hold. They stay as vertices that no
// index names, where they spoil no bounds.
func withFinitePoints(g asset.Geometry) asset.Geometry {
	if g.Topology != asset.Points || allFinite(arrays.Cast[uint32](g.Positions)) {
		return g
	}
	var kept []uint32
	for i := range uint32(g.Primitives()) {
		if len(g.Indices) > 0 {
			i = g.Indices[i]
		}
		if affine.Finite(&g.Positions[i]) {
			kept = append(kept, i)
		}
	}
	if kept == nil {
		return asset.Geometry{Topology: asset.Points}
	}
	g.Indices, g.Positions = kept, slices.Clone(g.Positions)
	for i := range g.Positions {
		if !affine.Finite(&g.Positions[i]) {
			g.Positions[i] = g.Positions[kept[0]]
		}
	}
	return g
}
