package camera

import "math"

// Hash is for finding a camera among many. As a map's key, a camera is slow, and so large that it is allocated.
func (c *Camera) Hash() (hash uint64) {
	for _, x := range [...]float64{
		c.Position[0], c.Position[1], c.Position[2], c.Right[0], c.Right[1], c.Right[2], c.Back[0], c.Back[1], c.Back[2],
		c.HalfWidth, c.HalfHeight, c.ShiftX, c.ShiftY, c.Near, c.Far,
	} {
		hash = (hash ^ math.Float64bits(x)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return hash
}
