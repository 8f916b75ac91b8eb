package components

import "github.com/diorama3d/diorama/asset"

// Grid rules lines over all of its entity's XZ plane, at powers of ten that suit the view. It needs no
// [Drawable], and is in no shadow, pick or bounds. It shows on a floor at its own height.
type Grid struct {
	// Color is that of the strongest lines, and its alpha counts. Zero means grey.
	Color asset.Color
	// Spacing is the least distance between lines, in the entity's space. The others are ten times as far
	// apart, a hundred times, and so on. Zero means any power of ten, however small.
	Spacing float64
	// Thickness is in pixels. Zero means 1.
	Thickness float32
}
