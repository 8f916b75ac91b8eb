package gltf_test

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// extended returns a material with these extensions, in whose names a @ stands for the prefix.
func extended(extensions string) string {
	return `{"extensions":{` + strings.ReplaceAll(extensions, "@", "KHR_materials_") + `}}`
}

func TestExtensionFactors(t *testing.T) {
	type options = asset.MaterialOptions
	black, white := asset.RGB(0, 0, 0), asset.White()
	for text, edit := range map[string]func(*options){
		`"@transmission":{},"@volume":{},"@ior":{},"@dispersion":{},"@specular":{},"@clearcoat":{},"@sheen":{},"@iridescence":{},"@anisotropy":{}`: func(*options) {},
		`"@volume":{"thicknessFactor":1,"thicknessTexture":{"index":9}},"@sheen":{"sheenColorTexture":{"index":9}}`:                                func(*options) {},

		`"@ior":{"ior":2.4}`: func(o *options) { o.IOR = 2.4 },
		`"@ior":{"ior":0}`:   func(o *options) { o.IOR = 1e4 },
		`"@transmission":{"transmissionFactor":0.5},"@volume":{"attenuationDistance":2,"thicknessTexture":{"index":9}}`: func(o *options) {
			o.Transmission = &asset.Transmission{Strength: 0.5}
		},
		`"@transmission":{"transmissionFactor":1},"@volume":{"thicknessFactor":2,"attenuationDistance":1e308}`: func(o *options) {
			o.Transmission = &asset.Transmission{Strength: 1, Thickness: 2, AttenuationColor: white, AttenuationDistance: math.MaxFloat32}
		},
		`"@transmission":{"transmissionFactor":1},"@volume":{"thicknessFactor":2,"attenuationDistance":3,"attenuationColor":[0,0,0]},"@dispersion":{"dispersion":4}`: func(o *options) {
			o.Transmission = &asset.Transmission{Strength: 1, Thickness: 2, AttenuationColor: black, AttenuationDistance: 3, Dispersion: 4}
		},
		`"@specular":{"specularFactor":0}`:             func(o *options) { o.Specular = &asset.Specular{Color: white} },
		`"@specular":{"specularColorFactor":[0,0,0]}`:  func(o *options) { o.Specular = &asset.Specular{Strength: 1, Color: black} },
		`"@specular":{"specularColorFactor":[25,1,0]}`: func(o *options) { o.Specular = &asset.Specular{Strength: 1, Color: asset.RGB(25, 1, 0)} },
		`"@clearcoat":{"clearcoatFactor":0.5,"clearcoatRoughnessFactor":0.2}`: func(o *options) {
			o.Clearcoat = &asset.Clearcoat{Strength: 0.5, Roughness: 0.2, NormalScale: 1}
		},
		`"@sheen":{"sheenColorFactor":[0,0,0.5],"sheenRoughnessFactor":0.3}`: func(o *options) {
			o.Sheen = &asset.Sheen{Color: asset.RGB(0, 0, 0.5), Roughness: 0.3}
		},
		`"@iridescence":{"iridescenceFactor":1}`: func(o *options) {
			o.Iridescence = &asset.Iridescence{Strength: 1, IOR: 1.3, MinThickness: 100, Thickness: 400}
		},
		`"@iridescence":{"iridescenceFactor":0.5,"iridescenceIor":2,"iridescenceThicknessMinimum":50,"iridescenceThicknessMaximum":0}`: func(o *options) {
			o.Iridescence = &asset.Iridescence{Strength: 0.5, IOR: 2, MinThickness: 50}
		},
		`"@anisotropy":{"anisotropyStrength":0.5,"anisotropyRotation":-2}`: func(o *options) { o.Anisotropy = &asset.Anisotropy{Strength: 0.5, Rotation: -2} },
		`"@pbrSpecularGlossiness":{},"@ior":{"ior":2}`: func(o *options) {
			o.Metallic, o.Roughness, o.SpecularGlossiness = 0, 0, &asset.SpecularGlossiness{Specular: white, Glossiness: 1}
		},
		`"@pbrSpecularGlossiness":{"diffuseFactor":[0,0,1,0.5],"specularFactor":[0,0,0],"glossinessFactor":0.25}`: func(o *options) {
			o.Color, o.Metallic, o.Roughness = asset.RGB(0, 0, 1).WithAlpha(0.5), 0, 0.75
			o.SpecularGlossiness = &asset.SpecularGlossiness{Specular: black, Glossiness: 0.25}
		},
		`"@unlit":{},"@pbrSpecularGlossiness":{"diffuseFactor":[0,0,1,1],"diffuseTexture":{"index":9}},"@clearcoat":{"clearcoatFactor":1}`: func(o *options) {
			o.Shading, o.Emissive = asset.Unlit, asset.Color{}
		},
	} {
		want := defaultOptions()
		edit(&want)
		equal(t, text, material(mapped(extended(text)).model(t)), want)
	}
}

