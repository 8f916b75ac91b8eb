package aids

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Arrows is an arrow from each position, along its vector. They are instances of one mesh, so a pick's
// Instance is an arrow's index. One whose vector is zero, or that is not finite, is not drawn.
type Arrows struct {
	Positions, Vectors []mgl64.Vec3
	// Scale multiplies the vectors. Zero means 1.
	Scale float64

	// Color is that of them all, or multiplies their Colors or the colours of their Scalars. With none
	// of the three, the Scalars are the lengths of the Vectors. A ColorScale with no range takes theirs.
	Color      asset.Color
	Colors     []asset.Color
	Scalars    []float32
	ColorScale asset.ColorScale
}

func (a Arrows) build(_ *ecs.World, d *drawing) error {
	count, p := len(a.Positions), paint{a.Color, a.Colors, a.Scalars, a.ColorScale}
	if len(a.Vectors) != count {
		return fmt.Errorf("it has %d Vectors for %d Positions", len(a.Vectors), count)
	}
	if err := cmp.Or(p.check(count), checkSize("Scale, without its sign,", math.Abs(a.Scale), math.MaxFloat64)); err != nil {
		return err
	}
	if err := d.shapeArrow(sidesFor(count)); err != nil {
		return err
	}
	in := &d.instances
	in.Positions, in.Colors, in.Scalars = append(in.Positions[:0], a.Positions...), append(in.Colors[:0], a.Colors...), append(in.Scalars[:0], a.Scalars...)
	in.Rotations, in.Scales = resized(in.Rotations, count), resized(in.Scales, count)
	if a.Color == (asset.Color{}) && len(a.Colors)+len(a.Scalars) == 0 {
		in.Scalars = resized(in.Scalars, count)
		p.scalars = in.Scalars
	}
	scale, byLength := cmp.Or(a.Scale, 1), len(in.Scalars) > len(a.Scalars)
	for i := range a.Vectors {
		v := &a.Vectors[i]
		length := math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2])
		if byLength {
			in.Scalars[i] = float32(length)
		}
		in.Rotations[i], in.Scales[i] = mgl64.Quat{W: 1}, mgl64.Vec3{}
		if size := length * math.Abs(scale); size > 0 && size <= largest {
			in.Rotations[i], in.Scales[i] = turnUpTo(v, math.Copysign(1/length, scale)), mgl64.Vec3{size, size, size}
		}
	}
	o := p.material("arrows", asset.Lambert, func(i int) bool { return finite(&a.Positions[i]) && finite(&a.Vectors[i]) })
	// The lengths of unit vectors differ by rounding, which is not to be spread over the map.
	if s := o.ColorScale; byLength && *s != a.ColorScale && s.Max-s.Min < 1e-5*s.Max {
		s.Min = s.Max
	}
	o.NoShadow, d.repeated = true, true
	d.material.SetOptions(o)
	return nil
}

func (d *drawing) shapeArrow(sides int) error {
	if sides == d.arrowSides {
		return nil
	}
	if d.arrowSides = sides; sides > fewestSides {
		return d.mesh.SetGeometry(arrow(sides, 0.035, 0.1, 0.3))
	}
	// These are a few pixels long, so they are stout. An edited mesh asks for no second sample, which would double their cost.
	return cmp.Or(d.mesh.SetGeometry(arrow(sides, 0.1, 0.2, 0.4)), d.mesh.Edit(0, asset.Geometry{}))
}

// turnUpTo returns the shortest turn from +Y to a vector, which a factor makes a unit.
func turnUpTo(v *mgl64.Vec3, factor float64) mgl64.Quat {
	x, w, z := v[2]*factor, 1+v[1]*factor, -v[0]*factor
	squared := x*x + w*w + z*z
	if squared < 1e-16 {
		return mgl64.Quat{V: mgl64.Vec3{1, 0, 0}}
	}
	unit := 1 / math.Sqrt(squared)
	return mgl64.Quat{W: w * unit, V: mgl64.Vec3{x * unit, 0, z * unit}}
}

// sidesFor makes arrows plainer as they get too many for any to be large in the picture.
func sidesFor(count int) int {
	switch {
	case count <= 2_000:
		return roundSides
	case count <= 20_000:
		return 6
	}
	return fewestSides
}

func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
