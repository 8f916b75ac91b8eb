package backend

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// eye is a camera placed in the world and fitted to a viewport.
type eye struct {
	position, right, up, back mgl64.Vec3
	// halfWidth and halfHeight are the view's extent: in metres if it is
	// orthographic, and otherwise at a distance of one metre.
	halfWidth, halfHeight float64
	// shiftX and shiftY are where its middle is, in the same units.
	shiftX, shiftY float64
	near, far      float64
	orthographic   bool
	// surround says that it is a room's viewer, who sees in every direction.
	surround bool
}

// defaultCamera returns the oldest camera that is not hidden.
func (b *Backend) defaultCamera() (ecs.Entity, error) {
	for _, camera := range b.sparse.cameraOrder {
		if !b.tree.isHidden(camera.Index()) {
			return camera, nil
		}
	}
	if len(b.sparse.cameraOrder) == 0 {
		return 0, errors.New("the scene has no camera; spawn an entity with components.Camera")
	}
	return 0, errors.New("every camera is hidden or has a broken transform")
}

// findEye places the named camera, or the default one for the zero entity. It
// also returns which that was.
func (b *Backend) findEye(camera ecs.Entity, aspect float64) (e eye, _ ecs.Entity, err error) {
	if camera == 0 {
		if camera, err = b.defaultCamera(); err != nil {
			return e, 0, err
		}
	}
	at, found := b.sparse.cameras.find(camera)
	if !found {
		return e, camera, fmt.Errorf("%v is not alive or has no Camera component", camera)
	}
	var world affine.Matrix
	b.tree.worldMatrix(camera.Index(), &world)
	if e, err = newEye(b.sparse.cameras[at].value, &world, aspect); err != nil {
		err = fmt.Errorf("the camera %s %w", b.sparse.describe(camera), err)
	}
	return e, camera, err
}

func newEye(c components.Camera, world *affine.Matrix, aspect float64) (eye, error) {
	e := eye{position: world.Column(3), near: c.Near, far: c.Far, orthographic: c.Orthographic}
	e.back = world.Column(2).Normalize()
	e.right = world.Column(1).Cross(e.back).Normalize()
	e.up = e.back.Cross(e.right)
	e.halfHeight = math.Tan(c.FOV / 2)
	if c.Orthographic {
		e.halfHeight = c.Height / 2
	}
	e.halfWidth = e.halfHeight * aspect

	switch {
	case !world.Finite() || !(e.up.Len() > 0.5):
		return e, errors.New("has a transform that is not finite or has no extent")
	case c.Orthographic && !(c.Height > 0 && c.Near < c.Far && !math.IsInf(c.Height-c.Near, 0)):
		return e, fmt.Errorf("needs a finite Height above 0 and a finite Near below Far, not %g, %g and %g", c.Height, c.Near, c.Far)
	case !c.Orthographic && !(c.FOV > 0 && c.FOV < math.Pi):
		return e, fmt.Errorf("needs a FOV between 0 and π radians, not %g", c.FOV)
	case !c.Orthographic && !(c.Near >= 0 && c.Near < c.Far):
		return e, fmt.Errorf("needs a Near from 0 up to Far, not %g and %g", c.Near, c.Far)
	}
	return e, nil
}

// corner returns how far the view's corners are from its middle.
func (e *eye) corner() float64 { return math.Hypot(e.halfWidth, e.halfHeight) }

// planes returns the inward normals of the eye's six planes, each with its distance
// from the eye's position.
func (e *eye) planes() [6]mgl64.Vec4 {
	front := e.back.Mul(-1)
	side := func(inward mgl64.Vec3, half float64) mgl64.Vec4 {
		if e.orthographic {
			return inward.Vec4(-half)
		}
		return inward.Add(front.Mul(half)).Normalize().Vec4(0)
	}
	return [...]mgl64.Vec4{
		side(e.right, e.halfWidth-e.shiftX), side(e.right.Mul(-1), e.halfWidth+e.shiftX),
		side(e.up, e.halfHeight-e.shiftY), side(e.up.Mul(-1), e.halfHeight+e.shiftY),
		front.Vec4(e.near), e.back.Vec4(-e.far),
	}
}

