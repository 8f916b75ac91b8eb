package sensor

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// PoseOf returns the matrix from a camera's space to the world, in OpenCV's convention: X is to the
// right, Y down and Z ahead. Its inverse is the extrinsic matrix. It has no scale, as the camera's picture has none.
func PoseOf(scene *frontend.Scene, camera ecs.Entity) mgl64.Mat4 {
	world := scene.WorldMatrix(camera)
	ahead := world.Col(2).Vec3().Normalize().Mul(-1)
	right := ahead.Cross(world.Col(1).Vec3()).Normalize()
	return mgl64.Mat4FromCols(right.Vec4(0), ahead.Cross(right).Vec4(0), ahead.Vec4(0), world.Col(3))
}

// TransformOf returns the transform that gives a camera with no parent such a pose. A camera that
// is given one with no rotation, or one that is not finite, draws nothing and is reported as a problem.
func TransformOf(pose mgl64.Mat4) components.Transform {
	back := pose.Col(2).Vec3().Normalize().Mul(-1)
	right := back.Cross(pose.Col(1).Vec3()).Normalize()
	rotation := mgl64.Mat4ToQuat(mgl64.Mat3FromCols(right, back.Cross(right), back).Mat4())
	return components.Transform{Position: pose.Col(3).Vec3(), Rotation: rotation}.WithDefaults()
}
