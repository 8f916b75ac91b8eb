package shadows

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// cascadeRatio is how many times as far each cascade reaches as the one before, within a Distance.
	cascadeRatio = 3.5
	// Fitted cascades end at powers of two that are normally a step apart. When there are too few, the
	// last may be widestGap powers beyond the one before, and the others widestInnerGap.
	step, widestGap, widestInnerGap = fitting.Step, 4, 3.5
)

// cascade is the sphere that one map of a sun must cover.
type cascade struct {
	center mgl64.Vec3
	radius float64
	// end is the depth up to which it and the finer ones hold a perspective view, or zero.
	end float64
}

func (s *mapSet) bounded() bool { return s.Bounds.Size() != mgl64.Vec3{} }

// isWhole reports whether a cascade is the one around the Bounds.
func (s *mapSet) isWhole(n int) bool { return s.bounded() && n == len(s.cascades)-1 }

// fitCascades finds at least one, and up to as many as the options allow, finest first.
func (s *mapSet) fitCascades() {
	v, count := &s.viewer, s.Cascades
	whole := cascade{radius: math.Inf(1)}
	if s.bounded() {
		whole, count = cascade{center: s.Bounds.Center(), radius: s.Bounds.Size().Len() / 2}, count-1
	}
	switch {
	case count < 1:
	case v.Orthographic:
		s.fitOrthographic(s.fitter.Survey(v), count)
	case s.Distance > 0 && !s.bounded():
		s.divide(min(s.Distance, v.Far-v.Near))
	default:
		found := s.fitter.Survey(v)
		if !v.Telephoto() || !s.fitTelephoto(found, count) {
			s.fitPerspective(found, count, whole.radius)
		}
	}
	if s.bounded() {
		for len(s.cascades) > 0 && s.cascades[len(s.cascades)-1].radius > whole.radius/4 {
			s.cascades = s.cascades[:len(s.cascades)-1]
		}
		s.cascades = append(s.cascades, whole)
	}
}

// around returns the smallest cascade that holds what a perspective viewer sees between two depths.
func (s *mapSet) around(from, to float64) cascade {
	v := &s.viewer
	if v.Surround {
		return cascade{v.Position, to, to}
	}
	corner := v.HalfDiagonal()
	depth := min(to, (from+to)/2*(1+corner*corner))
	return cascade{v.Position.Sub(v.Back.Mul(depth)), math.Hypot(to-depth, to*corner), to}
}

// divide shares a distance among all the cascades.
func (s *mapSet) divide(distance float64) {
	for n := range s.Cascades {
		from, to := s.viewer.Near, s.viewer.Near+distance/math.Pow(cascadeRatio, float64(s.Cascades-1-n))
		if n > 0 {
			from += (to - from) / cascadeRatio
		}
		s.cascades = append(s.cascades, s.around(from, to))
	}
}

// fitPerspective picks cascades from a series of fixed sizes. As things come and go, one is added or
// dropped only while it holds nothing, so no shadow changes. Only a view that needs more sizes than
// there are cascades has them spread out.
func (s *mapSet) fitPerspective(found fitting.Survey, count int, wholeRadius float64) {
	v := &s.viewer
	if found.Farthest == 0 {
		found.Nearest, found.NearestAtMost = 1, 1
	}
	unit := s.around(0, 1)
	// A cascade's far side is well beyond the depth at which it ends.
	farSide := unit.center.Sub(v.Position).Len() + unit.radius/cascadeCore
	least := fitting.PowerFor(max(found.Finest, v.Near))
	last := max(least, fitting.PowerFor(min(max(found.ShadowDistance(), min(found.Nearest, found.Farthest), v.Near), v.Far, wholeRadius/unit.radius/16)))
	if s.bounded() && found.Nearest > math.Ldexp(farSide, last) {
		return // From so far away, the one map of the bounds will do.
	}
	firstFor := func(nearest float64) int {
		return min(last, max(least, fitting.PowerFor(min(max(nearest, v.Near), math.Ldexp(farSide, last))/farSide)))
	}
	s.powers = s.powers[:0]
	for power := firstFor(found.Nearest); power <= last; power += step {
		s.powers = append(s.powers, power)
	}
	if len(s.powers) > count && !v.Surround {
		s.dropEmpty(farSide)
	}
	if len(s.powers) <= count {
		for _, power := range s.powers {
			s.cascades = append(s.cascades, s.around(0, math.Ldexp(1, power)))
		}
		return
	}
	// The second size can serve for the first, and those near a camera inside an object were a guess.
	powers, most := s.powers[1:], widestGap*(count-1)/step+1
	for len(powers) > most && powers[0] <= firstFor(found.NearestAtMost) {
		powers = powers[1:]
	}
	if count == 1 {
		powers = powers[min(2, len(powers)-1):]
	}
	s.spread(powers[:min(len(powers), most)], count)
}

// dropEmpty drops the sizes with nothing in view, such as those between a cockpit and the ground.
// Those past all that is in view stay, so that looking down changes nothing.
func (s *mapSet) dropEmpty(farSide float64) {
	kept, emptyFrom, first := s.powers[:0], s.powers[0], s.powers[0]
	for _, power := range s.powers {
		depths := fitting.Span{From: math.Ldexp(1, power-step), To: math.Ldexp(farSide, power)}
		if power == first {
			depths.From = s.viewer.Near
		}
		if s.fitter.SeesBetween(&s.viewer, depths, fitting.InsideShare) {
			kept, emptyFrom = append(kept, power), power+step
		}
	}
	for last := s.powers[len(s.powers)-1]; emptyFrom <= last; emptyFrom += step {
		kept = append(kept, emptyFrom)
	}
	s.powers = kept
}

