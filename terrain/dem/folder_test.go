package dem_test

import (
	"image/color"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

func flatTile(metres int) string { return colorPNG(2, 2, terrarium(metres)) }

func TestFolderJoinsItsDeepestZoom(t *testing.T) {
	folder := files{
		"9/0/0.png": flatTile(999), "11/3/notes.txt": "", "10/9/.DS_Store": "", "index.html": "",
		"10/9/4.png": colorPNG(2, 2, terrarium(1), terrarium(2), terrarium(3), terrarium(4)), "10/10/4.PNG": flatTile(5),
		"10/9/5@2x.png": flatTile(6), "10/10/5.png": flatTile(7),
	}.write(t, "")
	e := open(t, folder, encoded(dem.Terrarium))
	want := tileGrid(10, 9, 4)
	want.Width, want.Height = 4, 4
	sameGrid(t, e.Grid(), want)
	equal(t, "heights", heights(t, e, 0), []float32{1, 2, 5, 5, 3, 4, 5, 5, 6, 6, 7, 7, 6, 6, 7, 7})
	warns(t, e.Warnings())
}

func TestTMSFolderCountsFromTheSouth(t *testing.T) {
	folder := files{"2/1/0.png": grayPNG(2, 2, 10), "2/1/1.png": grayPNG(2, 2, 20), "tilemapresource.xml": `<TileSets profile="mercator">`}.write(t, "")
	e := open(t, folder, encoded(dem.Gray16(0.5, 0)))
	equal(t, "corner", e.Grid().Corner, tileGrid(2, 1, 2).Corner)
	equal(t, "heights", heights(t, e, 1), []float32{10, 5})
}

// tiffTile states the place of a tile of Web Mercator's zoom 2, and counts depths.
func tiffTile(x, y int) string {
	g := tileGrid(2, x, y)
	return square.with(tags{
		tagPixelScale: doubles(g.Pixel.X(), g.Pixel.Y(), 0), tagTiePoints: doubles(0, 0, 0, g.Corner.X(), g.Corner.Y(), 0), tagGeoKeys: geoKeys(3072, 3857, 4096, 5715),
	}).String()
}

func TestTilesThatStateTheirPlaceAreBelieved(t *testing.T) {
	for _, name := range []string{"2/1/0.tif", "2/1/3.tif"} {
		sameGrid(t, open(t, files{name: tiffTile(1, 0)}.write(t, ""), nil).Grid(), tileGrid(2, 1, 0))
	}
	refuses(t, files{"2/1/1.tif": tiffTile(1, 0)}.write(t, ""), nil, "2/1/1.tif: it lies at")
}

func TestAFoldersPyramidKnowsThatItsTilesAreDepths(t *testing.T) {
	depths := tiffTile(1, 0)
	folder, options := files{"2/1/0.tif": depths}.write(t, ""), &dem.Options{Cache: t.TempDir(), MemoryPixels: 1}
	// The file keeps its size and time, so only how it is understood changes: 5715 is depth, and 5714 height.
	for _, c := range []struct {
		code    string
		highest float64
	}{{"\x52\x16", 40}, {"\x53\x16", -10}} {
		edit(t, filepath.Join(folder, "2/1/0.tif"), func([]byte) []byte { return []byte(changed(depths, "\x53\x16", c.code)) })
		equal(t, "highest", open(t, folder, options).Summary().Max, c.highest)
	}
}

func TestMissingTilesAreNodata(t *testing.T) {
	folder := files{"2/0/0.png": flatTile(8), "2/2/0.png": flatTile(8)}.write(t, "")
	e := open(t, folder, encoded(dem.Terrarium))
	equal(t, "voids", e.Summary().Voids, 4)
	equal(t, "heights", heights(t, e, 1), []float32{8, 8, 8})
	warns(t, e.Warnings(), "lacks 1 of the 3 tiles")
	equal(t, "colours", colors(t, openImagery(t, folder), 1), []color.NRGBA{terrarium(8), {}, terrarium(8)})
}

func TestBadFolderNamesItsFault(t *testing.T) {
	tile := flatTile(1)
	for phrase, folder := range map[string]files{
		"holds no tiles":                    {"2/0/0.avif": tile},
		"2/0/1.png: the file is truncated":  {"2/0/0.png": tile, "2/0/1.png": tile[:len(tile)-20]},
		"2/0/1.png: the file is empty":      {"2/0/0.png": tile, "2/0/1.png": ""},
		"2/0/1.png: it has 4 × 4 pixels":    {"2/0/0.png": tile, "2/0/1.png": colorPNG(4, 4, orange)},
		"2/0/0.png: it has 3 × 3 pixels":    {"2/0/0.png": colorPNG(3, 3, orange)},
		"2/4/0.png: zoom 2 has no such":     {"2/4/0.png": tile},
		"scattered":                         {"14/0/0.png": tile, "14/9000/9000.png": tile},
		"too many":                          {"30/0/0.png": tile, "30/1000000000/1000000000.png": tile},
		"tiles in EPSG:4326 are not":        {"2/0/0.png": tile, "openlayers.html": "view: new ol.View({\n  projection: 'EPSG:4326',"},
		"geodetic profile is not supported": {"2/0/0.png": tile, "tilemapresource.xml": `<TileSets profile="geodetic">`},
	} {
		refuses(t, folder.write(t, ""), encoded(dem.Terrarium), phrase)
	}
	refuses(t, files{"2/0/0.png": tile}.write(t, ""), nil, "give the encoding")
}

func TestFilesListsAllThatWasRead(t *testing.T) {
	t.Chdir(files{
		"a.png": grayPNG(2, 2, 1), "A.PGW": "30 0 0 -30 5000 9000", "a.prj": "EPSG:32610", "a.png.aux.xml": "<a/>", "b.prj": "EPSG:4326",
		"tiles/1/0/0.png": grayPNG(2, 2, 1), "tiles/tilemapresource.xml": "<a/>",
	}.write(t, ""))
	for _, want := range [][]string{{"a.png", "a.png.aux.xml", "A.PGW", "a.prj"}, {"tiles"}, {"tiles/1/0/0.png", "tiles/tilemapresource.xml"}} {
		name := want[0]
		for i := range want {
			var err error
			want[i], err = filepath.Abs(want[i])
			testkit.OK(t, err)
		}
		equal(t, "elevation", open(t, name, nil).Files(), want)
		equal(t, "imagery", openImagery(t, name).Files(), want)
	}
}
