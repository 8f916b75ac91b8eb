package dem_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

func checkPlace(t *testing.T, g geo.Grid) {
	if g.Placed() && !(min(g.Pixel.X(), g.Pixel.Y()) > 0 && g.Corner.Len()+g.Pixel.Len() < 1e20) {
		t.Errorf("got the grid %+v", g)
	}
}

// fuzzFormat expects any file to give an error, or a usable grid and finite heights.
func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if grid, _, err := dem.Decode(name, data, pyramid.Colors, ""); err == nil {
			checkPlace(t, grid)
		}
		for _, encoding := range []dem.Encoding{"", dem.Terrarium} {
			if grid, p, err := dem.Decode(name, data, pyramid.Heights, encoding); err == nil {
				checkPlace(t, grid)
				if lo, hi := p.Range(image.Rect(0, 0, grid.Width, grid.Height)); !(-1e9 < lo && lo <= hi && hi < 1e9) {
					t.Errorf("the heights run from %g to %g", lo, hi)
				}
			}
		}
	})
}

func FuzzTIFF(f *testing.F) {
	seeds := []string{
		placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 3072, 32610, 4096, 5703), tagNoData: text("10"), tagMetadata: metadata("scale", "2")}).String(),
		tiffFile{size: square.size, bits: 1, values: []float64{0, 1}, tags: tags{tagPhotometric: shorts(3), tagColorMap: shorts(1, 2, 3, 4, 5, 6)}}.String(),
		tiffFile{size: square.size, bits: 8, bands: 4, values: square.values, tags: tags{tagExtraSamples: shorts(1), tagMatrix: matrix(1, 0, 0, 1)}}.String(),
		jpegTIFF(f).String(),
	}
	random := rand.New(rand.NewPCG(13, 14))
	for len(seeds) < 24 {
		if seed := randomTIFF(random, 4).String(); len(seed) < 1000 {
			seeds = append(seeds, seed)
		}
	}
	for _, file := range gdalFiles(f, "") {
		if len(file.data) < 1200 {
			seeds = append(seeds, string(file.data))
		}
	}
	fuzzFormat(f, "a.tif", seeds...)
}

func FuzzASCII(f *testing.F) {
	fuzzFormat(f, "a.asc", asciiGrid, changed(asciiGrid, "corner", "center", "cellsize", "dx 1 dy", "-1", "nan"))
}

func FuzzHGT(f *testing.F) { fuzzFormat(f, "N42E001.hgt", hgtTile) }

func FuzzPicture(f *testing.F) {
	fuzzFormat(f, "a.png", grayPNG(2, 2, 1, 500), flatTile(5), string(orangeJPEG(f)), losslessWebP, lossyWebP)
}

func FuzzSidecars(f *testing.F) {
	for _, seed := range []string{worldFile, esriUTM, arcInfo, auxiliary, "EPSG:4326"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for ending, parse := range dem.SidecarParsers {
			s := &raster.Source{Grid: geo.Grid{Width: 2, Height: 2}}
			if parse(s, text) != nil {
				continue
			}
			checkPlace(t, s.Grid)
			if !(s.Vertical.Metres >= 0) || math.IsInf(s.Vertical.Metres, 0) {
				t.Errorf("as %s, it gives heights in units of %g m", ending, s.Vertical.Metres)
			}
		}
	})
}

func FuzzEncoding(f *testing.F) {
	f.Add("Gray16:0.1:-5")
	f.Add("terrarium")
	f.Fuzz(func(t *testing.T, typed string) {
		var first, second dem.Encoding
		if first.UnmarshalText([]byte(typed)) == nil {
			name, err := first.MarshalText()
			testkit.OK(t, err)
			testkit.OK(t, second.UnmarshalText(name))
			equal(t, "read again", second, first)
		}
	})
}
