package section

import (
	"maps"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Modellers leave out what cannot be seen: the back of an eye and the socket behind it, or a neck under
// its lid. So a shell is a solid if each of its openings is inside another solid.

// mostPlugging is how many boxes and triangles are tried for a mesh, which takes a tenth of a second or so.
const mostPlugging = 1 << 23

type plugging struct {
	*Shells
	triangles *Triangles
	work      int
}

// plug closes the shells whose openings are all hidden. They keep their rims, which other meshes may need.
func (s *Shells) plug(t *Triangles) {
	p := plugging{Shells: s, triangles: t}
	// These have, for each point of a shell's openings, the shells around it.
	plugs := map[uint32][][]uint32{}
	for i := range s.list {
		if own := &s.list[i]; len(s.list) > 1 && len(own.rim) > 0 && own.bulges() {
			if found := p.plugsOf(uint32(i)); found != nil {
				plugs[uint32(i)] = found
			}
		}
	}
	isSolid := func(i uint32) bool { return s.list[i].closed || plugs[i] != nil }
	isExposed := func(around []uint32) bool { return !slices.ContainsFunc(around, isSolid) }
	for before := -1; before != len(plugs); {
		before = len(plugs)
		for i, points := range plugs {
			if slices.ContainsFunc(points, isExposed) {
				delete(plugs, i)
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(plugs)) {
		s.list[i].closed = true
		s.addLids(i)
	}
}

// lid is a triangle across an opening of a shell.
type lid struct {
	corners [3]mgl32.Vec3
	shell   uint32
}

func (s *Shells) addLids(shell uint32) {
	for _, loop := range loopsOf(s.list[shell].rim) {
		middle := affine.Narrow(middleOf(loop))
		for _, edge := range loop {
			s.lids = append(s.lids, lid{[3]mgl32.Vec3{edge[1], edge[0], middle}, shell})
		}
	}
}

func middleOf(loop []rimEdge) (middle mgl64.Vec3) {
	for _, edge := range loop {
		middle = middle.Add(edge.middle().Mul(edge.length()))
	}
	return middle.Mul(1 / lengthOf(loop))
}

// plugsOf returns nil if any opening is in no other shell, but for pinholes.
func (p *plugging) plugsOf(shell uint32) (plugs [][]uint32) {
	allowed := pinholes * p.list[shell].thickness()
	for _, loop := range loopsOf(p.list[shell].rim) {
		if length := lengthOf(loop); length <= allowed {
			allowed -= length
			continue
		}
		for _, point := range nearRim(loop) {
			around := p.around(point, shell)
			if around == nil {
				return nil
			}
			plugs = append(plugs, around)
		}
	}
	return plugs
}

// loopsOf splits a rim into its connected parts.
func loopsOf(rim []rimEdge) [][]rimEdge {
	joined, at := newSets(len(rim)), make(map[mgl32.Vec3]uint32, len(rim))
	for i, edge := range rim {
		for _, end := range edge {
			if other, ok := at[end]; ok {
				joined.join(other, uint32(i))
			}
			at[end] = uint32(i)
		}
	}
	of, count := joined.number()
	loops := make([][]rimEdge, count)
	for i, edge := range rim {
		loops[of[i]] = append(loops[of[i]], edge)
	}
	return loops
}

// nearRim returns points of an opening, just short of its farthest along each axis. So a collar counts, and a skirt does not.
func nearRim(loop []rimEdge) (points []mgl64.Vec3) {
	const share = 0.8
	middle := middleOf(loop)
	for side := range 6 {
		axis, sign, farthest := side/2, float64(side%2*2-1), loop[0].middle()
		for _, edge := range loop {
			if at := edge.middle(); sign*at[axis] > sign*farthest[axis] {
				farthest = at
			}
		}
		points = append(points, middle.Add(farthest.Sub(middle).Mul(share)))
	}
	return points
}

// around returns the shells, but for one, that a point is inside. Rays go both ways along each axis, and two may leave by openings.
func (p *plugging) around(point mgl64.Vec3, but uint32) (shells []uint32) {
	if p.work += len(p.list); p.work > mostPlugging {
		return nil
	}
	// This has what each ray leaves a shell by, less what it enters it by.
	exits := map[uint32]*[6]int{}
	for i := range p.list {
		if box := &p.list[i].box; uint32(i) != but && spans(box, point, 0) && spans(box, point, 1) && spans(box, point, 2) {
			exits[uint32(i)] = new([6]int)
		}
	}
	for axis := 0; axis < 3 && len(exits) > 0; axis++ {
		p.cast(point, axis, exits)
	}
	for i, rays := range exits {
		if slices.Sort(rays[:]); rays[2] > 0 {
			shells = append(shells, i)
		}
	}
	return shells
}

func spans(b *affine.Box, point mgl64.Vec3, axis int) bool {
	return float64(b.Min[axis]) <= point[axis] && point[axis] <= float64(b.Max[axis])
}

// cast counts the triangles on the line through a point along an axis.
func (p *plugging) cast(point mgl64.Vec3, axis int, exits map[uint32]*[6]int) {
	p.work += len(p.boxes)
	for i := range p.boxes {
		if !spans(&p.boxes[i], point, (axis+1)%3) || !spans(&p.boxes[i], point, (axis+2)%3) {
			continue
		}
		p.work += run
		for n := i * run; n < min((i+1)*run, len(p.of)); n++ {
			switch facing, ahead := pierce(p.triangles.triangle(n), point, axis); {
			case facing == 0 || exits[p.of[n]] == nil:
			case ahead:
				exits[p.of[n]][2*axis] += facing
			default:
				exits[p.of[n]][2*axis+1] -= facing
			}
		}
	}
}

// pierce returns 1 if the line goes through a triangle that faces along the axis, -1 if that faces
// against it, and otherwise 0. A line through an edge goes through only one of its two triangles.
func pierce(corners [3]mgl32.Vec3, point mgl64.Vec3, axis int) (facing int, ahead bool) {
	u, v, height := (axis+1)%3, (axis+2)%3, 0.0
	for i := range corners {
		a, b := affine.Widen(corners[i]).Sub(point), affine.Widen(corners[(i+1)%3]).Sub(point)
		turn := float64(a[u]*b[v]) - float64(a[v]*b[u])
		height += turn * (float64(corners[(i+2)%3][axis]) - point[axis])
		if a[v] <= 0 && b[v] > 0 && turn > 0 {
			facing++
		} else if b[v] <= 0 && a[v] > 0 && turn < 0 {
			facing--
		}
	}
	return facing, height*float64(facing) > 0
}
