package components

import "github.com/diorama3d/diorama/asset"

// Edges draws lines along the edges of the triangles of this entity and of its descendants, but for
// those that have Edges of their own. The lines are unlit, and cast no shadow.
type Edges struct {
	// Color's alpha counts. Zero means nearly black or, for a Wireframe, the surface's own colours.
	Color asset.Color
	// Thickness is in pixels, up to 1,024. Zero means 1. One that is negative or a NaN turns the
	// edges off, which leaves out a part of a model.
	Thickness float32
	// Crease, if above zero, keeps only the borders and the edges where the surface turns by more than
	// this many radians. π/6 suits machined parts, and 0.01 drops just the diagonals of flat faces.
	Crease float64
	// Wireframe leaves out the surfaces and their shadows. Picks still hit them.
	Wireframe bool
}
