package dem_test

import (
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

func TestRastersInArchives(t *testing.T) {
	const grid, utm = "ncols 2\nnrows 1\nxllcorner 500000\nyllcorner 0\ncellsize 30\n1 9\n", `PROJCS["a",GEOGCS["b"],UNIT["metre",1],AUTHORITY["EPSG","32631"]]`
	tile, terrain := hgt(1, 2, 3, 9), colorPNG(2, 2, terrarium(9))
	all := files{
		"N42E001.SRTMGL1.hgt.zip": testkit.Zip("N42E001.hgt", tile, "preview.png", ""),
		"N42E001.hgt.gz":          testkit.Gzip(tile),
		"grid.zip":                testkit.Zip("d/a.asc", grid, "d/a.PRJ", utm, "readme.txt", ""),
		"b.asc.gz":                testkit.Gzip(grid), "b.prj": utm,
		"aster.zip":  testkit.Zip("x_dem.asc", grid, "x_num.asc", "", "x_dem.prj", utm),
		"two.zip":    testkit.Zip("a.asc", "", "N42E001.hgt", tile),
		"tiles.zip":  testkit.Zip("t/3/1/2.png", terrain, "t/3/1/3.png", terrain),
		"nested.zip": testkit.Zip("N42E001.hgt.gz", testkit.Gzip(tile)),
		"model.zip":  testkit.Zip("a.fbx", "", "a.tif", ""), "scan.zip": testkit.Zip("a.csv", "", "a.png", ""), "a.obj.gz": "",
		"store.zip": testkit.Zip("source/a.zip", testkit.Zip("a.obj", ""), "textures/a.png", ""), "max.zip": testkit.Zip("a.max", "", "a.png", ""),
		"map.zip": testkit.Zip("N42E001.hgt", tile, "contours.dxf", ""),
		"img.zip": testkit.Zip("a.img", ""), "a.vrt": "<VRTDataset>", "cut.hgt.zip": testkit.Zip("N42E001.hgt", tile)[:60],
	}
	folder := all.write(t, "")
	for name, system := range map[string]int{
		"N42E001.SRTMGL1.hgt.zip": 4326, "N42E001.hgt.gz": 4326, "grid.zip": 32631, "b.asc.gz": 32631, "aster.zip": 32631,
		"two.zip/N42E001.hgt": 4326, "tiles.zip": 3857, "nested.zip": 4326, "map.zip": 4326,
	} {
		path := filepath.Join(folder, name)
		// One pixel in memory makes it build a pyramid, and then find that again.
		for _, pixels := range []int64{0, 1, 1} {
			options := &dem.Options{Cache: filepath.Join(folder, "cache"), MemoryPixels: pixels}
			if system == 3857 {
				options.Encoding = dem.Terrarium
			}
			e, err := dem.Open(t.Context(), path, options)
			testkit.OK(t, err)
			if !dem.Recognizes(path) || e.Summary().Max != 9 || e.Grid().System.EPSG != system || all[filepath.Base(e.Files()[0])] == "" {
				t.Errorf("%s: got %v in %v from %v", name, e.Summary(), e.Grid(), e.Files())
			}
			testkit.OK(t, e.Close())
		}
	}
	if names := []string{"model.zip", "scan.zip", "a.obj.gz", "store.zip", "max.zip"}; slices.ContainsFunc(names, func(name string) bool { return dem.Recognizes(filepath.Join(folder, name)) }) {
		t.Errorf("one of %v is taken for elevation", names)
	}
	for name, phrase := range map[string]string{
		"two.zip": "several rasters", "img.zip": "gdal_translate a.img a-converted.tif", "a.vrt": "a-converted.tif", "cut.hgt.zip": "is truncated",
	} {
		refuses(t, filepath.Join(folder, name), nil, phrase)
	}

	photo, err := dem.OpenImagery(t.Context(), write(t, "a.zip", testkit.Zip("a.png", colorPNG(3, 2, color.NRGBA{A: 255}), "a.pgw", "2 0 0 -2 500000 9")), nil)
	if testkit.OK(t, err); photo.Grid().Pixel.X() != 2 {
		t.Errorf("the imagery lies at %v", photo.Grid())
	}
}
