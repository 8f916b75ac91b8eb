package sensor

import (
	"cmp"
	"image"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Pictures are those of one frame. Each slice has a value for each pixel, in rows from the top, and
// zero where nothing is seen. One that the sensor leaves out is nil.
type Pictures struct {
	Width, Height int
	// Color is the finished picture, with its overlays.
	Color *image.NRGBA
	// Depth is in metres along the view's axis.
	Depth []float32
	// Normals have unit length, and point out of the side that is seen. They are in the camera's own
	// space: X is to the right, Y up, and Z towards the viewer. Lines and points may have none.
	Normals []mgl32.Vec3
	// IDs are those of the Objects.
	IDs []uint32
	// Objects are those that some pixel shows, in order of ID.
	Objects []Object
	// Views are the cameras that drew the pictures, in order. Most scenes have one.
	Views []View
}

// Object is an entity, or one of its instances or particles.
type Object struct {
	// ID is never zero, and does not depend on what is in view.
	ID uint32
	// Entity may have been destroyed since the frame.
	Entity ecs.Entity
	// Instance is as in a pick's Hit: the index among the entity's Instances, or of its emitter's particle, and otherwise 0.
	Instance int
	// Name is the entity's. Path has its ancestors' names too, as in /truck/wheel, with # and the index for one that has none.
	Name, Path string
}

// View is a camera, as it drew part of the pictures.
type View struct {
	// Viewport is in pixels, and the Intrinsics count from its corner.
	Viewport     image.Rectangle
	Camera       ecs.Entity
	Intrinsics   components.Intrinsics
	Orthographic bool
	// Pose is as [PoseOf] gives it: from OpenCV's camera space to the world.
	Pose mgl64.Mat4
}

func at[T any](p *Pictures, plane []T, x, y int) (value T) {
	if len(plane) > 0 && x >= 0 && x < p.Width && y >= 0 && y < p.Height {
		value = plane[y*p.Width+x]
	}
	return value
}

// DepthAt returns a pixel's depth, and zero outside the picture.
func (p *Pictures) DepthAt(x, y int) float32 { return at(p, p.Depth, x, y) }

// NormalAt returns a pixel's normal, and zero outside the picture.
func (p *Pictures) NormalAt(x, y int) mgl32.Vec3 { return at(p, p.Normals, x, y) }

// ObjectAt returns what a pixel shows, if anything.
func (p *Pictures) ObjectAt(x, y int) (Object, bool) {
	i, ok := slices.BinarySearchFunc(p.Objects, at(p, p.IDs, x, y), func(o Object, id uint32) int { return cmp.Compare(o.ID, id) })
	if !ok {
		return Object{}, false
	}
	return p.Objects[i], true
}

// PointAt returns the point of the world that a pixel shows, if it has a depth. Where viewports
// overlap, it is taken to be the topmost's.
func (p *Pictures) PointAt(x, y int) (mgl64.Vec3, bool) {
	depth, pixel := float64(p.DepthAt(x, y)), image.Pt(x, y)
	for i := len(p.Views) - 1; i >= 0 && depth != 0; i-- {
		if v := &p.Views[i]; pixel.In(v.Viewport) {
			k, scale, from := &v.Intrinsics, depth, pixel.Sub(v.Viewport.Min)
			if v.Orthographic {
				scale = 1
			}
			return v.Pose.Mul4x1(mgl64.Vec4{(float64(from.X) - k.CX) / k.FX * scale, (float64(from.Y) - k.CY) / k.FY * scale, depth, 1}).Vec3(), true
		}
	}
	return mgl64.Vec3{}, false
}

// Points yields each pixel that has a depth, with its point in the world.
func (p *Pictures) Points() iter.Seq2[image.Point, mgl64.Vec3] {
	return func(yield func(image.Point, mgl64.Vec3) bool) {
		for y := range p.Height {
			for x := range p.Width {
				if point, ok := p.PointAt(x, y); ok && !yield(image.Pt(x, y), point) {
					return
				}
			}
		}
	}
}

// NormalImage has each normal's X, Y and Z as red, green and blue, from 0 for -1 to 255 for 1. It is black where there is none.
func (p *Pictures) NormalImage() *image.NRGBA {
	level := func(v float32) uint8 { return uint8(v*127.5 + 128) }
	return paint(p, p.Normals, func(n mgl32.Vec3) (r, g, b uint8) {
		if n == (mgl32.Vec3{}) {
			return 0, 0, 0
		}
		return level(n[0]), level(n[1]), level(n[2])
	})
}

// EntityImage has each id as a colour: 65,536 × red + 256 × green + blue.
func (p *Pictures) EntityImage() *image.NRGBA {
	return paint(p, p.IDs, func(id uint32) (r, g, b uint8) { return uint8(id >> 16), uint8(id >> 8), uint8(id) })
}

func paint[T any](p *Pictures, plane []T, color func(T) (r, g, b uint8)) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i, value := range plane {
		pixel := img.Pix[4*i:][:4]
		pixel[0], pixel[1], pixel[2] = color(value)
		pixel[3] = 255
	}
	return img
}
