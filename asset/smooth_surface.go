package asset

import (
	"math"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// flatAngle is the most by which rounding is taken to tilt the triangles of one plane.
	flatAngle = 0.002
	// mostCompared bounds every search among the corners at a point, which keeps the work linear.
	// Only a point with many more can miss a match, and that costs at most a vertex or a crease.
	mostCompared = 16
	// Between these, any sum of areas is finite and not zero.
	leastArea, mostArea = 1e-36, 1e28
)

// surface is how a geometry's triangles lie and meet. Corner c is one of triangle c/3.
type surface struct {
	*Geometry
	pointOf []uint32
	// corners are sorted by point, and starts says where those of each begin.
	corners, starts []uint32
	faces           []face
}

// face is one triangle. If that has no area, or is not finite, its normal and angles are zero.
type face struct {
	normal mgl32.Vec3
	angles [3]float32
	// area ends as that of its facet: all the triangles that it is joined to in one plane.
	area float32
	// link is one more than an earlier triangle of that facet, or zero for its first.
	link atomic.Uint32
}

func newSurface(g *Geometry) *surface {
	s := measureSurface(g)
	s.sumFacets()
	return s
}

// measureSurface leaves each face with its own area.
func measureSurface(g *Geometry) *surface {
	s := &surface{Geometry: g, faces: arrays.Resized[face](nil, g.Primitives())}
	s.sortCorners()
	inRuns(len(s.faces), func(lo, hi int) {
		for i := uint32(lo); i < uint32(hi); i++ {
			s.faces[i].measure(&g.Positions[s.vertexOf(3*i)], &g.Positions[s.vertexOf(3*i+1)], &g.Positions[s.vertexOf(3*i+2)])
		}
	})
	return s
}

func (s *surface) vertexOf(corner uint32) uint32 {
	if len(s.Indices) == 0 {
		return corner
	}
	return s.Indices[corner]
}

func (s *surface) points() int { return len(s.starts) - 1 }

func (s *surface) cornersAt(point int) []uint32 { return s.corners[s.starts[point]:s.starts[point+1]] }

// pointAfter returns the point that is some steps on from a corner, round its triangle.
func (s *surface) pointAfter(corner, steps uint32) uint32 {
	return s.pointOf[s.vertexOf(corner-corner%3+(corner+steps)%3)]
}

func (s *surface) sortCorners() {
	pointOf, points := weld(s.Positions)
	corners, starts := arrays.Resized[uint32](nil, 3*len(s.faces)), arrays.Resized[uint32](nil, points+2)
	for corner := range uint32(len(corners)) {
		starts[pointOf[s.vertexOf(corner)]+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	// Filling moves each start on to the next one's place.
	for corner := range uint32(len(corners)) {
		next := &starts[pointOf[s.vertexOf(corner)]+1]
		corners[*next] = corner
		*next++
	}
	s.pointOf, s.corners, s.starts = pointOf, corners, starts[:points+1]
}

// measure works in float64, in which no product of float32s overflows.
func (f *face) measure(a, b, c *mgl32.Vec3) {
	ux, uy, uz := float64(b[0])-float64(a[0]), float64(b[1])-float64(a[1]), float64(b[2])-float64(a[2])
	vx, vy, vz := float64(c[0])-float64(a[0]), float64(c[1])-float64(a[1]), float64(c[2])-float64(a[2])
	x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
	area := math.Sqrt(x*x + y*y + z*z)
	if !(area > 0 && area <= math.MaxFloat64) {
		return
	}
	scale, uv := 1/area, ux*vx+uy*vy+uz*vz
	f.normal[0], f.normal[1], f.normal[2] = float32(x*scale), float32(y*scale), float32(z*scale)
	f.angles[0] = roughAngle(float32(uv * scale))
	f.angles[1] = roughAngle(float32((ux*ux + uy*uy + uz*uz - uv) * scale))
	f.angles[2] = roughAngle(float32((vx*vx + vy*vy + vz*vz - uv) * scale))
	if f.area = float32(area); area < leastArea || area > mostArea {
		f.area = float32(min(max(area, leastArea), mostArea))
	}
}

// roughAngle returns the angle that has this cotangent, within 0.004 and never zero. It has
// no branches, which a scan would mispredict.
func roughAngle(cot float32) float32 {
	const sign = 1 << 31
	// The tangent of the angle's distance from 45°, as if it were acute.
	t := 2/(1+math.Float32frombits(math.Float32bits(cot)&^sign)) - 1
	fromRight := math.Pi/4 - t*(math.Pi/4+0.273-0.273*math.Float32frombits(math.Float32bits(t)&^sign))
	return math.Pi/2 + 1e-6 - math.Float32frombits(math.Float32bits(fromRight)^math.Float32bits(cot)&sign)
}

// sumFacets gives each triangle the area of its facet. Its own would not do: a large flat face is
// often cut into slivers, which the small faces of a rounded edge beside it would outweigh.
func (s *surface) sumFacets() {
	inRuns(s.points(), func(lo, hi int) {
		for point := lo; point < hi; point++ {
			s.joinCoplanar(s.cornersAt(point))
		}
	})
	for i := range uint32(len(s.faces)) {
		if f := &s.faces[i]; f.link.Load() != 0 {
			s.faces[s.facetOf(i)].area += f.area
		}
	}
	for i := range s.faces {
		if f := &s.faces[i]; f.link.Load() != 0 {
			f.area = s.faces[f.link.Load()-1].area
		}
	}
}

func (s *surface) joinCoplanar(corners []uint32) {
	var recent [mostCompared]struct{ x, y, z float32 }
	for i, corner := range corners {
		n := &s.faces[corner/3].normal
		x, y, z := n[0], n[1], n[2]
		for j := i - 1; j >= max(i-mostCompared, 0); j-- {
			if r := &recent[uint(j)%mostCompared]; x*r.x+y*r.y+z*r.z > 1-flatAngle*flatAngle/2 {
				s.join(corner/3, corners[j]/3)
				break
			}
		}
		r := &recent[uint(i)%mostCompared]
		r.x, r.y, r.z = x, y, z
	}
}

// join makes two triangles' facets one. Goroutines may do so at once, with the same result in any order.
func (s *surface) join(a, b uint32) {
	for {
		a, b = s.facetOf(a), s.facetOf(b)
		if a == b || s.faces[max(a, b)].link.CompareAndSwap(0, min(a, b)+1) {
			return
		}
	}
}

// facetOf returns the first triangle of a facet, and halves the way there.
func (s *surface) facetOf(triangle uint32) uint32 {
	for {
		link := &s.faces[triangle].link
		next := link.Load()
		if next == 0 {
			return triangle
		}
		beyond := s.faces[next-1].link.Load()
		if beyond == 0 {
			return next - 1
		}
		link.Store(beyond)
		triangle = beyond - 1
	}
}
