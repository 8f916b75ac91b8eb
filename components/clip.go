package components

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// MaxPlanes is how many planes can cut one entity, counting those of every [Clip] that applies to it.
const MaxPlanes = 16

// Plane goes through a point. The normal may have any length.
type Plane struct{ Point, Normal mgl64.Vec3 }

// Clip cuts an entity and its descendants, in pictures, shadows and picks. Where a plane goes through
// a closed surface, a cap on the plane closes it again.
type Clip struct {
	// Planes are in the entity's space. Each cuts away the side to which its normal points.
	// Edit them in place through [ecs.Mut]: the engine takes a copy at each commit.
	Planes []Plane
	// Layers, if not zero, has it cut all the entities on those layers instead. [DefaultLayer] is the whole of most scenes.
	Layers Layers
	// CapColor, if not zero, takes the place of each material's on the caps.
	CapColor asset.Color
	// NoCaps leaves solids open.
	NoCaps bool
}

// ClipPlane returns a Clip that cuts away the side of one plane to which its normal points.
func ClipPlane(point, normal mgl64.Vec3) Clip { return Clip{Planes: []Plane{{point, normal}}} }

// ClipBox returns a Clip that keeps only what is in a box. Its planes face -X, +X, -Y, +Y, -Z and +Z.
// A side at infinity cuts nothing, and an empty box keeps nothing.
func ClipBox(box asset.Bounds) (c Clip) {
	const far = math.MaxFloat32
	for axis := range 3 {
		var low, high Plane
		low.Point[axis], low.Normal[axis] = mgl64.Clamp(box.Min[axis], -far, far), -1
		high.Point[axis], high.Normal[axis] = mgl64.Clamp(box.Max[axis], -far, far), 1
		c.Planes = append(c.Planes, low, high)
	}
	return c
}

// Validate says why the plane cuts nothing, or returns nil.
func (p Plane) Validate() error {
	// Zero times a number is a NaN unless it is finite.
	if p.Normal == (mgl64.Vec3{}) || p.Point.Mul(0).Add(p.Normal.Mul(0)) != (mgl64.Vec3{}) {
		return fmt.Errorf("a plane needs a finite point and a finite normal that is not zero, and this has %v and %v", p.Point, p.Normal)
	}
	return nil
}
