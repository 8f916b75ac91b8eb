package city

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

//go:embed facade.wgsl
var facadeSource string

// kit is all the shapes that the city is made of. Each is one draw call in a view for each of its
// levels of detail, whatever the sizes and tints of the entities that use it.
type kit struct {
	box, flat, leafy, conifer, marker components.Drawable
	// These are a tower's walls. Those that face away from the sun need no lighting or shadows, which
	// are most of what a pixel costs on a driver that runs on the CPU.
	sunny, shady components.Drawable
}

func newKit() (kit, error) {
	matte := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})
	bright := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit})
	windows, storey := asset.EffectOf(asset.NewShader("facade", facadeSource)), asset.Params{"ground": asset.Float(kerbHeight), "floor_height": asset.Float(floorHeight)}
	facade := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, Effect: windows, Params: storey})
	dim := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(0.58, 0.58, 0.6), Effect: windows, Params: storey})

	box, boxErr := boxSides(func(normal mgl64.Vec3) bool { return normal.Y() >= 0 })
	sunny, sunnyErr := boxSides(func(normal mgl64.Vec3) bool { return normal.Y() == 0 && normal.Dot(sunlight) < 0 })
	shady, shadyErr := boxSides(func(normal mgl64.Vec3) bool { return normal.Y() == 0 && normal.Dot(sunlight) >= 0 })
	return kit{
		box:     components.Drawable{Mesh: box, Material: matte},
		flat:    components.Drawable{Mesh: asset.Plane(1, 1), Material: matte},
		leafy:   components.Drawable{Mesh: asset.Sphere(0.5, 20), Material: matte},
		conifer: components.Drawable{Mesh: asset.Cone(0.5, 1, 8), Material: matte},
		marker:  components.Drawable{Mesh: asset.Torus(0.5, 0.1, 16), Material: bright},
		sunny:   components.Drawable{Mesh: sunny, Material: facade},
		shady:   components.Drawable{Mesh: shady, Material: dim},
	}, cmp.Or(boxErr, sunnyErr, shadyErr)
}

// boxSides returns some sides of a unit box.
func boxSides(wanted func(normal mgl64.Vec3) bool) (*asset.Mesh, error) {
	g, _ := asset.Box(1, 1, 1).Geometry()
	g.Indices = slices.DeleteFunc(slices.Clone(g.Indices), func(i uint32) bool {
		x, y, z := g.Normals[i].Elem()
		return !wanted(mgl64.Vec3{float64(x), float64(y), float64(z)})
	})
	return asset.NewMesh(g)
}
