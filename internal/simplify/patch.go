package simplify

import (
	"math"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

// patch is a part of a mesh at one level.
type patch struct {
	points []point
	wedges []wedge
	// attributes has stride for each wedge.
	attributes []float32
	stride     int
	// corners are wedges, three to a triangle.
	corners []uint32
	Error
	// lost is the share of its area that collapses have taken from outlines and from what is thin.
	lost float32
}

type point struct {
	at vector
	// vertex is the first of the mesh's that was there.
	vertex uint32
	// locked says that another part has it too.
	locked bool
}

// wedge is a point with one set of attributes. A point on a seam or a crease has several.
type wedge struct{ point, vertex uint32 }

// newPatch returns an empty one with some room.
func newPatch(wedges, stride, corners int) patch {
	return patch{
		points: make([]point, 0, wedges), wedges: make([]wedge, 0, wedges), attributes: make([]float32, 0, wedges*stride),
		stride: stride, corners: make([]uint32, 0, corners),
	}
}

func (p *patch) triangles() int { return len(p.corners) / 3 }

func (p *patch) attributesOf(wedge uint32) []float32 {
	return p.attributes[int(wedge)*p.stride:][:p.stride]
}

func (p *patch) box() affine.Box {
	box := affine.EmptyBox()
	for i := range p.points {
		box.Extend(new(p.points[i].at.array()))
	}
	return box
}

// subset returns the patch of some corners, with only the points and wedges that those use.
// It calls keep for each of those wedges, in order, with whether its point is new.
func (p *patch) subset(corners []uint32, keep func(to *patch, wedge uint32, newPoint bool)) *patch {
	to := new(newPatch(min(len(corners)/5, len(p.wedges)), p.stride, len(corners)))
	to.corners, to.Error, to.lost = to.corners[:len(corners)], p.Error, p.lost
	// These hold new numbers plus one.
	points, wedges := make([]uint32, len(p.points)), make([]uint32, len(p.wedges))
	for i, w := range corners {
		if own := p.wedges[w]; wedges[w] == 0 {
			newPoint := points[own.point] == 0
			if newPoint {
				to.points = append(to.points, p.points[own.point])
				points[own.point] = uint32(len(to.points))
			}
			to.wedges, to.attributes = append(to.wedges, wedge{points[own.point] - 1, own.vertex}), append(to.attributes, p.attributesOf(w)...)
			wedges[w] = uint32(len(to.wedges))
			keep(to, w, newPoint)
		}
		to.corners[i] = wedges[w] - 1
	}
	return to
}

// vector is a struct so that it stays in registers, which an array does not. Each product is
// converted, which keeps a processor from fusing it with a sum and so choosing other levels.
type vector struct{ x, y, z float32 }

func vectorOf(v *mgl32.Vec3) vector    { return vector{v[0], v[1], v[2]} }
func (a vector) array() mgl32.Vec3     { return mgl32.Vec3{a.x, a.y, a.z} }
func (a vector) plus(b vector) vector  { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(s float32) vector {
	return vector{float32(a.x * s), float32(a.y * s), float32(a.z * s)}
}
func (a vector) length() float32 { return sqrt(dot(a, a)) }
func (a vector) unit() vector    { return a.times(1 / (a.length() + tiny)) }

// tiny keeps a quotient finite.
const tiny = 1e-30

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func dot(a, b vector) float32 { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

func cross(a, b vector) vector {
	return vector{float32(a.y*b.z) - float32(a.z*b.y), float32(a.z*b.x) - float32(a.x*b.z), float32(a.x*b.y) - float32(a.y*b.x)}
}
