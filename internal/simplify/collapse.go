package simplify

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Costs are squares of errors, in radii.
const (
	// What is wrong with the look of a small area counts for at most this share of that area.
	lookShare = 0.05
	// What is thin has little error when it vanishes, so the area that is lost counts too, by this share.
	lossShare = 0.25
	// mostLoss is the share of its area that a patch may lose or gain in all, so that foliage stays as dense.
	mostLoss = 0.06
	// Without normals, each triangle shows as a facet, and its shape counts this many times as much.
	facetWeight = 4
)

const (
	// leastArea is under that of any triangle that matters, and keeps squares of areas within float32.
	leastArea = 1e-17
	// A collapse may turn a triangle by up to the angle of this cosine.
	turnCosine = 0.25
	// A point with more triangles than this stays, which bounds the work for each.
	largestFan = 128
	none       = math.MaxUint32
)

// collapser simplifies a patch by moving points onto their neighbours, the cheapest first.
type collapser struct {
	patch
	source  *source
	shading int
	// scale turns metres into radii.
	scale float32

	// shapes is indexed by point, and looks by wedge, each of which has slopes for its attributes.
	shapes, looks []quadric
	slopes        []slope
	states        []pointState
	onBorder      []bool
	// mergedInto is indexed by wedge.
	mergedInto []uint32

	// cornerPoints has the point of each corner. Fans lists the corners by point, from fanStarts.
	cornerPoints, fans, fanStarts []uint32
	// normals are the triangles', as they first were.
	normals []vector
	// ranked holds a cost above each point that can move.
	ranked []uint64
	sorter arrays.Sorter
	pairs  [][2]uint32

	area float32
	// worst holds the greatest costs so far. No move may cost mostCost.
	worst    Error
	mostCost float32
}

type pointState struct {
	// target is the neighbour that it is cheapest to move onto, and movedTo the point that it is now.
	target, movedTo uint32
	// refused has a bit for each neighbour that it cannot move onto, by the neighbour's number.
	refused uint64
	// floor is what its last try showed it to cost.
	floor float32
	// touched says that it has moved, or been moved onto, in this pass.
	touched bool
}

func newCollapser(p *patch, s *source) *collapser {
	c := &collapser{
		patch: *p, source: s, shading: s.shading(), scale: 1 / s.radius, mostCost: math.MaxFloat32,
		shapes: make([]quadric, len(p.points)), looks: make([]quadric, len(p.wedges)), slopes: make([]slope, len(p.attributes)),
		onBorder: make([]bool, len(p.points)), states: make([]pointState, len(p.points)), mergedInto: make([]uint32, len(p.wedges)), fanStarts: make([]uint32, len(p.points)+2),
	}
	c.wedges, c.corners = slices.Clone(p.wedges), slices.Clone(p.corners)
	c.cornerPoints, c.ranked = make([]uint32, 0, len(p.corners)), make([]uint64, 0, len(p.points))
	for w := range c.mergedInto {
		c.mergedInto[w] = uint32(w)
	}
	c.relink()
	c.normals = make([]vector, c.triangles())
	for t := range c.normals {
		points := c.cornerPoints[3*t:]
		c.normals[t] = cross(c.way(points[0], points[1]), c.way(points[0], points[2])).unit()
	}
	c.measure()
	return c
}

// next returns the corner that follows one in its triangle.
func next(corner uint32) uint32 {
	if corner%3 == 2 {
		return corner - 2
	}
	return corner + 1
}

func (c *collapser) way(from, to uint32) vector {
	return c.points[to].at.minus(c.points[from].at).times(c.scale)
}

func (c *collapser) fan(point uint32) []uint32 {
	return c.fans[c.fanStarts[point]:c.fanStarts[point+1]]
}

func (c *collapser) slopesOf(wedge uint32) []slope { return c.slopes[int(wedge)*c.stride:][:c.stride] }

// relink drops the triangles that have collapsed, and lists the rest by point.
func (c *collapser) relink() {
	corners, points, starts := c.corners[:0], c.cornerPoints[:0], c.fanStarts
	clear(starts)
	for rest := c.corners; len(rest) >= 3; rest = rest[3:] {
		w0, w1, w2 := c.mergedInto[rest[0]], c.mergedInto[rest[1]], c.mergedInto[rest[2]]
		if p0, p1, p2 := c.wedges[w0].point, c.wedges[w1].point, c.wedges[w2].point; p0 != p1 && p1 != p2 && p2 != p0 {
			corners, points = append(corners, w0, w1, w2), append(points, p0, p1, p2)
			starts[p0+2]++
			starts[p1+2]++
			starts[p2+2]++
		}
	}
	for p := range c.states {
		starts[p+2] += starts[p+1]
		c.states[p].movedTo, c.states[p].touched = uint32(p), false
	}
	c.corners, c.cornerPoints, c.fans = corners, points, arrays.Resized(c.fans, len(corners))
	for corner, p := range points {
		c.fans[starts[p+1]] = uint32(corner)
		starts[p+1]++
	}
}

