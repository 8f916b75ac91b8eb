package materials_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

type vec = mgl64.Vec3

// angles are those of a point of a pane that faces +Z, whose u grows along +X.
type angles struct {
	light, half    vec
	nl, nh, vh, nv float64
}

// These follow the Khronos texts, for a surface that is seen head-on.

func schlick(f0, f90, cosine float64) float64 { return f0 + (f90-f0)*math.Pow(1-cosine, 5) }

func (a angles) ggx(along, across float64) float64 {
	slope := vec{a.half[0] / along, a.half[1] / across, a.half[2]}.LenSqr()
	return 0.5 / (a.nl + vec{a.light[0] * along, a.light[1] * across, a.light[2]}.Len()) / (math.Pi * along * across * slope * slope)
}

// plastic is the BRDF of a dielectric whose albedo and roughness are 0.5, in a channel whose reflectance is f0 and is at most top in any.
func (a angles) plastic(f0, top, f90 float64) float64 {
	return (1-schlick(top, f90, a.vh))*0.5/math.Pi + schlick(f0, f90, a.vh)*a.ggx(0.25, 0.25)
}

func anglesOf(light, eye vec) angles {
	half := light.Add(eye).Normalize()
	return angles{light, half, light[2], half[2], half.Dot(eye), eye[2]}
}

func (a angles) fibres(roughness float64) float64 {
	sharpness := 1 / (roughness * roughness)
	return (2 + sharpness) * math.Pow(1-a.nh*a.nh, sharpness/2) / (2 * math.Pi) / (4 * (a.nl + a.nv - a.nl*a.nv))
}

// caught integrates the fibres' BRDF, for light at a cosine.
func caught(roughness, cosine float64) (sum float64) {
	const rays = 300
	for i := range rays {
		out := math.Sqrt((float64(i) + 0.5) / rays)
		sin, cos := math.Sincos(2.39996 * float64(i))
		sum += anglesOf(vec{out * cos, out * sin, math.Sqrt(1 - out*out)}, vec{math.Sqrt(1 - cosine*cosine), 0, cosine}).fibres(roughness) * math.Pi / rays
	}
	return sum
}

func paneOf(o asset.MaterialOptions) components.Drawable {
	return stage.Made(testkit.Must(asset.NewMesh(stage.Pane(2))), o)
}

// Each case has a material, the lines of a shader that give the same, and the red of their BRDF.
var cases = map[string]struct {
	options asset.MaterialOptions
	lines   string
	brdf    func(angles) float64
}{
	"ior": {asset.MaterialOptions{IOR: 3}, "ior = 3.0", func(a angles) float64 { return a.plastic(0.25, 0.25, 1) }},
	// The strongest channel dims all of the base. In three.js each dims its own, which leaves red 36% brighter here.
	"specular": {
		asset.MaterialOptions{Specular: &asset.Specular{Strength: 0.5, Color: asset.RGB(2, 15, 1)}}, "specular = 0.5; specular_color = vec3f(2.0, 15.0, 1.0)",
		func(a angles) float64 { return a.plastic(0.04, 0.3, 0.5) },
	},
	"specular-glossiness": {
		asset.MaterialOptions{SpecularGlossiness: &asset.SpecularGlossiness{Specular: asset.RGB(0.2, 0.4, 0), Glossiness: 0.5}}, "specular_color = vec3f(5.0, 10.0, 0.0)",
		func(a angles) float64 { return a.plastic(0.2, 0.4, 1) },
	},
	"clearcoat": {
		asset.MaterialOptions{Clearcoat: &asset.Clearcoat{Strength: 0.75, Roughness: 0.3}}, "clearcoat = 0.75; clearcoat_roughness = 0.3",
		func(a angles) float64 { return 0.97*a.plastic(0.04, 0.04, 1) + 0.03*a.ggx(0.09, 0.09) },
	},
	"sheen": {
		asset.MaterialOptions{Sheen: &asset.Sheen{Color: stage.Red, Roughness: 0.8}}, "sheen_color = vec3f(1.0, 0.0, 0.0); sheen_roughness = 0.8",
		func(a angles) float64 { return a.plastic(0.04, 0.04, 1)*(1-caught(0.8, a.nl)) + a.fibres(0.8) },
	},
	"anisotropy": {
		asset.MaterialOptions{Metallic: 1, Anisotropy: &asset.Anisotropy{Strength: 0.6}}, "anisotropy = 0.6",
		func(a angles) float64 { return schlick(0.5, 1, a.vh) * a.ggx(0.52, 0.25) },
	},
	"turned anisotropy": {
		asset.MaterialOptions{Metallic: 1, Anisotropy: &asset.Anisotropy{Strength: 0.6, Rotation: 0.5}}, "anisotropy = 0.6; anisotropy_direction = vec3f(cos(0.5), sin(0.5), 0.0)",
		func(a angles) float64 {
			return schlick(0.5, 1, a.vh) * anglesOf(mgl64.Rotate3DZ(-0.5).Mul3x1(a.light), vec{0, 0, 1}).ggx(0.52, 0.25)
		},
	},
}

