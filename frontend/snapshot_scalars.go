package frontend

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
)

// tintByValue turns the scalars of a node's instances into their tints, since a model has no place for
// them. Its materials lose their scales, which would otherwise colour the meshes' own scalars too.
func (c *snapshot) tintByValue(n *model.Node, scalars []float32) {
	var scale *asset.ColorScale
	for i := 0; i < len(n.Drawables) && len(scalars) > 0; i++ {
		if o := n.Drawables[i].MaterialOptions(); o.ColorScale != nil {
			if scale == nil {
				scale = o.ColorScale
			}
			o.ColorScale = nil
			n.Drawables[i] = components.Drawable{Mesh: n.Drawables[i].Mesh, Material: asset.NewMaterial(o)}
		}
	}
	if scale == nil {
		return
	}
	c.warn("the scalars of instances become colours, by the first colour scale of what they repeat")
	if len(n.Tints) == 0 {
		n.Tints = slices.Repeat([]asset.Color{asset.White()}, len(scalars))
	}
	for i, value := range scalars {
		n.Tints[i] = times(n.Tints[i], scale.At(float64(value)))
	}
}
