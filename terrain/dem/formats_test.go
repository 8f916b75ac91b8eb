package dem_test

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

const asciiGrid = "ncols 2\nnrows 2\nxllcorner 5000\nyllcorner 8940\ncellsize 30\nNODATA_value -1\n10 20.5\n30 -1\n"

func changed(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestASCIIGridReadsHoweverItIsTyped(t *testing.T) {
	forms := saved(t, asciiGrid)
	for name, pairs := range map[string][]string{
		"one line":       {"\n", " "},
		"decimal comma":  {".", ","},
		"centres":        {"xllcorner 5000", "xllcenter 5015", "yllcorner 8940", "yllcentre 8955"},
		"dx and dy":      {"cellsize 30", "dy 30 dx 3e1"},
		"default nodata": {"NODATA_value -1\n", "", "-1", "-9999"},
		"nan":            {"-1", "-nan(ind)"},
	} {
		forms[name] = changed(asciiGrid, pairs...)
	}
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			e := open(t, write(t, "a.ASC", form), nil)
			sameGrid(t, e.Grid(), gridAt(5000, 9000, 30, 30, geo.System{}))
			equal(t, "heights", heights(t, e, 0)[:3], []float32{10, 20.5, 30})
			equal(t, "voids", e.Summary().Voids, 1)
			warns(t, e.Warnings())
		})
	}
}

func TestBadASCIIGridNamesItsFault(t *testing.T) {
	for phrase, pairs := range map[string][]string{
		"the file is empty":                   {asciiGrid, ""},
		`has no ncols before "1.5"`:           {asciiGrid, "1.5 2.5 3.5\n"},
		"longer than":                         {asciiGrid, strings.Repeat("\x00", 1<<17)},
		"ncols is 2.5":                        {"ncols 2", "ncols 2.5"},
		`nrows is "two"`:                      {"nrows 2", "nrows two"},
		"gives ncols twice":                   {"nrows", "ncols"},
		"cannot hold 50000 × 2":               {"ncols 2", "ncols 50000"},
		"no cellsize above 0":                 {"cellsize 30", "cellsize -30"},
		"one of yllcorner and yllcenter":      {"yllcorner 8940", ""},
		"truncated: it has 3 of its 4 values": {"30 -1", "30"},
		`row 2, column 1: "3O"`:               {"30 -1", "3O -1"},
		`"7" follows`:                         {"30 -1", "30 -1 7"},
		"every pixel is nodata":               {"10 20.5\n30", "-1 -1 -1"},
	} {
		refuses(t, write(t, "a.asc", changed(asciiGrid, pairs...)), nil, phrase)
	}
}

var hgtTile = hgt(1, 2, 3, 4, -32768, 6, 7, -8, 300)

func TestHGTIsPlacedByItsName(t *testing.T) {
	for name, corner := range map[string]mgl64.Vec2{"N42E001.hgt": {0.75, 43.25}, "s08w035.SRTMGL1.HGT": {-35.25, -6.75}, "N89W180.hgt": {-180.25, 90.25}} {
		e := open(t, write(t, name, hgtTile), nil)
		sameGrid(t, e.Grid(), geo.Grid{Width: 3, Height: 3, Corner: corner, Pixel: mgl64.Vec2{0.5, 0.5}, System: geo.SystemOf(4326)})
		equal(t, "last row", heights(t, e, 0)[6:], []float32{7, -8, 300})
		equal(t, "voids", e.Summary().Voids, 1)
	}
	for _, name := range []string{"alps.hgt", "N95E001.hgt"} {
		e := open(t, write(t, name, hgtTile), nil)
		equal(t, "placed", e.Grid().Placed(), false)
		warns(t, e.Warnings(), "place is not known")
	}
	for _, size := range []int{2, 17, 2 * 8 * 8, 2884800} {
		refuses(t, write(t, "N42E001.hgt", strings.Repeat("a", size)), nil, "truncated")
	}
}

func TestPolarHGTHasWiderColumns(t *testing.T) {
	e := open(t, write(t, "N60E010.hgt", strings.Repeat(hgt(7), 1801*3601)), nil)
	equal(t, "pixel", e.Grid().Pixel, mgl64.Vec2{2.0 / 3600, 1.0 / 3600})
}

