package obj_test

import (
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/go-gl/mathgl/mgl32"
)

const textured = "mtllib test.mtl\n" + square + "vt 0.5 0.25\nusemtl a\nf 1/1 2/1 3/1\n"

var skin = []uint8{200, 100, 50, 255}

func grey(v uint8) color.NRGBA { return color.NRGBA{R: v, G: v, B: v, A: 255} }

func withLibrary(text string) loadtest.Format {
	return format.With("test.mtl", text).With("skin.png", loadtest.PNG(color.NRGBA{R: 200, G: 100, B: 50, A: 255})).
		With("ramp.png", loadtest.PNG(grey(0), grey(255), grey(255))).With("veil.png", loadtest.PNG(color.NRGBA{R: 9, A: 128}))
}

func material(t *testing.T, statements string, warnings ...string) asset.MaterialOptions {
	t.Helper()
	return loadtest.Material(withLibrary("newmtl a\n"+statements).Good(t, textured, warnings...), 0)
}

func pixels(m asset.Map) []uint8 { return m.Texture.Image().Pix }

func TestLibraryAsItIsSaved(t *testing.T) {
	const library = "# one\nnewmtl 7\nKd 1 0.2 0 # orange\nKs 1\nillum 2.0\nNs 30\nKe 0 2 0\nd 0.5\nmap_Kd skin.png\n"
	for name, text := range loadtest.Saved(library) {
		o := loadtest.Material(withLibrary(text).Good(t, strings.Replace(textured, "usemtl a", "usemtl\t7 ", 1)), 0)
		loadtest.Equal(t, name, pixels(o.ColorMap), skin)
		o.ColorMap = asset.Map{}
		loadtest.Equal(t, name, o, asset.MaterialOptions{
			Exact: true,
			Name:  "7", Color: asset.SRGB(255, 51, 0).WithAlpha(0.5), Roughness: 0.5, Emissive: asset.RGB(0, 2, 0), AlphaMode: asset.Blend, DoubleSided: true,
		})
	}
}

func TestValues(t *testing.T) {
	for statements, alpha := range map[string]float32{"": 1, "Tr 0.25": 0.75, "Tr 1": 1, "Tr 0": 1, "d 0.5\nTr 0.9": 0.5} {
		loadtest.Equal(t, statements, material(t, statements).Color.A, alpha)
	}
	for statements, roughness := range map[string]float32{"Ns 30": 1, "Ns 30\nKs 1 1 1\nillum 1": 1, "Ns 30\nKs 1 1 1\nPr 0.1": 0.1} {
		loadtest.Equal(t, statements, material(t, statements).Roughness, roughness)
	}
	loadtest.Equal(t, "black", material(t, "Kd 0 0 0").Color, asset.RGB(0, 0, 0))
	loadtest.Equal(t, "black under a map", material(t, "Kd 0 0 0\nmap_Kd skin.png").Color, asset.White())
	loadtest.Equal(t, "glowing map", material(t, "Ke 0 0 0\nmap_Ke skin.png").Emissive, asset.White())
	loadtest.Equal(t, "missing glow", material(t, "Ke 1 1 1\nmap_Ke gone.png", "gone.png").Emissive, asset.Color{})
	loadtest.Equal(t, "invisible", material(t, "Kd 0 0 0\nd 0", "invisible").Color, asset.Color{})
	loadtest.Equal(t, "after a bad line", material(t, "Kd spectral a.rfl\nPm 1", `test.mtl: line 2: "spectral" is not a number`).Metallic, 1)
}

func TestTexturePaths(t *testing.T) {
	for _, path := range []string{
		"maps/old  oak 2.png", `maps\old  oak 2.png`, `.\MAPS\Old  Oak 2.PNG`, `"maps/old  oak 2.png"`,
		`C:\Users\Ann\Desktop\maps\old  oak 2.png`, "/home/ann/skin.png", `..\..\skin.png`,
		"-blendu on -mm 0 1 -texres 512 -imfchan l -t 0 maps/old  oak 2.png", "maps/old  oak 2.png -bm 1",
	} {
		f := withLibrary("newmtl a\nmap_Kd " + path)
		loadtest.Equal(t, path, pixels(loadtest.Material(f.With("maps/old  oak 2.png", f.Beside["skin.png"]).Good(t, textured), 0).ColorMap), skin)
	}
}

func TestLibraryPaths(t *testing.T) {
	f := format.With("my parts/the look.mtl", "newmtl a\nmap_Kd skin.png").With("my parts/skin.png", withLibrary("").Beside["skin.png"]).
		With("one.mtl", "newmtl b").With("two.mtl", "newmtl a\nmap_Kd my parts/skin.png")
	for _, statement := range []string{`My Parts\the look.mtl`, "one.mtl two.mtl", "one.mtl\nmtllib two.mtl"} {
		loadtest.Equal(t, statement, pixels(loadtest.Material(f.Good(t, strings.Replace(textured, "test.mtl", statement, 1)), 0).ColorMap), skin)
	}
}