func TestSpecularGlossinessReplacesItsFallback(t *testing.T) {
	o := material(mapped(`{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1],"baseColorTexture":{"index":9},"metallicRoughnessTexture":{"index":9}},
		"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseTexture":{"index":0},"specularGlossinessTexture":{"index":0,"texCoord":1}}}}`).
		list("extensionsRequired", `"KHR_materials_pbrSpecularGlossiness"`).model(t))
	equal(t, "colour", o.Color, asset.White())
	equal(t, "diffuse", o.ColorMap.Texture.Image().NRGBAAt(0, 0), red())
	equal(t, "maps", []asset.Map{o.MetallicRoughnessMap, o.SpecularGlossiness.Map}, []asset.Map{{}, {Texture: o.ColorMap.Texture, UV: 1}})
}

// everyMap has a %s for each texture, in the order of MaterialOptions.Maps.
const everyMap = `"@transmission":{"transmissionFactor":1,"transmissionTexture":%s},"@volume":{"thicknessFactor":1,"thicknessTexture":%s},
	"@specular":{"specularTexture":%s,"specularColorTexture":%s},
	"@clearcoat":{"clearcoatFactor":1,"clearcoatTexture":%s,"clearcoatRoughnessTexture":%s,"clearcoatNormalTexture":%s},
	"@sheen":{"sheenColorFactor":[1,1,1],"sheenColorTexture":%s,"sheenRoughnessTexture":%s},
	"@iridescence":{"iridescenceFactor":1,"iridescenceTexture":%s,"iridescenceThicknessTexture":%s},
	"@anisotropy":{"anisotropyStrength":1,"anisotropyTexture":%s}`

func TestEveryExtensionMap(t *testing.T) {
	const core, count = 5, 12
	f := mapped(`{}`).list("images").list("textures")
	var infos []any
	for i := range count {
		f.add("images", fmt.Sprintf(`{"uri":"%d.png"}`, i)).add("textures", fmt.Sprintf(`{"source":%d}`, i))
		f.beside(fmt.Sprint(i, ".png"), dot(color.NRGBA{R: uint8(i)}))
		infos = append(infos, fmt.Sprintf(`{"index":%d,"texCoord":%d,"scale":0,"extensions":{"KHR_texture_transform":{"rotation":%[1]d}}}`, i, i%2))
	}
	o := material(f.list("materials", extended(fmt.Sprintf(everyMap, infos...))).model(t))
	equal(t, "maps", len(o.Maps()), core+count)
	for i, used := range o.Maps()[core:] {
		equal(t, "image, set and rotation", []int{int(used.Texture.Image().Pix[0]), int(used.UV), int(used.Transform.Rotation)}, []int{i, i % 2, i})
	}
	equal(t, "a literal zero", o.Clearcoat.NormalScale, 0)

	clear(f.neighbours)
	equal(t, "without their images", material(f.model(t, slices.Repeat([]string{"is left out"}, count)...)).Maps(), make([]asset.Map, core+count))
}

