package framegraph

import (
	"fmt"
	"image"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/plan"
)

// Rect is part of a viewport, as fractions of it, from the top left.
type Rect struct{ X, Y, Width, Height float64 }

// Pixels returns r on a target of this size. Rects that touch share no pixel
// and leave none between them.
func (r Rect) Pixels(width, height int) image.Rectangle {
	return plan.Rect(r).Pixels(width, height)
}

func (r Rect) validate() error {
	const edge = 1 + 1e-9
	if r.X >= 0 && r.Y >= 0 && r.Width > 0 && r.Height > 0 && r.X+r.Width <= edge && r.Y+r.Height <= edge {
		return nil
	}
	return fmt.Errorf("%+v is empty or not within 0 to 1; give fractions of the enclosing viewport, not pixels", r)
}

// LayerFilter picks entities by their layers. A zero field has no say, so the
// zero filter passes everything.
type LayerFilter struct {
	// Any and All pass an entity that is on at least one, or on every one, of these.
	Any, All components.Layers
	// None and NotAll drop an entity that is on at least one, or on every one, of these.
	None, NotAll components.Layers
}

// SortKey is one way to order draws. Neighbours in the order that share a mesh
// and a material become one call.
type SortKey uint8

// The sort keys. Distance runs from the camera to the middle of the entity's
// mesh, along the view direction if the camera is orthographic.
const (
	// ByMaterial groups by shader, then material, then mesh.
	ByMaterial SortKey = iota
	FrontToBack
	BackToFront
	// ByEntity is the order of entity indices, which has no ties.
	ByEntity
)

// converted returns a list of constants as their twins in package plan.
func converted[To, From ~uint8](list []From) (twins []To) {
	for _, constant := range list {
		twins = append(twins, To(constant))
	}
	return twins
}