func TestWhatIsMissingIsAWarning(t *testing.T) {
	for _, m := range []*model.Model{
		format.Good(t, textured, `the material library "test.mtl" is left out`),
		withLibrary("newmtl b").Good(t, textured, `the material "a" is in no library`),
		withLibrary("newmtl a\nKd 0 0 0\nmap_Kd gone.png").Good(t, textured, `the texture "gone.png" is left out`),
		withLibrary("newmtl a\nmap_Kd test.mtl").Good(t, textured, "not a PNG"),
		withLibrary("newmtl a\nmap_Kd https://example.invalid/skin.png").Good(t, textured, "URLs"),
		withLibrary("newmtl a\nnewmtl unused\nmap_Kd gone.png").Good(t, textured),
	} {
		s := m.Summarize()
		loadtest.Equal(t, "triangles and textures", [2]int{s.Triangles, s.Textures}, [2]int{1, 0})
		loadtest.Equal(t, "colour", loadtest.Material(m, 0).Color, asset.RGB(0.8, 0.8, 0.8))
	}
	withLibrary("newmtl a\nmap_Kd skin.png").Good(t, textured+"o bare\nf 1 2 3\n", "no texture coordinates")
}

func TestEachMapHasItsOwnOptions(t *testing.T) {
	m := withLibrary("newmtl a\nmap_Kd -s 2 4 1 -o 0.5 -clamp on skin.png\nmap_Bump -bm 0.5 skin.png\nmap_Ke -o 0 0.25 skin.png").Good(t, textured)
	o, at := loadtest.Material(m, 0), loadtest.Geometry(m, 0).UVs[0][0].Vec3(1)
	loadtest.Equal(t, "colour's coordinates", o.ColorMap.Transform.Matrix().Mul3x1(at), mgl32.Vec2{1.5, 0})
	loadtest.Equal(t, "bump's coordinates", o.NormalMap.Transform.Matrix().Mul3x1(at), mgl32.Vec2{0.5, 0.75})
	loadtest.Equal(t, "glow's coordinates", o.EmissiveMap.Transform.Matrix().Mul3x1(at), mgl32.Vec2{0.5, 0.5})
	loadtest.Equal(t, "sampler", o.ColorMap.Sampler, asset.Sampler{WrapU: asset.Clamp, WrapV: asset.Clamp})
	loadtest.Equal(t, "strength", o.NormalScale, 0.5)
	loadtest.Equal(t, "textures", m.Summarize().Textures, 1)
}

// strip has u from 0 to 2.
const strip = "mtllib test.mtl\n" + square + "vt 0 0\nvt 2 1\nusemtl a\nf 1/1 2/2 3/2\n"

// shownAlong returns the alpha with which a material is drawn at the middles of equal steps along the strip.
func shownAlong(o asset.MaterialOptions, steps int) (alphas []uint8) {
	img := o.ColorMap.Texture.Image()
	for i := range steps {
		u := o.ColorMap.Transform.Matrix().Mul3x1(mgl32.Vec3{2 * (float32(i) + 0.5) / float32(steps), 0.5, 1}).X()
		x := int(u * float32(img.Rect.Dx()))
		if o.ColorMap.Sampler.WrapU == asset.Clamp {
			x = min(x, img.Rect.Dx()-1)
		}
		alpha := float32(img.NRGBAAt(x%img.Rect.Dx(), 0).A) * o.Color.A
		switch {
		case o.AlphaMode == asset.Blend:
		case o.AlphaMode == asset.Mask && alpha < 255*o.AlphaCutoff:
			alpha = 0
		default:
			alpha = 255
		}
		alphas = append(alphas, uint8(alpha))
	}
	return alphas
}

