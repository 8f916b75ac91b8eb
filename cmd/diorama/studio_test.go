package main

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

func count(picture *image.NRGBA, matches func(color.NRGBA) bool) (pixels int) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if matches(picture.NRGBAAt(x, y)) {
				pixels++
			}
		}
	}
	return pixels
}

func TestEachEffectHasAFlag(t *testing.T) {
	cube := save(t, cubeGLTF())
	// shades counts the pixels of the ground whose alpha is in a range.
	shades := func(flags string, least, most uint8) int {
		picture := render(t, cube, append(strings.Fields(flags), "--size", "160x160", "--background", "none")...)
		return count(picture, func(c color.NRGBA) bool { return c.A >= least && c.A <= most && c.G < 10 })
	}
	if with, without := shades("", 20, 255), shades("--no-ground", 1, 255); with < 1000 || without > 0 {
		t.Errorf("%d pixels are shaded, and with no ground %d", with, without)
	}
	if with, without := shades("--lux 0", 10, 255), shades("--lux 0 --no-occlusion", 1, 255); with < 200 || without > 0 {
		t.Errorf("with no sun %d pixels are shaded, and with no occlusion either, %d", with, without)
	}
	if soft, sharp := shades("--no-occlusion", 5, 40), shades("--no-occlusion --no-soft-shadows", 5, 40); soft < 3*sharp || soft == 0 {
		t.Errorf("a soft shadow has %d pixels in its edge, and a sharp one %d", soft, sharp)
	}
}

func TestCrease(t *testing.T) {
	draw := func(flags ...string) []uint8 {
		return render(t, filepath.Join(testkit.Corpus(t), "models/stl/idler_riser.STL"), append(flags, "--size", "96x96", "--no-ground")...).Pix
	}
	if usual := draw(); !bytes.Equal(usual, draw("--crease", "30")) || bytes.Equal(usual, draw("--crease", "0")) {
		t.Error("the default is not 30°, or is the same as 0")
	}
}

func TestTheGreyShowsOnWhiteAndOnDark(t *testing.T) {
	part := filepath.Join(testkit.Corpus(t), "models/stl/idler_riser.STL")
	picture := render(t, part, "--size", "96x96", "--no-ground", "--background", "none", "--up", "z")
	solid := count(picture, func(c color.NRGBA) bool { return c.A == 255 })
	if middling := count(picture, func(c color.NRGBA) bool { return c.A == 255 && c.G > 60 && c.G < 215 }); solid == 0 || middling < solid*9/10 {
		t.Errorf("%d of %d pixels are far from both black and white", middling, solid)
	}
}

func TestTheSkyIsPaleBelowTheHorizon(t *testing.T) {
	picture := render(t, save(t, cubeGLTF()), "--size", "96x54", "--environment", "sky")
	if c := picture.NRGBAAt(0, 53); c.B <= c.R || c.G < 150 {
		t.Errorf("the bottom of the picture is %v", c)
	}
}

func TestAClearGIFHasNoShadow(t *testing.T) {
	output := filepath.Join(t.TempDir(), "turn.gif")
	program.Start(t, "render", save(t, cubeGLTF()), "-o", output, "--turntable", "--frames", "3", "--size", "64x64", "--background", "none").Succeeds()
	file, err := os.Open(output)
	testkit.OK(t, err)
	all, err := gif.DecodeAll(file)
	testkit.OK(t, err, file.Close())
	var holes, white, other int
	for _, frame := range all.Image {
		for _, index := range frame.Pix {
			switch _, g, _, a := frame.Palette[index].RGBA(); {
			case a == 0:
				holes++
			case g > 0x4000:
				white++
			default:
				other++
			}
		}
	}
	if len(all.Image) != 3 || holes == 0 || white == 0 || other > 0 {
		t.Errorf("%d frames have %d clear pixels, %d pale and %d dark", len(all.Image), holes, white, other)
	}
}

func TestVariants(t *testing.T) {
	file := save(t, withField(strings.NewReplacer(
		`"material": 0`, `"material": 0, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}`,
		`"metallicFactor": 0}}`, `"metallicFactor": 0}}, {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [1, 0, 0, 1]}}`,
	).Replace(cubeGLTF()), `"extensionsUsed": ["KHR_materials_variants"], "extensions": {"KHR_materials_variants": {"variants": [{"name": "Snow"}, {"name": "Red"}]}}`))
	wantPhrases(t, program.Start(t, "info", file).Succeeds().Stdout, `variant 0 "Snow" variant 1 "Red"`)
	wantPhrases(t, program.Start(t, "info", file, "--json").Succeeds().Stdout, `"variants": [ "Snow", "Red" ]`)
	for variant, red := range map[string]bool{"": false, "Snow": false, "Red": true, "1": true} {
		if c := render(t, file, "--size", "16x16", "--plain", "--eye", "0,0,4", "--variant="+variant).NRGBAAt(8, 8); c.R < 100 || c.G < 60 != red {
			t.Errorf("--variant %q gives %v", variant, c)
		}
	}
	renderFails(t, program, `"Snow"`, file, "--variant", "Blue")
}
