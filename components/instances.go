package components

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// Instances draws this entity's [Drawable] once for each position, in the entity's
// space, instead of once. On an entity with none, such as a model's root, it repeats
// the Drawables of all its descendants, which can then have no Instances of their own.
// Each instance is culled, sorted and picked by itself, and all have the same pose.
//
// The slices are yours. Change or resize them, and then take the component with
// [ecs.Mut] or set it again: the engine copies them at the end of that update.
type Instances struct {
	Positions []mgl64.Vec3
	// Each of these is empty, or as long as Positions. Colors multiply the material's, so
	// zero is black. An instance that is not finite, or has a zero scale, is not drawn.
	Rotations []mgl64.Quat
	Scales    []mgl64.Vec3
	Colors    []asset.Color
}

// Validate says why the instances cannot be drawn, or returns nil.
func (in Instances) Validate() error {
	for _, count := range [...]int{len(in.Rotations), len(in.Scales), len(in.Colors)} {
		if count != 0 && count != len(in.Positions) {
			return fmt.Errorf("its instances have %d positions, but %d rotations, %d scales and %d colours",
				len(in.Positions), len(in.Rotations), len(in.Scales), len(in.Colors))
		}
	}
	return nil
}
