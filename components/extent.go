package components

import "github.com/diorama3d/diorama/asset"

// Extent says where an extension draws for an entity whose [Drawable] has no mesh, so that
// cameras and shadows can be fitted to it. Nothing is culled by it. Without one, the
// extension is taken to draw within 100 metres of the entity's origin.
type Extent struct {
	// Bounds are in the entity's space.
	Bounds asset.Bounds
	// Core, if not zero, makes it a planet: the surface lies between a ball of this
	// radius and the ball that fills Bounds.
	Core float64
}
