package components

import "github.com/diorama3d/diorama/asset"

// Extent says where an extension draws for this entity, so that cameras and shadows can be
// fitted to it. What it draws outside is not culled, but may lack shadows. With neither an
// Extent nor a mesh, it is taken to draw within 100 metres of the camera.
type Extent struct {
	// Bounds are in the entity's space.
	Bounds asset.Bounds
	// Core, if not zero, makes it a planet: the surface lies between a ball of this
	// radius and the ball that fills Bounds.
	Core float64
}
