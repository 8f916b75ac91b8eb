package components

import "github.com/diorama3d/diorama/asset"

// Outline draws a band around the silhouette of this entity and its descendants, but for those that
// have an Outline of their own. It lies over the finished picture, and under the overlay.
type Outline struct {
	// Color is not lit or tone mapped, and its alpha counts. Zero, or one that is not finite, means orange.
	Color asset.Color
	// Width is in pixels, up to 64. Zero means 3. One that is negative or a NaN turns the outline
	// off, which leaves out a part of a model.
	Width float32
	// Behind scales its alpha where something else hides the entity, up to 1. Zero means 0.35, and
	// one that is negative or a NaN leaves that part out.
	Behind float32
	// Instances, unless empty, are the only ones outlined, by the numbers that picks give. What is
	// drawn once is number 0. The engine copies them at the end of the update that sets them.
	Instances []int
}
