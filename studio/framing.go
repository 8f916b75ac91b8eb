package studio

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

// framing is where the subjects, the camera and the ground are, in the world.
type framing struct {
	eye, target mgl64.Vec3
	// pivot is on the axis of a turntable.
	pivot  mgl64.Vec3
	bounds asset.Bounds
	// floor is the height of the ground.
	floor float64
}

// frame works out whatever the options leave unsaid about the camera.
func (p *Plan) frame() error {
	o, corners := &p.options, p.corners()
	switch p.bounds = boundsOf(corners, false); {
	case p.bounds.Empty():
		return errors.New("there is nothing to draw")
	case p.bounds.Min == p.bounds.Max && p.points == 0:
		return errors.New("it has no size; if a clip scales it up, give a time in that")
	}
	p.target = *cmp.Or(o.Target, new(p.bounds.Center()))
	p.pivot, p.floor = p.target, p.findFloor()
	if o.Eye != nil {
		p.eye = *o.Eye
	} else {
		p.fit(corners)
	}
	if p.eye == p.target {
		return errors.New("the eye is at the target; move one of them")
	}
	return nil
}

// corners yields points that the subjects lie among, at the time in their clips or all through them.
func (p *Plan) corners() iter.Seq[mgl64.Vec3] {
	const steps = 16
	var each []iter.Seq[mgl64.Vec3]
	for _, s := range p.subjects {
		if p.options.Play && s.Clip != nil {
			each = append(each, slices.Values(s.sweep(steps)))
		} else {
			each = append(each, s.corners(p.options.Time))
		}
	}
	return joined(each...)
}

// fit puts the camera where it sees the corners, and their shadow on the ground.
func (p *Plan) fit(corners iter.Seq[mgl64.Vec3]) {
	o, turning := p.options.FrameOptions, p.options.Turntable != 0
	o.From = cmp.Or(o.From, viewpoints[p.kind])
	casters, placedSun := corners, p.options.Sun != mgl64.Vec3{}
	if turning {
		corners = lathe(corners, p.pivot)
	}
	// Seen from a turntable, a placed sun's shadow turns with the subject, and any other stays put.
	if !placedSun {
		casters = corners
	}
	p.eye, p.target = Frame(corners, &o)
	if !p.hasGround(p.eye) {
		return
	}
	// Occlusion darkens the ground as a light from straight above would.
	shadow := p.shadowOf(casters, mgl64.Vec3{0, -1, 0}, 0)
	if way, casts := p.shadowWay(components.LookAt(p.eye, p.target).Rotation); casts {
		// The outer half of a soft edge is faint, and is left to the fringe.
		sun, _ := p.sun()
		shadow = joined(shadow, p.shadowOf(casters, way, sun.Angle/4))
	}
	if turning && placedSun {
		shadow = lathe(shadow, p.pivot)
	}
	p.eye, p.target = makeRoom(corners, shadow, p.eye, p.target, &o)
}

// viewpoints are the directions from each kind of subject to the camera. Zero leaves it to Frame.
var viewpoints = [...]mgl64.Vec3{Land: {0, 0.9, 1}, Region: {0, 0.9, 1}, Globe: {0, 0.3, 1}}

// makeRoom moves a camera as little as it can for a shadow to be in view, with the corners. It slides
// before it backs away, unless its target is fixed, and stays if the subject would become small.
func makeRoom(corners, shadow iter.Seq[mgl64.Vec3], eye, target mgl64.Vec3, o *FrameOptions) (_, _ mgl64.Vec3) {
	const share, farthest = 0.92, 2.5
	s := newSight(eye.Sub(target), target, o, share)
	reach, shaded, distance := s.reach(corners), s.reach(shadow), eye.Sub(target).Len()
	z := distance
	// The fringe is a share of the picture, and so grows as the camera backs away.
	for range 3 {
		margin := mgl64.Vec3{1, 1, 0}.Mul(2 * s.slopeY * z * fringe)
		reach.Extend(shaded.Min.Sub(margin))
		reach.Extend(shaded.Max.Add(margin))
		middle := reach.Center()
		if o.Target != nil {
			middle = mgl64.Vec3{}
		}
		z = max(z, s.distance(reach, middle.X(), middle.Y()))
	}
	if !(z <= farthest*distance) {
		return eye, target
	}
	x := mgl64.Clamp(0, reach.Max.X()-s.slopeX*z, reach.Min.X()+s.slopeX*z)
	y := mgl64.Clamp(0, reach.Max.Y()-s.slopeY*z, reach.Min.Y()+s.slopeY*z)
	if o.Target != nil {
		x, y = 0, 0
	}
	return s.toWorld(mgl64.Vec3{x, y, z})
}

// lathe yields points that the corners stay among as they turn about an upright axis.
func lathe(corners iter.Seq[mgl64.Vec3], axis mgl64.Vec3) iter.Seq[mgl64.Vec3] {
	const bands, spokes = 64, 72
	var radii [bands]float64
	bounds := boundsOf(corners, false)
	height := bounds.Size().Y() / bands
	for p := range corners {
		if finite(p.Elem()) {
			band := min(max(int((p.Y()-bounds.Min.Y())/cmp.Or(height, 1)), 0), bands-1)
			radii[band] = max(radii[band], math.Hypot(p.X()-axis.X(), p.Z()-axis.Z()))
		}
	}
	var rings []mgl64.Vec3
	for band, radius := range radii {
		for spoke := range spokes {
			sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / spokes)
			low := mgl64.Vec3{axis.X() + radius*cos, bounds.Min.Y() + height*float64(band), axis.Z() + radius*sin}
			rings = append(rings, low, low.Add(mgl64.Vec3{0, height, 0}))
		}
	}
	return slices.Values(rings)
}
