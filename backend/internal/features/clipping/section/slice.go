package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Part is some of a mesh's shells.
type Part struct {
	Triangles
	Shells *Shells
	Solids Solids
	// Posed says that the positions are not those in which the shells were found.
	Posed bool
}

// Cut asks for the face that a plane leaves on some solids.
type Cut struct {
	// Plane is a unit normal, and then what to add to its product with a point to get that point's height.
	// What is above the plane is cut away, but for what is no more than Slack above.
	Plane mgl32.Vec4
	Slack float32
	// TwoSided counts a solid whose triangles face inwards, which is otherwise a hollow.
	TwoSided bool
	// InsideOut says that all the triangles have been turned over, and so must be the face's.
	InsideOut bool
}

// Face is flat, and has no crack or T-junction. Its vertices have normals and, if the first part's have, the
// mean colour around each solid.
type Face struct {
	asset.Geometry
	Area float64
}

// segment has the solid on its left, seen from above the plane.
type segment struct {
	from, to mgl64.Vec2
	solid    uint32
}

type slicer struct {
	Cut
	// These are the axes of the plane.
	right, up, normal mgl64.Vec3
	segments          []segment
	// colors has, for each solid, the sum of the colours around it, and then of their weights.
	colors map[uint32][5]float64
}

// Slice returns an empty face if the plane goes through no solid, and false if the face is too intricate to fill.
func Slice(parts []Part, c Cut) (Face, bool) {
	s := slicer{Cut: c, normal: affine.Widen(c.Plane.Vec3()), colors: map[uint32][5]float64{}}
	s.right, _ = (&spatial.Ray{Direction: s.normal.Normalize()}).Across()
	s.up = s.normal.Normalize().Cross(s.right)
	for i := range parts {
		s.add(&parts[i], i == 0 && len(parts[i].Colors) > 0)
	}
	s.bridge()
	f, ok := fill(s.segments, c.TwoSided)
	if !ok || len(f.indices) == 0 {
		return Face{}, ok
	}
	face, normal := Face{asset.Geometry{Indices: f.indices}, f.area}, c.Plane.Vec3()
	if c.InsideOut {
		normal = normal.Mul(-1)
		slices.Reverse(face.Indices)
	}
	face.Normals, face.Positions = slices.Repeat([]mgl32.Vec3{normal}, len(f.vertices)), make([]mgl32.Vec3, len(f.vertices))
	origin := s.normal.Mul(-float64(c.Plane[3]) / s.normal.LenSqr())
	for i, v := range f.vertices {
		if face.Positions[i] = affine.Narrow(origin.Add(s.right.Mul(v.at[0])).Add(s.up.Mul(v.at[1]))); len(s.colors) > 0 {
			face.Colors = append(face.Colors, s.colorOf(v.solid))
		}
	}
	return face, true
}

func (s *slicer) colorOf(solid uint32) asset.Color {
	sum := s.colors[solid]
	if sum[4] == 0 {
		return asset.RGB(1, 1, 1)
	}
	return asset.Color{R: float32(sum[0] / sum[4]), G: float32(sum[1] / sum[4]), B: float32(sum[2] / sum[4]), A: float32(sum[3] / sum[4])}
}

// height is the same for a point wherever it is asked, since the products are exact.
func (s *slicer) height(p *mgl32.Vec3) float64 {
	return s.normal[0]*float64(p[0]) + s.normal[1]*float64(p[1]) + s.normal[2]*float64(p[2]) + float64(s.Plane[3])
}

func (s *slicer) crosses(b *affine.Box) bool {
	low, high := b.Min, b.Max
	for axis := range 3 {
		if s.normal[axis] < 0 {
			low[axis], high[axis] = high[axis], low[axis]
		}
	}
	return s.height(&low) <= float64(s.Slack) && s.height(&high) > float64(s.Slack)
}

