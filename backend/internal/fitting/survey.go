package fitting

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
)

const (
	// A body is prominent within this many of its radii. Beyond faint of them, its shadow is too
	// small to see through a lens whose half height is 1.
	prominent, faint = 32, 2000
	// A shadow is taken to end within this many times its caster's distance from the camera.
	shadowReach = 4
	// InsideShare is the share of a box's thickness that a camera inside it is taken to be from a surface.
	InsideShare = 1.0 / 64
	// largerInsideShare is for when cascades are scarce, since the body may be the viewer's own.
	largerInsideShare = 1.0 / 4
	// Float32 cannot place a body's vertices well enough for a cascade under this share of its radius.
	finestShare = 1.0 / 8192
	// Step is how many powers of two lie between the distances at which a cascade can end.
	Step = 2
)

// PowerFor returns the power of two of the first step at or beyond a distance.
func PowerFor(distance float64) int { return Step * int(math.Ceil(math.Log2(distance)/Step)) }

// RoundUp returns the first step at or beyond a distance. Once two bodies have reached a step, a
// survey can skip the many others that end there.
func RoundUp(distance float64) float64 {
	if distance <= 0 {
		return 0
	}
	return math.Ldexp(1, PowerFor(distance))
}

// Survey is where a scene's surfaces are from a camera.
type Survey struct {
	// In perspective, these are distances in any direction, so that turning changes nothing.
	// NearestAtMost takes the larger guess for a camera inside a body, and Farthest is rounded up.
	Nearest, NearestAtMost, Farthest float64
	// Finest is the radius of the smallest cascade that float32 allows.
	Finest float64
	// In an orthographic or a telephoto view, All is the depths of what it sees, and Small those of what fits in it.
	All, Small Span

	// shadows holds the two greatest distances to which a body casts or takes them, rounded up. The
	// first body's shadows on itself show up to selfShadows.
	shadows     [2]float64
	selfShadows float64
}

func emptySurvey() Survey {
	return Survey{Nearest: math.Inf(1), NearestAtMost: math.Inf(1), All: noSpan(), Small: noSpan()}
}

// ShadowDistance returns how far from the camera shadows may fall. A shadow takes two bodies or a
// thick one, so a vast flat ground counts for nothing.
func (s *Survey) ShadowDistance() float64 {
	return min(max(s.shadows[1], min(s.shadows[0], s.selfShadows)), s.Farthest)
}

// Survey measures the scene from a camera.
func (f *Fitter) Survey(c *camera.Camera) Survey {
	f.camera, f.survey = *c, emptySurvey()
	if c.Orthographic || c.Telephoto() {
		f.inView((*Fitter).addDepths)
	}
	if !c.Orthographic {
		f.around(math.Inf(1), (*Fitter).mayChangeSurvey, (*Fitter).addDistances)
	}
	return f.survey
}

// gapTo is the distance to a body's near side, and more for one too small to be prominent.
func gapTo(near, radius float64) float64 {
	return near * rendertree.Larger((near+radius)/(prominent*radius), 1)
}

// mayChangeSurvey is false only if no body in a shell would change it, so that it comes out the
// same in any order.
func (f *Fitter) mayChangeSurvey(in spatial.Shell) bool {
	s, seen := &f.survey, faint*in.Radius/f.camera.HalfHeight
	longer := in.Near <= seen && shadowReach*min(in.Far, seen+in.Radius) > s.shadows[1]
	return longer || in.Near <= 0 || in.Far > s.Farthest || gapTo(in.Near, in.Radius) < s.NearestAtMost
}

func (f *Fitter) addDepths(b *body) {
	s, c := &f.survey, &f.camera
	depths, width := b.depths(f.tree, c), c.HalfDiagonal()
	if depths.Empty() || !c.Orthographic && !b.isSurface(f.tree) {
		return
	}
	if c.Orthographic {
		s.allowFor(b)
	} else {
		width *= depths.To
	}
	if s.All = s.All.union(depths); b.radius <= width {
		s.Small = s.Small.union(depths)
	}
}

func (f *Fitter) addDistances(b *body) {
	s, c, casts := &f.survey, &f.camera, !f.tree.Drawable(b.Entity).Material.NoShadow
	if !b.isSurface(f.tree) || b.extent != nil && !casts {
		return
	}
	distance := b.center.Sub(c.Position).Len()
	gap, reach := gapTo(distance-b.radius, b.radius), distance+b.radius
	if reach > s.Farthest {
		s.Farthest = RoundUp(reach)
	}
	if reach *= shadowReach; distance*c.HalfHeight > faint*b.radius {
		reach = 0
	}
	if gap >= s.NearestAtMost && gap > 0 && reach <= s.shadows[1] {
		return
	}
	box := b.box(f.tree)
	gapToBox, share := max(gap, box.distanceFrom(c.Position)), InsideShare
	if s.Nearest = min(s.Nearest, max(gapToBox, box.thickness()*share)); b.extent == nil {
		share = largerInsideShare
	}
	s.NearestAtMost = min(s.NearestAtMost, max(gapToBox, box.thickness()*share))
	if reach = RoundUp(reach); reach > s.shadows[0] {
		if s.shadows, s.selfShadows = [2]float64{reach, s.shadows[0]}, 0; casts {
			s.selfShadows = box.thickness() * faint / c.HalfHeight
		}
	} else {
		s.shadows[1] = max(s.shadows[1], reach)
	}
	if casts && gap <= 0 {
		s.allowFor(b)
	}
}

// allowFor keeps the cascades coarse enough for a body that they may hold. An extension needs
// nothing, since it measures its vertices from near the camera.
func (s *Survey) allowFor(b *body) {
	if b.extent == nil {
		s.Finest = max(s.Finest, b.radius*finestShare)
	}
}
