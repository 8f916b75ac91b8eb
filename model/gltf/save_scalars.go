package gltf

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
)

// withScalarsAsColors returns a drawable's geometry with no scalars, which glTF lacks. If its material
// has a colour scale, the vertices take the colours that it gives them.
func (w *writer) withScalarsAsColors(g *asset.Geometry, d components.Drawable) *asset.Geometry {
	if len(g.Scalars) == 0 {
		return g
	}
	return cached(w.colored, d, func() *asset.Geometry {
		plain, scale := *g, d.MaterialOptions().ColorScale
		if plain.Scalars = nil; scale == nil {
			w.warn("scalars that no colour scale shows are left out")
			return &plain
		}
		w.warn("scalars are saved as the colours that they have now, which blend between vertices")
		plain.Colors = make([]asset.Color, len(g.Scalars))
		for i, value := range g.Scalars {
			plain.Colors[i] = scale.At(float64(value))
		}
		return &plain
	})
}