// reduce returns the patch with about this many triangles, or with as few as it can.
func (c *collapser) reduce(triangles int) *patch {
	c.forgetRefusals()
	for pass := 0; pass < mostPasses && c.triangles() > triangles+triangles/32; pass++ {
		if c.rank(); len(c.ranked) == 0 {
			break
		}
		// A collapse takes two triangles, and keeps some of the next cheapest from this pass.
		wanted := (c.triangles() - triangles + 1) / 2
		c.tryCheapest(min(triesFor(wanted, pass, c.triangles()), len(c.ranked)), wanted)
	}
	return c.fitted()
}

const mostPasses = 24

func (c *collapser) forgetRefusals() {
	for p := range c.states {
		c.states[p].refused = 0
	}
}

// triesFor returns how many moves to try in a pass. Each pass looks further, in case the cheapest all fail.
func triesFor(wanted, pass, triangles int) int { return wanted + wanted/2 + pass*triangles/256 }

// tryCheapest ends a pass, with up to wanted moves from the first of the ranked.
func (c *collapser) tryCheapest(count, wanted int) {
	tries := c.ranked[:count]
	limit := math.Float32frombits(uint32(tries[len(tries)-1]>>33) | costStep)
	for i := 0; i < len(tries) && wanted > 0; i++ {
		if c.try(uint32(tries[i]), math.Float32frombits(uint32(tries[i]>>33)), limit) {
			wanted--
		}
	}
	c.relink()
}

// Costs are sorted by costBits of their bits, which leaves out the sign and those of costStep.
const costBits, costStep = 11, 1<<20 - 1

// rank finds each point's cheapest move, and sorts the points by that.
func (c *collapser) rank() {
	c.ranked = c.ranked[:0]
	for p := range uint32(len(c.points)) {
		if fan := c.fan(p); len(fan) > 0 && len(fan) <= largestFan && !c.points[p].locked {
			if cost := c.aim(p, fan); max(cost, c.states[p].floor) < c.mostCost {
				c.ranked = append(c.ranked, uint64(math.Float32bits(max(cost, c.states[p].floor, 0)))<<33|uint64(p))
			}
		}
	}
	c.ranked = c.sorter.Sort(c.ranked, costBits)
}

// aim picks a point's target, and returns the cost of moving there.
func (c *collapser) aim(p uint32, fan []uint32) float32 {
	state, shape, first := &c.states[p], &c.shapes[p], c.corners[fan[0]]
	// The neighbours before and after the corners are the same ones, but on a border.
	plain, open := true, uint32(0)
	for _, corner := range fan {
		after := next(corner)
		plain, open = plain && c.corners[corner] == first, open^c.cornerPoints[after]^c.cornerPoints[next(after)]
	}
	best, weight := float32(math.MaxFloat32), c.source.shapeWeight()
	for n := range len(fan) * (1 + int(min(open, 1))) {
		var at uint32
		if n < len(fan) {
			at = next(fan[n])
		} else {
			at = next(next(fan[n-len(fan)]))
		}
		target := c.cornerPoints[at]
		way := c.way(p, target)
		sum := float32(shape.at(way) * weight)
		if sum >= best || state.refused>>(target%64)&1 != 0 {
			continue
		}
		var look float32
		if plain {
			look = lookAt(&c.looks[first], c.slopesOf(first), way, c.attributesOf(first), c.attributesOf(c.corners[at]))
		} else {
			for _, pair := range c.pair(p, target) {
				look += lookAt(&c.looks[pair[0]], c.slopesOf(pair[0]), way, c.attributesOf(pair[0]), c.attributesOf(pair[1]))
			}
		}
		if most := lookShare * shape.area * shape.area; look > most {
			look = most
		}
		if sum += look; sum < best {
			best, state.target = sum, target
		}
	}
	if best == math.MaxFloat32 {
		return best
	}
	return best / (shape.area + tiny)
}

