package camera

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// subject is what is framed. A fit needs only its outermost points, which it finds without placing
// every vertex of every copy.
type subject []*shape

// shape is some points, all finite, and the matrices that take each copy of them to the world.
type shape struct {
	points []mgl32.Vec3
	copies []mgl64.Mat4
	// The points lie within a box of this half size about middle, and within radius of that.
	middle, half mgl64.Vec3
	radius       float64
	// bounds is memory for a search, with a number for each copy.
	bounds []float64
}

// newShape returns one with room for some copies.
func newShape(points []mgl32.Vec3, copies int) *shape {
	bounds := asset.EmptyBounds()
	for i := range points {
		bounds.Extend(widen(&points[i]))
	}
	s := &shape{points: points, middle: bounds.Center(), half: bounds.Size().Mul(0.5), copies: make([]mgl64.Mat4, 0, copies), bounds: make([]float64, 0, copies)}
	for i := range points {
		x, y, z := float64(points[i][0])-s.middle[0], float64(points[i][1])-s.middle[1], float64(points[i][2])-s.middle[2]
		if squared := x*x + y*y + z*z; squared > s.radius {
			s.radius = squared
		}
	}
	s.radius = math.Sqrt(s.radius)
	return s
}

func widen(p *mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])} }

// narrow returns some points as they are from an origin.
func narrow(points []mgl64.Vec3, origin mgl64.Vec3) []mgl32.Vec3 {
	near := make([]mgl32.Vec3, len(points))
	for i, p := range points {
		near[i] = mgl32.Vec3{float32(p[0] - origin[0]), float32(p[1] - origin[1]), float32(p[2] - origin[2])}
	}
	return near
}

// add passes over a copy that is not drawn.
func (s *shape) add(m *mgl64.Mat4) {
	sum := s.radius
	for _, number := range m {
		sum += number
	}
	if len(s.points) > 0 && sum*0 == 0 {
		s.copies, s.bounds = append(s.copies, *m), append(s.bounds, 0)
	}
}

// outermost returns the subject's farthest point along each of some axes, and against each.
func (all subject) outermost(axes ...mgl64.Vec3) (points []mgl64.Vec3) {
	for _, axis := range axes {
		points = append(points, all.farthest(axis), all.farthest(axis.Mul(-1)))
	}
	return points
}

// farthest returns the point that is so along a direction. The subject must have one.
func (all subject) farthest(along mgl64.Vec3) mgl64.Vec3 {
	// The most promising copy comes first, so that few others need their points read.
	s, most := search{along: along, reach: math.Inf(-1)}, math.Inf(-1)
	first, index := all[0], 0
	for _, shape := range all {
		for i := range shape.copies {
			if shape.bounds[i] = s.bound(shape, &shape.copies[i], most); shape.bounds[i] > most {
				first, index, most = shape, i, shape.bounds[i]
			}
		}
	}
	s.try(first, &first.copies[index])
	for _, shape := range all {
		for i, bound := range shape.bounds {
			if bound > s.reach && s.bound(shape, &shape.copies[i], s.reach) > s.reach {
				s.try(shape, &shape.copies[i])
			}
		}
	}
	return s.point
}

// search holds the farthest point so far along a direction, and how far that reaches.
type search struct {
	along, point mgl64.Vec3
	reach        float64
	// shape was read last, along local, and own was its farthest. Copies that are turned alike share that.
	shape      *shape
	local, own mgl64.Vec3
	// read counts the points of copies that shared nothing.
	read int
}

// within returns the direction in a copy's space.
func (s *search) within(m *mgl64.Mat4) (x, y, z float64) {
	a := &s.along
	return a[0]*m[0] + a[1]*m[1] + a[2]*m[2], a[0]*m[4] + a[1]*m[5] + a[2]*m[6], a[0]*m[8] + a[1]*m[9] + a[2]*m[10]
}

// bound returns a reach that no point of a copy exceeds. It takes less care over one that is under some least.
func (s *search) bound(of *shape, m *mgl64.Mat4, least float64) float64 {
	x, y, z := s.within(m)
	middle := s.along[0]*m[12] + s.along[1]*m[13] + s.along[2]*m[14] + x*of.middle[0] + y*of.middle[1] + z*of.middle[2]
	box := math.Abs(x)*of.half[0] + math.Abs(y)*of.half[1] + math.Abs(z)*of.half[2]
	if middle+box <= least {
		return middle + box
	}
	return middle + min(box, of.radius*math.Sqrt(x*x+y*y+z*z))
}

// try takes a copy's farthest point, if that is the farthest so far. When very many that are
// turned differently reach about as far, as on a floor, those that it has seen stand for the rest.
func (s *search) try(of *shape, m *mgl64.Mat4) {
	const mostRead = 1 << 22
	x, y, z := s.within(m)
	if local := (mgl64.Vec3{x, y, z}); of != s.shape || local != s.local {
		if of == s.shape && s.read > mostRead && s.reach > s.bound(of, m, s.reach)-of.radius*local.Len() {
			return
		}
		most := math.Inf(-1)
		for i := range of.points {
			p := &of.points[i]
			if reach := x*float64(p[0]) + y*float64(p[1]) + z*float64(p[2]); reach > most {
				s.own, most = widen(p), reach
			}
		}
		s.shape, s.local, s.read = of, local, s.read+len(of.points)
	}
	if point := m.Mul4x1(s.own.Vec4(1)).Vec3(); point.Dot(s.along) > s.reach {
		s.point, s.reach = point, point.Dot(s.along)
	}
}
