package asset

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	defaultSegments = 48
	minSegments     = 3
	// maxSegments keeps a sphere or a torus to about four million triangles.
	maxSegments = 2048
)

// Box returns a box centred on the origin, with the whole texture on each face.
// Sizes are in metres. It panics unless they are positive and finite.
func Box(width, height, depth float32) *Mesh {
	checkSizes("Box", width, height, depth)
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	half := mgl32.Vec3{width, height, depth}.Mul(0.5)
	var s shape
	for _, side := range []float32{1, -1} {
		s.addFace(x.Mul(side), y, half)
		s.addFace(z.Mul(-side), y, half)
		s.addFace(x, z.Mul(-side), half)
	}
	return s.mesh()
}

// Plane returns a rectangle centred on the origin that faces +Y, with the top of
// its texture towards -Z. It panics unless its sizes are positive and finite.
func Plane(width, depth float32) *Mesh {
	checkSizes("Plane", width, depth)
	var s shape
	s.addFace(mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, -1}, mgl32.Vec3{width / 2, 0, depth / 2})
	return s.mesh()
}

// Sphere returns a sphere centred on the origin, with segments around its
// equator: 3 to 2048, or zero for 48. A world map fits it, with the map's centre
// towards +Z. It panics unless the radius is positive and finite.
func Sphere(radius float32, segments int) *Mesh {
	checkSizes("Sphere", radius)
	segments = checkSegments("Sphere", segments)
	bands := (segments + 3) / 4 * 2 // even, so that a ring lies on the equator
	profile := make([]ring, bands+1)
	for i := range profile {
		v := float64(i) / float64(bands)
		out, up := sincos(v / 2)
		if i == bands {
			out = 0 // sin π is not quite zero
		}
		profile[i] = ring{radius: radius * out, y: radius * up, normal: mgl32.Vec2{out, up}, v: float32(v)}
	}
	var s shape
	s.revolve(profile, segments)
	return s.mesh()
}

// Cylinder returns a closed cylinder along Y, centred on the origin, with
// segments around it: 3 to 2048, or zero for 48. It panics unless its sizes are
// positive and finite.
func Cylinder(radius, height float32, segments int) *Mesh {
	checkSizes("Cylinder", radius, height)
	segments = checkSegments("Cylinder", segments)
	out := mgl32.Vec2{1, 0}
	var s shape
	s.revolve([]ring{
		{radius: radius, y: height / 2, normal: out},
		{radius: radius, y: -height / 2, normal: out, v: 1},
	}, segments)
	s.addCap(radius, height/2, 1, segments)
	s.addCap(radius, -height/2, -1, segments)
	return s.mesh()
}

// Cone returns a closed cone with its tip at height/2 on the Y axis and its base
// as far below the origin, with segments around it: 3 to 2048, or zero for 48.
// It panics unless its sizes are positive and finite.
func Cone(radius, height float32, segments int) *Mesh {
	checkSizes("Cone", radius, height)
	segments = checkSegments("Cone", segments)
	slant := float32(math.Hypot(float64(radius), float64(height)))
	out := mgl32.Vec2{height / slant, radius / slant}
	var s shape
	s.revolve([]ring{
		{y: height / 2, normal: out},
		{radius: radius, y: -height / 2, normal: out, v: 1},
	}, segments)
	s.addCap(radius, -height/2, -1, segments)
	return s.mesh()
}

// Torus returns a ring in the XZ plane, centred on the origin. Radius reaches
// the middle of the tube, and tube is the tube's own radius. There are segments
// around the ring: 3 to 2048, or zero for 48. It panics unless the sizes are
// finite and 0 < tube < radius.
func Torus(radius, tube float32, segments int) *Mesh {
	checkSizes("Torus", radius, tube)
	if tube >= radius {
		panic(fmt.Sprintf("asset: Torus has radius %v and tube %v, which leaves no hole; make tube the smaller", radius, tube))
	}
	segments = checkSegments("Torus", segments)
	bands := (segments + 7) / 8 * 4 // in fours, so that rings lie on all the extremes
	profile := make([]ring, bands+1)
	for i := range profile {
		up, in := sincos(float64(i%bands) / float64(bands))
		profile[i] = ring{radius: radius - tube*in, y: tube * up, normal: mgl32.Vec2{-in, up}, v: float32(i) / float32(bands)}
	}
	var s shape
	s.revolve(profile, segments)
	return s.mesh()
}

