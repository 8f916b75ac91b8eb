package backend

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/spatial"
)

const (
	// A body is prominent within this many of its radii, and too small to cast a shadow that
	// shows beyond faint of them, through a lens whose half height is 1.
	prominent, faint = 32, 2000
	// A shadow is taken to end within this many times its caster's distance from the eye.
	shadowReach = 4
	// An eye inside a body's box is taken to be this share of its thickness from a surface. The
	// body may be the viewer's own, so when cascades are short it is the larger share.
	insideShare, insideShareAtMost = 1.0 / 64, 1.0 / 4
	// Float32 cannot place a body's vertices well enough for a cascade under this share of its radius.
	finestShare = 1.0 / 8192
)

// survey is where a scene's bodies are from one eye. It depends on nothing but the scene, so
// every screen of a wall finds the same.
type survey struct {
	// In perspective these are distances in any direction, so that turning changes nothing.
	// Nearest and farthest are of the surfaces, and finest is the least cascade that they allow.
	// Farthest and shadows are on rungs.
	nearest, farthest, finest float64
	// nearestAtMost is nearest, with the larger guess for an eye inside a body.
	nearestAtMost float64
	// shadows holds the two greatest distances to which a body casts or takes them. The first
	// body's shadows on itself show up to relief.
	shadows [2]float64
	relief  float64

	// In an orthographic view or a narrow one, these are the depths of all that it sees, and of what fits in it.
	all, small span
}

func emptySurvey() survey {
	return survey{nearest: math.Inf(1), nearestAtMost: math.Inf(1), all: noSpan(), small: noSpan()}
}

// reach returns how far from the eye shadows may fall. A shadow takes two bodies or a thick
// one, so a vast flat ground counts for nothing.
func (s *survey) reach() float64 {
	return min(max(s.shadows[1], min(s.shadows[0], s.relief)), s.farthest)
}

func (s *survey) addShadow(reach, relief float64) {
	if reach > s.shadows[0] {
		s.shadows, s.relief = [2]float64{reach, s.shadows[0]}, relief
	} else {
		s.shadows[1] = max(s.shadows[1], reach)
	}
}

// surveyor holds the memory of [Backend.survey].
type surveyor struct {
	survey
	tree *tree
	eye  eye
	// These are its methods, bound once so that no frame allocates.
	depths, distances func(*body)
	matters           func(spatial.Shell) bool
}

func (b *Backend) survey(e *eye) survey {
	s := &b.surveyor
	if s.tree == nil {
		s.tree, s.depths, s.distances, s.matters = b.tree, s.addDepths, s.addDistances, s.mayChange
	}
	if s.survey, s.eye = emptySurvey(), *e; e.orthographic || e.narrow() {
		b.bodiesIn(e, s.depths)
	}
	if !e.orthographic {
		b.bodiesAround(e, math.Inf(1), s.matters, s.distances)
	}
	return s.survey
}

// upToRung rounds a distance up to where a cascade can end. Once two bodies have reached a
// rung, the many others on it can be passed over.
func upToRung(distance float64) float64 {
	if distance <= 0 {
		return 0
	}
	return math.Ldexp(1, rungFor(distance))
}

// gapTo is the distance to a body's near side, and more for one too small to be prominent.
func gapTo(near, radius float64) float64 { return near * larger((near+radius)/(prominent*radius), 1) }

// mayChange is false only if no body in a shell would change the survey, which therefore
// comes out the same in any order.
func (s *surveyor) mayChange(in spatial.Shell) bool {
	seen := faint * in.Radius / s.eye.halfHeight
	longer := in.Near <= seen && shadowReach*min(in.Far, seen+in.Radius) > s.shadows[1]
	return longer || in.Near <= 0 || in.Far > s.farthest || gapTo(in.Near, in.Radius) < s.nearestAtMost
}

func (s *surveyor) addDepths(one *body) {
	e := &s.eye
	depths, width := s.tree.depthsIn(e, one), e.corner()
	if depths.empty() || !e.orthographic && !s.tree.isSurface(one) {
		return
	}
	if e.orthographic {
		s.allowFor(one)
	} else {
		width *= depths.to
	}
	if s.all = s.all.union(depths); one.radius <= width {
		s.small = s.small.union(depths)
	}
}

func (s *surveyor) addDistances(one *body) {
	t, e := s.tree, &s.eye
	look, isMesh := &t.assets.looks[t.rows[one.entity].look], one.extent == components.Extent{}
	casts := !t.assets.materials[look.material].NoShadow
	if !t.isSurface(one) || !isMesh && !casts {
		return
	}
	distance := one.middle.Sub(e.position).Len()
	gap, reach := gapTo(distance-one.radius, one.radius), distance+one.radius
	if reach > s.farthest {
		s.farthest = upToRung(reach)
	}
	if reach *= shadowReach; distance*e.halfHeight > faint*one.radius {
		reach = 0
	}
	if gap >= s.nearestAtMost && gap > 0 && reach <= s.shadows[1] {
		return
	}
	solid, relief := t.solidOf(one), 0.0
	gapToSolid, share := max(gap, solid.distanceFrom(e.position)), insideShare
	if s.nearest = min(s.nearest, max(gapToSolid, solid.thickness()*share)); isMesh {
		share = insideShareAtMost
	}
	s.nearestAtMost = min(s.nearestAtMost, max(gapToSolid, solid.thickness()*share))
	if casts {
		relief = solid.thickness() * faint / e.halfHeight
	}
	if s.addShadow(upToRung(reach), relief); casts && gap <= 0 {
		s.allowFor(one)
	}
}

// allowFor keeps the cascades coarse enough for a body that they may hold.
func (s *survey) allowFor(one *body) {
	// An extension measures its vertices from near the eye.
	if one.extent == (components.Extent{}) {
		s.finest = max(s.finest, one.radius*finestShare)
	}
}