func setting(lines string) asset.Effect {
	lines = "engine_extensions." + strings.ReplaceAll(lines, "; ", "; engine_extensions.")
	return asset.EffectOf(asset.NewShader("extended", "fn surface(in: Fragment) -> Surface { let s = standard_surface(in); "+lines+"; return s; }"))
}

func TestEachExtensionAnswersALampAsGLTFSays(t *testing.T) {
	lamp := vec{0.2, -0.1, 0.8}
	for name, c := range cases {
		for how, o := range map[string]asset.MaterialOptions{"fields": c.options, "shader": {Metallic: c.options.Metallic, Effect: setting(c.lines)}} {
			t.Run(name+" by "+how, func(t *testing.T) {
				scene, _ := stage.New(t)
				o.Color, o.Roughness = stage.Grey(0.5), 0.5
				scene.Spawn(paneOf(o))
				scene.Spawn(components.PointLight{Candela: 1}, components.At(lamp.Elem()))
				img := stage.Render(t, scene)
				for i := 0; i < stage.Side*stage.Side && !t.Failed(); i += 7 {
					x, y := i%stage.Side, i/stage.Side
					offset := lamp.Sub(vec{float64(2*x+1)/stage.Side - 1, 1 - float64(2*y+1)/stage.Side, 0})
					a := anglesOf(offset.Normalize(), vec{0, 0, 1})
					want, _, _, _ := stage.Grey(c.brdf(a) * a.nl / offset.LenSqr()).SRGB()
					if got := img.NRGBAAt(x, y).R; max(got, want)-min(got, want) > 2 {
						t.Errorf("pixel (%d, %d) has a red of %d, want %d", x, y, got, want)
					}
				}
			})
		}
	}
}

func inWhiteRoom(t *testing.T, d components.Drawable) *frontend.Scene {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Clear(stage.Grey(0.5), fg.Forward()))
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(32, func(vec) asset.Color { return stage.Grey(0.5) })})
	scene.Spawn(d)
	return scene
}

// What absorbs nothing cannot be seen in even light.
func TestNoLayerMakesOrLosesLightUnderAPanorama(t *testing.T) {
	for i, o := range []asset.MaterialOptions{
		{IOR: 2.4}, {Specular: &asset.Specular{Strength: 0.3}}, {Clearcoat: &asset.Clearcoat{Strength: 1}}, {Sheen: &asset.Sheen{Roughness: 0.4}},
		{Metallic: 1, Anisotropy: &asset.Anisotropy{Strength: 1}}, {SpecularGlossiness: &asset.SpecularGlossiness{Specular: stage.Grey(0.5), Glossiness: 0.5}},
		{Transmission: &asset.Transmission{Strength: 0.7, Thickness: 1}, Clearcoat: &asset.Clearcoat{Strength: 1}, Sheen: &asset.Sheen{Roughness: 1}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			o.Roughness = 0.3
			even := image.NewNRGBA(image.Rect(0, 0, stage.Side, stage.Side))
			for p := even.Pix; len(p) > 0; p = p[4:] {
				copy(p, []byte{188, 188, 188, 255})
			}
			stage.ExpectSame(t, "the ball", stage.Render(t, inWhiteRoom(t, stage.Made(asset.Sphere(0.9, 48), o))), even, 2)
		})
	}
}

// A film over a denser base cancels the wavelength that is four times its optical thickness, and doubles that which is twice.
func TestAFilmReflectsTheColoursThatInterfere(t *testing.T) {
	const index, base = 1.5, 2.25
	for _, thickness := range []float64{90, 180, 270} {
		o := asset.MaterialOptions{Color: stage.Black, IOR: base, Iridescence: &asset.Iridescence{Strength: 1, IOR: index, Thickness: float32(thickness)}}
		got := stage.Light(stage.Render(t, inWhiteRoom(t, paneOf(o))), 32, 32)
		for wavelength, light := range map[float64]float32{605: got.R, 540: got.G, 450: got.B} {
			// Airy's sum, for two interfaces that each reflect 4%.
			turn := math.Cos(4 * math.Pi * index * thickness / wavelength)
			if want := 0.08 * (1 + turn) / (1 + 0.0016 + 0.08*turn); math.Abs(2*float64(light)-want) > 0.025 {
				t.Errorf("a film of %v nm reflects %.3f at %v nm, want %.3f", thickness, 2*light, wavelength, want)
			}
		}
	}
}

