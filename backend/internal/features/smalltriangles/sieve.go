package smalltriangles

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// Places are in units of 1/256 pixel, as a GPU has them, with the samples at whole pixels.
	unitBits = 8
	unit     = 1 << unitBits
	// unknown is the place of a vertex that is behind the eye, or too far aside.
	unknown = math.MinInt32
	// A job takes this many vertices or triangles.
	grain = 1 << 15
)

type place struct{ x, y int32 }

// sieve finds the triangles that may cover a sample.
type sieve struct {
	places []place
	// slack is how far the GPU's place for a vertex may be from ours. First and last are the samples that are drawn.
	slack       int32
	first, last place
	side        int64
}

// run returns their indices in order, in several runs, or nil if rounding leaves too much doubt.
func (s *sieve) run(tree *rendertree.Tree, mesh *resources.Mesh, seen *sight) [][]uint32 {
	var world affine.Matrix
	center, radius := tree.Sphere(seen.object, &world)
	tree.Matrix(seen.object, &world)
	c, g := &seen.camera, &mesh.Geometry
	fromEye := mgl64.Translate3D(c.Position.Mul(-1).Elem()).Mul4(world.Mat4())

	// The GPU sums terms of about this size in float32.
	blur := 4e-7 * (fromEye.Col(3).Vec3().Len() + world.Stretch()*(mesh.Bounds.Center.Len()+mesh.Bounds.Radius)) * c.PixelsPerMetre(seen.viewport.Dy())
	if !c.Orthographic {
		blur /= -c.ToLocal(center)[2] - radius
	}
	if !(blur >= 0 && blur < 0.05) {
		return nil
	}
	drawn := cmp.Or(seen.scissor, seen.viewport).Sub(seen.viewport.Min)
	s.slack, s.side = 2+int32(blur*unit), seen.side
	s.first, s.last = place{int32(drawn.Min.X), int32(drawn.Min.Y)}, place{int32(drawn.Max.X - 1), int32(drawn.Max.Y - 1)}

	shift, size := -0.5, seen.viewport.Size()
	if seen.atCorners {
		shift = 0
	}
	across, down := float64(size.X)/2, float64(size.Y)/2
	m := mgl64.Scale3D(unit, unit, 1).Mul4(mgl64.Translate3D(across+shift, down+shift, 0)).Mul4(mgl64.Scale3D(across, -down, 1)).Mul4(c.ClipFromEye()).Mul4(fromEye)
	s.places = arrays.Resized(s.places, len(g.Positions))
	tree.Pool.For(len(g.Positions), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.places[i] = project(&m, float64(g.Positions[i][0]), float64(g.Positions[i][1]), float64(g.Positions[i][2]))
		}
	})
	runs := make([][]uint32, (g.Primitives()+grain-1)/grain)
	tree.Pool.For(len(runs), 1, func(lo, hi int) {
		var kept []uint32
		for n := lo; n < hi; n++ {
			kept = s.sift(kept[:0], g.Indices, 3*n*grain, 3*min((n+1)*grain, g.Primitives()))
			runs[n] = append([]uint32(nil), kept...)
		}
	})
	return runs
}

func project(m *mgl64.Mat4, x, y, z float64) place {
	const farthest = 1 << 28
	per := 1 / (m[3]*x + m[7]*y + m[11]*z + m[15])
	across, down := (m[0]*x+m[4]*y+m[8]*z+m[12])*per, (m[1]*x+m[5]*y+m[9]*z+m[13])*per
	if !(per > 0 && math.Abs(across)+math.Abs(down) < farthest) {
		return place{unknown, unknown}
	}
	return place{int32(across+farthest+0.5) - farthest, int32(down+farthest+0.5) - farthest}
}

// sift appends the triangles between two corners that may show. With no indices, a corner is its own vertex.
func (s *sieve) sift(kept, indices []uint32, from, to int) []uint32 {
	for at := from; at < to; at += 3 {
		i, j, k := uint32(at), uint32(at+1), uint32(at+2)
		if len(indices) > 0 {
			i, j, k = indices[at], indices[at+1], indices[at+2]
		}
		if s.mayShow(s.places[i], s.places[j], s.places[k]) {
			kept = append(kept, i, j, k)
		}
	}
	return kept
}

func (s *sieve) mayShow(a, b, c place) bool {
	const mostSamples = 4
	left, right, top, bottom := min(a.x, b.x, c.x), max(a.x, b.x, c.x), min(a.y, b.y, c.y), max(a.y, b.y, c.y)
	if left == unknown {
		return true
	}
	// Moving the corners by the slack changes twice an area by no more than this.
	doubt := 2 * int64(s.slack) * int64(right-left+bottom-top+4*s.slack)
	cross := func(p, q, from place) int64 {
		return int64(p.x-from.x)*int64(q.y-from.y) - int64(p.y-from.y)*int64(q.x-from.x)
	}
	if cross(a, b, c)*s.side < -doubt {
		return false
	}
	x0, x1 := max((left-s.slack+unit-1)>>unitBits, s.first.x), min((right+s.slack)>>unitBits, s.last.x)
	y0, y1 := max((top-s.slack+unit-1)>>unitBits, s.first.y), min((bottom+s.slack)>>unitBits, s.last.y)
	if (x1-x0)|(y1-y0) < 0 {
		return false
	}
	if x1-x0+y1-y0 >= mostSamples {
		return true
	}
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			sample := place{x * unit, y * unit}
			u, v, w := cross(a, b, sample), cross(b, c, sample), cross(c, a, sample)
			if min(u, v, w) >= -doubt || max(u, v, w) <= doubt {
				return true
			}
		}
	}
	return false
}
