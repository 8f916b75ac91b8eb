package dem_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomTIFF holds whole numbers that its type and float32 both keep.
func randomTIFF(random *rand.Rand, most int) tiffFile {
	f := tiffFile{
		size: image.Pt(1+random.IntN(most), 1+random.IntN(most)), bands: pick(random, 1, 1, 2, 3),
		format: pick(random, unsigned, signed, float), bits: pick(random, 16, 32, 64), compression: pick(random, plain, lzw, deflate, runs),
		bigEndian: pick(random, false, true), bigTIFF: pick(random, false, true), planar: pick(random, false, true),
		tile: pick(random, image.Point{}, image.Point{}, image.Pt(16, 16), image.Pt(48, 144)), rows: pick(random, 0, 1, 7, 1000),
	}
	if f.format != float && f.bands < 3 {
		f.bits = pick(random, 8, f.bits, f.bits)
	}
	if f.compression == lzw || f.compression == deflate {
		f.predictor = 1 + random.IntN(max(f.format, 2))
	}
	spread, lowest := min(2000, 1<<min(f.bits, 16)), 0
	if f.format != unsigned {
		lowest = -spread / 2
	}
	f.values = make([]float64, f.size.X*f.size.Y*f.bands)
	for i := range f.values[:len(f.values)*3/4] { // The rest is flat, to give runs.
		f.values[i] = float64(lowest + random.IntN(spread))
	}
	return f
}

func TestEveryTIFFLayoutGivesItsFirstBand(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 250 {
		f := randomTIFF(random, pick(random, 3, 40, 40, 170))
		var want []float32
		for pixel := range slices.Chunk(f.values, f.bands) {
			want = append(want, float32(pixel[0]))
		}
		equal(t, fmt.Sprint("file ", i), heights(t, open(t, write(t, "a.tif", f.String()), nil), 0), want)
	}
}

var square = tiffFile{size: image.Pt(2, 2), values: []float64{10, 20, 30, 40}}

var placed = square.with(tags{tagPixelScale: doubles(30, 20, 0), tagTiePoints: doubles(0, 0, 0, 5000, 9000, 0)})

func matrix(xPerColumn, xPerRow, yPerColumn, yPerRow float64) tag {
	return doubles(xPerColumn, xPerRow, 0, 5000, yPerColumn, yPerRow, 0, 9000, 0, 0, 0, 0, 0, 0, 0, 1)
}

func gridAt(x, y, width, height float64, system geo.System) geo.Grid {
	return geo.Grid{Width: 2, Height: 2, Corner: mgl64.Vec2{x, y}, Pixel: mgl64.Vec2{width, height}, System: system}
}

func TestGeoTIFFIsPlaced(t *testing.T) {
	unknown := gridAt(5000, 9000, 30, 20, geo.System{})
	for name, c := range map[string]struct {
		file     tiffFile
		want     geo.Grid
		warnings []string
	}{
		"nowhere":   {square, geo.Grid{Width: 2, Height: 2}, nil},
		"no system": {placed, unknown, nil},
		"matrix":    {square.with(tags{tagMatrix: matrix(30, 0, 0, -20)}), unknown, nil},
		"inner tie": {placed.with(tags{tagTiePoints: doubles(1, 2, 0, 5030, 8960, 0)}), unknown, nil},
		"negative":  {placed.with(tags{tagPixelScale: doubles(30, -20, 0)}), unknown, []string{"pixel scale is negative"}},
		"point":     {placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 1025, 2, 3072, 32610)}), gridAt(4985, 9010, 30, 20, geo.SystemOf(32610)), nil},
		"degrees": {
			square.with(tags{tagPixelScale: doubles(180, 90, 0), tagTiePoints: doubles(0, 0, 0, -180, 90, 0), tagGeoKeys: geoKeys(1024, 2, 2048, 4326)}),
			gridAt(-180, 90, 180, 90, geo.SystemOf(4326)), nil,
		},
		"own system in feet": {
			placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 3072, 32767, 3076, 9002)}),
			gridAt(5000, 9000, 30, 20, geo.System{Unit: geo.Foot}), []string{"taken to be in feet"},
		},
		"citation": {
			placed.with(tags{tagGeoKeys: geoKeys(1024, 32767), tagGeoText: text(`ESRI PE String = PROJCS["WGS_1984_Web_Mercator"]|`)}),
			gridAt(5000, 9000, 30, 20, geo.SystemOf(3857)), nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, write(t, "A.TIFF", c.file.String()), nil)
			sameGrid(t, e.Grid(), c.want)
			warns(t, e.Warnings(), c.warnings...)
		})
	}
}

