package obj_test

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/loadtest"
)

// alphaMap returns a square PNG, with the alpha that a function gives for coordinates from 0 to 1.
func alphaMap(side int, alpha func(u, v float64) float64) string {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		a := alpha((float64(i%side)+0.5)/float64(side), 1-(float64(i/side)+0.5)/float64(side))
		img.SetNRGBA(i%side, i/side, color.NRGBA{G: 160, A: uint8(255 * min(max(a, 0), 1))})
	}
	var file strings.Builder
	return loadtest.Must(&file, png.Encode(&file, img)).String()
}

// card is a square whose texture coordinates run between two values on each axis.
func card(material string, from, to float64) string {
	return fmt.Sprintf("mtllib test.mtl\n%svt %[2]g %[2]g\nvt %[3]g %[2]g\nvt %[3]g %[3]g\nvt %[2]g %[3]g\nusemtl %s\nf -4/-4 -3/-3 -2/-2 -1/-1\n", square, from, to, material)
}

func where(condition bool) float64 { return map[bool]float64{true: 1}[condition] }

func island(u, v float64) float64 { return where(max(u, v) < 0.5) }

func TestAColourMapsAlphaCutsOutOnlyIfThatIsPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	radius := func(u, v float64) float64 { return math.Hypot(u-0.5, v-0.5) }
	for name, c := range map[string]struct {
		side  int
		alpha func(u, v float64) float64
		// to is how much of the image is used.
		to   float64
		want asset.AlphaMode
	}{
		"a soft leaf":       {256, func(u, v float64) float64 { return 30 * (0.4 - radius(u, v)) }, 1, asset.Mask},
		"a keyhole":         {256, func(u, v float64) float64 { return where(radius(u, v) > 0.07) }, 1, asset.Mask},
		"a repeating fence": {128, func(u, v float64) float64 { return where(min(math.Mod(u, 0.125), math.Mod(v, 0.125)) < 0.01) }, 40, asset.Mask},
		"blades of grass":   {256, func(u, v float64) float64 { return 4 * (math.Sin(60*u) - v) }, 1, asset.Mask},
		"pixel art":         {16, func(_, _ float64) float64 { return where(random.IntN(3) > 0) }, 1, asset.Mask},
		"opaque":            {64, func(_, _ float64) float64 { return 1 }, 1, asset.Opaque},
		"all zero":          {64, func(_, _ float64) float64 { return 0 }, 1, asset.Opaque},
		"even gloss":        {64, func(_, _ float64) float64 { return 0.3 }, 1, asset.Opaque},
		"a ramp of gloss":   {64, func(u, _ float64) float64 { return u }, 1, asset.Opaque},
		"glossy patches":    {64, func(u, _ float64) float64 { return where(u > 0.4)*0.4 + where(u > 0.55) }, 1, asset.Opaque},
		"glints":            {256, func(u, v float64) float64 { return 1 - 4*radius(u, v) }, 1, asset.Opaque},
		"random bytes":      {256, func(_, _ float64) float64 { return random.Float64() }, 1, asset.Opaque},
		"random bits":       {256, func(_, _ float64) float64 { return where(random.IntN(2) > 0) }, 1, asset.Opaque},
		"unused margins":    {16, island, 0.5, asset.Opaque},
		"tight margins":     {256, island, 0.504, asset.Opaque},
		"only the margins":  {64, island, -0.4, asset.Opaque},
		"no area":           {64, island, 0, asset.Opaque},
	} {
		m := withLibrary("newmtl a\nmap_Kd a.png").With("a.png", alphaMap(c.side, c.alpha)).Good(t, card("a", 0, c.to))
		loadtest.Equal(t, name, loadtest.Material(m, 0).AlphaMode, c.want)
	}
}

func TestEachMaterialIsJudgedByThePartOfTheMapThatItUses(t *testing.T) {
	const library = "newmtl trunk\nmap_Kd a.png\nnewmtl leaf\nmap_Kd a.png\nnewmtl moved\nmap_Kd -o 0.25 a.png\nnewmtl veil\nd 0.5\nmap_Kd a.png"
	m := withLibrary(library).With("a.png", alphaMap(64, island)).Good(t, card("trunk", 0, 0.5)+card("leaf", 0.25, 1)+card("moved", 0, 0.5)+card("veil", 0, 1))
	for i, want := range []asset.AlphaMode{asset.Opaque, asset.Mask, asset.Mask, asset.Blend} {
		loadtest.Equal(t, loadtest.Material(m, i).Name, loadtest.Material(m, i).AlphaMode, want)
	}
	loadtest.Equal(t, "cutoff", loadtest.Material(m, 1).AlphaCutoff, 0.5)
	loadtest.Equal(t, "textures", m.Summarize().Textures, 1)
}
