package components

import "github.com/diorama3d/diorama/asset"

// Drawable makes an entity visible.
type Drawable struct {
	// Mesh is the shape. With none, nothing is drawn.
	Mesh *asset.Mesh
	// Material is how it looks. Nil means matte light grey.
	Material *asset.Material
}

// Tint multiplies the colour of an entity's [Drawable], and not of its children. On an
// entity with none, such as a model's root, it multiplies that of every descendant.
// Entities with different tints still share a draw call.
//
// It is kept as 8-bit sRGB, so values
// above 1 are clamped, and its alpha counts only if the material uses alpha.
// Zero means white.
type Tint asset.Color

// Hidden takes an entity and all its descendants out of every view, lights
// included.
type Hidden struct{}

// Layers is the set of layers that an entity is on, one bit each, for frame
// graphs to filter by. An entity without it is on its parent's layers, and a
// root without it is on [DefaultLayer].
type Layers uint32

// DefaultLayer is layer 0. Name your own from bit 1 up.
const DefaultLayer Layers = 1

// LOD makes an entity and its descendants one level of detail: each view draws them
// only while its camera is at least From and less than To metres from the entity's
// origin. Give siblings ranges that meet. Shadows follow the camera's choice.
type LOD struct {
	// To has no limit while it is zero.
	From, To float64
	// BySize scales distances to those at which a 45° lens would show the entity as
	// large, so that zooming, or an orthographic camera's Height, counts too.
	BySize bool
}

// Name is what people call an entity. It need not be unique.
type Name string