func TestRowsThatRunNorthwardAreTurnedOver(t *testing.T) {
	f := tiffFile{size: image.Pt(2, 301), tags: tags{tagMatrix: matrix(30, 0, 0, 20)}}
	var want []float32
	for i := range 602 {
		f.values, want = append(f.values, float64(i)), append(want, float32((300-i/2)*2+i%2))
	}
	for _, f.compression = range []int{plain, deflate} {
		e := open(t, write(t, "a.tif", f.String()), nil)
		equal(t, "corner", e.Grid().Corner, mgl64.Vec2{5000, 9000 + 301*20})
		equal(t, "heights", heights(t, e, 0), want)
	}
}

func metadata(role, value string) tag {
	return text(fmt.Sprintf(`<GDALMetadata><Item sample="0" role=%q>%s</Item><Item sample="1" role="scale">9</Item></GDALMetadata>`, role, value))
}

func TestTIFFHeightsBecomeMetres(t *testing.T) {
	thirdAxis := tags{tagPixelScale: doubles(30, 20, 0.5), tagTiePoints: doubles(0, 0, 0, 5000, 9000, 7)}
	for name, c := range map[string]struct {
		file     tiffFile
		encoding dem.Encoding
		first    float64
	}{
		"scale":                {square.with(tags{tagMetadata: metadata("scale", "0.1")}), "", 1},
		"offset":               {square.with(tags{tagMetadata: metadata("offset", "-5")}), "", 5},
		"named unit":           {square.with(tags{tagMetadata: metadata("unittype", " Feet")}), "", 3.048},
		"vertical unit":        {placed.with(tags{tagGeoKeys: geoKeys(4099, 9002)}), "", 3.048},
		"vertical system":      {placed.with(tags{tagGeoKeys: geoKeys(4096, 6360)}), "", 3.048006},
		"map in feet":          {placed.with(tags{tagGeoKeys: geoKeys(3072, 2227)}), "", 3.048006},
		"metres over feet":     {placed.with(tags{tagGeoKeys: geoKeys(3072, 2227, 4096, 5703)}), "", 10},
		"depth":                {placed.with(tags{tagGeoKeys: geoKeys(4096, 5715)}), "", -10},
		"depth in fathoms":     {placed.with(tags{tagGeoKeys: geoKeys(4096, 5715), tagMetadata: metadata("unittype", "Fathoms")}), "", -18.288},
		"depth with an offset": {placed.with(tags{tagGeoKeys: geoKeys(4096, 5715), tagMetadata: metadata("offset", "2")}), "", -12},
		"depth overridden":     {placed.with(tags{tagGeoKeys: geoKeys(4096, 5715)}), dem.Gray16(1, 0), 10},
		"map in Clarke's feet": {placed.with(tags{tagGeoKeys: geoKeys(3072, 2314)}), "", 3.047973},
		"third axis":           {placed.with(thirdAxis).with(tags{tagGeoKeys: geoKeys(4096, 5703)}), "", 12},
		"unused third axis":    {placed.with(thirdAxis), "", 10},
		"encoding overrides":   {placed.with(tags{tagGeoKeys: geoKeys(3072, 2227), tagMetadata: metadata("scale", "0.1")}), dem.Gray16(2, 1), 21},
		"terrarium":            {tiffFile{size: image.Pt(1, 1), bands: 3, bits: 8, values: []float64{128, 3, 64}}, dem.Terrarium, 3.25},
	} {
		near(t, name, float64(heights(t, open(t, write(t, "a.tif", c.file.String()), encoded(c.encoding)), 0)[0]), c.first, 1e-6)
	}
}

func leaveOutFirst(index int, packed []byte) []byte {
	if index == 0 {
		return nil
	}
	return packed
}

var maskOfFirst = &tiffFile{size: image.Pt(2, 2), bits: 1, values: []float64{0, 1, 1, 1}, tags: tags{254: longs(4), tagPhotometric: shorts(4)}}

