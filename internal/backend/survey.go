package backend

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
)

const (
	// surveyGrain is the number of entities that one job surveys.
	surveyGrain = 8192
	// A body is prominent within this many of its radii, and too small to cast a shadow that
	// shows beyond faint of them, through a lens whose half height is 1.
	prominent, faint = 32, 2000
	// A shadow is taken to end within this many times its caster's distance from the eye.
	shadowReach = 4
	// An eye inside a body's box is taken to be this share of its thickness from a surface.
	insideShare = 1.0 / 64
	// Float32 cannot place a body's vertices well enough for a cascade under this share of its radius.
	finestShare = 1.0 / 8192
)

// survey is where a scene's bodies are from one eye. It depends on nothing but the scene, so
// every screen of a wall finds the same.
type survey struct {
	// In perspective these are distances in any direction, so that turning changes nothing.
	// Nearest and farthest are of the surfaces, and finest is the least cascade that they allow.
	nearest, farthest, finest float64
	// shadows holds the two greatest distances to which a body casts or takes them. The first
	// body's shadows on itself show up to relief.
	shadows [2]float64
	relief  float64

	// In an orthographic view, these are the depths of all that it sees, and of what fits in it.
	all, small span
}

func emptySurvey() survey { return survey{nearest: math.Inf(1), all: noSpan(), small: noSpan()} }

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

func (s *survey) merge(other *survey) {
	s.nearest, s.farthest, s.finest = min(s.nearest, other.nearest), max(s.farthest, other.farthest), max(s.finest, other.finest)
	s.addShadow(other.shadows[0], other.relief)
	s.addShadow(other.shadows[1], 0)
	s.all, s.small = s.all.union(other.all), s.small.union(other.small)
}

// surveyor holds the memory of [Backend.survey].
type surveyor struct {
	eye   eye
	parts []surveyPart
	job   func(lo, hi int)
}

type surveyPart struct {
	survey
	body  body
	visit func(*body)
}

// survey looks at every body.
func (b *Backend) survey(e *eye) survey {
	s, count := &b.surveyor, len(b.tree.rows)
	if jobs := (count + surveyGrain - 1) / surveyGrain; jobs > len(s.parts) {
		s.parts = make([]surveyPart, jobs)
		s.job = b.surveyEntities
	}
	s.eye = *e
	b.pool.For(count, surveyGrain, s.job)
	whole := emptySurvey()
	for i := range s.parts {
		whole.merge(&s.parts[i].survey)
	}
	return whole
}

func (b *Backend) surveyEntities(lo, hi int) {
	e, p := &b.surveyor.eye, &b.surveyor.parts[lo/surveyGrain]
	if p.survey = emptySurvey(); p.visit == nil {
		p.visit = func(one *body) {
			if e.orthographic {
				p.addDepths(b.tree, e, one)
			} else {
				p.addDistances(b.tree, e, one)
			}
		}
	}
	for i := lo; i < hi; i++ {
		b.eachBody(uint32(i), &p.body, p.visit)
	}
}

func (s *survey) addDepths(t *tree, e *eye, one *body) {
	if depths := t.depthsIn(e, one); !depths.empty() {
		if s.all = s.all.union(depths); one.radius <= e.corner() {
			s.small = s.small.union(depths)
		}
		s.allowFor(one)
	}
}

func (s *survey) addDistances(t *tree, e *eye, one *body) {
	look := &t.assets.looks[t.rows[one.entity].look]
	casts := !t.assets.materials[look.material].NoShadow
	if t.assets.meshes[look.mesh].topology != asset.Triangles || look.mesh == 0 && !casts {
		return
	}
	x, y, z := one.middle[0]-e.position[0], one.middle[1]-e.position[1], one.middle[2]-e.position[2]
	distance := math.Sqrt(x*x + y*y + z*z)
	gap, beyond := distance-one.radius, distance+one.radius
	s.farthest = larger(s.farthest, beyond)
	if distance > prominent*one.radius {
		gap *= distance / (prominent * one.radius)
	}
	reach := beyond
	if distance*e.halfHeight > faint*one.radius {
		reach = 0
	} else if casts {
		reach *= shadowReach
	}
	if gap >= s.nearest && gap > 0 && reach <= s.shadows[1] {
		return
	}
	solid, relief := t.solidOf(one), 0.0
	s.nearest = min(s.nearest, max(gap, solid.distanceFrom(e.position), solid.thickness()*insideShare))
	if casts {
		relief = solid.thickness() * faint / e.halfHeight
	}
	if s.addShadow(reach, relief); casts && gap <= 0 {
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
