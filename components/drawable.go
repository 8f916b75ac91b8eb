package components

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Drawable makes an entity visible.
type Drawable struct {
	// Mesh is the shape. With none, nothing is drawn.
	Mesh *asset.Mesh
	// Material is how it looks. Nil means matte light grey.
	Material *asset.Material
}

// MaterialOptions returns those of its Material, or of the grey that nil means.
func (d Drawable) MaterialOptions() asset.MaterialOptions {
	if d.Material == nil {
		return asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(0.8, 0.8, 0.8), Roughness: 1}).Options()
	}
	return d.Material.Options()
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
	// Scalars are numbers for the material's ColorScale. They win over those of the mesh.
	Scalars []float32
}

// Validate says why the instances cannot be drawn, or returns nil.
func (in Instances) Validate() error {
	for _, count := range [...]int{len(in.Rotations), len(in.Scales), len(in.Colors), len(in.Scalars)} {
		if count != 0 && count != len(in.Positions) {
			return fmt.Errorf("its instances have %d positions, but %d rotations, %d scales, %d colours and %d scalars",
				len(in.Positions), len(in.Rotations), len(in.Scales), len(in.Colors), len(in.Scalars))
		}
	}
	return nil
}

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
