package simplify

import (
	"math"
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

// Attributes are measured in radii of the mesh, as positions are, so that errors of both add up.
// Shading has no size of its own. Tying it to the mesh's keeps smooth what fills the picture.
const (
	// A normal that is off by a radian, or a colour by its whole range, counts as this many radii.
	// A texture hides some of the first.
	normalWeight, texturedNormalWeight, colorWeight = 0.09, 0.05, 0.2
	// A texture that slides by a distance counts as this share of it.
	slideWeight = 0.7
	// Each joint is taken to move by about this many radii from its neighbours.
	jointTravel = 0.15
)

const (
	// maxAttributes is for a normal, a colour, a scalar, a motion and two sets of coordinates.
	maxAttributes = 3 + 4 + 2 + 3 + 2 + 2
	// longestTexel bounds the size of a texture, in radii, for meshes that pick colours from a palette.
	longestTexel = 32
)

// source is the mesh being simplified. Its vertices that are in one place, and move together, are a point.
type source struct {
	*asset.Geometry
	radius float32
	// motions are how far each vertex moves in a made-up pose, in which every joint and target has a part.
	// Tilts are how far its normal turns in that pose, weighted, or nil.
	motions, tilts []mgl32.Vec3
	// pointOf holds the first vertex of each vertex's point.
	pointOf []uint32
	// users holds, by a point's first vertex, the first and the last index that name it. It is nil for one part.
	users [][2]uint32

	attributes   int
	normalWeight float32
	uvWeights    [2]float32
	spread       spread
}

func newSource(g *asset.Geometry) *source {
	box := affine.BoxOf(g.Positions)
	s := &source{Geometry: g, radius: max(float32(box.Size().Len()/2), 1e-30), normalWeight: normalWeight}
	for set, uvs := range g.UVs {
		if len(uvs) > 0 {
			s.normalWeight, s.uvWeights[set] = texturedNormalWeight, slideWeight*s.textureSize(uvs)
		}
	}
	s.spread = spreadOf(g.Scalars)
	s.findMotions()
	s.findPoints()
	s.attributes = len(s.appendAttributes(nil, 0))
	return s
}

// textureSize returns how many radii one unit of some coordinates spans, from a sample of the triangles.
func (s *source) textureSize(uvs []mgl32.Vec2) float32 {
	const samples = 4096
	var surface, texture float64
	for t, count := 0, s.Primitives(); t < count; t += count/samples | 1 {
		v := [3]uint32{uint32(3 * t), uint32(3*t + 1), uint32(3*t + 2)}
		if len(s.Indices) > 0 {
			v = [3]uint32(s.Indices[3*t:])
		}
		a, b := uvs[v[1]].Sub(uvs[v[0]]), uvs[v[2]].Sub(uvs[v[0]])
		surface += float64(cross(s.span(&s.Positions[v[0]], &s.Positions[v[1]]), s.span(&s.Positions[v[0]], &s.Positions[v[2]])).length())
		texture += math.Abs(float64(a[0]*b[1] - a[1]*b[0]))
	}
	if size := math.Sqrt(surface / texture); size < longestTexel {
		return float32(size)
	}
	return longestTexel
}

// span returns the way from one position to another, in radii.
func (s *source) span(from, to *mgl32.Vec3) vector {
	return vectorOf(to).minus(vectorOf(from)).times(1 / s.radius)
}

func (s *source) findMotions() {
	if len(s.Joints)+len(s.Targets) == 0 {
		return
	}
	s.motions = make([]mgl32.Vec3, len(s.Positions))
	for v, joints := range s.Joints {
		for k, joint := range joints {
			n := uint32(joint)
			way := mgl32.Vec3{fraction(n) - 0.5, fraction(n*n*7+3) - 0.5, fraction(n*n*n*5+1) - 0.5}
			s.motions[v] = s.motions[v].Add(way.Mul(2 * jointTravel * s.Weights[v][k]))
		}
	}
	for n, target := range s.Targets {
		// Each is turned its own way, so that opposite targets do not cancel.
		turn := mgl32.QuatRotate(2*math.Pi*fraction(uint32(n)), mgl32.Vec3{1, float32(n%3) - 1, float32(n%5) - 2}.Normalize()).Mat4().Mat3()
		for v, move := range target.Positions {
			s.motions[v] = s.motions[v].Add(turn.Mul3x1(move).Mul(1 / s.radius))
		}
		s.tilts = arrays.Lengthened(s.tilts, len(target.Normals))
		for v, tilt := range target.Normals {
			s.tilts[v] = s.tilts[v].Add(turn.Mul3x1(tilt).Mul(s.normalWeight))
		}
	}
}

func (s *source) findPoints() {
	s.pointOf = make([]uint32, len(s.Positions))
	known := newTable(len(s.Positions))
	for v := range s.Positions {
		p := &s.Positions[v]
		s.pointOf[v] = known.first(hashOf(0, p[:]), uint32(v), func(other uint32) bool {
			return s.Positions[other] == *p && (s.motions == nil || s.motions[other].Sub(s.motions[v]).LenSqr() < 1e-10)
		})
	}
}

func (s *source) findUsers(indices []uint32) {
	s.users = slices.Repeat([][2]uint32{{math.MaxUint32, 0}}, len(s.Positions))
	for i, v := range indices {
		users := &s.users[s.pointOf[v]]
		users[0], users[1] = min(users[0], uint32(i)), uint32(i)
	}
}

// lock marks the points of a patch that indices outside its run name too.
func (s *source) lock(p *patch, first, end int) {
	for i := 0; s.users != nil && i < len(p.points); i++ {
		users := s.users[p.points[i].vertex]
		p.points[i].locked = int(users[0]) < first || int(users[1]) >= end
	}
}

// appendAttributes appends a vertex's, weighted. Those that shade it come first.
func (s *source) appendAttributes(to []float32, v uint32) []float32 {
	first := len(to)
	if len(s.Normals) > 0 {
		n := vectorOf(&s.Normals[v]).unit().times(s.normalWeight)
		to = append(to, n.x, n.y, n.z)
	}
	if len(s.Colors) > 0 {
		c := &s.Colors[v]
		to = append(to, c.R*colorWeight, c.G*colorWeight, c.B*colorWeight, c.A*colorWeight)
	}
	if len(s.Scalars) > 0 {
		to = s.spread.appendWeighted(to, s.Scalars[v])
	}
	for set, uvs := range s.UVs {
		if len(uvs) > 0 {
			to = append(to, uvs[v][0]*s.uvWeights[set], uvs[v][1]*s.uvWeights[set])
		}
	}
	if s.motions != nil {
		motion := s.motions[v]
		if len(s.tilts) > 0 {
			motion = motion.Add(s.tilts[v])
		}
		to = append(to, motion[:]...)
	}
	for i := first; i < len(to); i++ {
		if to[i]*0 != 0 {
			to[i] = 0
		}
	}
	return to
}

// shapeWeight is how many times the cost of a change of shape counts.
func (s *source) shapeWeight() float32 {
	if len(s.Normals) == 0 {
		return facetWeight
	}
	return 1
}

// shading counts the attributes that are normals and colours.
func (s *source) shading() int { return 3*min(len(s.Normals), 1) + 4*min(len(s.Colors), 1) }

// patch returns some of the mesh's triangles.
func (s *source) patch(indices []uint32) *patch {
	// A closed surface has a vertex for every six corners.
	usual := len(indices) / 5
	w := s.newWelder(len(indices), usual, len(indices))
	seen, vertices, wedges := newTable(len(indices)), make([]uint32, 0, usual), make([]uint32, 0, usual)
	var attributes [maxAttributes]float32
	for _, v := range indices {
		n := seen.first(mix(v), uint32(len(vertices)), func(other uint32) bool { return vertices[other] == v })
		if int(n) == len(vertices) {
			at := point{at: vectorOf(&s.Positions[v]), vertex: s.pointOf[v]}
			vertices, wedges = append(vertices, v), append(wedges, w.add(at, v, s.appendAttributes(attributes[:0], v)))
		}
		w.corners = append(w.corners, wedges[n])
	}
	return &w.patch
}

// join returns the patches as one.
func (s *source) join(patches []*patch) *patch {
	count, corners := 0, 0
	for _, p := range patches {
		count, corners = count+len(p.wedges), corners+len(p.corners)
	}
	w := s.newWelder(count, count, corners)
	for _, p := range patches {
		wedges := make([]uint32, len(p.wedges))
		for i, own := range p.wedges {
			wedges[i] = w.add(p.points[own.point], own.vertex, p.attributesOf(uint32(i)))
		}
		for _, corner := range p.corners {
			w.corners = append(w.corners, wedges[corner])
		}
		w.Error, w.lost = w.atLeast(p.Error), w.lost+p.lost/float32(len(patches))
	}
	return &w.patch
}

// welder makes a patch in which no two points or wedges are the same.
type welder struct {
	patch
	source                   *source
	knownPoints, knownWedges table
}

// newWelder takes the most wedges that there can be, and how many wedges and corners to make room for.
func (s *source) newWelder(most, wedges, corners int) *welder {
	return &welder{newPatch(wedges, s.attributes, corners), s, newTable(most), newTable(most)}
}

func (w *welder) add(p point, vertex uint32, attributes []float32) uint32 {
	at := w.knownPoints.first(mix(p.vertex), uint32(len(w.points)), func(other uint32) bool { return w.points[other].vertex == p.vertex })
	if int(at) == len(w.points) {
		w.points = append(w.points, p)
	}
	tangents := w.source.Tangents
	n := w.knownWedges.first(hashOf(at, attributes), uint32(len(w.wedges)), func(other uint32) bool {
		return w.wedges[other].point == at && slices.Equal(w.attributesOf(other), attributes) &&
			(len(tangents) == 0 || tangents[vertex][3] == tangents[w.wedges[other].vertex][3])
	})
	if int(n) == len(w.wedges) {
		w.wedges, w.attributes = append(w.wedges, wedge{at, vertex}), append(w.attributes, attributes...)
	}
	return n
}

// geometry returns a patch as a mesh. Whatever moves a vertex is its point's, so that no pose opens a seam.
func (s *source) geometry(p *patch) asset.Geometry {
	own, moving, positions := make([]uint32, len(p.wedges)), make([]uint32, len(p.wedges)), make([]mgl32.Vec3, len(p.wedges))
	for i, w := range p.wedges {
		own[i], moving[i], positions[i] = w.vertex, p.points[w.point].vertex, p.points[w.point].at.array()
	}
	g := pickVertices(s.Geometry, own, moving)
	g.Indices, g.Positions = slices.Clone(p.corners), positions
	for i := range p.wedges {
		a := p.attributesOf(uint32(i))
		if len(g.Normals) > 0 {
			g.Normals[i], a = vector{a[0], a[1], a[2]}.unit().array(), a[3:]
		}
		if len(g.Colors) > 0 {
			g.Colors[i] = asset.Color{R: max(a[0], 0) / colorWeight, G: max(a[1], 0) / colorWeight, B: max(a[2], 0) / colorWeight, A: mgl32.Clamp(a[3]/colorWeight, 0, 1)}
		}
	}
	return g
}

// pickVertices returns all but the positions of some vertices, which move as some others do.
func pickVertices(from *asset.Geometry, own, moving []uint32) (g asset.Geometry) {
	g.Normals, g.Colors, g.Tangents = pick(from.Normals, own), pick(from.Colors, own), pick(from.Tangents, own)
	g.UVs, g.Joints, g.Weights = [2][]mgl32.Vec2{pick(from.UVs[0], own), pick(from.UVs[1], own)}, pick(from.Joints, moving), pick(from.Weights, moving)
	g.Scalars = pick(from.Scalars, own)
	for _, t := range from.Targets {
		g.Targets = append(g.Targets, asset.MorphTarget{Name: t.Name, Positions: pick(t.Positions, moving), Normals: pick(t.Normals, own), Tangents: pick(t.Tangents, own)})
	}
	return g
}

func pick[T any](values []T, order []uint32) (picked []T) {
	if len(values) > 0 {
		picked = make([]T, len(order))
		for i, from := range order {
			picked[i] = values[from]
		}
	}
	return picked
}

// table finds the first of some numbered things that is like another. It is several times as fast
// as a map would be, which a scan's millions of vertices need.
type table []uint32

func newTable(most int) table { return make(table, 1<<bits.Len(uint(most+most/4))) }

// first returns the number of a thing that is the same as n. If there is none, it adds n.
func (t table) first(hash, n uint32, same func(other uint32) bool) uint32 {
	for mask := uint32(len(t) - 1); ; hash++ {
		if other := t[hash&mask]; other == 0 {
			t[hash&mask] = n + 1
			return n
		} else if same(other - 1) {
			return other - 1
		}
	}
}

func mix(n uint32) uint32 {
	n = (n ^ n>>16) * 2654435769
	return n ^ n>>15
}

func hashOf(hash uint32, values []float32) uint32 {
	for _, value := range values {
		hash = mix(hash*31 + math.Float32bits(value)<<1) // This leaves out the sign, since −0 is 0.
	}
	return mix(hash)
}
