package studio

import (
	"cmp"
	"fmt"
	"iter"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

const usualFill = 0.88

// FrameOptions say how to frame something.
type FrameOptions struct {
	// From is the direction from it to the camera. Zero means in front, a little to the right
	// and above, and more squarely for something flat.
	From mgl64.Vec3
	// FOV is the camera's, in radians, and zero for its default. Aspect is the picture's width over its height, and zero for 1.
	FOV, Aspect float64
	// Target, if not nil, stays in the middle of the picture. Otherwise the margins are made even.
	Target *mgl64.Vec3
	// Fill is the share of the picture's width or height that it takes. Zero means 0.88.
	Fill float64
}

func (o *FrameOptions) check() error {
	if !(o.FOV >= 0 && o.FOV < math.Pi && o.Aspect >= 0) {
		return fmt.Errorf("the FOV is %v and the aspect %v; use under π radians, and neither negative", o.FOV, o.Aspect)
	}
	if !(o.Fill >= 0 && o.Fill < math.Inf(1)) {
		return fmt.Errorf("the Fill is %v; use a share of the picture, such as 0.9", o.Fill)
	}
	return nil
}

// The loops over points keep to scalars and plain comparisons, since vectors are copied, and min and max pay for NaNs.

func finite(x, y, z float64) bool { return (x+y+z)*0 == 0 }

func apply(m *mgl64.Mat4, x, y, z float64) (_, _, _ float64) {
	return m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]
}

func transformed(points iter.Seq[mgl64.Vec3], by mgl64.Mat4) iter.Seq[mgl64.Vec3] {
	if by == mgl64.Ident4() {
		return points
	}
	return func(yield func(mgl64.Vec3) bool) {
		for p := range points {
			if x, y, z := apply(&by, p[0], p[1], p[2]); !yield(mgl64.Vec3{x, y, z}) {
				return
			}
		}
	}
}

// extend grows bounds along one axis.
func extend(b *asset.Bounds, axis int, low, high float64) {
	if low < b.Min[axis] {
		b.Min[axis] = low
	}
	if high > b.Max[axis] {
		b.Max[axis] = high
	}
}

// boundsOf skips the points that are not finite. With one set, it stops at the first that is.
func boundsOf(points iter.Seq[mgl64.Vec3], one bool) asset.Bounds {
	bounds := asset.EmptyBounds()
	for p := range points {
		if finite(p[0], p[1], p[2]) {
			if bounds.Extend(p); one {
				break
			}
		}
	}
	return bounds
}

func viewpoint(extent mgl64.Vec3) mgl64.Vec3 {
	const flat = 0.1
	switch x, y, z := extent.Elem(); {
	case y < flat*min(x, z):
		return mgl64.Vec3{0.4, 0.9, 0.8}
	case x < flat*min(y, z):
		return mgl64.Vec3{1, 0.2, 0.3}
	case z < flat*min(x, y):
		return mgl64.Vec3{0.3, 0.2, 1}
	}
	return mgl64.Vec3{0.6, 0.36, 1}
}

// Frame returns where a camera must be, and what it looks at, for some points to nearly
// fill its picture. It goes through them several times, and skips those that are not finite.
// Nil options are the defaults. It panics if the FOV is not from 0 to π, or the aspect or the Fill is negative.
func Frame(points iter.Seq[mgl64.Vec3], options *FrameOptions) (eye, target mgl64.Vec3) {
	o := *cmp.Or(options, &FrameOptions{})
	if err := o.check(); err != nil {
		panic("studio: " + err.Error())
	}
	bounds := boundsOf(points, o.Target != nil && o.From != mgl64.Vec3{})
	if bounds.Empty() {
		target = *cmp.Or(o.Target, &target)
		return target.Add(cmp.Or(o.From, mgl64.Vec3{0, 0, 1})), target
	}
	target, recentre := *cmp.Or(o.Target, new(bounds.Center())), o.Target == nil
	s := newSight(cmp.Or(o.From, viewpoint(bounds.Size())), target, &o, cmp.Or(o.Fill, usualFill))
	reach := s.reach(points)
	var x, y float64
	if recentre {
		x, y = reach.Center().X(), reach.Center().Y()
	}
	eye = mgl64.Vec3{x, y, cmp.Or(s.distance(reach, x, y), 1)}
	if recentre && eye.Z() > reach.Max.Z() {
		// The second step makes up for the first bringing other corners to the edges.
		eye = evenMargins(points, &s.toCamera, evenMargins(points, &s.toCamera, eye))
	}
	return s.toWorld(eye)
}

