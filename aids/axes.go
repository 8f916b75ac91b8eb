package aids

import (
	"cmp"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
)

// Axes is a red arrow along X, a green one along Y and a blue one along Z. They look the same in any light.
type Axes struct {
	// Length is that of each. Zero means 1.
	Length float64
}

// sharedAxes is a world's resource, by which a frame at each of a thousand poses is still one draw.
type sharedAxes struct {
	material *asset.Material
	// meshes are those of the last few lengths.
	meshes map[float64]*asset.Mesh
}

func (a Axes) build(w *ecs.World, d *drawing) error {
	const mostLengths = 64
	if err := checkSize("Length", a.Length, largest); err != nil {
		return err
	}
	s, length := ecs.Resource[sharedAxes](w), cmp.Or(a.Length, 1)
	if s == nil {
		s = &sharedAxes{asset.NewMaterial(asset.MaterialOptions{Name: "axes", Shading: asset.Unlit, NoShadow: true}), map[float64]*asset.Mesh{}}
		ecs.SetResource(w, s)
	}
	if s.meshes[length] == nil {
		mesh, err := asset.AdoptMesh(axes(float32(length)))
		if err != nil {
			return err
		}
		if len(s.meshes) == mostLengths {
			clear(s.meshes)
		}
		s.meshes[length] = mesh
	}
	d.shared, d.repeated = components.Drawable{Mesh: s.meshes[length], Material: s.material}, false
	return nil
}

// axes has its shading in its colours.
func axes(length float32) (g asset.Geometry) {
	up, light := arrow(roundSides, 0.018, 0.055, 0.2), mgl32.Vec3{1, 1.5, 1}.Normalize()
	for axis, color := range [...]asset.Color{asset.SRGB(240, 60, 60), asset.SRGB(80, 205, 70), asset.SRGB(60, 120, 255)} {
		turn := func(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[(4-axis)%3], v[(5-axis)%3], v[(6-axis)%3]} }
		for _, index := range up.Indices {
			g.Indices = append(g.Indices, uint32(len(g.Positions))+index)
		}
		for i, p := range up.Positions {
			g.Positions = append(g.Positions, turn(p).Mul(length))
			g.Normals = append(g.Normals, turn(up.Normals[i]))
			g.Colors = append(g.Colors, color.Mix(asset.RGB(0, 0, 0), 0.35*(1-turn(up.Normals[i]).Dot(light))))
		}
	}
	return g
}
