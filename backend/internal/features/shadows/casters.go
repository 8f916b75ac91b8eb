package shadows

import (
	"slices"

	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// filterTexels is how far from a point, at most, its shadow is looked up.
	filterTexels = 4
	// wellWithin is the share of a cascade's depth in which moving it by a texel leaves nothing to the next.
	wellWithin = 0.98
)

// cullCasters leaves out of the suns' maps what cannot shade anything in view, which changes no
// pixel. A cascade is round, so that turning does not change it, and most of what it holds is out of sight.
func (s *shadows) cullCasters(_ *jobs.Context, all []*views.RenderView) {
	s.findReceivers(all)
	for _, set := range s.sets {
		if !set.known {
			continue
		}
		used := len(set.cascades)
		for set.knownDepths && used > 1 && !set.seenBeyond(set.cascades[used-2].end) {
			used--
		}
		set.volumes = slices.Grow(set.volumes[:0], 1) // A nil list would keep every caster.
		for i := 0; i < len(set.maps) && set.maps[i].camera.Orthographic; i++ {
			m, first := &set.maps[i], len(set.volumes)
			for n := 0; i%len(set.cascades) < used && n < len(set.receivers); n++ {
				set.volumes = append(set.volumes, sweep(&set.receivers[n], m.camera.Back, m.penumbra.widest+filterTexels*2*m.camera.HalfWidth/float64(set.Size)))
			}
			for _, v := range m.views {
				v.Volumes = set.volumes[first:]
			}
		}
	}
}

// findReceivers lists the cameras that see each set's cascades, and notes what is known of them.
func (s *shadows) findReceivers(all []*views.RenderView) {
	// A camera that is listed twice only costs time, and the views that share one are mostly neighbours.
	const lookBack = 16
	elsewhere := len(s.sets) > 0 && s.assets.ShadesElsewhere()
	for _, set := range s.sets {
		set.receivers, set.knownDepths = set.receivers[:0], true
		set.known = len(set.cascades) > 0 && !elsewhere && len(s.assets.Readers(set.Name)) == 0
	}
	for _, v := range all {
		set := s.received(v)
		switch {
		case set == nil || !set.known || !v.Step.Action.Draws():
			continue
		case v.Camera.Orthographic || v.Camera.Surround || v.Unculled:
			set.known = false
		case !slices.Contains(set.receivers[max(len(set.receivers)-lookBack, 0):], v.Camera):
			set.receivers = append(set.receivers, v.Camera)
		}
		set.knownDepths = set.knownDepths && v.Viewer == set.viewer && !v.Viewer.Surround &&
			!slices.ContainsFunc(v.ExtensionDraws, func(c *views.ExtensionDraw) bool { return !set.fitter.HasExtent(c.Record.Entity) })
	}
}

// seenBeyond reports whether a receiver may see anything past the end of a cascade.
func (s *mapSet) seenBeyond(end float64) bool {
	return end == 0 || slices.ContainsFunc(s.receivers, func(c camera.Camera) bool {
		return s.fitter.SeesBetween(&c, fitting.Span{From: wellWithin * end, To: c.Far}, 0)
	})
}

// sweep returns the space that a perspective view passes through when it is moved towards a sun.
func sweep(c *camera.Camera, toward mgl64.Vec3, margin float64) (volume spatial.Frustum) {
	corners := c.Edges()
	edges, planes := [...]mgl64.Vec3{corners[0], corners[1], corners[2], corners[3], toward}, volume[:0]
	for i := range edges {
		for j := range edges {
			// Two edges span a face if the others are on one side of it.
			normal := edges[i].Cross(edges[j])
			face := normal.Len() > 1e-6
			for k, other := range edges {
				face = face && (k == i || k == j || other.Dot(normal) >= 0)
			}
			if face && len(planes) < len(volume) {
				planes = append(planes, spatial.NewPlane(normal.Normalize(), c.Position, -margin))
			}
		}
	}
	return volume
}