func flat(r, g, b, a uint8) asset.Map {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, color.NRGBA{r, g, b, a})
	return asset.Map{Texture: asset.NewTexture(img)}
}

// everything has all the maps, and the same as numbers. Each map has a texture of its own, unless they are shared.
func everything(shared bool) (mapped, plain asset.MaterialOptions) {
	const a, b = 0.6, 0.4
	one := flat(153, 102, 255, 153)
	numbers := func() asset.Map {
		if shared {
			return one
		}
		return flat(153, 102, 255, 153)
	}
	mapped = asset.MaterialOptions{
		ColorMap: flat(255, 255, 255, 255), MetallicRoughnessMap: flat(255, 255, 255, 255), NormalMap: flat(128, 128, 255, 255),
		OcclusionMap: flat(255, 255, 255, 255), EmissiveMap: flat(0, 0, 0, 255), Roughness: 0.4,
		Transmission: &asset.Transmission{Strength: 1, Map: numbers(), Thickness: 1, ThicknessMap: numbers(), AttenuationColor: stage.Grey(0.3), AttenuationDistance: 1},
		Specular:     &asset.Specular{Strength: 1, Map: numbers(), ColorMap: flat(255, 0, 255, 255)},
		Clearcoat:    &asset.Clearcoat{Strength: 1, Map: numbers(), Roughness: 1, RoughnessMap: numbers(), NormalMap: flat(128, 128, 255, 255)},
		Sheen:        &asset.Sheen{ColorMap: flat(255, 0, 255, 255), Roughness: b / a, RoughnessMap: numbers()},
		Iridescence:  &asset.Iridescence{Strength: 1, Map: numbers(), MinThickness: 100, Thickness: 600, ThicknessMap: numbers()},
		Anisotropy:   &asset.Anisotropy{Strength: 1, Map: flat(128, 255, 153, 255)},
	}
	return mapped, asset.MaterialOptions{
		Roughness:    0.4,
		Transmission: &asset.Transmission{Strength: a, Thickness: b, AttenuationColor: stage.Grey(0.3), AttenuationDistance: 1},
		Specular:     &asset.Specular{Strength: a, Color: stage.Magenta}, Clearcoat: &asset.Clearcoat{Strength: a, Roughness: b},
		Sheen: &asset.Sheen{Color: stage.Magenta, Roughness: b}, Iridescence: &asset.Iridescence{Strength: a, Thickness: 300},
		Anisotropy: &asset.Anisotropy{Strength: a, Rotation: math.Pi / 2},
	}
}

func TestAllSeventeenMapsAreReadFromTheirChannels(t *testing.T) {
	start := func(o asset.MaterialOptions) *diorama.Engine {
		scene := inWhiteRoom(t, paneOf(o))
		stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{AmbientOcclusion: true}))
		scene.Spawn(components.PointLight{Candela: 1, Shadows: true}, components.At(0, 0, 0.8))
		// Glass behind glass reads two images more.
		scene.Spawn(paneOf(o), components.At(0.5, 0, -1))
		return stage.NewEngine(t, scene, diorama.Options{})
	}
	for _, shared := range []bool{true, false} {
		mapped, plain := everything(shared)
		e := start(mapped)
		stage.ExpectSame(t, "maps in place of numbers", stage.Image(t, e), stage.Image(t, start(plain)), 3)
		if !shared {
			mapped.Iridescence.Map.Texture.SetImage(flat(0, 0, 0, 255).Texture.Image())
			plain.Iridescence.Strength = 0
			stage.ExpectSame(t, "a map that was painted", stage.Image(t, e), stage.Image(t, start(plain)), 3)
		}
	}
}

func TestFieldsAndShadersCanChangeWhileItRuns(t *testing.T) {
	d := paneOf(asset.MaterialOptions{Color: stage.Black, Specular: &asset.Specular{}})
	e := stage.NewEngine(t, inWhiteRoom(t, d), diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Black)
	o := d.Material.Options()
	o.Specular.Strength, o.Specular.Color = 1, stage.Grey(25)
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Black)
	d.Material.SetOptions(o)
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Grey(0.5))

	shader := asset.NewShader("red", "fn surface(in: Fragment) -> Surface { return standard_surface(in); }")
	d.Material.SetOptions(asset.MaterialOptions{Color: stage.Black, IOR: 1, Effect: asset.EffectOf(shader)})
	stage.ExpectNear(t, stage.Image(t, e), 32, 32, stage.Black, 12)
	shader.SetSource("fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.color.r = 1.0; engine_extensions.transmission = 1.0; return s; }")
	stage.ExpectNear(t, stage.Image(t, e), 32, 32, asset.RGB(0.5, 0, 0), 12)
}
