package backend

import (
	"math"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// span is a range of depths, and is empty if from is above to.
type span struct{ from, to float64 }

func noSpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return !(s.from <= s.to) }

func (s span) union(other span) span { return span{min(s.from, other.from), max(s.to, other.to)} }

func (s span) intersect(other span) span { return span{max(s.from, other.from), min(s.to, other.to)} }

// depthsIn returns those at which an eye may see a body.
func (t *tree) depthsIn(e *eye, of *body) span {
	if !e.orthographic {
		return t.depthsInPerspective(e, of)
	}
	offset, corner := of.middle.Sub(e.position), e.corner()
	depth := -offset.Dot(e.back)
	if math.Abs(offset.Dot(e.right)) > e.halfWidth+of.radius || math.Abs(offset.Dot(e.up)) > e.halfHeight+of.radius {
		return noSpan()
	}
	depths := span{depth - of.radius, depth + of.radius}.intersect(span{e.near, e.far})
	if of.radius <= corner {
		return depths
	}
	s := t.solidOf(of)
	if s.core > 0 {
		aside := offset.Cross(e.back).Len()
		into := func(radius, aside float64) float64 { return math.Sqrt(max(radius*radius-aside*aside, 0)) }
		return depths.intersect(span{depth - into(s.half[0], max(aside-corner, 0)), depth - into(s.core, aside+corner)})
	}
	// The view is cut by each pair of faces in turn, moved apart by its own width.
	for axis, normal := range s.axes {
		half := s.half[axis] + e.halfWidth*math.Abs(normal.Dot(e.right)) + e.halfHeight*math.Abs(normal.Dot(e.up))
		if middle, slope := offset.Dot(normal), -normal.Dot(e.back); math.Abs(slope) > 1e-9 {
			depths = depths.intersect(span{middle/slope - half/math.Abs(slope), middle/slope + half/math.Abs(slope)})
		} else if math.Abs(middle) > half {
			return noSpan()
		}
	}
	return depths
}

// rays returns the edges of a perspective view, each to a depth of 1.
func (e *eye) rays() (rays [4]mgl64.Vec3) {
	for i := range rays {
		x, y := e.shiftX+e.halfWidth*float64(i%2*2-1), e.shiftY+e.halfHeight*float64(i/2*2-1)
		rays[i] = e.right.Mul(x).Add(e.up.Mul(y)).Sub(e.back)
	}
	return rays
}

// depthsInPerspective goes by the body's box, which shows how little of a vast ground a view holds.
func (t *tree) depthsInPerspective(e *eye, of *body) span {
	depth := e.position.Sub(of.middle).Dot(e.back)
	// The body's sphere may have been shrunk a little.
	depths := span{depth - 2*of.radius, depth + 2*of.radius}.intersect(span{e.near, e.far})
	center, half, posed := t.boxOf(of)
	if posed || t.assets.materialOf(t.rows[of.entity].look).Billboard != 0 {
		return depths
	}
	var world affine.Matrix
	t.matrixOf(of.item, &world)
	local, rays := world.Inverse(), e.rays()
	if !local.Finite() {
		return depths
	}
	var from mgl64.Vec3
	from[0], from[1], from[2] = local.Apply(e.position.Elem())
	for axis := range from {
		slopes := noSpan()
		for _, ray := range rays {
			slope := mgl64.Vec3(local[4*axis:]).Dot(ray)
			slopes = slopes.union(span{slope, slope})
		}
		// Some ray must be above the lower face, and some ray below the upper.
		offset := center[axis] - from[axis]
		depths = depths.intersect(reaching(slopes.to, offset-half[axis])).intersect(reaching(-slopes.from, -offset-half[axis]))
	}
	return depths
}

// reaching returns the depths at which depth times slope is at least height.
func reaching(slope, height float64) span {
	switch {
	case slope > 0:
		return span{height / slope, math.Inf(1)}
	case slope < 0:
		return span{0, height / slope}
	case height > 0:
		return noSpan()
	}
	return span{0, math.Inf(1)}
}

// depthProbe holds the memory of [Backend.seesBetween].
type depthProbe struct {
	finder *bodyFinder
	eye    eye
	inside float64
	visit  func(*body)
}

// seesBetween reports whether a perspective eye may see a surface within some depths. None is taken
// to be nearer than a share of its body's thickness.
func (b *Backend) seesBetween(e *eye, depths span, inside float64) bool {
	p := &b.probe
	if p.visit == nil {
		p.finder, p.visit = &b.finder, p.try
	}
	p.eye, p.inside = *e, inside
	p.eye.near, p.eye.far = depths.from, depths.to
	b.bodiesIn(&p.eye, p.visit)
	return b.finder.done
}

func (p *depthProbe) try(one *body) {
	if t := p.finder.tree; t.isSurface(one) && !t.depthsIn(&p.eye, one).empty() {
		solid := t.solidOf(one)
		p.finder.done = p.finder.done || solid.thickness()*p.inside <= p.eye.far
	}
}