func checkSizes(function string, sizes ...float32) {
	for _, size := range sizes {
		if !(size > 0 && size <= math.MaxFloat32) {
			panic(fmt.Sprintf("asset: %s has sizes %v; make them positive and finite", function, sizes))
		}
	}
}

func checkSegments(function string, segments int) int {
	if segments == 0 {
		return defaultSegments
	}
	if segments < minSegments || segments > maxSegments {
		panic(fmt.Sprintf("asset: %s has %d segments; pass %d to %d, or 0 for the default", function, segments, minSegments, maxSegments))
	}
	return segments
}

// shape collects the triangles of a ready-made mesh.
type shape struct{ Geometry }

func (s *shape) mesh() *Mesh {
	m, err := NewMesh(s.Geometry)
	if err != nil {
		panic("asset: a shape overflows float32; make it smaller: " + err.Error())
	}
	return m
}

func (s *shape) nextIndex() uint32 { return uint32(len(s.Positions)) }

func (s *shape) addVertex(position, normal mgl32.Vec3, uv mgl32.Vec2) {
	s.Positions = append(s.Positions, position)
	s.Normals = append(s.Normals, normal)
	s.UVs[0] = append(s.UVs[0], uv)
}

// addFace adds one side of the box with these half sizes: the one on which the
// axes right and up look so from outside.
func (s *shape) addFace(right, up, half mgl32.Vec3) {
	first, normal := s.nextIndex(), right.Cross(up)
	for _, uv := range []mgl32.Vec2{{0, 0}, {0, 1}, {1, 1}, {1, 0}} {
		corner := normal.Add(right.Mul(2*uv[0] - 1)).Add(up.Mul(1 - 2*uv[1]))
		s.addVertex(mgl32.Diag3(half).Mul3x1(corner), normal, uv)
	}
	s.Indices = append(s.Indices, first, first+1, first+2, first, first+2, first+3)
}

// ring is a point of a profile, which becomes a circle about the Y axis.
type ring struct {
	radius, y float32
	normal    mgl32.Vec2 // away from the axis, and up
	v         float32
}

// revolve sweeps a profile, which runs downwards on the outside, about the Y axis.
func (s *shape) revolve(profile []ring, segments int) {
	above := s.addRing(profile[0], segments)
	for i := 1; i < len(profile); i++ {
		below := s.addRing(profile[i], segments)
		for j := range uint32(segments) {
			a, b := above+j, below+j
			switch {
			case profile[i-1].radius == 0:
				s.Indices = append(s.Indices, a, b, b+1)
			case profile[i].radius == 0:
				s.Indices = append(s.Indices, a, b, a+1)
			default:
				s.Indices = append(s.Indices, a, b, b+1, a, b+1, a+1)
			}
		}
		above = below
	}
}

// addRing adds a circle of vertices with its seam at -Z. A pole has a vertex for
// the middle of each segment instead, so that its texture is not twisted.
func (s *shape) addRing(r ring, segments int) (first uint32) {
	first = s.nextIndex()
	count, offset := segments+1, 0.0
	if r.radius == 0 {
		count, offset = segments, 0.5
	}
	for j := range count {
		u := (float64(j) + offset) / float64(segments)
		x, z := sincos(math.Mod(u, 1) - 0.5) // Mod closes the seam exactly
		s.addVertex(
			mgl32.Vec3{r.radius * x, r.y, r.radius * z},
			mgl32.Vec3{r.normal[0] * x, r.normal[1], r.normal[0] * z},
			mgl32.Vec2{float32(u), r.v})
	}
	return first
}

// addCap adds a disc that faces up, if facing is 1, or down, if it is -1. It
// shows the circle inscribed in the texture.
func (s *shape) addCap(radius, y, facing float32, segments int) {
	normal := mgl32.Vec2{0, facing}
	profile := []ring{{y: y, normal: normal}, {radius: radius, y: y, normal: normal}}
	if facing < 0 {
		slices.Reverse(profile)
	}
	first := s.nextIndex()
	s.revolve(profile, segments)
	for i := first; i < s.nextIndex(); i++ {
		p := s.Positions[i]
		s.UVs[0][i] = mgl32.Vec2{(1 + p.X()/radius) / 2, (1 + facing*p.Z()/radius) / 2}
	}
}

// sincos takes an angle in whole turns.
func sincos(turns float64) (sin, cos float32) {
	s, c := math.Sincos(2 * math.Pi * turns)
	return float32(s), float32(c)
}
