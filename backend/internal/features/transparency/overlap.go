package transparency

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

// edges is the part of a mesh that says which triangles meet.
type edges struct {
	changed uint64
	// ends has the vertices of each edge. Sides has, for each side of each triangle, one more than its edge, negated if it runs against that.
	ends  [][2]uint32
	sides []int32
}

func (*edges) Release(*frame.Builder) {}

func vertexAt(g *asset.Geometry, corner int) uint32 {
	if len(g.Indices) > 0 {
		return g.Indices[corner]
	}
	return uint32(corner)
}

func edgesOf(m *resources.Mesh) *edges {
	e, g := resources.PartOf[*edges](m), &m.Geometry
	if e == nil {
		e = &edges{}
		m.Parts = append(m.Parts, e)
	} else if e.changed == m.Changed {
		return e
	}
	*e = edges{changed: m.Changed}
	known := map[[2]mgl32.Vec3]int32{}
	for corner := range 3 * g.Primitives() {
		from, to := vertexAt(g, corner), vertexAt(g, corner/3*3+(corner+1)%3)
		side := -known[[2]mgl32.Vec3{g.Positions[to], g.Positions[from]}]
		if side == 0 {
			e.ends = append(e.ends, [2]uint32{from, to})
			side = int32(len(e.ends))
			known[[2]mgl32.Vec3{g.Positions[from], g.Positions[to]}] = side
		}
		e.sides = append(e.sides, side)
	}
	return e
}

// overlap bounds how many of a mesh's triangles a camera sees over one point. A line across the picture
// enters and leaves each such layer, so it crosses at least twice as many edges of their outlines.
type overlap struct {
	places [][2]float64
	// outlines says how many layers end at each edge.
	outlines  []int32
	crossings []crossing
}

// crossing is where lines start or stop crossing an edge.
type crossing struct {
	at float64
	by int32
}

// most returns that bound, and false if the mesh reaches behind the camera. Side is the sign of the area of the triangles that are drawn, or zero for both.
func (o *overlap) most(m *resources.Mesh, world *affine.Matrix, c *camera.Camera, side int) (int, bool) {
	g, e := &m.Geometry, edgesOf(m)
	o.places = arrays.Resized(o.places, len(g.Positions))
	for i, p := range g.Positions {
		x, y, z := world.Apply(affine.Widen(p).Elem())
		local, scale := c.ToLocal([3]float64{x, y, z}), 1.0
		if !c.Orthographic {
			scale = -1 / local[2]
		}
		if o.places[i] = [2]float64{local[0] * scale, local[1] * scale}; !(scale > 0) {
			return 0, false
		}
	}
	o.outlines = arrays.Resized(o.outlines, len(e.ends))
	clear(o.outlines)
	for corner := 0; corner < len(e.sides); corner += 3 {
		p, q, r := &o.places[vertexAt(g, corner)], &o.places[vertexAt(g, corner+1)], &o.places[vertexAt(g, corner+2)]
		// One with no area counts as facing the camera, so that it does not part its neighbours.
		facing := cmp.Or(cmp.Compare((q[0]-p[0])*(r[1]-p[1]), (q[1]-p[1])*(r[0]-p[0])), side, 1)
		for i := 0; i < 3 && facing != -side; i++ {
			if s := e.sides[corner+i]; s > 0 {
				o.outlines[s-1] += int32(facing)
			} else {
				o.outlines[-s-1] -= int32(facing)
			}
		}
	}
	return (min(o.mostCrossed(e, 0), o.mostCrossed(e, 1)) + 1) / 2, true
}

// mostCrossed returns the most outlines that a line square to an axis crosses.
func (o *overlap) mostCrossed(e *edges, axis int) int {
	o.crossings = o.crossings[:0]
	for i, count := range o.outlines {
		if count != 0 {
			from, to, by := o.places[e.ends[i][0]][axis], o.places[e.ends[i][1]][axis], max(count, -count)
			o.crossings = append(o.crossings, crossing{min(from, to), by}, crossing{max(from, to), -by})
		}
	}
	slices.SortFunc(o.crossings, func(a, b crossing) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.by, b.by)) })
	var now, most int32
	for _, c := range o.crossings {
		now += c.by
		most = max(most, now)
	}
	return int(most)
}
