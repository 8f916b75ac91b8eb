package section

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Part is some of a mesh's shells. Only the first of a slice's may have colours or scalars.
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

// Face is the cut through the solids of one colour, which has no crack or T-junction, or through several
// such that do not overlap. Its vertices have normals. If the first part's have colours, they have the
// mean of those around each solid, and if scalars, the one that is all around it or else NaN.
type Face struct {
	asset.Geometry
	// Area is that of the largest of the solids, hollows and all.
	Area float64
}

// Slicer keeps its memory from one slice to the next. The zero value is ready.
type Slicer struct {
	filling filling
	cut     Cut
	// These are the axes of the plane.
	right, up, normal mgl64.Vec3
	// outlines are in the order in which they were met, and ofSolid finds them.
	outlines []*outline
	ofSolid  map[uint32]*outline
	// kept has those solids that reach below the plane.
	kept  map[uint32]bool
	spare []*outline
}

// Slice returns no face if the plane goes through no solid, and false if one is too intricate to fill.
func (s *Slicer) Slice(parts []Part, c Cut) (faces []Face, ok bool) {
	s.start(c)
	for i := range parts {
		s.add(&parts[i])
	}
	for _, o := range s.outlines {
		o.measure()
	}
	// A solid that only stands on the plane is gone, and its cap would hide the one under it.
	s.outlines = slices.DeleteFunc(s.outlines, func(o *outline) bool { return o.area > 0 && !s.kept[o.solid] })
	layers, covered := layersOf(s.outlines), 0.0
	for _, l := range layers {
		vertices, indices, ok := s.filling.fill(l.segments, c.TwoSided, mostWork)
		if !ok {
			return nil, false
		} else if len(indices) == 0 {
			continue
		}
		covered += filledArea(vertices, indices)
		face := Face{s.place(vertices, indices), l.largest}
		if len(parts[0].Colors) > 0 {
			face.Colors = slices.Repeat([]asset.Color{l.color}, len(vertices))
		}
		if len(parts[0].Scalars) > 0 {
			face.Scalars = slices.Repeat([]float32{math.Float32frombits(l.scalar)}, len(vertices))
		}
		faces = append(faces, face)
	}
	if len(faces) > 1 && !s.filling.overlap(layers, covered, c.TwoSided) {
		faces = []Face{merged(faces)}
	}
	return faces, true
}

func (s *Slicer) start(c Cut) {
	if s.ofSolid == nil {
		s.ofSolid, s.kept = map[uint32]*outline{}, map[uint32]bool{}
	}
	clear(s.ofSolid)
	clear(s.kept)
	s.spare, s.outlines = append(s.spare, s.outlines...), s.outlines[:0]
	s.cut, s.normal = c, affine.Widen(c.Plane.Vec3())
	s.right, s.up = new(spatial.Ray{Direction: s.normal.Normalize()}).Across()
}

// outlineOf starts one for a solid that has none.
func (s *Slicer) outlineOf(solid uint32) *outline {
	o := s.ofSolid[solid]
	if o != nil {
		return o
	}
	if last := len(s.spare) - 1; last < 0 {
		o = &outline{}
	} else {
		o, s.spare = s.spare[last], s.spare[:last]
	}
	*o = outline{solid: solid, segments: o.segments[:0]}
	s.ofSolid[solid], s.outlines = o, append(s.outlines, o)
	return o
}

// place returns triangles of the plane in the mesh's space.
func (s *Slicer) place(vertices []mgl64.Vec2, indices []uint32) asset.Geometry {
	normal, origin := s.cut.Plane.Vec3(), s.normal.Mul(-float64(s.cut.Plane[3])/s.normal.LenSqr())
	if indices = slices.Clone(indices); s.cut.InsideOut {
		normal = normal.Mul(-1)
		slices.Reverse(indices)
	}
	g := asset.Geometry{Positions: make([]mgl32.Vec3, len(vertices)), Normals: slices.Repeat([]mgl32.Vec3{normal}, len(vertices)), Indices: indices}
	for i, v := range vertices {
		g.Positions[i] = affine.Narrow(origin.Add(s.right.Mul(v[0])).Add(s.up.Mul(v[1])))
	}
	return g
}

// height is the same for a point wherever it is asked, since the products are exact.
func (s *Slicer) height(p *mgl32.Vec3) float64 {
	return s.normal[0]*float64(p[0]) + s.normal[1]*float64(p[1]) + s.normal[2]*float64(p[2]) + float64(s.cut.Plane[3])
}

func (s *Slicer) crosses(b *affine.Box) bool {
	low, high := b.Min, b.Max
	for axis := range 3 {
		if s.normal[axis] < 0 {
			low[axis], high[axis] = high[axis], low[axis]
		}
	}
	return s.height(&low) <= float64(s.cut.Slack) && s.height(&high) >= -float64(s.cut.Slack)
}

func (s *Slicer) add(p *Part) {
	for i := range p.Shells.boxes {
		if !p.Posed && !s.crosses(&p.Shells.boxes[i]) {
			continue
		}
		for n := i * run; n < min((i+1)*run, len(p.Shells.of)); n++ {
			if solid := p.Solids[p.Shells.of[n]]; solid != 0 {
				s.addTriangle(&p.Triangles, n, solid, p.Shells.turned != nil && p.Shells.turned[n])
			}
		}
	}
	// Lids do not follow a pose, whose openings are bridged as pinholes are.
	for i := 0; i < len(p.Shells.lids) && !p.Posed; i++ {
		if l := &p.Shells.lids[i]; p.Solids[l.shell] != 0 {
			s.addTriangle(&Triangles{Positions: l.corners[:]}, 0, p.Solids[l.shell], false)
		}
	}
}

func (s *Slicer) addTriangle(p *Triangles, n int, solid uint32, turned bool) {
	var above [3]bool
	slack, below, colored := float64(s.cut.Slack), 0, len(p.Colors) > 0
	for i := range above {
		height := s.height(&p.Positions[p.vertex(3*n+i)])
		if above[i] = height > slack; height < -slack {
			below++
		}
	}
	if below%3 != 0 {
		s.kept[solid] = true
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
	if s.cut.InsideOut != turned {
		ends[0], ends[1] = ends[1], ends[0]
	}
	o := s.outlineOf(solid)
	if o.segments = append(o.segments, segment{ends[0], ends[1]}); colored {
		length := ends[1].Sub(ends[0]).Len()
		o.color, o.length = o.color.Add(color.Mul(length)), o.length+length
	}
	for i := 0; i < 3 && len(p.Scalars) > 0; i++ {
		o.meet(p.Scalars[p.vertex(3*n+i)])
	}
}

func widen(c asset.Color) mgl64.Vec4 {
	return mgl64.Vec4{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
}
