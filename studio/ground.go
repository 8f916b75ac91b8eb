package studio

import (
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// shade is how dark the ground's shadows are, where 1 is as dark as they truly would be.
	shade = 1
	// sunk is how far the ground is below the subjects, as a share of their size, so that it does
	// not fight with a floor of their own.
	sunk = 0.001
	// framedShadow is how much of a shadow's length the picture has room for, in its caster's heights.
	framedShadow = 1.5
	// fringe is the room beyond that for shadows and occlusion to fade in, as a share of the picture's height.
	fringe = 0.07
)

// wantsGround is all of hasGround that does not depend on the camera.
func (p *Plan) wantsGround() bool {
	return !p.options.Plain && !p.options.NoGround && p.kind == Object && (p.triangles > p.points || p.others && p.points == 0)
}

func (p *Plan) hasGround(eye mgl64.Vec3) bool {
	with := p.bounds
	with.Extend(eye)
	return p.wantsGround() && with != p.bounds
}

// findFloor returns a height that no clip takes a subject below.
func (p *Plan) findFloor() float64 {
	const steps = 48
	lowest := p.bounds.Min.Y()
	for _, s := range p.subjects {
		if s.Clip != nil && p.wantsGround() {
			lowest = min(lowest, boundsOf(slices.Values(s.sweep(steps)), false).Min.Y())
		}
	}
	return lowest - sunk*p.bounds.Size().Len()
}

// shadowWay returns the way that the key light travels for a camera that is turned so, and whether
// it casts a shadow on the ground.
func (p *Plan) shadowWay(camera mgl64.Quat) (way mgl64.Vec3, casts bool) {
	sun, shines := p.sun()
	if way = sun.Direction; p.options.Sun == (mgl64.Vec3{}) {
		way = camera.Rotate(way)
	}
	return way, shines && sun.Lux > 0 && way.Y() < 0
}

// shadowLength returns that of a post of height 1, for light that is lower than the way by an angle.
func shadowLength(way mgl64.Vec3, lower, longest float64) float64 {
	elevation := math.Atan2(-way.Y(), math.Hypot(way.X(), way.Z())) - lower
	return 1 / math.Tan(max(elevation, math.Atan(1/longest)))
}

// shadowOf yields where the shadows of some points fall on the ground, for light as in shadowLength.
func (p *Plan) shadowOf(points iter.Seq[mgl64.Vec3], way mgl64.Vec3, lower float64) iter.Seq[mgl64.Vec3] {
	length := shadowLength(way, lower, framedShadow)
	sin, cos := math.Sincos(math.Atan2(way.Z(), way.X()))
	return func(yield func(mgl64.Vec3) bool) {
		for at := range points {
			if along := (at[1] - p.floor) * length; !yield(mgl64.Vec3{at[0] + along*cos, p.floor, at[2] + along*sin}) {
				return
			}
		}
	}
}

// spawnGround makes it no larger than shadows and occlusion can reach, since each of its pixels takes time.
func (p *Plan) spawnGround(s *Studio) {
	if !p.hasGround(s.Scene.WorldPosition(s.Camera)) {
		return
	}
	const longest = 1000
	size, middle := p.bounds.Size(), p.bounds.Center()
	side := max(size.X(), size.Z()) + size.Len()
	// A light that goes with the camera is at its lowest when that is level.
	if way, casts := p.shadowWay(mgl64.QuatIdent()); casts {
		sun, _ := p.sun()
		side += 2 * (p.bounds.Max.Y() - p.floor) * shadowLength(way, sun.Angle/2, longest)
	}
	material := asset.NewMaterial(asset.MaterialOptions{Name: "ground", Shading: asset.ShadowOnly, Color: asset.White().WithAlpha(shade), NoShadow: true})
	s.Scene.SpawnChild(s.top, components.Name("ground"), components.Drawable{Mesh: asset.Plane(1, 1), Material: material},
		components.At(middle.X(), p.floor, middle.Z()).Scaled(side, side, side))
}