func TestPNGHeightsFollowTheEncoding(t *testing.T) {
	for name, c := range map[string]struct {
		data     string
		encoding dem.Encoding
		want     dem.Summary
		warnings []string
	}{
		"unscaled":    {grayPNG(2, 1, 0, 3001), "", dem.Summary{Max: 3001, Mean: 1500.5}, []string{"cannot say its scale"}},
		"scaled":      {grayPNG(2, 1, 0, 65535), " Gray16:0.25:-100", dem.Summary{Min: -100, Max: 16283.75, Mean: 8091.875}, nil},
		"8 bits":      {pngOf(&image.Gray{Pix: []uint8{2, 200}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}), "gray16", dem.Summary{Min: 2, Max: 200, Mean: 101}, nil},
		"grey in RGB": {colorPNG(2, 1, color.NRGBA{9, 9, 9, 255}, color.NRGBA{}), "gray16", dem.Summary{Min: 9, Max: 9, Mean: 9, Voids: 1}, nil},
		"terrarium":   {colorPNG(3, 1, color.NRGBA{127, 255, 128, 255}, color.NRGBA{A: 255}, color.NRGBA{R: 130}), dem.Terrarium, dem.Summary{Min: -0.5, Max: -0.5, Mean: -0.5, Voids: 2}, nil},
		"terrain-rgb": {colorPNG(1, 1, color.NRGBA{1, 135, 4, 255}), dem.TerrainRGB, dem.Summary{Min: 10, Max: 10, Mean: 10}, nil},
		"mistaken":    {colorPNG(1, 1, color.NRGBA{1, 135, 0, 255}), dem.Terrarium, dem.Summary{Min: -32377, Max: -32377, Mean: -32377}, []string{"encoding or the nodata value may be wrong"}},
	} {
		e := open(t, write(t, "a.png", c.data), encoded(c.encoding))
		equal(t, name, e.Summary(), c.want)
		warns(t, e.Warnings(), c.warnings...)
	}
}

// claiming returns a small PNG whose header gives another size.
func claiming(width, height uint32) string {
	data := []byte(grayPNG(1, 1, 1))
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return string(data)
}

func TestUnfitFilesAndEncodingsAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, data string
		encoding   dem.Encoding
		phrase     string
	}{
		{"a.png", colorPNG(1, 1, orange), "", "give the encoding"},
		{"a.png", colorPNG(1, 1, orange), "gray16", "not grey"},
		{"a.png", grayPNG(1, 1, 1), dem.Terrarium, "one number a pixel"},
		{"a.asc", asciiGrid, dem.TerrainRGB, "one number a pixel"},
		{"a.png", string(orangeJPEG(t)), dem.Terrarium, "JPEG compression"},
		{"a.png", asciiGrid, "", "not a PNG, JPEG or WebP"},
		{"a.png", claiming(20_000, 20_000), "", "convert it with gdal_translate"},
		{"a.png", claiming(16_000, 16_000), "", "cannot hold"},
		{"N42E001.hgt.old", hgtTile, "", "must end in one of"},
		{"a.asc", asciiGrid, "mapbox", `encoding "mapbox" is not one of`},
	} {
		refuses(t, write(t, c.name, c.data), encoded(c.encoding), c.phrase)
	}
	refuses(t, files{}.write(t, "absent.tif"), nil, "no such file")
}

func TestEncodingsAreParsed(t *testing.T) {
	for typed, want := range map[string]dem.Encoding{"": "", "Terrain-RGB\n": dem.TerrainRGB, "GRAY16:1:0": "gray16", "gray16:.10": "gray16:0.1", "gray16:1:-5": "gray16:1:-5"} {
		var got dem.Encoding
		testkit.OK(t, got.UnmarshalText([]byte(typed)))
		equal(t, typed, got, want)
	}
	for _, typed := range []string{"gray", "gray16:", "gray16:0", "gray16:nan", "gray16:1:inf", "gray16:1:2:3", "terrarium:2"} {
		testkit.ExpectError(t, new(dem.Encoding).UnmarshalText([]byte(typed)), typed, "terrain-rgb")
	}
}

func TestImageryGoesByContent(t *testing.T) {
	isOrange(t, colors(t, openImagery(t, write(t, "a.png", string(orangeJPEG(t)))), 0)[0])
	equal(t, "PNG", colors(t, openImagery(t, write(t, "a.jpeg", colorPNG(1, 1, orange))), 0), []color.NRGBA{orange})
	whole := orangeJPEG(t)
	_, err := dem.OpenImagery(t.Context(), write(t, "a.jpg", string(whole[:len(whole)-6])), nil)
	testkit.ExpectError(t, err, "a.jpg", "truncated")
}

func TestRecognizes(t *testing.T) {
	for path, want := range map[string]bool{
		"a.TIF": true, "a.hgt": true, "a.asc": true, "a.png": true, "a.jpg": false, "a.las": false, "": false,
		files{"3/1/2.png": ""}.write(t, ""): true, files{"3/1/notes.txt": ""}.write(t, ""): false,
	} {
		equal(t, path, dem.Recognizes(path), want)
	}
}
