package spatial

import "math"

type box struct {
	min, max [3]float32
	// radius is at least that of the largest sphere in it.
	radius float32
}

func emptyBox() box {
	const far = math.MaxFloat32
	return box{[3]float32{far, far, far}, [3]float32{-far, -far, -far}, 0}
}

func (s *Sphere) center() [3]float32 { return [3]float32{s.X, s.Y, s.Z} }

func (s *Sphere) box(enlarged float32) box {
	r := s.Radius * enlarged
	return box{[3]float32{s.X - r, s.Y - r, s.Z - r}, [3]float32{s.X + r, s.Y + r, s.Z + r}, s.Radius}
}

func (b *box) holds(o *box) bool {
	return b.min[0] <= o.min[0] && b.min[1] <= o.min[1] && b.min[2] <= o.min[2] &&
		b.max[0] >= o.max[0] && b.max[1] >= o.max[1] && b.max[2] >= o.max[2] && b.radius >= o.radius
}

// extend compares by hand, since min and max pay for NaNs that cannot occur.
func (b *box) extend(o *box) {
	for axis := range 3 {
		if o.min[axis] < b.min[axis] {
			b.min[axis] = o.min[axis]
		}
		if o.max[axis] > b.max[axis] {
			b.max[axis] = o.max[axis]
		}
	}
	if o.radius > b.radius {
		b.radius = o.radius
	}
}

func (b *box) longestAxis() uint8 {
	var longest uint8
	for axis := uint8(1); axis < 3; axis++ {
		if b.max[axis]-b.min[axis] > b.max[longest]-b.min[longest] {
			longest = axis
		}
	}
	return longest
}
