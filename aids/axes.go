package aids

import (
	"cmp"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// Axes is a red arrow along X, a green one along Y and a blue one along Z. They look the same in any light.
type Axes struct {
	// Length is that of each. Zero means 1.
	Length float64
}

func (a Axes) build(d *drawing) error {
	if err := checkSize("Length", a.Length, largest); err != nil {
		return err
	}
	var g asset.Geometry
	up, light := arrow(roundSides, 0.018, 0.055, 0.2), mgl32.Vec3{1, 1.5, 1}.Normalize()
	for axis, color := range [...]asset.Color{asset.SRGB(240, 60, 60), asset.SRGB(80, 205, 70), asset.SRGB(60, 120, 255)} {
		turn := func(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[(4-axis)%3], v[(5-axis)%3], v[(6-axis)%3]} }
		for _, index := range up.Indices {
			g.Indices = append(g.Indices, uint32(len(g.Positions))+index)
		}
		for i, p := range up.Positions {
			g.Positions = append(g.Positions, turn(p).Mul(float32(cmp.Or(a.Length, 1))))
			g.Normals = append(g.Normals, turn(up.Normals[i]))
			g.Colors = append(g.Colors, color.Mix(asset.RGB(0, 0, 0), 0.35*(1-turn(up.Normals[i]).Dot(light))))
		}
	}
	return d.shape(g, asset.MaterialOptions{Name: "axes", Shading: asset.Unlit, NoShadow: true})
}
