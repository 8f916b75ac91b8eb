package backend

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// cascadeRatio is how many times as far each cascade reaches as the one before, within a Distance.
	cascadeRatio = 3.5
	// Fitted cascades end at powers of two: normally every second, at least every fourth, and
	// closer than that but for the last.
	rung, widestGap, widestInnerGap = 2, 4, 3.5
	// A perspective view is narrow if its corners are within this slope of its middle.
	narrowCorner = 0.25
)

// rungFor returns the power of two at which the first rung at or beyond a depth ends.
func rungFor(depth float64) int { return rung * int(math.Ceil(math.Log2(depth)/rung)) }

// cascade is the sphere that one map of a sun must cover.
type cascade struct {
	middle mgl64.Vec3
	radius float64
	// end is the depth up to which it and the finer ones hold a perspective view, or zero.
	end float64
}

func (s *shadowMaps) bounded() bool { return s.Bounds.Size() != mgl64.Vec3{} }

// fitCascades finds at least one, and up to as many as the options allow, finest first.
func (b *Backend) fitCascades(s *shadowMaps) {
	v, count := &s.viewer, s.Cascades
	whole := cascade{radius: math.Inf(1)}
	if s.bounded() {
		whole, count = cascade{middle: s.Bounds.Center(), radius: s.Bounds.Size().Len() / 2}, count-1
	}
	switch {
	case count < 1:
	case v.orthographic:
		s.tile(b.survey(v), count)
	case s.Distance > 0 && !s.bounded():
		s.divide(min(s.Distance, v.far-v.near))
	default:
		found := b.survey(v)
		if !v.narrow() || !s.focus(found, count) {
			b.climb(s, found, count, whole.radius)
		}
	}
	if s.bounded() {
		for len(s.cascades) > 0 && s.cascades[len(s.cascades)-1].radius > whole.radius/4 {
			s.cascades = s.cascades[:len(s.cascades)-1]
		}
		s.cascades = append(s.cascades, whole)
	}
}

// around returns the smallest cascade that holds what a perspective eye sees between two depths.
func (e *eye) around(from, to float64) cascade {
	if e.surround {
		return cascade{e.position, to, to}
	}
	corner := e.corner()
	depth := min(to, (from+to)/2*(1+corner*corner))
	return cascade{e.position.Sub(e.back.Mul(depth)), math.Hypot(to-depth, to*corner), to}
}

// divide shares a distance among all the cascades.
func (s *shadowMaps) divide(distance float64) {
	for n := range s.Cascades {
		from, to := s.viewer.near, s.viewer.near+distance/math.Pow(cascadeRatio, float64(s.Cascades-1-n))
		if n > 0 {
			from += (to - from) / cascadeRatio
		}
		s.cascades = append(s.cascades, s.viewer.around(from, to))
	}
}

// climb takes a perspective view's cascades from a ladder of fixed sizes. As things come and
// go, a rung is added or dropped only while it holds nothing, so no shadow changes. Only a
// view that holds things on more rungs than there are cascades has them spread out.
func (b *Backend) climb(s *shadowMaps, found survey, count int, wholeRadius float64) {
	v := &s.viewer
	if found.farthest == 0 {
		found.nearest, found.nearestAtMost = 1, 1
	}
	unit := v.around(0, 1)
	// A cascade's far side is well beyond the depth at which it ends.
	farSide := unit.middle.Sub(v.position).Len() + unit.radius/shader.CascadeCore
	least := rungFor(max(found.finest, v.near))
	last := max(least, rungFor(min(max(found.reach(), min(found.nearest, found.farthest), v.near), v.far, wholeRadius/unit.radius/16)))
	if s.bounded() && found.nearest > math.Ldexp(farSide, last) {
		return // From so far away, the one map of the bounds will do.
	}
	firstFor := func(nearest float64) int {
		return min(last, max(least, rungFor(min(max(nearest, v.near), math.Ldexp(farSide, last))/farSide)))
	}
	s.rungs = s.rungs[:0]
	for power := firstFor(found.nearest); power <= last; power += rung {
		s.rungs = append(s.rungs, power)
	}
	if len(s.rungs) > count && !v.surround {
		b.dropEmptyRungs(s, farSide)
	}
	if len(s.rungs) <= count {
		for _, power := range s.rungs {
			s.cascades = append(s.cascades, v.around(0, math.Ldexp(1, power)))
		}
		return
	}
	// The second rung can serve for the first, and those near an eye inside a body were a guess.
	rungs, most := s.rungs[1:], widestGap*(count-1)/rung+1
	for len(rungs) > most && rungs[0] <= firstFor(found.nearestAtMost) {
		rungs = rungs[1:]
	}
	if count == 1 {
		rungs = rungs[min(2, len(rungs)-1):]
	}
	s.spread(rungs[:min(len(rungs), most)], count)
}

