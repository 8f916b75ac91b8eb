package fitting

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
)

const (
	// A camera inside a body's box is taken to be nearShare of its radius from a surface. Under
	// leastShare, float32's rounding would decide which side of a surface the camera is on.
	nearShare, leastShare = 1.0 / (1 << 12), 1.0 / (1 << 20)
	leastNear             = 1e-12
	// An orthographic view's depths are evenly spaced, so it is lengthened only by this factor.
	mostLengthening = 16
)

type planes struct {
	// asked and answers are this frame's, since many views share a camera.
	asked, answers []camera.Camera
	// near is the plane being fitted. A point in view can be slant times as far as its depth.
	near, slant float64
}

// FitPlanes gives a camera the near or the far plane that its lens leaves open.
func (f *Fitter) FitPlanes(c *camera.Camera) {
	p := &f.planes
	if c.Orthographic && !math.IsInf(c.Far, 1) || !c.Orthographic && c.Near > 0 {
		return
	}
	if i := slices.Index(p.asked, *c); i >= 0 {
		*c = p.answers[i]
		return
	}
	if p.asked = append(p.asked, *c); c.Orthographic {
		c.Far = f.fitFar(c)
	} else {
		c.Near = f.fitNear(c)
	}
	p.answers = append(p.answers, *c)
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
