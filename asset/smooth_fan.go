package asset

import (
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

// fan makes the vertices of one point after another, from the triangles around each.
type fan struct {
	*surface
	// cosCrease and cosHalf are the cosines of the crease angle and of half of it.
	cosCrease, cosHalf float32
	// bare says that vertices have only their positions to differ in.
	bare bool

	blades []blade
	// edges is a hash table of the blades, by the point that each one's first edge goes to.
	edges []int32

	// sources are the vertices that those made so far are copies of.
	sources []uint32
	normals []mgl32.Vec3
}

// blade is a triangle of a fan. Those with no crease between them are a group, and share a normal.
type blade struct {
	*face
	angle float32
	// leader leads to the first of its group, which holds the group's normal and its largest facet.
	leader  int32
	sum     mgl32.Vec3
	largest float32
	// to is the point that its first edge goes to, and chain the blade before it in that bucket of edges.
	to    uint32
	chain int32
}

func newFan(s *surface, crease float64, points int) fan {
	// Without a margin, rounding would pick among the edges of a 30° chamfer for a crease of 30°.
	angle := crease - flatAngle
	if !(angle > flatAngle) {
		angle = flatAngle
	}
	f := fan{surface: s, cosCrease: float32(math.Cos(angle)), cosHalf: float32(math.Cos(angle / 2))}
	if crease >= math.Pi {
		f.cosCrease, f.cosHalf = -2, -2
	}
	f.bare = len(s.UVs[0])+len(s.UVs[1])+len(s.Colors)+len(s.Tangents)+len(s.Joints)+len(s.Weights)+len(s.Targets)+len(s.Scalars) == 0
	f.sources, f.normals = make([]uint32, 0, points+points/8), make([]mgl32.Vec3, 0, points+points/8)
	return f
}

// smooth makes the vertices of the corners at one point, and writes their numbers to indices.
func (f *fan) smooth(corners, indices []uint32) {
	first := len(f.sources)
	if normal, ok := f.commonNormal(corners); ok {
		for _, corner := range corners {
			indices[corner] = f.vertex(first, corner, &normal)
		}
		return
	}
	f.group(corners)
	f.average()
	// A triangle with no area is never seen, so any of the others' normals will do for it.
	spare := mgl32.Vec3{0, 1, 0}
	for i := range f.blades {
		if b := &f.blades[i]; b.area > 0 {
			spare = *f.normalOf(b)
			indices[corners[i]] = f.vertex(first, corners[i], &spare)
		}
	}
	for i := range f.blades {
		if f.blades[i].area == 0 {
			indices[corners[i]] = f.vertex(first, corners[i], &spare)
		}
	}
}

// weight is a corner's angle, so that how a polygon was split does not show. It fades for a facet of under
// a quarter of the largest, which then stays flat, and leaves the bend to the small ones.
func weight(angle, area, largest float32) float32 {
	if share := 4 * area; share < largest {
		share /= largest
		return angle * share * share
	}
	return angle
}

// commonNormal is the quick way, for a point where all the triangles lie too near their average to have a crease.
func (f *fan) commonNormal(corners []uint32) (normal mgl32.Vec3, ok bool) {
	var largest, x, y, z float32
	faces := f.faces
	for _, corner := range corners {
		largest = larger(largest, faces[corner/3].area)
	}
	for _, corner := range corners {
		t := &faces[corner/3]
		w := weight(t.angles[corner%3], t.area, largest)
		x, y, z = x+w*t.normal[0], y+w*t.normal[1], z+w*t.normal[2]
	}
	if normal[0], normal[1], normal[2] = x, y, z; !normalize(&normal) {
		return normal, false
	}
	for _, corner := range corners {
		if dot(&faces[corner/3].normal, &normal) < f.cosHalf {
			return normal, false
		}
	}
	return normal, true
}

// group joins the blades that share an edge which is no crease.
func (f *fan) group(corners []uint32) {
	size := bits.Len(uint(len(corners))) + 1
	bucket := func(point uint32) *int32 { return &f.edges[point*2654435769>>max(32-size, 0)] }
	f.blades, f.edges = arrays.Resized(f.blades, len(corners)), arrays.Resized(f.edges, 1<<size)
	clear(f.edges)
	for i, corner := range corners {
		b := &f.blades[i]
		b.face, b.leader, b.sum, b.largest = &f.faces[corner/3], int32(i), mgl32.Vec3{}, 0
		if b.angle, b.to = b.angles[corner%3], f.pointAfter(corner, 1); b.area > 0 {
			b.chain, *bucket(b.to) = *bucket(b.to)-1, int32(i+1)
		}
	}
	for i, corner := range corners {
		b, from := &f.blades[i], f.pointAfter(corner, 2)
		for j, left := *bucket(from)-1, mostCompared; j >= 0 && left > 0 && b.area > 0; j, left = f.blades[j].chain, left-1 {
			if other := &f.blades[j]; other.to == from && dot(&b.normal, &other.normal) > f.cosCrease {
				mine, theirs := f.leaderOf(int32(i)), f.leaderOf(j)
				f.blades[max(mine, theirs)].leader = min(mine, theirs)
			}
		}
	}
}

func (f *fan) leaderOf(i int32) int32 {
	for b := &f.blades[i]; b.leader != i; b = &f.blades[i] {
		b.leader = f.blades[b.leader].leader
		i = b.leader
	}
	return i
}

// average points each blade straight at its leader, and gives that the group's normal.
func (f *fan) average() {
	for i := range f.blades {
		b := &f.blades[i]
		b.leader = f.blades[b.leader].leader
		leader := &f.blades[b.leader]
		leader.largest = larger(leader.largest, b.area)
	}
	for i := range f.blades {
		b := &f.blades[i]
		leader := &f.blades[b.leader]
		w, sum := weight(b.angle, b.area, leader.largest), &leader.sum
		sum[0], sum[1], sum[2] = sum[0]+w*b.normal[0], sum[1]+w*b.normal[1], sum[2]+w*b.normal[2]
	}
	for i := range f.blades {
		if b := &f.blades[i]; int(b.leader) == i && !normalize(&b.sum) {
			b.sum = b.normal
		}
	}
}

// normalOf returns that of a blade's group or, if that is a crease away from it, as at a cone's tip, its own.
func (f *fan) normalOf(b *blade) *mgl32.Vec3 {
	if shared := &f.blades[b.leader].sum; dot(shared, &b.normal) > f.cosCrease {
		return shared
	}
	return &b.normal
}

// vertex returns one for a corner with this normal, among those from first on, or makes it.
func (f *fan) vertex(first int, corner uint32, normal *mgl32.Vec3) uint32 {
	source := f.vertexOf(corner)
	for i := len(f.sources) - 1; i >= max(first, len(f.sources)-mostCompared); i-- {
		other := f.sources[i]
		if f.normals[i] == *normal && (other == source || f.Positions[other] == f.Positions[source] && (f.bare || f.alike(other, source))) {
			return uint32(i)
		}
	}
	f.sources, f.normals = append(f.sources, source), append(f.normals, *normal)
	return uint32(len(f.sources) - 1)
}

// larger is max for numbers that are not negative, whose bits compare more quickly than they do.
func larger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

// dot and normalize take pointers, since Go copies arrays through memory, which would double the time.
func dot(a, b *mgl32.Vec3) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// normalize reports false if v is too short to have a direction.
func normalize(v *mgl32.Vec3) bool {
	square := dot(v, v)
	if square < 1e-30 {
		return false
	}
	scale := 1 / float32(math.Sqrt(float64(square)))
	v[0], v[1], v[2] = v[0]*scale, v[1]*scale, v[2]*scale
	return true
}
