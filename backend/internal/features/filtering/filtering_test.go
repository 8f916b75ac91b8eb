package filtering_test

import (
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// meanError compares the red of a picture with that of a larger one, averaged in linear light.
func meanError(got, large *image.NRGBA, part image.Rectangle) (sum float64) {
	scale := large.Rect.Dx() / got.Rect.Dx()
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			var want float32
			for i := range scale * scale {
				want += stage.Light(large, x*scale+i%scale, y*scale+i/scale).R / float32(scale*scale)
			}
			sum += math.Abs(float64(stage.Light(got, x, y).R - want))
		}
	}
	return sum / float64(part.Dx()*part.Dy())
}

func TestStripesStaySharpAlongARoad(t *testing.T) {
	stripes := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range stripes.Pix {
		stripes.Pix[i] = uint8(i / 32 % 2 * 255)
	}
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 1, -1}))
	road := asset.Map{Texture: asset.NewTexture(stripes), Transform: asset.UVTransform{Scale: mgl32.Vec2{100, 100}}}
	scene.Spawn(stage.Made(asset.Plane(100, 100), asset.MaterialOptions{Shading: asset.Unlit, ColorMap: road}))
	draw := func(graph fg.Node, side int) *image.NRGBA {
		stage.SetGraph(t, scene, graph)
		return stage.RenderSized(t, scene, side, side)
	}
	truth, far := draw(fg.Forward(), 2048), image.Rect(48, 74, 80, 88)
	plain, slanted := meanError(draw(fg.Forward(), 128), truth, far), meanError(draw(fg.AnisotropicFiltering(fg.Forward()), 128), truth, far)
	if t.Logf("the error is %.3f, and %.3f without", slanted, plain); slanted > plain/2 {
		t.Error("want under half")
	}
}

func TestThinBrightMetalDoesNotSparkle(t *testing.T) {
	// These are the light along one wire in each of several frames, as it moves across a pixel.
	var sums []float64
	for step := range 8 {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, fg.Antialias(fg.Clear(stage.Black, fg.Detail(0, fg.Forward()))))
		scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, 0, -2}, Lux: 1})
		scene.Spawn(stage.Made(asset.Cylinder(0.06, 4, 32), asset.MaterialOptions{Metallic: 1, Roughness: 0.1}), components.At(float64(step)/8*2/stage.Side, 0, 0))
		img, sum := stage.Render(t, scene), 0.0
		for x := range stage.Side {
			sum += float64(stage.Light(img, x, 32).R)
		}
		sums = append(sums, sum)
	}
	for _, sum := range sums {
		if sum < 0.5*sums[0] || sum > 2*sums[0] || sum < 0.3 {
			t.Fatalf("its light goes %.2f", sums)
		}
	}
}
