// Package uploads_test draws scenes whose cost is in getting their assets to the GPU.
package uploads_test

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestMain(m *testing.M) { stage.Main(m) }

// grid returns a scene with a drawable in the middle of each of side × side cells, in rows from the top.
func grid(t testing.TB, side int, drawable func(cell int) components.Drawable) *frontend.Scene {
	scene, _ := stage.New(t)
	middle := func(n int) float64 { return (2*float64(n)+1)/float64(side) - 1 }
	for cell := range side * side {
		scene.Spawn(drawable(cell), components.At(middle(cell%side), -middle(cell/side), 0))
	}
	return scene
}

func colorOf(cell int) color.NRGBA {
	return color.NRGBA{R: uint8(cell), G: uint8(cell >> 8 * 5), B: uint8(cell * 7), A: 255}
}

// textured gives each cell a texture of its own, of one colour.
func textured(t testing.TB, side, texels int) *frontend.Scene {
	size := 2 / float32(side)
	box := asset.Box(size, size, size)
	return grid(t, side, func(cell int) components.Drawable {
		img := image.NewRGBA(image.Rect(0, 0, texels, texels))
		draw.Draw(img, img.Rect, image.NewUniform(colorOf(cell)), image.Point{}, draw.Src)
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: asset.NewTexture(img)}})
		return components.Drawable{Mesh: box, Material: material}
	})
}

// A cell is a pixel, so it shows its texture's last level.
func TestEachOfManyTexturesShowsItsOwnColor(t *testing.T) {
	img := stage.Render(t, textured(t, stage.Side, 8))
	for cell := range stage.Side * stage.Side {
		c := colorOf(cell)
		stage.ExpectPixel(t, img, cell%stage.Side, cell/stage.Side, asset.SRGB(c.R, c.G, c.B))
	}
}

// Each box fills its cell from the left by its own number of pixels, and is replaced in its turn.
func TestEachOfManyMeshesKeepsItsOwnShapeThroughChurn(t *testing.T) {
	const side, pixel = 16, 2.0 / stage.Side
	const cellPixels = stage.Side / side
	material, random := stage.Unlit(stage.Red), rand.New(rand.NewPCG(5, 5))
	var widths [side * side]int
	var meshes [side * side]*asset.Mesh
	reshape := func(cell int) {
		widths[cell] = 1 + random.IntN(cellPixels)
		g, _ := asset.Box(float32(widths[cell])*pixel, cellPixels*pixel, 1).Geometry()
		g = g.Clone()
		for i := range g.Positions {
			g.Positions[i][0] -= float32(cellPixels-widths[cell]) * pixel / 2
		}
		// Triangles with no area give the meshes many sizes.
		g.Indices = append(g.Indices, make([]uint32, 3*random.IntN(100))...)
		testkit.OK(t, meshes[cell].SetGeometry(g))
	}
	engine := stage.NewEngine(t, grid(t, side, func(cell int) components.Drawable {
		meshes[cell] = asset.Box(1, 1, 1)
		reshape(cell)
		return components.Drawable{Mesh: meshes[cell], Material: material}
	}), diorama.Options{})
	for range 10 {
		img := stage.Image(t, engine)
		for i := range stage.Side * stage.Side {
			x, y := i%stage.Side, i/stage.Side
			if want := x%cellPixels < widths[y/cellPixels*side+x/cellPixels]; (img.Pix[4*i] == 255) != want {
				t.Fatalf("pixel %d, %d is %v, and covered should be %v", x, y, img.At(x, y), want)
			}
		}
		for _, cell := range random.Perm(len(meshes))[:100] {
			reshape(cell)
		}
	}
}

// firstFrames times an engine from its start to its close, with one picture between.
func firstFrames(b *testing.B, scene *frontend.Scene) {
	options := &diorama.Options{Device: stage.Device(b), Width: 256, Height: 256}
	for b.Loop() {
		_, err := diorama.Render(b.Context(), scene, options)
		testkit.OK(b, err)
	}
}

func BenchmarkManyTextures(b *testing.B) { firstFrames(b, textured(b, 100, 16)) }

func BenchmarkManyMeshes(b *testing.B) {
	const side = 224
	firstFrames(b, grid(b, side, func(cell int) components.Drawable {
		return components.Drawable{Mesh: asset.Box(1.0/side, 1.0/side, float32(1+cell)/side/side)}
	}))
}

func BenchmarkManyThickLines(b *testing.B) {
	const side = 100
	g, _ := asset.Box(1.0/side, 1.0/side, 1.0/side).Geometry()
	edges := testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Lines, Positions: g.Positions}))
	shared := components.Drawable{Mesh: edges, Material: asset.NewMaterial(asset.MaterialOptions{Thickness: 2})}
	engine := stage.NewEngine(b, grid(b, side, func(int) components.Drawable { return shared }), diorama.Options{Width: 512, Height: 512})
	stage.Image(b, engine)
	for b.Loop() {
		stage.Image(b, engine)
	}
	b.ReportMetric(float64(engine.Stats().DrawCalls), "draws")
}
