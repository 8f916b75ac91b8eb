package views

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

// Flatness is the thickness, as a share of the radius, up to which something counts as flat.
const Flatness = 1e-5

// Box is around an object, in the world, and so is the sphere of its center and its radius.
type Box struct {
	center mgl64.Vec3
	halves [3]mgl64.Vec3
	radius float64
	// normal is zero unless it is flat.
	normal mgl64.Vec3
}

// Box returns an item's.
func (v *RenderView) Box(item *culling.Item) (b Box) {
	var world affine.Matrix
	d := v.Drawable(item)
	if b.center, b.radius = v.tree.Sphere(item.Object, &world); d.Material.LeavesBounds {
		b.radius = math.MaxFloat32
	}
	if d.Material.LeavesBounds || item.Kind.Pose() != 0 || d.Material.Billboard != 0 {
		b.halves = [3]mgl64.Vec3{v.Camera.Right.Mul(b.radius), v.Camera.Up.Mul(b.radius), v.Camera.Back.Mul(b.radius)}
		return b
	}
	v.tree.Matrix(item.Object, &world)
	for axis := range b.halves {
		if b.halves[axis] = world.Column(axis).Mul(float64(d.Bounds.Half[axis])); b.halves[axis].Len() <= Flatness*b.radius {
			b.normal = world.Column((axis + 1) % 3).Cross(world.Column((axis + 2) % 3)).Normalize()
		}
	}
	return b
}

// reach returns how far the box goes from its center along a vector, times that vector's length.
func (b *Box) reach(along mgl64.Vec3) float64 {
	return math.Abs(b.halves[0].Dot(along)) + math.Abs(b.halves[1].Dot(along)) + math.Abs(b.halves[2].Dot(along))
}

// IsBehind reports whether a camera is known to see b behind the other, wherever it sees both.
func (b *Box) IsBehind(other *Box, c *camera.Camera) bool {
	apart := other.center.Sub(b.center)
	// That holds if a plane between the two has the eye on the other's side.
	separates := func(normal mgl64.Vec3) bool {
		if normal.Dot(apart) < 0 {
			normal = normal.Mul(-1)
		}
		radius := normal.Len()
		mine, theirs := min(b.reach(normal), b.radius*radius), min(other.reach(normal), other.radius*radius)
		faces := normal.Dot(c.Position.Sub(b.center)) >= mine
		if c.Orthographic {
			faces = normal.Dot(c.Back) >= 0
		}
		return radius > 0 && faces && normal.Dot(apart) >= mine+theirs
	}
	return separates(c.Back) || separates(apart) || separates(b.normal) || separates(other.normal) ||
		separates(b.halves[0]) || separates(b.halves[1]) || separates(b.halves[2])
}

// Plane returns a number that flat boxes in one plane have nearly alike, and false unless it is flat.
func (b *Box) Plane(c *camera.Camera) (float64, bool) {
	// No scene is likely to be symmetric about this direction.
	askew := mgl64.Vec3{0.48, 0.73, 0.31}
	return b.normal.Dot(b.center.Sub(c.Position)) * b.normal.Dot(askew), b.normal != mgl64.Vec3{}
}

// InPlaneWith reports whether b is flat, and in the plane of the other or of one of its faces.
func (b *Box) InPlaneWith(other *Box) bool {
	if b.normal == (mgl64.Vec3{}) {
		return false
	}
	slack, reach := 2*Flatness*(b.radius+other.radius), other.reach(b.normal)
	square := reach <= slack
	for _, half := range other.halves {
		square = square || half.Len() > slack && half.Cross(b.normal).Len() <= slack
	}
	return square && math.Abs(math.Abs(other.center.Sub(b.center).Dot(b.normal))-reach) <= slack
}

// LiesOn reports whether b is [Box.InPlaneWith] the other, and shares more than an edge with it.
func (b *Box) LiesOn(other *Box) bool {
	const slack = 0.999
	if !b.InPlaneWith(other) {
		return false
	}
	for _, half := range [...]mgl64.Vec3{b.halves[0], b.halves[1], b.halves[2], other.halves[0], other.halves[1], other.halves[2]} {
		if across := half.Cross(b.normal); math.Abs(other.center.Sub(b.center).Dot(across)) > slack*(b.reach(across)+other.reach(across)) {
			return false
		}
	}
	return true
}