func (e *eye) frustum() (f spatial.Frustum) {
	if e.surround {
		return f
	}
	for i, plane := range e.planes() {
		f[i] = spatial.NewPlane(plane.Vec3(), e.position, plane.W())
	}
	return f
}

// cropped returns the eye that sees part of a viewport, as e sees the whole.
func (e eye) cropped(whole, part image.Rectangle) eye {
	if part == whole {
		return e
	}
	across, down := e.halfWidth/float64(whole.Dx()), e.halfHeight/float64(whole.Dy())
	moved := part.Min.Add(part.Max).Sub(whole.Min.Add(whole.Max))
	e.shiftX, e.shiftY = e.shiftX+across*float64(moved.X), e.shiftY-down*float64(moved.Y)
	e.halfWidth, e.halfHeight = across*float64(part.Dx()), down*float64(part.Dy())
	return e
}

// clipFromEye gives a depth of 1 at near and 0 at far.
func (e *eye) clipFromEye() mgl64.Mat4 {
	depth, w := e.back.Vec4(e.far).Mul(1/(e.far-e.near)), mgl64.Vec4{3: 1}
	if !e.orthographic {
		// This form also holds for an infinite far.
		ratio := e.near / (e.far - e.near)
		depth, w = e.back.Mul(ratio).Vec4(e.near*(1+ratio)), e.back.Mul(-1).Vec4(0)
	}
	x, y := e.right.Vec4(0).Sub(w.Mul(e.shiftX)), e.up.Vec4(0).Sub(w.Mul(e.shiftY))
	return mgl64.Mat4FromRows(x.Mul(1/e.halfWidth), y.Mul(1/e.halfHeight), depth, w)
}

// eyeFromClip is the inverse of clipFromEye. Mat4.Inv would give zero for a very wide or
// very narrow view, whose determinant it takes for none.
func (e *eye) eyeFromClip() mgl64.Mat4 {
	x, y := e.right.Mul(e.halfWidth).Vec4(0), e.up.Mul(e.halfHeight).Vec4(0)
	aside := e.right.Mul(e.shiftX).Add(e.up.Mul(e.shiftY))
	if e.orthographic {
		return mgl64.Mat4FromCols(x, y, e.back.Mul(e.far-e.near).Vec4(0), aside.Sub(e.back.Mul(e.far)).Vec4(1))
	}
	return mgl64.Mat4FromCols(x, y, mgl64.Vec4{3: 1/e.near - 1/e.far}, aside.Sub(e.back).Vec4(1/e.far))
}

// setUniform puts the eye, and the viewer that it draws for, as shaders read them.
func (e *eye) setUniform(v *shader.View, viewer *eye) {
	if e.orthographic {
		v.Back = affine.Narrow(e.back)
	} else {
		v.Perspective = 1
	}
	v.Viewer = shader.Viewer{FromEye: affine.Narrow(viewer.position.Sub(e.position)), Up: affine.Narrow(viewer.up), Behind: affine.Narrow(viewer.back)}
	if !viewer.orthographic {
		v.Pull = 1
	}
	clipFromEye := e.clipFromEye()
	for i, value := range e.eyeFromClip() {
		v.ClipFromEye[i], v.EyeFromClip[i] = float32(clipFromEye[i]), float32(value)
	}
	for axis, value := range e.position {
		v.EyeHigh[axis], v.EyeLow[axis] = shader.Split(value)
	}
}

// distance is what views sort by.
func (e *eye) distance(x, y, z float64) float64 {
	offset := mgl64.Vec3{x, y, z}.Sub(e.position)
	if e.orthographic {
		return -offset.Dot(e.back)
	}
	return math.Sqrt(offset.Dot(offset))
}
