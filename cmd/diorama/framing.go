package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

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

// corners yields points in the world that the subject lies among, at a time in its
// clips or, if it is moving, all through them.
func (s subject) corners(seconds float64, moving bool) iter.Seq[mgl64.Vec3] {
	var sets []iter.Seq[mgl64.Vec3]
	var places []mgl64.Mat4
	for _, p := range s.pieces {
		set := slices.Values(p.Pose(p.clip, seconds).Outline())
		if moving && p.clip != nil {
			set = slices.Values(p.sweep())
		}
		sets, places = append(sets, set), append(places, p.place.Matrix())
	}
	for _, l := range s.lands {
		sets, places = append(sets, slices.Values(l.outline)), append(places, l.place.Matrix())
	}
	if len(sets) == 1 && places[0] == mgl64.Ident4() {
		return sets[0]
	}
	return func(yield func(mgl64.Vec3) bool) {
		for i, set := range sets {
			for corner := range set {
				if !yield(places[i].Mul4x1(corner.Vec4(1)).Vec3()) {
					return
				}
			}
		}
	}
}

// sweep returns the corners of the model's box at times spread over its clip.
func (p piece) sweep() (corners []mgl64.Vec3) {
	const steps = 16
	for step := range steps + 1 {
		box := boundsOf(slices.Values(p.Pose(p.clip, p.clip.Duration()*float64(step)/steps).Outline()))
		for i := 0; i < 8 && !box.Empty(); i++ {
			ends := [2]mgl64.Vec3{box.Min, box.Max}
			corners = append(corners, mgl64.Vec3{ends[i&1].X(), ends[i>>1&1].Y(), ends[i>>2].Z()})
		}
	}
	return corners
}

func boundsOf(corners iter.Seq[mgl64.Vec3]) asset.Bounds {
	bounds := asset.EmptyBounds()
	for corner := range corners {
		bounds.Extend(corner)
	}
	return bounds
}

// lathe yields points that the corners stay among as they turn about an upright axis.
func lathe(corners iter.Seq[mgl64.Vec3], bounds asset.Bounds, axis mgl64.Vec3) iter.Seq[mgl64.Vec3] {
	const bands, spokes = 64, 72
	var radii [bands]float64
	height := bounds.Size().Y() / bands
	for p := range corners {
		band := min(int((p.Y()-bounds.Min.Y())/cmp.Or(height, 1)), bands-1)
		radii[band] = max(radii[band], math.Hypot(p.X()-axis.X(), p.Z()-axis.Z()))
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
