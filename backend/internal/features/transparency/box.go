package transparency

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

// flatness is the thickness, as a share of the radius, up to which something counts as flat.
const flatness = 1e-5

// box is around an object, in the world, and so is the sphere of its center and its radius.
type box struct {
	center mgl64.Vec3
	halves [3]mgl64.Vec3
	radius float64
	// normal is zero unless it is flat.
	normal mgl64.Vec3
}

func isFlat(m *resources.Mesh) bool {
	half := m.Bounds.Half
	return float64(min(half[0], half[1], half[2])) <= flatness*m.Bounds.Radius
}

func boxOf(tree *rendertree.Tree, v *views.RenderView, item *culling.Item) (b box) {
	var world affine.Matrix
	d := v.Drawable(item)
	if b.center, b.radius = tree.Sphere(item.Object, &world); d.Material.LeavesBounds {
		b.radius = math.MaxFloat32
	}
	if d.Material.LeavesBounds || item.Kind.Pose() != 0 || d.Material.Billboard != 0 {
		b.halves = [3]mgl64.Vec3{v.Camera.Right.Mul(b.radius), v.Camera.Up.Mul(b.radius), v.Camera.Back.Mul(b.radius)}
		return b
	}
	tree.Matrix(item.Object, &world)
	for axis := range b.halves {
		if b.halves[axis] = world.Column(axis).Mul(float64(d.Bounds.Half[axis])); b.halves[axis].Len() <= flatness*b.radius {
			b.normal = world.Column((axis + 1) % 3).Cross(world.Column((axis + 2) % 3)).Normalize()
		}
	}
	return b
}

// reach returns how far the box goes from its center along a vector, times that vector's length.
func (b *box) reach(along mgl64.Vec3) float64 {
	return math.Abs(b.halves[0].Dot(along)) + math.Abs(b.halves[1].Dot(along)) + math.Abs(b.halves[2].Dot(along))
}

// isBehind reports whether a camera is known to see b behind the other, wherever it sees both.
func (b *box) isBehind(other *box, c *camera.Camera) bool {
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
	return separates(c.Back) || separates(apart) || separates(b.normal) || separates(other.normal)
}

func (b *box) inPlaneWith(other *box) bool {
	return b.normal != mgl64.Vec3{} && other.normal != mgl64.Vec3{} &&
		math.Abs(other.center.Sub(b.center).Dot(b.normal))+other.reach(b.normal) <= 2*flatness*(b.radius+other.radius)
}

// overlaps reports whether two boxes in one plane share more than an edge.
func (b *box) overlaps(other *box) bool {
	const slack = 0.999
	for _, half := range [...]mgl64.Vec3{b.halves[0], b.halves[1], b.halves[2], other.halves[0], other.halves[1], other.halves[2]} {
		if across := half.Cross(b.normal); math.Abs(other.center.Sub(b.center).Dot(across)) > slack*(b.reach(across)+other.reach(across)) {
			return false
		}
	}
	return true
}
