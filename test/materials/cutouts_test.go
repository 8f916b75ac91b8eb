package materials_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

var leafGreen = color.NRGBA{40, 200, 60, 255}

// leaves returns a texture of that green with these alphas, and black where they are zero.
func leaves(side int, alpha func(x, y int) uint8) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		if a := alpha(i%side, i/side); a > 0 {
			img.SetNRGBA(i%side, i/side, color.NRGBA{leafGreen.R, leafGreen.G, leafGreen.B, a})
		}
	}
	return img
}

// tiled is a material whose texture repeats this often along each side.
func tiled(texture *asset.Texture, times float32, mode asset.AlphaMode) asset.MaterialOptions {
	return asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: mode, ColorMap: asset.Map{Texture: texture, Transform: asset.UVTransform{Scale: mgl32.Vec2{times, times}}}}
}

// expectCover checks a picture's mean alpha, and that what shows is the leaves' green.
func expectCover(t *testing.T, img *image.NRGBA, want float64) {
	t.Helper()
	var alpha, green float64
	for p := img.Pix; len(p) > 0; p = p[4:] {
		alpha, green = alpha+float64(p[3]), green+float64(p[3])*float64(p[1])
	}
	if cover := alpha / 255 / float64(len(img.Pix)/4); math.Abs(cover-want) > want/10 {
		t.Errorf("it covers %.3f of the picture, want %.3f", cover, want)
	}
	if green /= alpha; math.Abs(green-float64(leafGreen.G)) > 4 {
		t.Errorf("its green is %.0f, want %d", green, leafGreen.G)
	}
}

func TestCutOutsKeepTheirCoverAndColourAtAnyDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	var blobs [32][32]bool
	for i := range 307 {
		blobs[i/32][i%32] = true
	}
	random.Shuffle(32*32, func(i, j int) { blobs[i/32][i%32], blobs[j/32][j%32] = blobs[j/32][j%32], blobs[i/32][i%32] })
	solid := func(is bool) uint8 { return map[bool]uint8{true: 255}[is] }
	textures := []struct {
		name  string
		alpha func(x, y int) uint8
		cover float64
	}{
		{"leaves", func(x, y int) uint8 { return solid(blobs[y/4][x/4]) }, 0.3},
		{"wires", func(x, y int) uint8 { return solid((x+y/3)%16 < 2) }, 0.125},
		{"holes", func(x, y int) uint8 { return solid(!blobs[y/4][x/4]) }, 0.7},
	}
	for name, graph := range map[string]fg.Node{"one sample": fg.Forward(), "four": fg.Antialias(fg.Forward())} {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, graph)
		e, sheet := stage.NewEngine(t, scene, diorama.Options{}), scene.Spawn()
		for _, texture := range textures {
			for _, mode := range []asset.AlphaMode{asset.Mask, asset.Blend} {
				for _, times := range []float32{1.1, 3, 21, 301} {
					t.Run(fmt.Sprint(name, " ", texture.name, " ", mode, " ", times), func(t *testing.T) {
						ecs.Set(scene.World(), sheet, stage.Card(2, asset.NewMaterial(tiled(asset.NewTexture(leaves(128, texture.alpha)), times, mode))))
						expectCover(t, stage.Image(t, e), texture.cover)
					})
				}
			}
		}
	}
}

func TestACutOutFollowsItsCutoffAndItsTextureWithoutUploadingAgain(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Antialias(fg.Forward()))
	ramp := asset.NewTexture(leaves(256, func(x, _ int) uint8 { return uint8(x) }))
	material := asset.NewMaterial(tiled(ramp, 37, asset.Mask))
	scene.Spawn(stage.Card(2, material))
	e := stage.NewEngine(t, scene, diorama.Options{})
	expectCover(t, stage.Image(t, e), 0.5)
	for _, cutoff := range []float32{0.25, 0.75, 0.5} {
		material.SetParam("alpha_cutoff", asset.Float(cutoff))
		if expectCover(t, stage.Image(t, e), 1-float64(cutoff)); e.Stats().UploadedBytes > 256*256 {
			t.Errorf("a new cutoff uploaded %d bytes", e.Stats().UploadedBytes)
		}
	}
	ramp.SetImage(leaves(256, func(x, y int) uint8 { return uint8(x * (y / 128)) }))
	expectCover(t, stage.Image(t, e), 0.25)
}

func TestAlphaWeighsNothingWhereItDoesNotCount(t *testing.T) {
	hidden := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		hidden.Pix[4*i] = 255
	}
	own := asset.EffectOf(asset.NewShader("own", `fn surface(in: Fragment) -> Surface {
		var s = standard_surface(in);
		s.color = textureSample(color_map, color_map_sampler, in.uv0).rgb;
		s.alpha = 1.0;
		return s;
	}`))
	for name, change := range map[string]func(*asset.MaterialOptions){
		"opaque": func(*asset.MaterialOptions) {},
		"a cutoff of zero": func(o *asset.MaterialOptions) {
			o.AlphaMode, o.Params = asset.Mask, asset.Params{"alpha_cutoff": asset.Float(0)}
		},
		"a shader's own": func(o *asset.MaterialOptions) { o.AlphaMode, o.Effect = asset.Blend, own },
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			options := tiled(asset.NewTexture(hidden), 1, asset.Opaque)
			change(&options)
			scene.Spawn(stage.Card(2, asset.NewMaterial(options)))
			stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Red)
		})
	}
}
