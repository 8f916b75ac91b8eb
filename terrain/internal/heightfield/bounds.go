package heightfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Range is the least and the greatest of some heights.
type Range struct{ Low, High float32 }

// Nothing is the range that holds no height.
var Nothing = Range{math.MaxFloat32, -math.MaxFloat32}

// Union returns the least range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Low, s.Low), max(r.High, s.High)} }

func (r Range) grown(by float32) Range { return Range{r.Low - by, r.High + by} }

// However often it is applied, the filter leaves a height within overshoot times the
// range of the samples around it, and within sag times their greatest second difference.
const overshoot, sag = 0.47, 0.87

// Range returns the heights of a part of the patch, without a border.
func (p *Patch) Range(r Region) Range {
	all := Nothing
	for y := r.Y; y <= r.Y+r.Cells; y++ {
		for _, h := range p.Heights[p.index(r.X, y):][:r.Cells+1] {
			if h < all.Low {
				all.Low = h
			}
			if h > all.High {
				all.High = h
			}
		}
	}
	return all
}

// bend returns the greatest second difference in a part of the patch and its border.
func (p *Patch) bend(r Region) (most float32) {
	h, stride := p.Heights, p.Side()
	for line := -Border; line <= r.Cells+Border; line++ {
		across, down := p.index(r.X-1, r.Y+line), p.index(r.X+line, r.Y-1)
		for range r.Cells + 3 {
			for _, d := range [2]float32{h[across-1] - 2*h[across] + h[across+1], h[down-stride] - 2*h[down] + h[down+stride]} {
				if d*d > most {
					most = d * d
				}
			}
			across, down = across+1, down+stride
		}
	}
	return float32(math.Sqrt(float64(most)))
}

// DeepRange returns a range that holds the heights of a part of a patch at its own level
// and every finer one. Above the Sampled level, that part is the given quadrant.
func (l *Layout) DeepRange(p *Patch, quadrant int) Range {
	r := p.Quadrant(quadrant)
	all := p.Range(r)
	switch {
	case p.Level < l.Sampled:
		all = all.Union(p.Reach[quadrant])
		all = all.grown(overshoot * (all.High - all.Low))
	case l.touchesEdge(r, r.X) && l.touchesEdge(r, r.Y):
		// The filter is cut short at a cube's corner.
		all = all.grown(sag*p.bend(r) + overshoot*(all.High-all.Low))
	case p.Level < l.Finest:
		all = all.grown(sag * p.bend(r))
	}
	for _, most := range l.Noise[p.Level+1:] {
		all = all.grown((1 + 2*overshoot) * most)
	}
	return all
}

func (l *Layout) touchesEdge(r Region, first int) bool {
	return l.onEdge(r.Level, first) || l.onEdge(r.Level, first+r.Cells)
}

// Box is a box in the terrain's space, with unit axes.
type Box struct {
	Middle, Half mgl64.Vec3
	Axes         [3]mgl64.Vec3
}

// BoxOf returns a box around a region's ground and sea, given its heights. Its second
// axis is the vertical at the region's middle.
func (l *Layout) BoxOf(r Region, heights Range) Box {
	// The slack is for the GPU's rounding.
	slack := l.Spacing(r.Level)/16 + 1e-5*float64(max(-heights.Low, heights.High))
	low, high := float64(max(heights.Low, l.Sea))-slack, float64(max(heights.High, l.Sea))+slack
	x, y, cells := float64(r.X), float64(r.Y), float64(r.Cells)
	if !l.Planet() {
		last := l.Last(r.Level)
		from, to := l.Position(0, r.Level, x, y, low), l.Position(0, r.Level, min(x+cells, last.X()), min(y+cells, last.Y()), high)
		return Box{from.Add(to).Mul(0.5), to.Sub(from).Mul(0.5), [3]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
	}
	up := l.Cube(r.Face, r.Level, x+cells/2, y+cells/2).Normalize()
	across := faces[r.Face].Down.Cross(up).Mul(-1).Normalize()
	b := Box{Axes: [3]mgl64.Vec3{across, up, across.Cross(up)}}
	// Seen from the planet's middle, the region is within its corners' outline on a plane
	// that touches its top.
	from, to := mgl64.Vec3{0, l.Radius + low, 0}, mgl64.Vec3{0, l.Radius + high, 0}
	for corner := range 4 {
		d := l.Cube(r.Face, r.Level, x+float64(corner&1)*cells, y+float64(corner>>1)*cells).Normalize()
		from[1] = min(from[1], (l.Radius+low)*d.Dot(up))
		for axis := 0; axis < 3; axis += 2 {
			aside := d.Dot(b.Axes[axis]) / d.Dot(up) * to[1]
			from[axis], to[axis] = min(from[axis], aside), max(to[axis], aside)
		}
	}
	b.Half = to.Sub(from).Mul(0.5)
	for axis, direction := range b.Axes {
		b.Middle = b.Middle.Add(direction.Mul((from[axis] + to[axis]) / 2))
	}
	return b
}

// Enter returns the least t from 0 to reach at which origin + t×direction is in the box.
func (b *Box) Enter(origin, direction mgl64.Vec3, reach float64) (t float64, ok bool) {
	from := origin.Sub(b.Middle)
	for axis, along := range b.Axes {
		at, speed := from.Dot(along), direction.Dot(along)
		// Rounding must not let a ray slip between two boxes.
		half := b.Half[axis]*(1+1e-6) + 1e-12*math.Abs(at)
		if speed == 0 {
			if math.Abs(at) > half {
				return 0, false
			}
			continue
		}
		first, second := (-half-at)/speed, (half-at)/speed
		t, reach = max(t, min(first, second)), min(reach, max(first, second))
	}
	return t, t <= reach
}
