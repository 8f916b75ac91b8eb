package model

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/lookup"
)

// Variant is another look of a model, such as a shoe in another colour.
type Variant struct {
	// Drawables stand in for those of some nodes, one for one. Their meshes have the same
	// joints and morph targets.
	Drawables map[*Node][]components.Drawable
	// Warnings tell of images that proved damaged when they were decoded, and are left out.
	Warnings []string
}

// Variant returns the one with this name, or else this index in decimal; the empty name gives the
// model as it is. The error lists the names that there are. The first call for a variant decodes the
// textures that are new in it. Any goroutine may call, so that can be done ahead of time.
func (m *Model) Variant(name string) (Variant, error) {
	if name == "" {
		return Variant{}, nil
	}
	index, err := lookup.NameOrIndex("variant", "the model", m.Variants, name)
	if err != nil || m.LoadVariant == nil {
		return Variant{}, err
	}
	return m.LoadVariant(index), nil
}

// Drawable returns what the variant shows for one of a node's Drawables.
func (v Variant) Drawable(node *Node, index int) components.Drawable {
	if others := v.Drawables[node]; index < len(others) {
		return others[index]
	}
	return node.Drawables[index]
}
