package components

import (
	"fmt"

	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
)

// Skin has other entities move the mesh of this one's [Drawable]. As in glTF, the
// entity's own transform then has no effect: a vertex goes to the sum, over its four
// joints, of weight × the joint's world matrix × its inverse bind × the position.
//
// The slices are shared and must not be written to: to change them, set new ones.
type Skin struct {
	// Joints are what the geometry's Joints index. There may be any number.
	Joints []ecs.Entity
	// InverseBinds take the mesh's space to each joint's, one for each joint.
	InverseBinds []mgl32.Mat4
}

// Validate says why s cannot move a mesh, or returns nil.
func (s Skin) Validate() error {
	if len(s.InverseBinds) != len(s.Joints) {
		return fmt.Errorf("the skin has %d joints but %d inverse binds", len(s.Joints), len(s.InverseBinds))
	}
	for i, bind := range s.InverseBinds {
		for _, number := range bind {
			if number*0 != 0 {
				return fmt.Errorf("the skin's inverse bind %d holds %v, which is not finite", i, number)
			}
		}
	}
	return nil
}

// Morph blends the morph targets of the mesh of this entity's [Drawable]. On an entity with
// none, such as a model's root, it takes the place of every descendant's.
type Morph struct {
	// Weights has one for each target, in order; those that it lacks are zero. Edit
	// it in place through [ecs.Mut]: the engine takes a copy at each commit.
	Weights []float32
}