func TestExtensionNumbersOutOfRange(t *testing.T) {
	o := material(mapped(extended(`"@ior":{"ior":0.5},"@clearcoat":{"clearcoatFactor":3},"@sheen":{"sheenColorFactor":[-1,0,0]}`)).
		model(t, "materials[0]: ior is 0.5, which is out of range; 1 is used", "clearcoatFactor is 3", "sheenColorFactor is -1"))
	equal(t, "used", []any{o.IOR, o.Clearcoat.Strength, o.Sheen == nil}, []any{float32(1), float32(1), true})
	wantRefused(t, map[string]*file{
		"materials[0]: sheenColorFactor has 2 numbers, want 3":            mapped(extended(`"@sheen":{"sheenColorFactor":[1,1]}`)),
		"materials[0].extensions.KHR_materials_ior.ior: found string":     mapped(extended(`"@ior":{"ior":"glass"}`)),
		"materials[0]: specularColorTexture: textures[9] does not exist:": mapped(extended(`"@specular":{"specularColorTexture":{"index":9}}`)),
	})
}

func TestAnyNumbersGiveAUsableMaterial(t *testing.T) {
	const text = `"@ior":{"ior":#},"@transmission":{"transmissionFactor":#},"@dispersion":{"dispersion":#},
		"@volume":{"thicknessFactor":#,"attenuationDistance":#,"attenuationColor":[#,#,#]},"@specular":{"specularFactor":#,"specularColorFactor":[#,#,#]},
		"@iridescence":{"iridescenceFactor":#,"iridescenceIor":#,"iridescenceThicknessMaximum":#}`
	random, numbers := rand.New(rand.NewPCG(1, 2)), []string{"0", "1e-300", "0.5", "1", "7", "-1", "1e308", "-1e308"}
	for range 200 {
		filled := text
		for strings.Contains(filled, "#") {
			filled = strings.Replace(filled, "#", numbers[random.IntN(len(numbers))], 1)
		}
		m, err := mapped(extended(filled)).load()
		if err != nil {
			t.Fatal(err)
		}
		o := material(m)
		if got := fmt.Sprint(o.IOR, o.Transmission, o.Specular, o.Iridescence); o.IOR < 1 || strings.Contains(got, "Inf") || strings.Contains(got, " -") {
			t.Fatalf("%s gave %s", filled, got)
		}
	}
}

func TestExtensionsThatNeedTangentsGetThem(t *testing.T) {
	want := geometry(mirrored().model(t)).Tangents
	for text, want := range map[string][]mgl32.Vec4{
		`"@anisotropy":{"anisotropyStrength":1}`:                                  want,
		`"@clearcoat":{"clearcoatFactor":1,"clearcoatNormalTexture":{"index":0}}`: want,
		`"@clearcoat":{"clearcoatFactor":0,"clearcoatNormalTexture":{"index":0}}`: nil,
	} {
		equal(t, text, geometry(mirrored().list("materials", extended(text)).model(t)).Tangents, want)
	}
}

func TestAnisotropyKeepsTheFirstUVSet(t *testing.T) {
	f := mapped(extended(`"@anisotropy":{"anisotropyStrength":1},"@specular":{"specularTexture":{"index":0,"texCoord":2}}`)).floats(2, 3, 3, 3, 3, 3, 3)
	m := f.primitives(`{"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_2":2},"material":0}`).model(t)
	uvs := geometry(m).UVs
	equal(t, "coordinates", []mgl32.Vec2{uvs[0][1], uvs[material(m).Specular.Map.UV][1]}, []mgl32.Vec2{{1, 0}, {3, 3}})
	f.primitives(`{"attributes":{"POSITION":0,"TEXCOORD_2":2},"material":0}`).model(t, "anisotropy has no direction")
}
