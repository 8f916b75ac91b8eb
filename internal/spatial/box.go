package spatial

import (
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

// box is the bounds of some spheres.
type box struct {
	affine.Box
	// radius is at least that of the largest sphere in it.
	radius float32
}

func (s *Sphere) center() mgl32.Vec3 { return mgl32.Vec3{s.X, s.Y, s.Z} }

func (s *Sphere) box(enlarged float32) box {
	r := s.Radius * enlarged
	return box{affine.Box{Min: mgl32.Vec3{s.X - r, s.Y - r, s.Z - r}, Max: mgl32.Vec3{s.X + r, s.Y + r, s.Z + r}}, s.Radius}
}

func (b *box) holds(o *box) bool { return b.Contains(&o.Box) && b.radius >= o.radius }

func (b *box) extend(o *box) {
	b.Union(&o.Box)
	if o.radius > b.radius {
		b.radius = o.radius
	}
}
