package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// framing is a camera, in the world's space.
type framing struct {
	eye, target mgl64.Vec3
	lens        components.Camera
	// pivot is on the axis of a turntable.
	pivot mgl64.Vec3
	// bounds hold the subject.
	bounds asset.Bounds
}

// frame works out whatever the flags leave unsaid about the camera.
func (s *staging) frame(all subject, how motion) (framing, error) {
	corners := all.corners(s.seconds(), how.playing)
	f := framing{bounds: boundsOf(corners), lens: components.Camera{FOV: mgl64.DegToRad(s.FOV), Far: math.Inf(1)}}
	if f.bounds.Empty() {
		return framing{}, fmt.Errorf("%s has nothing to draw", s.Files[0])
	}
	if f.bounds.Min == f.bounds.Max {
		if _, points := all.points(); points == 0 {
			return framing{}, fmt.Errorf("%s has no size; if a clip scales it up, give a --time in that", s.Files[0])
		}
	}
	if f.target = f.bounds.Center(); s.Target != nil {
		f.target = all.locate(s.Target.Vec3)
	}
	f.pivot = f.target
	if s.Eye != nil {
		f.eye = all.locate(s.Eye.Vec3)
	} else {
		if how.turning {
			corners = lathe(corners, f.bounds, f.pivot)
		}
		o := studio.FrameOptions{From: all.viewpoint(), FOV: f.lens.FOV, Aspect: float64(s.Size.Width) / float64(s.Size.Height)}
		if s.Target != nil {
			o.Target = &f.pivot
		}
		f.eye, f.target = studio.Frame(corners, &o)
	}
	if f.eye == f.target {
		return framing{}, errors.New("the eye is at the target; move --eye or --target")
	}

	f.lens.Near, f.lens.Far = *cmp.Or(s.Near, &f.lens.Near), *cmp.Or(s.Far, &f.lens.Far)
	return f, nil
}

// viewpoint returns the direction from the subject to the camera, or zero to leave that to the
// studio. Terrain is seen from the south, as on a map.
func (s subject) viewpoint() mgl64.Vec3 {
	switch {
	case s.isGlobe():
		return mgl64.Vec3{0, 0.3, 1}
	case len(s.lands) > 0:
		return mgl64.Vec3{0, 0.9, 1}
	}
	return mgl64.Vec3{}
}