// sight is the space of a camera at a target, and the slopes of the sides of a share of its picture.
type sight struct {
	target         mgl64.Vec3
	orientation    mgl64.Quat
	toCamera       mgl64.Mat4
	slopeX, slopeY float64
}

func newSight(from, target mgl64.Vec3, o *FrameOptions, share float64) *sight {
	s := &sight{target: target, orientation: components.LookAt(from, mgl64.Vec3{}).Rotation}
	s.toCamera = s.orientation.Inverse().Mat4().Mul4(mgl64.Translate3D(target.Mul(-1).Elem()))
	s.slopeY = math.Tan(components.Camera{FOV: o.FOV}.WithDefaults().FOV/2) * share
	s.slopeX = s.slopeY * cmp.Or(o.Aspect, 1)
	return s
}

// reach returns all that matters of some points. An eye at (x, y, z) sees p if
// |p.x - x| ≤ slopeX·(z - p.z), and likewise in y, so that is the extremes of p.x ± slopeX·p.z.
func (s *sight) reach(points iter.Seq[mgl64.Vec3]) asset.Bounds {
	reach := asset.EmptyBounds()
	for p := range points {
		if x, y, z := apply(&s.toCamera, p[0], p[1], p[2]); finite(x, y, z) {
			extend(&reach, 0, x-s.slopeX*z, x+s.slopeX*z)
			extend(&reach, 1, y-s.slopeY*z, y+s.slopeY*z)
			extend(&reach, 2, z, z)
		}
	}
	return reach
}

// distance returns the least z from which an eye at x, y sees it all.
func (s *sight) distance(reach asset.Bounds, x, y float64) float64 {
	return max((reach.Max.X()-x)/s.slopeX, (x-reach.Min.X())/s.slopeX, (reach.Max.Y()-y)/s.slopeY, (y-reach.Min.Y())/s.slopeY,
		reach.Max.Z()+reach.Size().Z()/10)
}

// toWorld returns where an eye is, and what it looks at.
func (s *sight) toWorld(at mgl64.Vec3) (eye, target mgl64.Vec3) {
	target = s.target.Add(s.orientation.Rotate(mgl64.Vec3{at.X(), at.Y(), 0}))
	return target.Add(s.orientation.Rotate(mgl64.Vec3{0, 0, at.Z()})), target
}

// evenMargins slides an eye that looks down -Z until the corners that are now
// outermost appear equally far from the picture's middle.
func evenMargins(points iter.Seq[mgl64.Vec3], toCamera *mgl64.Mat4, eye mgl64.Vec3) mgl64.Vec3 {
	type sighting struct{ slope, depth float64 }
	low := [2]sighting{{slope: math.Inf(1)}, {slope: math.Inf(1)}}
	high := [2]sighting{{slope: math.Inf(-1)}, {slope: math.Inf(-1)}}
	see := func(axis int, at, depth float64) {
		seen := sighting{(at - eye[axis]) / depth, depth}
		if seen.slope < low[axis].slope {
			low[axis] = seen
		}
		if seen.slope > high[axis].slope {
			high[axis] = seen
		}
	}
	for p := range points {
		if x, y, z := apply(toCamera, p[0], p[1], p[2]); finite(x, y, z) {
			see(0, x, eye[2]-z)
			see(1, y, eye[2]-z)
		}
	}
	for axis := range low {
		eye[axis] += (low[axis].slope + high[axis].slope) / (1/low[axis].depth + 1/high[axis].depth)
	}
	return eye
}
