package simplify

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
)

// Thinning islands counts as an error of this share of their size.
const thinningError = 0.3

// island is a set of triangles that touch no others, such as a leaf.
type island struct {
	affine.Box
	area      float32
	triangles int
	locked    bool
	// growth is how many times as large it is made, and zero if it is dropped.
	growth float32
}

func (i *island) size() float32  { return float32(i.Size().Len()) }
func (i *island) middle() vector { return vectorOf(&i.Min).plus(vectorOf(&i.Max)).times(0.5) }

// thin drops half of a patch's small islands and has the rest grow by their area, so that foliage
// covers as much with fewer leaves (Cook and others, 2007). It returns the patch as it is if they then
// cover less, as tiles that lie side by side would.
func thin(p *patch) *patch {
	// With fewer, each island is a feature of its own.
	const fewestIslands = 64
	islandOf, islands := findIslands(p)
	small := slices.DeleteFunc(slices.Clone(islands), func(i *island) bool { return i.locked || !(i.area > 0) })
	slices.SortStableFunc(small, func(a, b *island) int { return cmp.Compare(a.size(), b.size()) })
	// The smallest that hold most of the triangles go, with any that are not much larger.
	count := 0
	for triangles := 0; count < len(small) && 3*triangles < 2*p.triangles(); count++ {
		triangles += small[count].triangles
	}
	if count < fewestIslands/2 {
		return p
	}
	for largest := 1.5 * small[count-1].size(); count < len(small) && small[count].size() <= largest; {
		count++
	}
	if small = small[:count]; count < fewestIslands {
		return p
	}
	added := thinningError * small[count-1].size()
	pairOff(small, 0)

	var corners, changed []uint32
	for triangle := range slices.Chunk(p.corners, 3) {
		growth := islandOf[p.wedges[triangle[0]].point].growth
		if growth != 1 {
			changed = append(changed, triangle...)
		}
		if growth > 0 {
			corners = append(corners, triangle...)
		}
	}
	thinned := p.subset(corners, func(to *patch, w uint32, newPoint bool) {
		if own, at := islandOf[p.wedges[w].point], &to.points[len(to.points)-1].at; newPoint && own.growth != 1 {
			*at = own.middle().plus(at.minus(own.middle()).times(own.growth))
		}
	})
	var grown []uint32
	for i, w := range corners {
		if islandOf[p.wedges[w].point].growth != 1 {
			grown = append(grown, thinned.corners[i])
		}
	}
	box := affine.EmptyBox()
	for _, i := range small {
		box.Union(&i.Box)
	}
	if !coversAsMuch(coverage(thinned, grown, box), coverage(p, changed, box)) {
		return p
	}
	thinned.Error = thinned.atLeast(Error{added, added})
	return thinned
}

// findIslands returns the island of each point, and all of them.
func findIslands(p *patch) (islandOf, islands []*island) {
	leaders := make([]uint32, len(p.points))
	for i := range leaders {
		leaders[i] = uint32(i)
	}
	leader := func(i uint32) uint32 {
		for leaders[i] != i {
			leaders[i] = leaders[leaders[i]]
			i = leaders[i]
		}
		return i
	}
	for corner, w := range p.corners {
		a, b := leader(p.wedges[w].point), leader(p.wedges[p.corners[next(uint32(corner))]].point)
		leaders[max(a, b)] = min(a, b)
	}
	islandOf = make([]*island, len(p.points))
	for i, own := range p.points {
		if islandOf[i] = islandOf[leader(uint32(i))]; islandOf[i] == nil {
			islandOf[i] = &island{Box: affine.EmptyBox(), growth: 1}
			islands = append(islands, islandOf[i])
		}
		islandOf[i].Extend(new(own.at.array()))
		islandOf[i].locked = islandOf[i].locked || own.locked
	}
	for triangle := range slices.Chunk(p.corners, 3) {
		a, b, c := p.wedges[triangle[0]].point, p.wedges[triangle[1]].point, p.wedges[triangle[2]].point
		islandOf[a].area += cross(p.points[b].at.minus(p.points[a].at), p.points[c].at.minus(p.points[a].at)).length()
		islandOf[a].triangles++
	}
	return islandOf, islands
}

// pairOff halves islands along their longest axis until two are left, and has one stand for both.
// Which one goes by a number, so that the survivors do not drift one way.
func pairOff(islands []*island, number uint32) {
	if len(islands) == 2 {
		kept, dropped := islands[mix(number+1)>>8&1], islands[mix(number+1)>>8&1^1]
		if dropped.area > 2*kept.area {
			kept, dropped = dropped, kept
		}
		kept.growth, dropped.growth = sqrt(1+dropped.area/kept.area), 0
	}
	if len(islands) <= 2 {
		return
	}
	box := affine.EmptyBox()
	for _, i := range islands {
		box.Extend(new(i.middle().array()))
	}
	axis := box.LongestAxis()
	slices.SortStableFunc(islands, func(a, b *island) int { return cmp.Compare(a.Min[axis]+a.Max[axis], b.Min[axis]+b.Max[axis]) })
	half := (len(islands) + 2) / 4 * 2
	pairOff(islands[:half], number)
	pairOff(islands[half:], number+uint32(half))
}
