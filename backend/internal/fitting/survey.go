package fitting

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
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

const (
	// A camera inside a body's box is taken to be nearShare of its radius from a surface. Under
	// leastShare, float32's rounding would decide which side of a surface the camera is on.
	nearShare, leastShare = 1.0 / (1 << 12), 1.0 / (1 << 20)
	leastNear             = 1e-12
	// An orthographic view's depths are evenly spaced, so it is lengthened only by this factor.
	mostLengthening = 16
)

type planes struct {
	// fits are this frame's, since many views share a camera. Index finds one by its camera's hash.
	fits  []fit
	index map[uint64]int
	// near is the plane being fitted. A point in view can be slant times as far as its depth.
	near, slant float64
}

type fit struct {
	asked     camera.Camera
	near, far float64
}

// FitPlanes gives a camera the near or the far plane that its lens leaves open.
func (f *Fitter) FitPlanes(c *camera.Camera) {
	p := &f.planes
	if c.Orthographic && !math.IsInf(c.Far, 1) || !c.Orthographic && c.Near > 0 {
		return
	}
	asked, hash := *c, c.Hash()
	if i, ok := p.index[hash]; ok && p.fits[i].asked == asked {
		c.Near, c.Far = p.fits[i].near, p.fits[i].far
		return
	}
	if c.Orthographic {
		c.Far = f.fitFar(c)
	} else {
		c.Near = f.fitNear(c)
	}
	p.index[hash], p.fits = len(p.fits), append(p.fits, fit{asked, c.Near, c.Far})
}

// fitNear looks all round the camera, so that turning changes nothing. Depth is reversed, so
// starting farther out than usual would gain nothing.
func (f *Fitter) fitNear(c *camera.Camera) float64 {
	p := &f.planes
	f.camera, p.near, p.slant = *c, min(components.Camera{}.WithDefaults().Near, c.Far/2), math.Hypot(1, c.HalfDiagonal())
	if c.Surround {
		p.slant = 4
	}
	f.around(p.near*p.slant, (*Fitter).mayCut, (*Fitter).keepInView)
	return p.near
}

func (f *Fitter) mayCut(in spatial.Shell) bool { return in.Near/f.planes.slant < f.planes.near }

// keepInView brings the near plane in front of a body.
func (f *Fitter) keepInView(b *body) {
	p, gap := &f.planes, b.center.Sub(f.camera.Position).Len()-b.radius
	if gap/p.slant >= p.near {
		return
	}
	box := b.box(f.tree)
	if !b.isPosed(f.tree) {
		gap = max(gap, box.distanceFrom(f.camera.Position)/2) // Half allows for a box that is sheared.
	}
	if allowed := max(gap/p.slant, min(b.radius*nearShare, box.thickness()*InsideShare), b.radius*leastShare, leastNear); allowed < p.near {
		p.near = math.Exp2(math.Floor(math.Log2(allowed)))
	}
}

// fitFar ends an orthographic view at a depth that suits its height, or beyond that if it must.
func (f *Fitter) fitFar(c *camera.Camera) float64 {
	usual, beyond := components.Camera{Orthographic: true, Height: 2 * c.HalfHeight, Near: c.Near}.WithDefaults().Far, *c
	beyond.Near = usual
	f.ids[0] = f.tree.AppendMeshless(f.culler.Cull(&f.tree.Index, beyond.Frustum(), f.tree.Pool, f.ids[0][:0]))
	if len(f.ids[0])+len(f.extents) > 0 {
		if depths := f.Survey(c).All; depths.To > usual {
			return math.Exp2(math.Ceil(math.Log2(min(depths.To, mostLengthening*max(usual, depths.From)))))
		}
	}
	return usual
}