func (s *slicer) add(p *Part, colored bool) {
	for i := range p.Shells.boxes {
		if !p.Posed && !s.crosses(&p.Shells.boxes[i]) {
			continue
		}
		for n := i * run; n < min((i+1)*run, len(p.Shells.of)); n++ {
			if solid := p.Solids[p.Shells.of[n]]; solid != 0 {
				s.addTriangle(p, n, solid, colored)
			}
		}
	}
}

func (s *slicer) addTriangle(p *Part, n int, solid uint32, colored bool) {
	var above [3]bool
	for i := range above {
		above[i] = s.height(&p.Positions[p.vertex(3*n+i)]) > float64(s.Slack)
	}
	if above[0] == above[1] && above[1] == above[2] {
		return
	}
	var ends [2]mgl64.Vec2
	var color mgl64.Vec4
	for i := range above {
		if above[i] == above[(i+1)%3] {
			continue
		}
		// Going from the lower vertex gives the triangles on both sides of an edge the very same point.
		low, high, end := p.vertex(3*n+i), p.vertex(following(3*n+i)), 1
		if above[i] {
			low, high, end = high, low, 0
		}
		from, to := &p.Positions[low], &p.Positions[high]
		share := max(s.height(from)/(s.height(from)-s.height(to)), 0)
		at := affine.Widen(*from).Add(affine.Widen(*to).Sub(affine.Widen(*from)).Mul(share))
		if ends[end] = (mgl64.Vec2{at.Dot(s.right), at.Dot(s.up)}); colored {
			color = color.Add(widen(p.Colors[low]).Mul((1 - share) / 2)).Add(widen(p.Colors[high]).Mul(share / 2))
		}
	}
	if s.InsideOut {
		ends[0], ends[1] = ends[1], ends[0]
	}
	if s.segments = append(s.segments, segment{ends[0], ends[1], solid}); colored {
		sum, length := s.colors[solid], ends[1].Sub(ends[0]).Len()
		s.colors[solid] = [5]float64{sum[0] + color[0]*length, sum[1] + color[1]*length, sum[2] + color[2]*length, sum[3] + color[3]*length, sum[4] + length}
	}
}

func widen(c asset.Color) mgl64.Vec4 {
	return mgl64.Vec4{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
}

// end is one of a segment's.
type end struct {
	at    mgl64.Vec2
	solid uint32
}

func compareEnds(a, b end) int {
	if a.at[0] != b.at[0] {
		return cmp.Compare(a.at[0], b.at[0])
	}
	return cmp.Compare(a.at[1], b.at[1])
}

// looseEnds returns, from left to right, the starts at which no segment stops and the stops at which none starts.
func looseEnds(segments []segment) (starts, stops []end) {
	excess := make(map[mgl64.Vec2]int32, len(segments))
	for _, s := range segments {
		excess[s.from]++
		excess[s.to]--
	}
	for _, s := range segments {
		if excess[s.from] > 0 {
			excess[s.from]--
			starts = append(starts, end{s.from, s.solid})
		}
		if excess[s.to] < 0 {
			excess[s.to]++
			stops = append(stops, end{s.to, s.solid})
		}
	}
	slices.SortFunc(starts, compareEnds)
	slices.SortFunc(stops, compareEnds)
	return starts, stops
}

// bridge closes the gaps that cracks and pinholes leave, each by a segment to the nearest loose start.
func (s *slicer) bridge() {
	starts, stops := looseEnds(s.segments)
	for _, stop := range stops[:min(len(stops), len(starts))] {
		best, least := 0, math.Inf(1)
		for i := 0; i < len(starts) && starts[i].at[0]-stop.at[0] < least; i++ {
			if gap := starts[i].at.Sub(stop.at).Len(); gap < least {
				best, least = i, gap
			}
		}
		s.segments = append(s.segments, segment{stop.at, starts[best].at, stop.solid})
		copy(starts[1:], starts[:best])
		starts = starts[1:]
	}
}
