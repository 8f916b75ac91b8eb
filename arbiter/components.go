package arbiter

import (
	"errors"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
)

// These are the components that cross to the backend. To add one, add a line with the next
// number. Recordings hold the numbers, so they never change.
var (
	Transforms   = copied[components.Transform](0)
	Parents      = copied[Parent](1)
	Drawables    = declare[ID](2).checked(checkDrawable) // Filled along with the assets.
	Tints        = copied[components.Tint](3)
	Layers       = copied[components.Layers](4)
	Hidden       = copied[components.Hidden](5)
	Names        = copied[components.Name](6)
	Cameras      = copied[components.Camera](7)
	Suns         = copied[components.DirectionalLight](8)
	Ambients     = copied[components.AmbientLight](9)
	PointLights  = copied[components.PointLight](10)
	SpotLights   = copied[components.SpotLight](11)
	Environments = converted(12, plainEnvironment).holdingAssets().checked(checkEnvironment)
	Fogs         = copied[components.Fog](13)
	LODs         = copied[components.LOD](14)
	Skins        = copied[components.Skin](15).checked(checkSkin)
	Morphs       = converted(16, cloneMorph)
	Instances    = converted(17, cloneInstances)
	Emitters     = copied[components.Emitter](18)
	Extents      = copied[components.Extent](19)
	Trails       = copied[Trail](20)
	Grids        = copied[components.Grid](21)
	Edges        = copied[components.Edges](22)
	Clips        = converted(23, cloneClip)
	Outlines     = converted(24, cloneOutline)
)

// Parent is the component that holds an entity's parent. Only the scene changes it.
type Parent ecs.Entity

// Environment is [components.Environment] with its panorama's pixels, if it has any.
type Environment struct {
	Pixels        []mgl32.Vec3
	Width, Height int
	Strength      float32
}

func plainEnvironment(e components.Environment) Environment {
	plain := Environment{Strength: e.Strength}
	if e.Panorama != nil {
		plain.Pixels, plain.Width, plain.Height = e.Panorama.Pixels()
	}
	return plain
}

func cloneMorph(m components.Morph) components.Morph {
	return components.Morph{Weights: slices.Clone(m.Weights)}
}

func cloneClip(c components.Clip) components.Clip {
	c.Planes = slices.Clone(c.Planes)
	return c
}

func cloneInstances(in components.Instances) components.Instances {
	return components.Instances{
		Positions: slices.Clone(in.Positions), Rotations: slices.Clone(in.Rotations),
		Scales: slices.Clone(in.Scales), Colors: slices.Clone(in.Colors), Scalars: slices.Clone(in.Scalars),
	}
}

// cloneOutline sorts the instances, so that the backend can search them.
func cloneOutline(o components.Outline) components.Outline {
	o.Instances = slices.Sorted(slices.Values(o.Instances))
	return o
}

func checkDrawable(id *ID, scope Scope) error {
	if *id != 0 && !scope.HasDrawable(*id) {
		return errors.New("an entity has a drawable that was not sent")
	}
	return nil
}

func checkEnvironment(e *Environment, _ Scope) error {
	if min(e.Width, e.Height) < 0 || max(e.Width, e.Height) > MaxSide || len(e.Pixels) != e.Width*e.Height {
		return errors.New("a panorama's pixels do not fit its size")
	}
	return nil
}

func checkSkin(skin *components.Skin, scope Scope) error {
	if slices.ContainsFunc(skin.Joints, func(joint ecs.Entity) bool { return !scope.HasEntity(joint) }) {
		return errors.New("a skin names an entity beyond its limit")
	}
	return nil
}
