package trails

import (
	_ "embed"
	"math"
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// fenceAt is the number of metres from the arena's middle to its edges.
const fenceAt = reach * cellSize

func buildArena(scene *frontend.Scene) {
	dusk := asset.SkyOptions{Zenith: asset.RGB(0.001, 0.002, 0.01), Horizon: asset.RGB(0.05, 0.025, 0.13), Ground: asset.RGB(0.01, 0.01, 0.03)}
	scene.Spawn(components.Environment{Panorama: asset.Sky(dusk)})
	scene.Spawn(components.Fog{Color: dusk.Horizon, Distance: 260, Height: 25})
	scene.Spawn(floorLayer, components.Drawable{Mesh: asset.Plane(2000, 2000), Material: asset.NewMaterial(asset.MaterialOptions{
		Color: asset.RGB(0.05, 0.055, 0.07), Roughness: 0.5, Emissive: asset.RGB(0.08, 0.22, 0.45),
		Effect: asset.EffectOf(floorShader), Params: asset.Params{"spacing": asset.Float(cellSize), "fence": asset.Float(fenceAt)},
	})})
	fence(scene)
	skyline(scene)
}

func fence(scene *frontend.Scene) {
	w := newWall(scene, asset.RGB(0.12, 0.16, 0.3))
	start := cell{-reach, -reach}
	w.begin(start.position())
	for _, corner := range [...]cell{{reach, -reach}, {reach, reach}, {-reach, reach}} {
		w.bend(corner.position())
	}
	w.stretch(start.position())
}

// skyline is a ring of towers with bands of light, in two entities.
func skyline(scene *frontend.Scene) {
	const count = 90
	random := rand.New(rand.NewPCG(2, 7))
	var towers, bands components.Instances
	for i := range count {
		z, x := math.Sincos(2 * math.Pi * float64(i) / count)
		distance, width, height := 130+110*random.Float64(), 7+8*random.Float64(), 10+50*math.Pow(random.Float64(), 2)
		towers.Positions = append(towers.Positions, mgl64.Vec3{x * distance, height / 2, z * distance})
		towers.Scales = append(towers.Scales, mgl64.Vec3{width, height, width})
		color := [...]asset.Color{colors[0], colors[0], colors[2], colors[4]}[random.IntN(4)]
		for band := range 1 + random.IntN(3) {
			bands.Positions = append(bands.Positions, mgl64.Vec3{x * distance, height - 0.5 - 2.5*float64(band), z * distance})
			bands.Scales = append(bands.Scales, mgl64.Vec3{width + 0.2, 0.35, width + 0.2})
			bands.Colors = append(bands.Colors, color)
		}
	}
	box := asset.Box(1, 1, 1)
	scene.Spawn(towers, components.Drawable{Mesh: box, Material: asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(0.1, 0.1, 0.14), Roughness: 0.6})})
	scene.Spawn(bands, components.Drawable{Mesh: box, Material: neon(1.5)})
}

var (
	//go:embed sheet.wgsl
	sheetSource string
	//go:embed floor.wgsl
	floorSource string

	sheetShader, floorShader = asset.NewShader("sheet", sheetSource), asset.NewShader("floor", floorSource)
)

// sheetOfLight adds to what is behind it, so walls that cross need no sorting.
func sheetOfLight(color asset.Color, reflected bool) *asset.Material {
	pass := asset.Pass{Shader: sheetShader, State: asset.State{Blending: asset.BlendAdd}}
	params := asset.Params{"height": asset.Float(wallHeight), "sharpness": asset.Float(1)}
	if reflected {
		params["sharpness"] = asset.Float(0)
	}
	return asset.NewMaterial(asset.MaterialOptions{
		Shading: asset.Unlit, Color: color, AlphaMode: asset.Blend, DoubleSided: true,
		Effect: asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{pass}}}}, Params: params,
	})
}

// neon is a white for tints to colour, since a tint cannot be brighter than 1.
func neon(brightness float32) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: brighter(asset.White(), brightness)})
}

func neonLine(color asset.Color, pixels float32) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: color, Thickness: pixels})
}

func brighter(c asset.Color, times float32) asset.Color {
	return asset.RGB(c.R*times, c.G*times, c.B*times)
}

func whiter(c asset.Color, share float32) asset.Color {
	return asset.RGB(c.R+share*(1-c.R), c.G+share*(1-c.G), c.B+share*(1-c.B))
}
