package dem_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

const stretched = "stretched so that they show"

// scene has 100 × 10 pixels of RGB, by the column.
func scene(format, bits int, at func(x float64) [3]float64) tiffFile {
	f := tiffFile{size: image.Pt(100, 10), bands: 3, format: format, bits: bits, tags: tags{tagPhotometric: shorts(2)}}
	for x := range 100 {
		pixel := at(float64(x))
		f.values = append(f.values, pixel[:]...)
	}
	return f
}

// ramp is grey.
func ramp(first, last float64) func(float64) [3]float64 {
	return func(x float64) [3]float64 {
		v := first + (last-first)*x/99
		return [3]float64{v, v, v}
	}
}

// split takes one look up to a column, and another from there on.
func split(column float64, left, right func(float64) [3]float64) func(float64) [3]float64 {
	return func(x float64) [3]float64 {
		if x < column {
			return left(x)
		}
		return right(x)
	}
}

func flat(red, green, blue float64) func(float64) [3]float64 {
	return func(float64) [3]float64 { return [3]float64{red, green, blue} }
}

func deepPNG(size image.Point, at func(x float64) [3]float64) string {
	picture := image.NewNRGBA64(image.Rectangle{Max: size})
	for i := range size.X * size.Y {
		v := at(float64(i % size.X))
		picture.SetNRGBA64(i%size.X, i/size.X, color.NRGBA64{uint16(v[0]), uint16(v[1]), uint16(v[2]), 0xffff})
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // A buffer takes everything.
	return out.String()
}

func TestDeepImageryIsStretchedToShow(t *testing.T) {
	for name, f := range map[string]tiffFile{
		"11 bits in 16":       scene(unsigned, 16, ramp(1, 2047)),
		"12 bits, packed":     scene(unsigned, 12, ramp(1, 1500)),
		"Landsat":             scene(unsigned, 16, ramp(7500, 14000)),
		"Landsat with clouds": scene(unsigned, 16, split(80, ramp(7500, 14000), flat(45000, 45000, 45000))),
		"signed":              scene(signed, 16, ramp(-40, 3000)),
		"32 bits":             scene(unsigned, 32, ramp(1, 3e6)),
		"reflectances":        scene(float, 32, ramp(0.01, 0.3)),
		"decibels":            scene(float, 64, ramp(-25, -3)),
		"nodata":              scene(unsigned, 16, split(10, flat(65535, 65535, 65535), ramp(1, 2047))).with(tags{tagNoData: text("65535")}),
		"NaN":                 scene(float, 32, split(10, flat(math.NaN(), math.Inf(1), math.NaN()), ramp(0.01, 0.3))),
		"undeclared border":   scene(signed, 16, split(10, flat(-9999, -9999, -9999), ramp(1, 2047))),
	} {
		t.Run(name, func(t *testing.T) {
			m := openImagery(t, write(t, "a.tif", f.String()))
			warns(t, m.Warnings(), stretched)
			row := colors(t, m, 0)
			if dark, middle, bright := row[10].G, row[50].G, row[99].G; dark > 130 || middle < dark+10 || middle < 70 || middle > 180 || bright != 255 {
				t.Errorf("its greys are %d, %d and %d", dark, middle, bright)
			}
		})
	}
}

func TestAStretchKeepsTheBalanceOfColors(t *testing.T) {
	for name, c := range map[string]struct {
		at      func(float64) [3]float64
		want    color.NRGBA
		warning string
	}{
		"two colours": {split(50, flat(2400, 720, 0), flat(0, 720, 2400)), color.NRGBA{255, 77, 0, 255}, "from 0 as black to 2400 as white"},
		"pale":        {flat(2550, 2400, 2300), color.NRGBA{255, 240, 230, 255}, "from 0 as black to 2550 as white"},
	} {
		for file, data := range map[string]string{"a.tif": scene(unsigned, 16, c.at).String(), "a.png": deepPNG(image.Pt(100, 10), c.at)} {
			m := openImagery(t, write(t, file, data))
			equal(t, name+" in "+file, colors(t, m, 0)[0], c.want)
			warns(t, m.Warnings(), c.warning)
		}
	}
}

func TestPhotographsOf16BitsAreLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		at   func(float64) [3]float64
		want uint8
	}{
		"full range":        {ramp(0, 65535), 26},
		"pale":              {ramp(30000, 50000), 125},
		"night with a lamp": {split(99, ramp(300, 9000), flat(60000, 60000, 60000)), 4},
		"dark, from 8 bits": {ramp(0, 99*257), 10},
	} {
		for file, data := range map[string]string{"a.tif": scene(unsigned, 16, c.at).String(), "a.png": deepPNG(image.Pt(100, 10), c.at)} {
			m := openImagery(t, write(t, file, data))
			near(t, name+" in "+file, float64(colors(t, m, 0)[10].G), float64(c.want), 1)
			warns(t, m.Warnings())
		}
	}
	warns(t, openImagery(t, write(t, "a.tif", scene(unsigned, 16, ramp(0, 2000)).with(tags{34675: text("a profile")}).String())).Warnings())
}

