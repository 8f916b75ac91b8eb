package aids

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// gentle is the greatest turn, in radians, that one mitred ring takes. A sharper corner swings the
// ring round its point in steps of this, which rounds its outside and leaves both arms their full width.
const gentle = math.Pi / 7

// sweep builds tubes from rings. Each ring is turned no more than its path is, so they do not twist.
type sweep struct {
	asset.Geometry
	paint
	sides  int
	origin mgl64.Vec3
	// circle has the cosine and the sine of each side.
	circle []mgl64.Vec2
}

// corner is how a path turns at a station.
type corner struct {
	// It comes along from, and turns by angle about axis.
	from, axis mgl64.Vec3
	angle      float64
	// taper is how much the radius grows for each unit of length.
	taper float64
}

// loops is false for two points, which would only go there and back.
func loops(path []station, closed bool) bool { return closed && len(path) > 2 }

func cornerAt(path []station, i int, closed bool) corner {
	last := len(path) - 1
	before, after := (i+last)%len(path), i
	if !loops(path, closed) {
		before, after = max(i-1, 0), min(i, last-1)
	}
	in, out := &path[before], &path[after]
	c := corner{from: in.ahead, axis: in.ahead.Cross(out.ahead)}
	c.taper = (path[(before+1)%len(path)].radius - in.radius + path[(after+1)%len(path)].radius - out.radius) / (in.length + out.length)
	sine := math.Sqrt(c.axis.LenSqr())
	if c.angle = math.Atan2(sine, in.ahead.Dot(out.ahead)); sine < 1e-9 {
		c.axis = across(in.ahead)
	} else {
		c.axis = c.axis.Mul(1 / sine)
	}
	return c
}

// across returns a unit vector at right angles to another.
func across(v mgl64.Vec3) mgl64.Vec3 {
	if math.Abs(v[1]) < 0.9 {
		return mgl64.Vec3{v[2], 0, -v[0]}.Normalize()
	}
	return mgl64.Vec3{v[1], -v[0], 0}.Normalize()
}

// steps is zero for a corner that is mitred.
func (c *corner) steps() int {
	if c.angle <= gentle {
		return 0
	}
	return int(math.Ceil(c.angle / gentle))
}

// turned returns a vector after a share of the corner's turn.
func (c *corner) turned(v mgl64.Vec3, share float64) mgl64.Vec3 {
	sin, cos := math.Sincos(c.angle * share)
	return v.Mul(cos).Add(c.axis.Cross(v).Mul(sin)).Add(c.axis.Mul(c.axis.Dot(v) * (1 - cos)))
}

// countRings includes two for caps, which a loop does without.
func countRings(path []station, closed bool) int {
	rings := len(path) + 2
	for i := range path {
		c := cornerAt(path, i, closed)
		rings += c.steps()
	}
	return rings
}

func (s *sweep) reserve(rings int) {
	vertices := rings * s.sides
	s.Positions, s.Normals, s.Indices = make([]mgl32.Vec3, 0, vertices), make([]mgl32.Vec3, 0, vertices), make([]uint32, 0, 6*vertices)
	s.Colors, s.Scalars = make([]asset.Color, 0, vertices*min(len(s.colors), 1)), make([]float32, 0, vertices*min(len(s.scalars), 1))
	for i := range s.sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(s.sides))
		s.circle = append(s.circle, mgl64.Vec2{cos, sin})
	}
}

// twistOf returns the angle by which each unit of a loop's length must be twisted for its ends to meet.
func twistOf(path []station, right mgl64.Vec3) float64 {
	carried, length := right, 0.0
	for i := range path {
		c := cornerAt(path, i, true)
		carried, length = c.turned(carried, 1), length+path[i].length
	}
	return math.Atan2(carried.Cross(right).Dot(path[len(path)-1].ahead), carried.Dot(right)) / length
}

// add adds one tube.
func (s *sweep) add(path []station, closed bool) {
	first, right, twist := uint32(len(s.Positions)), across(cornerAt(path, 0, closed).from), 0.0
	if loops(path, closed) {
		twist = twistOf(path, right)
	}
	for i := range path {
		c := cornerAt(path, i, closed)
		if steps := c.steps(); steps == 0 {
			s.addRing(&path[i], &c, right, 0.5, 1/math.Cos(c.angle/2))
		} else {
			for step := range steps + 1 {
				s.addRing(&path[i], &c, right, float64(step)/float64(steps), 1)
			}
		}
		if right = c.turned(right, 1); twist != 0 {
			right = mgl64.QuatRotate(twist*path[i].length, path[i].ahead).Rotate(right)
		}
	}
	last := uint32(len(s.Positions) - s.sides)
	for ring := first; ring < last; ring += uint32(s.sides) {
		s.join(ring, ring+uint32(s.sides))
	}
	if loops(path, closed) {
		s.join(last, first)
		return
	}
	s.addCap(first, path[0].point, path[0].ahead, -1)
	s.addCap(last, path[len(path)-1].point, path[len(path)-2].ahead, 1)
}

// addRing adds the ring that has gone a share of the way round a corner. A mitre stretches it towards the outside.
func (s *sweep) addRing(at *station, c *corner, right mgl64.Vec3, share, stretch float64) {
	ahead, right := c.turned(c.from, share), c.turned(right, share)
	up, outside, center := ahead.Cross(right), ahead.Cross(c.axis), at.at.Sub(s.origin)
	reach := func(v mgl64.Vec3) mgl64.Vec3 {
		return v.Add(outside.Mul(v.Dot(outside) * (stretch - 1))).Mul(at.radius)
	}
	x, y, lean, unit := reach(right), reach(up), ahead.Mul(-c.taper), 1/math.Sqrt(1+c.taper*c.taper)
	for _, side := range s.circle {
		var position, normal mgl32.Vec3
		for axis := range position {
			position[axis] = float32(center[axis] + x[axis]*side[0] + y[axis]*side[1])
			normal[axis] = float32((lean[axis] + right[axis]*side[0] + up[axis]*side[1]) * unit)
		}
		s.Positions, s.Normals = append(s.Positions, position), append(s.Normals, normal)
		s.addTo(&s.Geometry, at.point)
	}
}

func (s *sweep) join(from, to uint32) {
	for i := range uint32(s.sides) {
		next := (i + 1) % uint32(s.sides)
		s.Indices = append(s.Indices, from+i, from+next, to+i, from+next, to+next, to+i)
	}
}

// addCap closes a ring with a face that looks along the path, or with a facing of -1 back along it.
func (s *sweep) addCap(ring uint32, point int, ahead mgl64.Vec3, facing int) {
	first := uint32(len(s.Positions))
	for i := range s.sides {
		s.Positions = append(s.Positions, s.Positions[int(ring)+(s.sides+facing*i)%s.sides])
		s.Normals = append(s.Normals, narrow(ahead.Mul(float64(facing))))
		s.addTo(&s.Geometry, point)
	}
	for i := range uint32(s.sides - 2) {
		s.Indices = append(s.Indices, first, first+i+1, first+i+2)
	}
}
