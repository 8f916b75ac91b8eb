package backend

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// An eye inside a body's box is taken to be nearShare of its radius from a surface. Under
	// leastShare, float32's rounding would decide which side of one the eye is on.
	nearShare, leastShare = 1.0 / (1 << 12), 1.0 / (1 << 20)
	leastNear             = 1e-12
	// An orthographic view's depths are evenly spaced, so it is lengthened only by this much.
	mostLengthening = 16
)

// planeFitter holds the memory of [Backend.fitPlanes], and the frame's answers.
type planeFitter struct {
	tree           *tree
	asked, answers []eye
	// These are of the eye whose near plane is being fitted. A point in its view can be slant
	// times as far as its depth.
	position    mgl64.Vec3
	near, slant float64
	// These are its methods, bound once so that no frame allocates.
	matters func(spatial.Shell) bool
	visit   func(*body)
}

// fitPlanes gives an eye the near or the far plane that its camera leaves open.
func (b *Backend) fitPlanes(e *eye) {
	f := &b.fitter
	if e.orthographic && !math.IsInf(e.far, 1) || !e.orthographic && e.near > 0 {
		return
	}
	for i := range f.asked {
		if f.asked[i] == *e {
			*e = f.answers[i]
			return
		}
	}
	if f.asked = append(f.asked, *e); e.orthographic {
		b.fitFar(e)
	} else {
		b.fitNear(e)
	}
	f.answers = append(f.answers, *e)
}

// fitNear looks all round the eye, so that turning changes nothing, and a wall's screens agree.
// Depth is reversed, so starting farther out than usual would gain nothing.
func (b *Backend) fitNear(e *eye) {
	f := &b.fitter
	if f.visit == nil {
		f.tree, f.matters, f.visit = b.tree, f.mayCut, f.keepInView
	}
	f.position, f.near, f.slant = e.position, min(components.Camera{}.WithDefaults().Near, e.far/2), math.Hypot(1, e.corner())
	if e.surround {
		f.slant = 4
	}
	b.bodiesAround(e, f.near*f.slant, f.matters, f.visit)
	e.near = f.near
}

func (f *planeFitter) mayCut(in spatial.Shell) bool { return in.Near/f.slant < f.near }

// keepInView brings the near plane in front of a body.
func (f *planeFitter) keepInView(one *body) {
	gap := one.middle.Sub(f.position).Len() - one.radius
	if gap/f.slant >= f.near {
		return
	}
	// Half allows for a box that is sheared.
	solid := f.tree.solidOf(one)
	if _, _, posed := f.tree.boxOf(one); !posed {
		gap = max(gap, solid.distanceFrom(f.position)/2)
	}
	if allowed := max(gap/f.slant, min(one.radius*nearShare, solid.thickness()*insideShare), one.radius*leastShare, leastNear); allowed < f.near {
		f.near = math.Exp2(math.Floor(math.Log2(allowed)))
	}
}

// fitFar ends an orthographic view at a depth that suits its height, or beyond that if it must.
func (b *Backend) fitFar(e *eye) {
	f, beyond := &b.finder, *e
	usual := components.Camera{Orthographic: true, Height: 2 * e.halfHeight, Near: e.near}.WithDefaults().Far
	beyond.near = usual
	if f.ids[0] = f.culler.Cull(&b.tree.index, beyond.frustum(), b.pool, f.ids[0][:0]); len(f.ids[0])+len(b.sparse.extents)+b.tree.meshlessCount > 0 {
		if depths := b.survey(e).all; depths.to > usual {
			usual = math.Exp2(math.Ceil(math.Log2(min(depths.to, mostLengthening*max(usual, depths.from)))))
		}
	}
	e.far = usual
}
