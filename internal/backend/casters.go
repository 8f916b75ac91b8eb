package backend

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// filterTexels is how far from a point, at most, its shadow is looked up.
	filterTexels = 4
	// wellWithin is the share of a cascade's depth in which moving it by a texel leaves nothing to the next.
	wellWithin = 0.98
)

// narrowCasters leaves out of the suns' maps what cannot shade anything in view. A cascade is
// round, so that turning does not change it, and most of what it holds is out of sight.
func (b *Backend) narrowCasters(s *shadowMaps) {
	if len(s.cascades) == 0 || !b.findReceivers(s) {
		return
	}
	used := len(s.cascades)
	for used > 1 && !b.seenBeyond(s, s.cascades[used-2].end) {
		used--
	}
	for i := range s.maps {
		m := &s.maps[i]
		m.narrowed = m.eye.orthographic
		for n := 0; m.narrowed && i%len(s.cascades) < used && n < len(s.receivers); n++ {
			s.wedges = append(s.wedges, s.receivers[n].wedge(m.eye.back, filterTexels*2*m.eye.halfWidth/float64(s.Size)))
			m.wedges = s.wedges[len(s.wedges)-n-1:]
		}
	}
}

// findReceivers lists the eyes that see these shadows. It fails if the maps may be read
// anywhere but where perspective views see a surface.
func (b *Backend) findReceivers(s *shadowMaps) bool {
	s.receivers, s.wedges, s.unbounded = s.receivers[:0], s.wedges[:0], false
	for _, v := range b.views {
		switch {
		case v.shadows != s:
			continue
		case v.eye.orthographic || v.eye.surround || v.step.NoCulling:
			return false
		case !slices.Contains(s.receivers, v.eye):
			s.receivers = append(s.receivers, v.eye)
		}
		s.unbounded = s.unbounded || v.viewer != s.viewer || v.viewer.surround ||
			slices.ContainsFunc(v.anchored, func(d *anchoredDraw) bool { return !b.hasExtent(d.View.Entity.Index()) })
	}
	return len(b.assets.readers[s.Name]) == 0 && !slices.ContainsFunc(b.assets.programs, program.ShadesElsewhere)
}

// rays returns the edges of a perspective view, each to a depth of 1.
func (e *eye) rays() (rays [4]mgl64.Vec3) {
	for i := range rays {
		x, y := e.shiftX+e.halfWidth*float64(i%2*2-1), e.shiftY+e.halfHeight*float64(i/2*2-1)
		rays[i] = e.right.Mul(x).Add(e.up.Mul(y)).Sub(e.back)
	}
	return rays
}

// wedge returns the space that a perspective view sweeps when it is moved towards a sun.
func (e *eye) wedge(toward mgl64.Vec3, margin float64) (wedge spatial.Frustum) {
	corners := e.rays()
	edges, planes := [...]mgl64.Vec3{corners[0], corners[1], corners[2], corners[3], toward}, wedge[:0]
	for i := range edges {
		for j := range edges {
			// Two edges span a face if the others are on one side of it.
			normal := edges[i].Cross(edges[j])
			face := normal.Len() > 1e-6
			for k, other := range edges {
				face = face && (k == i || k == j || other.Dot(normal) >= 0)
			}
			if face && len(planes) < len(wedge) {
				planes = append(planes, spatial.NewPlane(normal.Normalize(), e.position, -margin))
			}
		}
	}
	return wedge
}

// shades reports whether a caster belongs in a map.
func (m *shadowMap) shades(caster *spatial.Sphere) bool {
	for i := range m.wedges {
		if m.wedges[i].Touches(caster) {
			return true
		}
	}
	return false
}

// depthProbe holds the memory of [Backend.seenBeyond].
type depthProbe struct {
	finder *bodyFinder
	eye    eye
	visit  func(*body)
}

// seenBeyond reports whether a receiver may see anything past the end of a cascade.
func (b *Backend) seenBeyond(s *shadowMaps, end float64) bool {
	p := &b.probe
	if p.visit == nil {
		p.finder, p.visit = &b.finder, p.try
	}
	if s.unbounded || end == 0 {
		return true
	}
	for _, p.eye = range s.receivers {
		p.eye.near = wellWithin * end
		if b.bodiesIn(&p.eye, p.visit); b.finder.done {
			return true
		}
	}
	return false
}

func (p *depthProbe) try(one *body) {
	p.finder.done = p.finder.done || !(p.finder.tree.deepestIn(&p.eye, one) < p.eye.near)
}

// deepestIn returns a depth beyond which a perspective eye sees none of a body. Its box is what
// shows that a view which looks down sees little of a vast ground.
func (t *tree) deepestIn(e *eye, of *body) float64 {
	deepest := math.Inf(1)
	center, half, posed := t.boxOf(of)
	if posed || t.assets.materialOf(t.rows[of.entity].look).Billboard != 0 {
		return deepest
	}
	var world affine.Matrix
	t.matrixOf(of.item, &world)
	local := world.Inverse()
	var from mgl64.Vec3
	from[0], from[1], from[2] = local.Apply(e.position.Elem())
	for axis := range from {
		// The view has left the space between two faces once all its edges have, on one side.
		least, most := math.Inf(1), math.Inf(-1)
		for _, ray := range e.rays() {
			slope := mgl64.Vec3(local[4*axis:]).Dot(ray)
			least, most = min(least, slope), max(most, slope)
		}
		if offset := center[axis] - from[axis]; least > 0 {
			deepest = min(deepest, (offset+half[axis])/least)
		} else if most < 0 {
			deepest = min(deepest, (offset-half[axis])/most)
		}
	}
	return deepest
}
