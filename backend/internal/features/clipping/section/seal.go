package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A crack is no wider than these shares of the size of all the shells, and of the length of its edge.
	crackOfSize, crackOfEdge = 1e-3, 0.1
	// mostSealed is the most edges among which cracks are looked for.
	mostSealed = 1 << 18
	// A shell still counts as closed with a rim of up to this length, for each unit of its thickness.
	pinholes = 1
)

// rimEdge is one that has a triangle on only one side.
type rimEdge [2]mgl32.Vec3

func (e *rimEdge) middle() mgl64.Vec3 { return affine.Widen(e[0]).Add(affine.Widen(e[1])).Mul(0.5) }
func (e *rimEdge) length() float64    { return affine.Widen(e[1]).Sub(affine.Widen(e[0])).Len() }

func lengthOf(rim []rimEdge) (length float64) {
	for i := range rim {
		length += rim[i].length()
	}
	return length
}

// shell is a connected surface.
type shell struct {
	box affine.Box
	// These are sums over its triangles: twice their areas, the same along their normals, and six times their volumes from the origin.
	area   float64
	facing mgl64.Vec3
	volume float64
	rim    []rimEdge
	closed bool
}

func (s *shell) add(corners *[3]mgl32.Vec3) {
	a := affine.Widen(corners[0])
	normal := affine.Widen(corners[1]).Sub(a).Cross(affine.Widen(corners[2]).Sub(a))
	s.area, s.facing, s.volume = s.area+normal.Len(), s.facing.Add(normal), s.volume+a.Dot(normal)
	for i := range corners {
		s.box.Extend(&corners[i])
	}
}

func (s *shell) absorb(other *shell) {
	s.area, s.facing, s.volume = s.area+other.area, s.facing.Add(other.facing), s.volume+other.volume
	s.box.Union(&other.box)
}

// thickness is its volume over its area, which is negative if it faces inwards. Any opening is closed from the middle of its box.
func (s *shell) thickness() float64 {
	middle := affine.Widen(s.box.Min).Add(affine.Widen(s.box.Max)).Mul(0.5)
	return (s.volume - middle.Dot(s.facing)) / (3 * s.area)
}

// settle decides whether it is closed, by how long its rim is for its thickness.
func (s *shell) settle() {
	if s.closed = !(lengthOf(s.rim) > pinholes*math.Abs(s.thickness())); s.closed {
		s.rim = nil
	}
}

// probe is the middle of an edge of a rim.
type probe struct {
	middle mgl64.Vec3
	edge   *rimEdge
	shell  uint32
	sealed bool
}

// seal joins the shells whose rims run along each other, as they do at rounded seams, at T-junctions and
// between the materials of a solid. It returns the new shells, and which of them each old one is in.
func seal(shells []shell) (sealed []shell, into []uint32) {
	var probes []probe
	all, joined, edges := affine.EmptyBox(), newSets(len(shells)), 0
	for i := range shells {
		all.Union(&shells[i].box)
		edges += len(shells[i].rim)
	}
	if edges > mostSealed {
		for i := range shells {
			shells[i].settle()
			shells[i].rim = nil
		}
		return shells, joined
	}
	for i := range shells {
		for n := range shells[i].rim {
			e := &shells[i].rim[n]
			probes = append(probes, probe{middle: e.middle(), edge: e, shell: uint32(i)})
		}
	}
	arrange(probes, 0)
	search := crackSearch{joined: joined, widest: crackOfSize * all.Size().Len()}
	for _, p := range probes {
		search.from, search.to, search.shell = affine.Widen(p.edge[0]), affine.Widen(p.edge[1]), p.shell
		search.visit(probes, 0)
	}
	into, count := joined.number()
	sealed = slices.Repeat([]shell{{box: affine.EmptyBox()}}, count)
	for i := range shells {
		sealed[into[i]].absorb(&shells[i])
	}
	for _, p := range probes {
		if own := &sealed[into[p.shell]]; !p.sealed {
			own.rim = append(own.rim, *p.edge)
		}
	}
	for i := range sealed {
		sealed[i].settle()
	}
	return sealed, into
}

// arrange makes a k-d tree, in which the middle probe parts the others along each axis in turn.
func arrange(probes []probe, axis int) {
	if half := len(probes) / 2; half > 0 {
		slices.SortFunc(probes, func(a, b probe) int { return cmp.Compare(a.middle[axis], b.middle[axis]) })
		arrange(probes[:half], (axis+1)%3)
		arrange(probes[half+1:], (axis+1)%3)
	}
}

// crackSearch seals the probes that lie on one edge, and run against it.
type crackSearch struct {
	joined   sets
	widest   float64
	from, to mgl64.Vec3
	shell    uint32
}

func (s *crackSearch) visit(probes []probe, axis int) {
	if len(probes) == 0 {
		return
	}
	half, along := len(probes)/2, s.to.Sub(s.from)
	p, width := &probes[half], min(s.widest, crackOfEdge*along.Len())
	below, above := min(s.from[axis], s.to[axis])-width <= p.middle[axis], max(s.from[axis], s.to[axis])+width >= p.middle[axis]
	if below {
		s.visit(probes[:half], (axis+1)%3)
	}
	if above {
		s.visit(probes[half+1:], (axis+1)%3)
	}
	if !below || !above {
		return
	}
	offset, own := p.middle.Sub(s.from), affine.Widen(p.edge[1].Sub(p.edge[0]))
	gap := offset.Sub(along.Mul(mgl64.Clamp(offset.Dot(along)/along.LenSqr(), 0, 1))).Len()
	if against := -0.9 * own.Len() * along.Len(); gap <= width && own.Dot(along) < against {
		p.sealed = true
		s.joined.join(p.shell, s.shell)
	}
}