func TestTIFFVoidsAreCounted(t *testing.T) {
	first := func(format, bits int, v float64, noData string) tiffFile {
		return tiffFile{size: square.size, format: format, bits: bits, values: []float64{v, 20, 30, 40}, tags: tags{tagNoData: text(noData)}}
	}
	sparse := func(f tiffFile) tiffFile {
		f.rows, f.block = 1, leaveOutFirst
		return f
	}
	one, two := dem.Summary{Min: 20, Max: 40, Mean: 30, Voids: 1}, dem.Summary{Min: 30, Max: 40, Mean: 35, Voids: 2}
	for name, c := range map[string]struct {
		file tiffFile
		want dem.Summary
	}{
		"signed":          {first(signed, 16, -32767, "-32767"), one},
		"unsigned":        {first(unsigned, 16, 65535, "65535 "), one},
		"rounded":         {first(float, 32, -9999.9, "-9999,9"), one},
		"half":            {first(float, 16, -9999, "-9999"), one},
		"NaN":             {first(float, 64, math.NaN(), "-nan"), one},
		"undeclared NaN":  {first(float, 32, math.NaN(), ""), one},
		"undeclared huge": {first(float, 32, -math.MaxFloat32, ""), one},
		"mask":            {tiffFile{size: square.size, values: square.values, next: maskOfFirst}, one},
		"alpha":           {tiffFile{size: square.size, bands: 2, values: []float64{1, 0, 20, 9, 30, 9, 40, 9}, tags: tags{tagExtraSamples: shorts(2)}}, one},
		"sparse integers": {sparse(first(signed, 16, 1, "-5")), two},
		"sparse floats":   {sparse(first(float, 32, 1, "nan")), two},
		"sparse zeros":    {sparse(square), dem.Summary{Max: 40, Mean: 17.5}},
	} {
		equal(t, name, open(t, write(t, "a.tif", c.file.String()), nil).Summary(), c.want)
	}
}

func TestDoubtfulTIFFHeightsGetAWarning(t *testing.T) {
	for phrase, f := range map[string]tiffFile{
		"looks like a nodata value":                  {size: square.size, format: signed, values: []float64{-9999, 1}},
		"run from 1 to 65535":                        {size: square.size, values: []float64{65535, 1}},
		"first of its 2 bands":                       {size: square.size, bands: 2, values: square.values},
		"has a palette":                              square.with(tags{tagPhotometric: shorts(3)}),
		`"cubit", is not known`:                      square.with(tags{tagMetadata: metadata("unittype", "cubit")}),
		"band's unit, metre, though":                 square.with(tags{tagGeoKeys: geoKeys(4096, 6360), tagMetadata: metadata("unittype", "m")}),
		"heights, 1234, is not known":                square.with(tags{tagGeoKeys: geoKeys(4099, 1234)}),
		"vertical system, EPSG:31999, is not known":  square.with(tags{tagGeoKeys: geoKeys(4096, 31999)}),
		"coordinate system, EPSG:1500, is not known": placed.with(tags{tagGeoKeys: geoKeys(3072, 1500)}),
		"in metres, though its map is not":           placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 3076, 9036)}),
		"depths, which are mostly negative":          {size: square.size, format: signed, values: []float64{-50, 1}, tags: tags{tagGeoKeys: geoKeys(4096, 5715)}},
		"least depth, -9999 m, looks like":           {size: square.size, format: signed, values: []float64{-9999, 1}, tags: tags{tagGeoKeys: geoKeys(4096, 5715)}},
		"metadata cannot be read":                    square.with(tags{tagMetadata: text("<a")}),
	} {
		warns(t, open(t, write(t, "a.tif", f.String()), nil).Warnings(), phrase)
	}
}

