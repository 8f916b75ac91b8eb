package spatial

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Slack is the share of a coordinate's size that spheres and planes are padded
// by. It is several float32 roundings, so culling errs only towards keeping.
const Slack = 1.0 / (1 << 21)

// Sphere bounds one member. A NaN radius means that there is no member.
type Sphere struct{ X, Y, Z, Radius float32 }

// Absent returns the sphere of no member, which no frustum holds.
func Absent() Sphere { return Sphere{Radius: math.Float32frombits(0x7fc00000)} }

// Enclose returns a sphere that surely holds the given float64 one, and whether
// that is finite.
func Enclose(x, y, z, radius float64) (Sphere, bool) {
	padded := radius + (math.Abs(x)+math.Abs(y)+math.Abs(z)+radius)*Slack
	return Sphere{float32(x), float32(y), float32(z), float32(padded)}, padded < MaxRadius
}

// Unpadded undoes [Enclose], and reports whether what float32 left of the sphere is within a percent or so.
func (s *Sphere) Unpadded() (center mgl64.Vec3, radius float64, fine bool) {
	x, y, z := float64(s.X), float64(s.Y), float64(s.Z)
	padding := (math.Abs(x) + math.Abs(y) + math.Abs(z)) * Slack
	return mgl64.Vec3{x, y, z}, float64(s.Radius) - padding, 16*padding < float64(s.Radius)
}

// MaxRadius keeps every coordinate, and sums of a few, within float32.
const MaxRadius = 1e30

// Present reports whether s is a member's sphere.
func (s Sphere) Present() bool { return s.Radius >= 0 }

// Plane keeps the points p for which X·px + Y·py + Z·pz + W is not negative.
// The zero Plane keeps everything.
type Plane struct{ X, Y, Z, W float32 }

// NewPlane returns the plane that keeps what lies at least distance from origin
// along the unit normal, moved back enough to cover its own rounding.
func NewPlane(normal, origin mgl64.Vec3, distance float64) Plane {
	pad := (math.Abs(origin[0]) + math.Abs(origin[1]) + math.Abs(origin[2]) + math.Abs(distance)) * Slack
	if math.IsInf(pad, 0) {
		return Plane{}
	}
	return Plane{float32(normal[0]), float32(normal[1]), float32(normal[2]), float32(pad - normal.Dot(origin) - distance)}
}

// Frustum is the space that all its planes keep.
type Frustum [6]Plane

// Touches reports whether s reaches the kept side of every plane. The
// conversions forbid fused multiply-adds, so that all processors agree.
func (f *Frustum) Touches(s *Sphere) bool {
	for i := range f {
		p := &f[i]
		if !(float32(p.X*s.X)+float32(p.Y*s.Y)+float32(p.Z*s.Z)+p.W+s.Radius >= 0) {
			return false
		}
	}
	return true
}

// allPlanes has one bit for each plane of a frustum.
const allPlanes = 1<<len(Frustum{}) - 1

// clip tests b against the planes in the mask, and returns those that cut it.
func (f *Frustum) clip(b *box, planes uint8) (cutting uint8, outside bool) {
	for i := range f {
		if planes&(1<<i) == 0 {
			continue
		}
		p := &f[i]
		least, most := float64(p.W), float64(p.W)
		for axis, n := range [3]float32{p.X, p.Y, p.Z} {
			low, high := float64(n)*float64(b.Min[axis]), float64(n)*float64(b.Max[axis])
			if n < 0 {
				low, high = high, low
			}
			least, most = least+low, most+high
		}
		if most < 0 {
			return 0, true
		}
		if least < 0 {
			cutting |= 1 << i
		}
	}
	return cutting, false
}

// scanPortable sets bit i of out to whether f touches spheres[i]. There are 64
// spheres for each word.
func scanPortable(f *Frustum, spheres []Sphere, out []uint64) {
	for w := range out {
		var word uint64
		block := spheres[w*64:][:64]
		for i := range block {
			if f.Touches(&block[i]) {
				word |= 1 << i
			}
		}
		out[w] = word
	}
}