func TestOpacityMapsAsExportersWriteThem(t *testing.T) {
	green := color.NRGBA{R: 20, G: 90, A: 255}
	left, right, solid := []uint8{255, 0, 255, 0}, []uint8{0, 255, 0, 255}, []uint8{255, 255, 255, 255}
	for statements, want := range map[string][]uint8{
		"map_Kd leaf.png\nmap_d leaf.png":                   left,
		"map_Kd leaf.png\nmap_d LEAF.png\nd 0":              left,
		"map_Kd skin.png\nmap_d leaf.png":                   left,
		"map_Kd skin.png\nmap_d mask.png":                   right,
		"map_Kd leaf.png\nmap_d mask.png":                   right,
		"map_d mask.png":                                    right,
		"map_Kd gone.png\nmap_d mask.png":                   right,
		"map_Kd mask.png\nmap_d mask.png":                   right,
		"map_Kd flag.png\nmap_d flag.png":                   solid,
		"map_Kd flag.png\nmap_d -imfchan r flag.png":        left,
		"map_d -imfchan B flag.png":                         right,
		"map_d -imfchan m mask.png":                         solid,
		"map_d -imfchan l flag.png":                         {76, 29, 76, 29},
		"map_d -mm 1 -1 mask.png":                           left,
		"map_d mask.png\nd 0.5":                             {0, 127, 0, 127},
		"map_Kd -s 3 3 leaf.png\nmap_d -s 0.5 0.5 mask.png": {0, 0, 255, 255},
		"map_Kd leaf.png\nmap_d -o 0.5 leaf.png":            right,
		"map_Kd skin.png\nmap_d -clamp on mask.png":         {0, 255, 255, 255},
	} {
		m := loadtest.Must(withLibrary("newmtl a\n"+statements).With("leaf.png", loadtest.PNG(green, color.NRGBA{})).
			With("mask.png", loadtest.PNG(grey(0), grey(255))).
			With("flag.png", loadtest.PNG(color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255})).Load(strip))
		loadtest.Equal(t, statements, shownAlong(loadtest.Material(m, 0), len(want)), want)
	}
}

func TestAPaneBlendsAndASoftEdgeDoesNot(t *testing.T) {
	for mode, alpha := range map[asset.AlphaMode]func(x, y int) int{
		asset.Mask:  func(x, _ int) int { return min(max(40*(x-20), 0), 255) },
		asset.Blend: func(x, y int) int { return 255 - 180*(x/48)*(y/48) },
	} {
		img := image.NewGray(image.Rect(0, 0, 64, 64))
		for i := range img.Pix {
			img.Pix[i] = uint8(alpha(i%64, i/64))
		}
		var file strings.Builder
		loadtest.Must(0, png.Encode(&file, img))
		m := withLibrary("newmtl a\nmap_d a.png").With("a.png", file.String()).Good(t, textured)
		loadtest.Equal(t, "mode", loadtest.Material(m, 0).AlphaMode, mode)
	}
}

func TestAPartWithNoTextureCoordinatesIsNotCutOut(t *testing.T) {
	m := withLibrary("newmtl a\nKd 1 0 0\nmap_d ramp.png").Good(t, textured+"o bare\nf 1 2 3\n", "no texture coordinates")
	o := loadtest.Material(m, 1)
	loadtest.Equal(t, "mode", o.AlphaMode, asset.Opaque)
	loadtest.Equal(t, "colour", o.Color, asset.RGB(1, 0, 0))
}

func TestCombiningMapsIsBounded(t *testing.T) {
	m := withLibrary("newmtl a\nmap_Kd -s 1e30 1 skin.png\nmap_d ramp.png").Good(t, strip, "drawn coarser")
	if size := loadtest.Material(m, 0).ColorMap.Texture.Image().Rect; size.Dx() > 16384 {
		t.Errorf("the texture is %v", size)
	}
}

func TestCombinedMaps(t *testing.T) {
	cutout := material(t, "map_Kd skin.png\nmap_d ramp.png")
	loadtest.Equal(t, "cutout", pixels(cutout.ColorMap)[:8], []uint8{200, 100, 50, 0, 200, 100, 50, 255})
	loadtest.Equal(t, "cutout's mode", cutout.AlphaMode, asset.Mask)
	veil := material(t, "map_Kd veil.png\nmap_d veil.png")
	loadtest.Equal(t, "veil", pixels(veil.ColorMap), []uint8{9, 0, 0, 128})
	loadtest.Equal(t, "veil's mode", veil.AlphaMode, asset.Blend)
	loadtest.Equal(t, "packed", pixels(material(t, "map_Pr skin.png\nmap_Pm ramp.png").MetallicRoughnessMap)[:4], []uint8{255, 100, 0, 255})
	loadtest.Equal(t, "channels", pixels(material(t, "map_Pr -imfchan r skin.png\nmap_Pm -imfchan b skin.png").MetallicRoughnessMap), []uint8{255, 200, 50, 255})
	// The heights rise to the right through the middle pixel, so it faces left.
	if n := pixels(material(t, "bump ramp.png").NormalMap)[4:8]; n[0] >= 128 || n[1] != 128 || n[2] < 250 {
		t.Errorf("the normal of a slope is %v", n)
	}
}

func FuzzLibrary(f *testing.F) {
	f.Add("newmtl a\nKd 1 0 0\nKs 1\nNs 9\nd 0.5\nmap_Kd -s 2 2 -o 1 skin.png\nmap_d ramp.png\nbump -bm 2 ramp.png\nmap_Pr veil.png\nmap_Ke a\\b.png\n")
	f.Fuzz(func(t *testing.T, library string) {
		if m, err := withLibrary(library).Load(textured); err != nil || m.Summarize().Triangles != 1 {
			t.Errorf("a library stopped the model from loading: %v", err)
		}
	})
}