func TestDeepBandsAreToldApart(t *testing.T) {
	named := func(role string, names ...string) tag {
		items := "<GDALMetadata>"
		for i, name := range names {
			items += fmt.Sprintf(`<Item sample="%d" role=%q>%s</Item>`, i, role, name)
		}
		return text(items + "</GDALMetadata>")
	}
	for name, c := range map[string]struct {
		values   []float64
		tags     tags
		want     color.NRGBA
		warnings []string
	}{
		"grey":         {[]float64{900}, nil, color.NRGBA{255, 255, 255, 255}, nil},
		"infrared":     {[]float64{100, 200, 510, 9000}, nil, color.NRGBA{50, 100, 255, 255}, nil},
		"unnamed":      {[]float64{100, 200, 510, 9000, 1}, nil, color.NRGBA{50, 100, 255, 255}, []string{"which of its 5 bands"}},
		"interpreted":  {[]float64{100, 200, 510, 9000}, tags{tagMetadata: named("colorinterp", "Blue", "Green", "Red")}, color.NRGBA{255, 100, 50, 255}, nil},
		"described":    {[]float64{1, 100, 200, 510, 9000}, tags{tagMetadata: named("description", "coastal", "blue", "green", "red")}, color.NRGBA{255, 100, 50, 255}, nil},
		"8-bit alpha":  {[]float64{100, 200, 510, 255}, tags{tagExtraSamples: shorts(2)}, color.NRGBA{50, 100, 255, 255}, nil},
		"16-bit alpha": {[]float64{100, 200, 510, 257 * 9}, tags{tagExtraSamples: shorts(2)}, color.NRGBA{50, 100, 255, 9}, nil},
	} {
		m := openImagery(t, write(t, "a.tif", tiffFile{size: square.size, bands: len(c.values), values: c.values, tags: c.tags}.String()))
		equal(t, name, colors(t, m, 0)[0], c.want)
		warns(t, m.Warnings(), append(c.warnings, stretched)...)
	}
}

func TestAFoldersTilesShareOneStretch(t *testing.T) {
	size := image.Pt(2, 2)
	m := openImagery(t, files{"1/0/0.png": deepPNG(size, flat(510, 0, 0)), "1/1/0.png": deepPNG(size, flat(2550, 0, 0))}.write(t, ""))
	equal(t, "colours", colors(t, m, 0)[1:3], []color.NRGBA{{51, 0, 0, 255}, {255, 0, 0, 255}})
}

func TestASurveyFindsLittleDataAmongManyTiles(t *testing.T) {
	f := tiffFile{size: image.Pt(640, 640), tile: image.Pt(16, 16), compression: runs, values: make([]float64, 640*640), tags: tags{tagNoData: text("0")}}
	for i := range 256 {
		f.values[(320+i/16)*640+160+i%16] = float64(1000 + i)
	}
	m := openImagery(t, write(t, "a.tif", f.String()))
	equal(t, "the brightest", slices.MaxFunc(colors(t, m, 0), func(a, b color.NRGBA) int { return int(a.G) - int(b.G) }).G, 255)
}

func TestAPyramidThatWasNotStretchedIsRebuilt(t *testing.T) {
	path := write(t, "a.tif", scene(unsigned, 16, ramp(1, 2047)).String())
	options := &dem.Options{Cache: t.TempDir(), MemoryPixels: 999}
	testkit.OK(t, dem.BuildUnstretched(path, options))
	for _, builds := range []bool{true, false} {
		built := false
		options.Progress = func(int64, int64) { built = true }
		m := testkit.Must(dem.OpenImagery(t.Context(), path, options))
		equal(t, "built", built, builds)
		equal(t, "the brightest", colors(t, m, 0)[99].G, 255)
		warns(t, m.Warnings(), stretched)
		testkit.OK(t, m.Close())
	}
}