// pair lists a point's wedges, each with the target's that shares a triangle with it, or else with itself.
func (c *collapser) pair(p, target uint32) [][2]uint32 {
	c.pairs = c.pairs[:0]
	for _, corner := range c.fan(p) {
		w, i := c.corners[corner], 0
		for i < len(c.pairs) && c.pairs[i][0] != w {
			i++
		}
		if i == len(c.pairs) {
			c.pairs = append(c.pairs, [2]uint32{w, w})
		}
		if after := next(corner); c.cornerPoints[after] == target {
			c.pairs[i][1] = c.corners[after]
		} else if before := next(after); c.cornerPoints[before] == target {
			c.pairs[i][1] = c.corners[before]
		}
	}
	return c.pairs
}

// try moves a point onto its target, unless that proves wrong or to cost more than a limit.
func (c *collapser) try(p uint32, cost, limit float32) bool {
	state := &c.states[p]
	target := state.target
	if state.touched || c.states[target].touched {
		return false
	}
	loss, ok := c.inspect(p, target)
	lost := c.lost + loss/(c.area+tiny)
	if !ok || max(lost, -lost) > mostLoss && max(lost, -lost) > max(c.lost, -c.lost) {
		state.refused |= 1 << (target % 64)
		return false
	}
	if state.floor = lossShare * max(loss, -loss); state.floor > limit {
		return false
	}
	way, shape := c.way(p, target), &c.shapes[p]
	shape.move(way)
	c.worst = c.worst.atLeast(Error{max(shape.constant/(shape.area+tiny), state.floor), max(cost, state.floor)})
	c.shapes[target].add(shape)
	for _, pair := range c.pair(p, target) {
		from, to := pair[0], pair[1]
		moveLook(&c.looks[from], c.slopesOf(from), way, c.attributesOf(from), c.attributesOf(to))
		if c.mergedInto[from], c.wedges[from].point = to, target; from == to {
			continue
		}
		c.looks[to].add(&c.looks[from])
		for k, own, sum := 0, c.slopesOf(from), c.slopesOf(to); k < len(own); k++ {
			sum[k] = slope{sum[k].gradient.plus(own[k].gradient), sum[k].excess + own[k].excess}
		}
	}
	c.lost, state.touched, state.movedTo = lost, true, target
	c.states[target] = pointState{movedTo: target, touched: true}
	return true
}

// inspect returns the area that a move would take from an outline or from something thin. It
// fails if the move would turn a triangle over.
func (c *collapser) inspect(p, target uint32) (loss float32, ok bool) {
	// A fan is of something thin if its triangles face together by less than this share of their area.
	const thinShare = 0.75
	var (
		facingBefore, facingAfter vector
		before, after             float32
	)
	way := c.way(p, target)
	for _, corner := range c.fan(p) {
		second := next(corner)
		a, b := c.states[c.cornerPoints[second]].movedTo, c.states[c.cornerPoints[next(second)]].movedTo
		u, v := c.way(p, a), c.way(p, b)
		old := cross(u, v)
		oldArea := old.length()
		if facingBefore, before = facingBefore.plus(old), before+oldArea; a == target || b == target || a == b {
			continue
		}
		moved := cross(u.minus(way), v.minus(way))
		area := moved.length()
		if dot(old, moved) < turnCosine*oldArea*area || area < oldArea/(1<<12) {
			return 0, false
		}
		facingAfter, after = facingAfter.plus(moved), after+area
	}
	if facingBefore.length() < thinShare*before {
		return (before - after) / 2, true
	}
	return dot(facingBefore.minus(facingAfter), facingBefore.unit()) / 2, true
}

// fitted returns what is left, with the points and the shading moved to where they best stand for
// what they took in. Otherwise round things would shrink, and their shading flatten.
func (c *collapser) fitted() *patch {
	// A triangle sags below its corners, which go this many times as far to make up for that.
	const overshoot = 1.6
	reach := sqrt(c.worst.Shape)
	p := c.subset(c.corners, func(to *patch, w uint32, newPoint bool) {
		own, look := c.wedges[w].point, &c.looks[w]
		if c.points[own].locked {
			return
		}
		way := c.shapes[own].best().times(overshoot)
		if length := way.length(); !(length <= reach) {
			way = way.times(reach / length)
		}
		if at := &to.points[len(to.points)-1].at; newPoint && !c.onBorder[own] && way.length() > 0 {
			*at = at.plus(way.times(c.source.radius))
		}
		// The gradient of a sliver can be far off.
		most, attributes := c.source.normalWeight/8, to.attributesOf(uint32(len(to.wedges)-1))
		for k, s := range c.slopesOf(w)[:c.shading] {
			attributes[k] += min(max(s.excess/(look.area+tiny), -most), most)
		}
	})
	p.Error = p.plus(Error{reach * c.source.radius, sqrt(c.worst.Look) * c.source.radius})
	return p
}