// dropEmptyRungs drops those with nothing in view, such as the ones between a cockpit and the
// ground. Those past all that is in view stay, so that looking down changes nothing.
func (b *Backend) dropEmptyRungs(s *shadowMaps, farSide float64) {
	kept, emptyFrom, first := s.rungs[:0], s.rungs[0], s.rungs[0]
	for _, power := range s.rungs {
		depths := span{math.Ldexp(1, power-rung), math.Ldexp(farSide, power)}
		if power == first {
			depths.from = s.viewer.near
		}
		if b.seesBetween(&s.viewer, depths, insideShare) {
			kept, emptyFrom = append(kept, power), power+rung
		}
	}
	for last := s.rungs[len(s.rungs)-1]; emptyFrom <= last; emptyFrom += rung {
		kept = append(kept, emptyFrom)
	}
	s.rungs = kept
}

// spread shares rungs among fewer cascades, of which some end halfway to the next rung.
func (s *shadowMaps) spread(rungs []int, count int) {
	gaps := min(len(rungs), count) - 1
	for n := range gaps + 1 {
		step := rung * (len(rungs) - 1) * n / max(gaps, 1)
		if n < gaps {
			step = min(step, int(widestInnerGap*float64(n)))
		}
		s.cascades = append(s.cascades, s.viewer.around(0, math.Ldexp(1, rungs[(step+1)/rung]-step%rung)))
	}
}

func (e *eye) narrow() bool { return !e.orthographic && !e.surround && e.corner() < narrowCorner }

// stepped rounds a radius up, since a map that is resized has other texels.
func stepped(radius float64) float64 { return math.Exp2(math.Ceil(2*math.Log2(radius)) / 2) }

// focus gives a narrow view cascades that are little wider than it is, at the depths of what it
// holds, or else of its small things, with one more for all. It fails if those are too far apart.
func (s *shadowMaps) focus(found survey, count int) bool {
	v, depths := &s.viewer, found.all
	// Each slice ends this many times as far as it starts.
	ratio := 1 + 4*v.corner()
	slices := func() float64 { return max(math.Ceil(math.Log(depths.to/depths.from)/math.Log(ratio)), 1) }
	if depths.empty() {
		return false
	}
	some := !(slices() <= float64(count))
	if some {
		if found.small.empty() || count < 2 {
			return false
		}
		count, depths = count-1, span{found.small.from / math.Sqrt(ratio), found.small.to * math.Sqrt(ratio)}.intersect(found.all)
	}
	parts := min(slices(), float64(count))
	if ratio = max(ratio, math.Pow(depths.to/depths.from, 1/parts)); !(ratio < 2) {
		return false
	}
	from := math.Sqrt(depths.from*depths.to) / math.Pow(ratio, parts/2)
	for range int(parts) {
		c := v.around(from, from*ratio)
		s.cascades, from = append(s.cascades, cascade{middle: c.middle, radius: stepped(max(c.radius, found.finest))}), from*ratio
	}
	if some && !s.bounded() {
		s.cascades = append(s.cascades, v.around(0, upToRung(min(found.all.to, max(found.reach(), from)))))
	}
	return true
}

// tile strings cascades of one size along an orthographic view, through the depths at which
// it holds something. If they run out, they go to its small things, and the last takes all.
func (s *shadowMaps) tile(found survey, count int) {
	v := &s.viewer
	corner, depths := v.corner(), found.all
	if depths.empty() {
		depths = span{v.near, v.near}
	}
	radius := stepped(max(1.5*corner, found.finest))
	length := 2 * math.Sqrt(radius*radius-corner*corner)
	add := func(depth, radius float64) {
		s.cascades = append(s.cascades, cascade{middle: v.position.Sub(v.back.Mul(depth)), radius: radius})
	}
	row := func(over span, most int) {
		tiles := min(max(math.Ceil((over.to-over.from)/length), 1), float64(most))
		start := min(over.from, (over.from+over.to-tiles*length)/2)
		if over.to-over.from > tiles*length {
			start = over.from
		}
		for n := range int(tiles) {
			add(start+(float64(n)+0.5)*length, radius)
		}
	}
	if depths.to-depths.from <= float64(count)*length {
		row(depths, count)
		return
	}
	focus := depths
	if !found.small.empty() {
		focus = span{found.small.from - corner, found.small.to + corner}
	}
	row(focus, count-1)
	if s.Distance > 0 {
		depths = depths.intersect(span{focus.from - s.Distance, focus.from + s.Distance})
	}
	add((depths.from+depths.to)/2, stepped(math.Hypot(corner, (depths.to-depths.from)/2)))
}

// addCascade keeps the edges of shadows still as the camera moves: the map is around
// a sphere, which turning does not resize, and it moves by whole texels.
func (s *shadowMaps) addCascade(toward mgl64.Vec3, c cascade) {
	e, radius := facing(toward), c.radius/shader.CascadeCore
	texel := 2 * radius / float64(s.Size)
	snapped := func(axis mgl64.Vec3) mgl64.Vec3 { return axis.Mul(math.Round(c.middle.Dot(axis)/texel) * texel) }
	e.position = snapped(e.right).Add(snapped(e.up)).Add(snapped(e.back))
	e.orthographic, e.halfWidth, e.halfHeight, e.near, e.far = true, radius, radius, -shader.SunReach*radius, radius
	s.maps = append(s.maps, shadowMap{eye: e, layer: s.layers, viewport: image.Rect(0, 0, s.Size, s.Size)})
	s.layers++
}