// spread covers sizes with fewer cascades, of which some end halfway between two sizes.
func (s *mapSet) spread(powers []int, count int) {
	gaps := min(len(powers), count) - 1
	for n := range gaps + 1 {
		beyondFirst := step * (len(powers) - 1) * n / max(gaps, 1)
		if n < gaps {
			beyondFirst = min(beyondFirst, int(widestInnerGap*float64(n)))
		}
		s.cascades = append(s.cascades, s.around(0, math.Ldexp(1, powers[(beyondFirst+1)/step]-beyondFirst%step)))
	}
}

// roundRadius rounds up to a power of √2, since shadows shimmer when their map is resized.
func roundRadius(radius float64) float64 { return math.Exp2(math.Ceil(2*math.Log2(radius)) / 2) }

// fitTelephoto gives a long lens cascades that are little wider than its view. They cover the depths
// of all that it sees or else of its small things, with one more for the rest. It fails if even
// those are too far apart.
func (s *mapSet) fitTelephoto(found fitting.Survey, count int) bool {
	depths := found.All
	// Each cascade ends this many times as far as it starts.
	ratio := 1 + 4*s.viewer.HalfDiagonal()
	needed := func() float64 { return max(math.Ceil(math.Log(depths.To/depths.From)/math.Log(ratio)), 1) }
	if depths.Empty() {
		return false
	}
	smallOnly := !(needed() <= float64(count))
	if smallOnly {
		if found.Small.Empty() || count < 2 {
			return false
		}
		count, depths = count-1, fitting.Span{From: found.Small.From / math.Sqrt(ratio), To: found.Small.To * math.Sqrt(ratio)}.Intersect(found.All)
	}
	parts := min(needed(), float64(count))
	if ratio = max(ratio, math.Pow(depths.To/depths.From, 1/parts)); !(ratio < 2) {
		return false
	}
	from := math.Sqrt(depths.From*depths.To) / math.Pow(ratio, parts/2)
	for range int(parts) {
		c := s.around(from, from*ratio)
		s.cascades, from = append(s.cascades, cascade{center: c.center, radius: roundRadius(max(c.radius, found.Finest))}), from*ratio
	}
	if smallOnly && !s.bounded() {
		s.cascades = append(s.cascades, s.around(0, fitting.RoundUp(min(found.All.To, max(found.ShadowDistance(), from)))))
	}
	return true
}

// fitOrthographic lines up cascades of one size along the view, through the depths at which it sees
// something. If there are too few, they go to its small things, and the last covers all.
func (s *mapSet) fitOrthographic(found fitting.Survey, count int) {
	v := &s.viewer
	corner, depths := v.HalfDiagonal(), found.All
	if depths.Empty() {
		depths = fitting.Span{From: v.Near, To: v.Near}
	}
	radius := roundRadius(max(1.5*corner, found.Finest))
	length := 2 * math.Sqrt(radius*radius-corner*corner)
	add := func(depth, radius float64) {
		s.cascades = append(s.cascades, cascade{center: v.Position.Sub(v.Back.Mul(depth)), radius: radius})
	}
	row := func(over fitting.Span, most int) {
		tiles := min(max(math.Ceil((over.To-over.From)/length), 1), float64(most))
		start := min(over.From, (over.From+over.To-tiles*length)/2)
		if over.To-over.From > tiles*length {
			start = over.From
		}
		for n := range int(tiles) {
			add(start+(float64(n)+0.5)*length, radius)
		}
	}
	if depths.To-depths.From <= float64(count)*length {
		row(depths, count)
		return
	}
	focus := depths
	if !found.Small.Empty() {
		focus = fitting.Span{From: found.Small.From - corner, To: found.Small.To + corner}
	}
	row(focus, count-1)
	if s.Distance > 0 {
		depths = depths.Intersect(fitting.Span{From: focus.From - s.Distance, To: focus.From + s.Distance})
	}
	add((depths.From+depths.To)/2, roundRadius(math.Hypot(corner, (depths.To-depths.From)/2)))
}

// addCascade adds a sun's map. The edges of shadows keep still as the viewer moves, because the map
// is around a sphere, which turning does not resize, and it moves by whole texels. It takes many
// at once, so that it can be kept meanwhile.
func (s *mapSet) addCascade(toward mgl64.Vec3, spread float64, n int) {
	c, sphere, soft := camera.Facing(toward), s.cascades[n], s.penumbraOf(n, spread)
	radius, used := sphere.radius/cascadeCore, sphere.radius/cascadeCore
	if s.isWhole(n) {
		used += soft.widest // Its shadows spread beyond what casts them.
	} else {
		radius += soft.widest // What is around it casts into it.
	}
	snapped := func(share float64) mgl64.Vec3 {
		along := func(axis mgl64.Vec3) mgl64.Vec3 {
			step := 2 * radius * share
			return axis.Mul(math.Round(sphere.center.Dot(axis)/step) * step)
		}
		return along(c.Right).Add(along(c.Up)).Add(along(c.Back))
	}
	c.Position = snapped(mapStep)
	c.Orthographic, c.HalfWidth, c.HalfHeight, c.Near, c.Far = true, radius, radius, -sunReach*radius, radius
	s.add(shadowMap{camera: c, center: snapped(1 / float64(s.Size)), radius: used, penumbra: soft, layer: s.layers, viewport: image.Rect(0, 0, s.Size, s.Size)})
}
