package aids

import (
	"iter"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// finite is false too for a point that is too far out to draw.
func finite(p *mgl64.Vec3) bool { return p[0]*p[0]+p[1]*p[1]+p[2]*p[2] <= largest*largest }

// strips yields the first point of each run of usable ones, and the one after its last.
func strips(count int, usable func(point int) bool) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		for first, end := 0, 0; first < count; first = end + 1 {
			for end = first; end < count && usable(end); {
				end++
			}
			if end > first && !yield(first, end) {
				return
			}
		}
	}
}

// measure returns the size of the finite points, and the place that a mesh of them is measured from.
// That is the origin, unless they are so far from it that float32 would lose their shape.
func measure(points []mgl64.Vec3) (size float64, origin mgl64.Vec3) {
	const far = 16
	bounds := asset.EmptyBounds()
	for i := range points {
		if finite(&points[i]) {
			bounds.Extend(points[i])
		}
	}
	if bounds.Empty() {
		return 0, origin
	}
	if size = bounds.Size().Len(); bounds.Center().Len() > far*size {
		origin = bounds.Center()
	}
	return size, origin
}

// shapeAt gives it a mesh that is measured from a place. One instance takes it there, which
// leaves the entity's transform to its owner.
func (d *drawing) shapeAt(origin mgl64.Vec3, g asset.Geometry, o asset.MaterialOptions) error {
	if err := d.mesh.SetGeometry(g); err != nil {
		return err
	}
	d.material.SetOptions(o)
	d.instances, d.repeated, d.arrowSides = components.Instances{Positions: []mgl64.Vec3{origin}}, origin != mgl64.Vec3{}, 0
	return nil
}

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