func TestBadTIFFNamesItsFault(t *testing.T) {
	damaged := func(compression int, damage func([]byte) []byte) tiffFile {
		return tiffFile{size: square.size, values: square.values, compression: compression, block: func(_ int, b []byte) []byte { return damage(b) }}
	}
	for phrase, f := range map[string]tiffFile{
		"compression 4 (CCITT) is not supported": square.with(tags{tagCompression: shorts(4)}),
		"rotated or mirrored raster":             square.with(tags{tagMatrix: matrix(26, 15, 15, -26)}),
		"turn it north-up":                       square.with(tags{tagMatrix: matrix(-30, 0, 0, -20)}),
		"orientation is 6":                       square.with(tags{tagOrientation: shorts(6)}),
		"control points":                         square.with(tags{tagTiePoints: doubles(make([]float64, 18)...)}),
		"pixel size is zero":                     placed.with(tags{tagPixelScale: doubles(0, 0, 0)}),
		"NaN is not a usable":                    placed.with(tags{tagPixelScale: doubles(math.NaN(), 1, 0)}),
		"must hold doubles":                      placed.with(tags{tagPixelScale: shorts(1, 1, 0)}),
		"past a pole":                            placed.with(tags{tagGeoKeys: geoKeys(1024, 2, 2048, 4326)}),
		"angular unit 9105":                      placed.with(tags{tagGeoKeys: geoKeys(1024, 2, 2054, 9105)}),
		"linear unit 1234":                       placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 3076, 1234)}),
		"(grad) is not supported":                placed.with(tags{tagGeoKeys: geoKeys(1024, 2, 2048, 4807)}),
		"every pixel is nodata":                  {size: image.Pt(200, 3), values: []float64{7}, tags: tags{tagNoData: text("7")}},
		`nodata value "none"`:                    square.with(tags{tagNoData: text("none")}),
		`scale "big"`:                            square.with(tags{tagMetadata: metadata("scale", "big")}),
		"samples of 24 bits":                     square.with(tags{tagBits: shorts(24)}),
		"65 bands":                               square.with(tags{tagBands: shorts(65)}),
		"different types":                        square.with(tags{tagBits: shorts(16, 8)}),
		"predictor 4":                            {size: square.size, values: square.values, compression: lzw, predictor: 4},
		"0 × 2 pixels is empty":                  square.with(tags{tagWidth: longs(0)}),
		"too many":                               square.with(tags{tagWidth: longs(400_000), tagHeight: longs(400_000)}),
		"needs 2 tiles or strips":                square.with(tags{tagRowsPerStrip: longs(1)}),
		"2 × 0 pixels are not supported":         square.with(tags{tagRowsPerStrip: longs(0)}),
		"strip 0 lies past":                      square.with(tags{279: longs(5000)}),
		"tag 256 is damaged":                     square.with(tags{tagWidth: {kind: 99}}),
		"damaged: the file is truncated":         damaged(runs, func(b []byte) []byte { return b[:4] }),
		"invalid checksum":                       damaged(deflate, func(b []byte) []byte { return append(b[:len(b)-4], 0, 0, 0, 0) }),
		"damaged: lzw":                           damaged(lzw, func([]byte) []byte { return []byte{255, 255, 255} }),
		"give the encoding":                      {size: square.size, values: square.values, bands: 3, bits: 8},
		"JPEG compression does not keep heights": {size: square.size, values: square.values, bits: 8, compression: jpegCoded},
	} {
		refuses(t, write(t, "a.tif", f.String()), nil, phrase)
	}
	refuses(t, write(t, "a.tif", "<html>Not found</html>"), nil, "not a TIFF")
	refuses(t, write(t, "a.tif", square.String()), encoded(dem.Terrarium), "one number a pixel")
}

func TestEveryCutOfABinaryFileIsCalledTruncated(t *testing.T) {
	big := placed
	big.bigTIFF, big.bigEndian, big.tile, big.compression = true, true, image.Pt(16, 16), deflate
	for name, data := range map[string]string{"a.tif": placed.String(), "big.tif": big.String(), "a.png": grayPNG(9, 9, 1, 500, 3)} {
		for n := 1; n < len(data); n++ {
			_, _, err := dem.Decode(name, []byte(data[:n]), pyramid.Heights, "")
			testkit.ExpectError(t, err, "truncated")
		}
	}
}

