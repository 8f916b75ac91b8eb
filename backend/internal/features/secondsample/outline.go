package secondsample

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// Of a larger mesh, only a sample of about sampledTriangles' worth of edges is measured.
	sampledTriangles = 4096
	// A mesh of patchedTriangles or more has its edges in patches, of which patchesAcross span its sphere.
	patchedTriangles, patchesAcross = 64, 6
	patchRadius                     = 1.5 / patchesAcross
	// crease is the angle in radians from which a fold shows from any side.
	crease = 0.7
)

// outline says how long the edges are that a mesh shows, on average over all views of it: its
// silhouette, borders and creases. It measures in radii of the mesh's sphere, from its middle.
type outline struct {
	measured bool
	extent
	patches []patch
}

// patch is the edges around a place. Its own sphere is within the mesh's.
type patch struct {
	at mgl32.Vec3
	extent
}

// extent is a length of edges, and the area of the surface that they are on.
type extent struct{ length, area float32 }

func (*outline) Release(*frame.Builder) {}

// load passes over a mesh that changes, since a backend that joined later must find the same outline.
func load(l *resources.MeshLoad) {
	if l.Geometry.Topology != asset.Triangles || l.Edited || l.Restless {
		return
	}
	o := &outline{}
	if l.Parts = append(l.Parts, o); l.Lazy {
		o.measure(&l.Geometry, resources.Enclose(l.Geometry.Positions))
	}
}

func edit(e *resources.MeshEdit) bool {
	if o := resources.PartOf[*outline](e.Mesh); o != nil {
		*o = outline{measured: true}
	}
	return true
}

// side is an edge of one triangle. Its key is the same for every edge between the same two places.
type side struct {
	key             uint64
	from, to, third uint32
}

func (o *outline) measure(g *asset.Geometry, b resources.Bounds) {
	if o.measured = true; !(b.Radius > 0) {
		return
	}
	step, across := max(g.Primitives()/sampledTriangles, 1), 1
	if g.Primitives() >= patchedTriangles {
		across = patchesAcross
	}
	// A gentle fold is a silhouette from a share of all directions. Hollows cancel bumps there, so that roughness does not count.
	cells := make([]struct{ sharp, gentle, area float64 }, across*across*across)
	place := func(vertex uint32) mgl64.Vec3 {
		return affine.Widen(g.Positions[vertex]).Sub(b.Center).Mul(1 / b.Radius)
	}
	normal := func(s side) mgl64.Vec3 {
		return place(s.to).Sub(place(s.from)).Cross(place(s.third).Sub(place(s.from)))
	}
	for sides := sampleSides(g, step); len(sides) > 0; {
		s, shared, angle := sides[0], 1, math.Pi
		for shared < len(sides) && sides[shared].key == s.key {
			shared++
		}
		along, cell := place(s.to).Sub(place(s.from)), 0
		if shared > 1 {
			own, other := normal(s), normal(sides[1])
			angle = math.Atan2(own.Cross(other).Dot(along), own.Dot(other)*along.Len())
		}
		for _, at := range place(s.from).Add(along.Mul(0.5)) {
			cell = cell*across + min(max(int((at+1)/2*float64(across)), 0), across-1)
		}
		if length := along.Len() * float64(step) * angle / math.Pi; math.Abs(angle) > crease {
			cells[cell].sharp += math.Abs(length)
		} else {
			cells[cell].gentle += length
		}
		// A triangle has three sides, and those that share an edge are mostly alike.
		cells[cell].area += normal(s).Len() / 2 / 3 * float64(shared*step)
		sides = sides[shared:]
	}
	for i, cell := range cells {
		own := extent{float32(cell.sharp + math.Abs(cell.gentle)), float32(cell.area)}
		if o.length, o.area = o.length+own.length, o.area+own.area; own.length > 0 && across > 1 {
			middle := func(n int) float32 { return float32(n%across*2+1)/patchesAcross - 1 }
			at := mgl32.Vec3{middle(i / across / across), middle(i / across), middle(i)}
			o.patches = append(o.patches, patch{at.Mul(min(1, (1-patchRadius)/at.Len())), own})
		}
	}
}

// sampleSides returns those of about one edge in step, with the sides of each together. It goes by
// the vertices' places, since seams part triangles that meet.
func sampleSides(g *asset.Geometry, step int) []side {
	hashes := make([]uint32, len(g.Positions))
	for i, p := range g.Positions {
		// Adding zero makes a negative zero positive.
		hash := (uint64(math.Float32bits(p[0]+0))<<32 | uint64(math.Float32bits(p[1]+0))) * 0x9e3779b97f4a7c15
		hashes[i] = uint32((hash ^ hash>>29 ^ uint64(math.Float32bits(p[2]+0))) * 0xbf58476d1ce4e5b9 >> 32)
	}
	sides, most := make([]side, 0, 3*g.Primitives()/step), math.MaxUint32/uint32(step)
	for t := range uint32(g.Primitives()) {
		a, b, c := 3*t, 3*t+1, 3*t+2
		if len(g.Indices) > 0 {
			a, b, c = g.Indices[a], g.Indices[b], g.Indices[c]
		}
		if ha, hb, hc := hashes[a], hashes[b], hashes[c]; min(ha+hb, hb+hc, hc+ha) > most {
			continue
		}
		for range 3 {
			if from, to := hashes[a], hashes[b]; from+to <= most && from != hashes[c] && to != hashes[c] {
				sides = append(sides, side{uint64(min(from, to))<<32 | uint64(max(from, to)), a, b, c})
			}
			a, b, c = b, c, a
		}
	}
	slices.SortFunc(sides, func(a, b side) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.third, b.third), cmp.Compare(a.from, b.from))
	})
	return sides
}
