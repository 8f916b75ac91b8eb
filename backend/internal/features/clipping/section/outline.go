package section

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// segment has the solid on its left, seen from above the plane.
type segment struct{ from, to mgl64.Vec2 }

// outline is where a plane meets one solid, or one hollow.
type outline struct {
	solid    uint32
	segments []segment
	// color is the sum of those along it, and length the sum of their weights.
	color  mgl64.Vec4
	length float64
	// scalar is the one that all its vertices have, or else NaN. Valued says that one has been met.
	scalar float32
	valued bool
	// area is negative for a hollow.
	area      float64
	low, high mgl64.Vec2
}

// measure must follow the last segment.
func (o *outline) measure() {
	o.segments = bridged(o.segments)
	o.low, o.high = boxOf(o.segments)
	for _, s := range o.segments {
		a, b := s.from.Sub(o.low), s.to.Sub(o.low)
		o.area += (a[0]*b[1] - a[1]*b[0]) / 2
	}
}

// boxOf returns the corners of a rectangle around closed loops.
func boxOf(segments []segment) (low, high mgl64.Vec2) {
	low, high = mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	for _, s := range segments {
		low, high = mgl64.Vec2{min(low[0], s.from[0]), min(low[1], s.from[1])}, mgl64.Vec2{max(high[0], s.from[0]), max(high[1], s.from[1])}
	}
	return low, high
}

// meet takes the scalar of a vertex. Those that differ say nothing of what is inside.
func (o *outline) meet(scalar float32) {
	if o.valued && scalar != o.scalar {
		scalar = float32(math.NaN())
	}
	o.scalar, o.valued = scalar, true
}

// paint is what a solid gives its cap. It has the bits of the scalar, so that NaNs are equal.
type paint struct {
	color  asset.Color
	scalar uint32
}

func (o *outline) paint() paint {
	p := paint{asset.RGB(1, 1, 1), math.Float32bits(float32(math.NaN()))}
	if o.length > 0 {
		c := o.color.Mul(1 / o.length)
		p.color = asset.Color{R: float32(c[0]), G: float32(c[1]), B: float32(c[2]), A: float32(c[3])}
	}
	if o.valued {
		p.scalar = math.Float32bits(o.scalar)
	}
	return p
}

// around returns the smallest of some outlines whose rectangle holds o's, or else o.
func (o *outline) around(others []*outline) *outline {
	best := o
	for _, s := range others {
		if s.area > -o.area && (best == o || s.area < best.area) && s.low[0] <= o.low[0] && s.low[1] <= o.low[1] && s.high[0] >= o.high[0] && s.high[1] >= o.high[1] {
			best = s
		}
	}
	return best
}

// layer is the outlines of one paint.
type layer struct {
	segments []segment
	paint
	// largest is the greatest of their areas.
	largest float64
}

// layersOf puts each hollow with the solid around it, whatever their paints.
func layersOf(outlines []*outline) (layers []layer) {
	at := map[paint]int{}
	varied := slices.ContainsFunc(outlines, func(o *outline) bool { return o.paint() != outlines[0].paint() })
	for _, o := range outlines {
		own := o.paint()
		if varied && o.area < 0 {
			own = o.around(outlines).paint()
		}
		n, known := at[own]
		if !known {
			n, at[own], layers = len(layers), len(layers), append(layers, layer{paint: own})
		}
		layers[n].segments, layers[n].largest = append(layers[n].segments, o.segments...), max(layers[n].largest, math.Abs(o.area))
	}
	return layers
}
