package gltf_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
)

func red() color.NRGBA { return color.NRGBA{R: 255, A: 255} }

func defaultOptions() asset.MaterialOptions {
	return asset.MaterialOptions{
		Color: asset.White(), Metallic: 1, Roughness: 1,
		NormalScale: 1, OcclusionStrength: 1, Emissive: asset.RGB(0, 0, 0), AlphaCutoff: 0.5, Exact: true,
	}
}

func TestMaterialFactors(t *testing.T) {
	equal(t, "no material", material(triangle().model(t)), defaultOptions())
	for text, edit := range map[string]func(*asset.MaterialOptions){
		`{}`:                                   func(*asset.MaterialOptions) {},
		`{"name":"tin","doubleSided":true}`:    func(o *asset.MaterialOptions) { o.Name, o.DoubleSided = "tin", true },
		`{"alphaMode":"BLEND"}`:                func(o *asset.MaterialOptions) { o.AlphaMode = asset.Blend },
		`{"alphaMode":"MASK","alphaCutoff":0}`: func(o *asset.MaterialOptions) { o.AlphaMode, o.AlphaCutoff = asset.Mask, 0 },
		`{"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,0],"metallicFactor":0,"roughnessFactor":0}}`: func(o *asset.MaterialOptions) {
			o.Color, o.Metallic, o.Roughness = asset.Color{}, 0, 0
		},
		`{"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0.5,"roughnessFactor":0.6}}`: func(o *asset.MaterialOptions) {
			o.Color, o.Metallic, o.Roughness = asset.RGB(0.1, 0.2, 0.3).WithAlpha(0.4), 0.5, 0.6
		},
		`{"emissiveFactor":[1,0.5,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}}`: func(o *asset.MaterialOptions) {
			o.Emissive = asset.RGB(4, 2, 0)
		},
		`{"emissiveFactor":[1,1,1],"normalTexture":{"index":99},"extensions":{"KHR_materials_unlit":{}}}`: func(o *asset.MaterialOptions) {
			o.Shading, o.Emissive = asset.Unlit, asset.Color{}
		},
	} {
		want := defaultOptions()
		edit(&want)
		f := triangle().primitives(`{"attributes":{"POSITION":0},"material":0}`).list("materials", text)
		equal(t, text, material(f.model(t)), want)
	}
}

func TestFiveTexturesFromEverySource(t *testing.T) {
	var grey bytes.Buffer
	img := &image.Gray{Pix: []byte{128}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
	testkit.Must(&grey, jpeg.Encode(&grey, img, nil))
	want := []color.NRGBA{{R: 9, A: 0}, {G: 1, A: 255}, {B: 2, A: 100}, {R: 128, G: 128, B: 128, A: 255}, red()}

	f := textured(fmt.Sprintf(`{"uri":%q}`, dataURI(dot(want[0])))).
		add("images", `{"bufferView":2,"mimeType":"image/jpeg"}`, `{"uri":"maps/n%20%C3%A8.png"}`, `{"uri":"ao.jpg"}`, `{"uri":"maps\\100%.png"}`).
		view(0, dot(want[1])).beside("maps/n è.png", dot(want[2])).beside("ao.jpg", grey.Bytes()).beside("maps/100%.png", dot(want[4])).
		add("textures", `{"source":1}`, `{"source":2}`, `{"source":3}`, `{"source":4}`).
		list("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":1}},
			"normalTexture":{"index":2,"scale":0},"occlusionTexture":{"index":3,"strength":0,"texCoord":1},"emissiveTexture":{"index":4}}`)
	o := material(f.model(t))
	for i, used := range o.Maps() {
		equal(t, fmt.Sprint("map ", i), used.Texture.Image().NRGBAAt(0, 0), want[i])
	}
	equal(t, "UV sets", []uint8{o.NormalMap.UV, o.OcclusionMap.UV}, []uint8{0, 1})
	equal(t, "literal zeros", []float32{o.NormalScale, o.OcclusionStrength, o.Emissive.R}, []float32{0, 0, 0})
}

func TestSamplers(t *testing.T) {
	for text, want := range map[string]asset.Sampler{
		`{}`: {},
		`{"magFilter":9729,"minFilter":9987,"wrapS":10497}`: {},
		`{"magFilter":9728}`:            {NearestMag: true},
		`{"minFilter":9728}`:            {NearestMin: true, NoMipmaps: true},
		`{"minFilter":9729}`:            {NoMipmaps: true},
		`{"minFilter":9984}`:            {NearestMin: true, NearestMip: true},
		`{"minFilter":9985}`:            {NearestMip: true},
		`{"minFilter":9986}`:            {NearestMin: true},
		`{"wrapS":33071,"wrapT":33648}`: {WrapU: asset.Clamp, WrapV: asset.Mirror},
	} {
		f := textured(`{"uri":"a.png"}`).beside("a.png", dot(red())).list("textures", `{"source":0,"sampler":0}`).list("samplers", text)
		equal(t, text, material(f.model(t)).ColorMap.Sampler, want)
	}
}

func TestFlawedMaterialsWarn(t *testing.T) {
	f := textured(`{"uri":"a.png"}`).beside("a.png", dot(red())).primitives(`{"attributes":{"POSITION":0},"material":0}`).
		list("materials", `{"alphaMode":"GLASS","normalTexture":{"index":0}}`).
		list("textures", `{"source":0,"sampler":0}`).list("samplers", `{"wrapT":7}`)
	f.model(t, `materials[0]: alphaMode "GLASS"`, "materials[0]: normalTexture: its sampler's wrapT 7", "primitives[0]: has no TEXCOORD_0")
}

// claiming returns a tiny PNG whose header gives this size.
func claiming(width, height uint32) []byte {
	data := dot(red())
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestModelDrawsWithoutABadTexture(t *testing.T) {
	holding := func(data []byte) *file { return textured(`{"uri":"a.png"}`).beside("a.png", data) }
	for warning, f := range map[string]*file{
		`images[0] is left out: "a.png": file does not exist`: textured(`{"uri":"a.png"}`),
		"neither a uri nor a bufferView":                      textured(`{}`),
		"URLs and absolute paths are not opened":              textured(`{"uri":"file:///a.png"}`),
		"outside the model's folder":                          textured(`{"uri":"../a.png"}`),
		"data URI is damaged":                                 textured(`{"uri":"data:image/png;base64,@@"}`),
		`TGA image: it starts with "8BPS"`:                    holding([]byte("8BPS")),
		"png: invalid format":                                 holding(dot(red())[:45]),
		"20000×1 pixels, outside the limit":                   holding(claiming(20_000, 1)),
		"says 16000×16000 pixels, which its":                  holding(claiming(16_000, 16_000)),
		"textures[0] has no PNG, JPEG, WebP or KTX2 source":   holding(nil).list("textures", `{}`),
	} {
		f.list("materials", `{"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0},"normalTexture":{"index":0}}`)
		warnings := []string{warning}
		if f.arrays["textures"][0] == `{}` {
			warnings = append(warnings, warning) // one for each slot
		}
		wantCheap(t, func() {
			m := f.model(t, warnings...)
			equal(t, warning, material(m), defaultOptions())
			equal(t, "triangles", m.Summarize().Triangles, 1)
		})
	}
}