func TestTIFFColors(t *testing.T) {
	pair := func(bands, bits int, more tags, values ...float64) tiffFile {
		return tiffFile{size: image.Pt(2, 1), bands: bands, bits: bits, values: values, tags: more}
	}
	rgb, gray := shorts(2), func(v uint8) color.NRGBA { return color.NRGBA{v, v, v, 255} }
	planar := pair(3, 8, tags{tagPhotometric: rgb}, 1, 2, 3, 4, 5, 6)
	planar.planar = true
	sparse := planar.with(tags{tagNoData: text("255")})
	sparse.block = leaveOutFirst
	for name, c := range map[string]struct {
		file tiffFile
		want []color.NRGBA
	}{
		"planar":        {planar, []color.NRGBA{{1, 2, 3, 255}, {4, 5, 6, 255}}},
		"sparse band":   {sparse, []color.NRGBA{{255, 2, 3, 255}, {255, 5, 6, 255}}},
		"nodata":        {pair(3, 8, tags{tagNoData: text("0")}, 0, 0, 0, 0, 5, 0), []color.NRGBA{{}, {0, 5, 0, 255}}},
		"alpha":         {pair(4, 8, tags{tagExtraSamples: shorts(2)}, 1, 2, 3, 0, 4, 5, 6, 51), []color.NRGBA{{}, {4, 5, 6, 51}}},
		"premultiplied": {pair(4, 8, tags{tagExtraSamples: shorts(1)}, 10, 20, 51, 51), []color.NRGBA{{50, 100, 255, 51}, {50, 100, 255, 51}}},
		"infrared":      {pair(4, 8, tags{tagExtraSamples: shorts(0)}, 7, 7, 7, 0), []color.NRGBA{gray(7), gray(7)}},
		"16 bits":       {pair(1, 16, nil, 257, 65535), []color.NRGBA{gray(1), gray(255)}},
		"white is zero": {pair(1, 4, tags{tagPhotometric: shorts(0)}, 0, 14), []color.NRGBA{gray(255), gray(17)}},
		"palette":       {pair(1, 1, tags{tagPhotometric: shorts(3), tagColorMap: shorts(257, 514, 0, 0, 65535, 0)}, 0, 1), []color.NRGBA{{1, 0, 255, 255}, {2, 0, 0, 255}}},
		"byte palette":  {pair(1, 1, tags{tagPhotometric: shorts(3), tagColorMap: shorts(1, 2, 0, 0, 255, 0)}, 0, 1), []color.NRGBA{{1, 0, 255, 255}, {2, 0, 0, 255}}},
	} {
		m := openImagery(t, write(t, "a.tif", c.file.String()))
		equal(t, name, colors(t, m, 0), c.want)
		warns(t, m.Warnings())
	}
	for phrase, f := range map[string]tiffFile{
		"palette is missing": pair(1, 8, tags{tagPhotometric: shorts(3)}, 1),
		"interpretation 5":   pair(4, 8, tags{tagPhotometric: shorts(5)}, 1),
		"another size":       jpegTIFF(t).with(tags{323: shorts(8)}),
	} {
		_, err := dem.OpenImagery(t.Context(), write(t, "a.tif", f.String()), nil)
		testkit.ExpectError(t, err, phrase)
	}
}

var orange = color.NRGBA{200, 120, 40, 255}

func orangeJPEG(t testing.TB) []byte {
	picture := image.NewPaletted(image.Rect(0, 0, 16, 16), color.Palette{orange})
	var out bytes.Buffer
	testkit.OK(t, jpeg.Encode(&out, picture, &jpeg.Options{Quality: 100}))
	return out.Bytes()
}

// jpegTIFF keeps the quantization tables apart from its tile, as GDAL does.
func jpegTIFF(t testing.TB) tiffFile {
	whole := orangeJPEG(t)
	frame := bytes.Index(whole, []byte{0xff, 0xc0})
	tables := tagOf(2, slices.Concat(whole[:frame], []byte{0xff, 0xd9}), func(b byte) uint64 { return uint64(b) })
	return tiffFile{
		size: square.size, tile: image.Pt(16, 16), bands: 3, bits: 8, compression: jpegCoded, values: []float64{0}, next: maskOfFirst,
		tags:  tags{tagPhotometric: shorts(6), 347: tables},
		block: func(int, []byte) []byte { return slices.Concat(whole[:2], whole[frame:]) },
	}
}

func isOrange(t *testing.T, c color.NRGBA) {
	t.Helper()
	near(t, "distance from orange", mgl64.Vec4{float64(c.R) - 200, float64(c.G) - 120, float64(c.B) - 40, float64(c.A) - 255}.Len(), 0, 3)
}

func TestJPEGInTIFFHasItsColorsAndMask(t *testing.T) {
	got := colors(t, openImagery(t, write(t, "a.tif", jpegTIFF(t).String())), 0)
	equal(t, "masked", got[0], color.NRGBA{})
	isOrange(t, got[3])
}
