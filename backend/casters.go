package backend

import (
	"slices"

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

// seenBeyond reports whether a receiver may see anything past the end of a cascade.
func (b *Backend) seenBeyond(s *shadowMaps, end float64) bool {
	return s.unbounded || end == 0 || slices.ContainsFunc(s.receivers, func(e eye) bool { return b.seesBetween(&e, span{wellWithin * end, e.far}, 0) })
}
